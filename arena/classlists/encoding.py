"""From a file's bytes to text and back, with no byte lost on the way."""

import re
from dataclasses import dataclass

from arena.errors import InputError
from arena.text import detect_encoding

LARGEST_SHEET = 5 << 20
"""Bytes. A gradebook of 2,000 students and 200 assignments is about half of this."""

_OTHER_KINDS = {
    b"\xd0\xcf\x11\xe0": "an old Excel workbook (.xls) or one with a password",
    b"%PDF-": "a PDF",
    b"{\\rtf": "a rich-text document",
}
_ADVICE = "open it in a spreadsheet and save it as CSV or .xlsx"


@dataclass(frozen=True)
class Encoding:
    """How a file stores its text. `mark` is the byte order mark that it starts with, if any."""

    codec: str
    mark: bytes = b""

    @property
    def errors(self) -> str:
        """The handler that carries undecodable bytes through unchanged."""
        return "surrogateescape" if self.codec in ("utf_8", "cp1252") else "surrogatepass"

    @property
    def is_legacy(self) -> bool:
        """Whether it isn't Unicode. Such a file doesn't say which alphabet it is in, so some letters may be misread."""
        return not self.codec.startswith("utf")

    def encode(self, text: str) -> bytes:
        """The bytes of a whole file with this text, byte order mark included."""
        return self.mark + text.encode(self.codec, self.errors)


def is_workbook(data: bytes) -> bool:
    """Whether it starts as a zip does, which is how a workbook is stored."""
    return data.startswith(b"PK\x03\x04")


def check_size(data: bytes, source: str) -> None:
    if len(data) > LARGEST_SHEET:
        raise InputError(
            f"{source} is larger than the limit of {LARGEST_SHEET >> 20} MB; delete the columns not needed"
        )


def decode(data: bytes, source: str) -> tuple[str, Encoding]:
    """The text, line ends and all, and the encoding that gives the same bytes back."""
    for start, kind in _OTHER_KINDS.items():
        if data.startswith(start):
            raise InputError(f"{source} is {kind}, not a CSV file; {_ADVICE}")
    encoding = Encoding(*detect_encoding(data))
    try:
        text = data[len(encoding.mark) :].decode(encoding.codec, encoding.errors)
    except UnicodeDecodeError:
        raise InputError(f"{source} is damaged or cut short; export it again") from None
    if re.search(r"[\x00-\x08]", text):
        raise InputError(f"{source} is not a text file; {_ADVICE}")
    if re.match(r"(?i)\s*<(!doctype|html|\?xml|table)", text):
        raise InputError(f"{source} is a web page or XML, not a CSV file; {_ADVICE}")
    return text, encoding
