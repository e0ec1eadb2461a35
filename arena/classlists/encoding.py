"""From a file's bytes to text and back, with no byte lost on the way."""

import codecs
import re
from dataclasses import dataclass

from arena.errors import InputError
from arena.text import text_and_codec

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
    def is_legacy(self) -> bool:
        """Whether it isn't Unicode. Such a file doesn't say which alphabet it is in, so some letters may be misread."""
        return not self.codec.startswith("utf")

    def encode(self, text: str) -> bytes:
        """The bytes of a whole file with this text, byte order mark included."""
        return self.mark + text.encode(self.codec)


_MARKED = (
    Encoding("utf_8", codecs.BOM_UTF8),
    Encoding("utf_16_le", codecs.BOM_UTF16_LE),
    Encoding("utf_16_be", codecs.BOM_UTF16_BE),
    Encoding("utf_32_le", codecs.BOM_UTF32_LE),
    Encoding("utf_32_be", codecs.BOM_UTF32_BE),
)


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
    text, codec = text_and_codec(data, source)
    if re.search(r"[\x00-\x08]", text):
        raise InputError(f"{source} is not a text file; {_ADVICE}")
    if re.match(r"(?i)\s*<(!doctype|html|\?xml|table)", text):
        raise InputError(f"{source} is a web page or XML, not a CSV file; {_ADVICE}")
    # The library doesn't give the byte order, which writing the file back needs.
    for encoding in _MARKED:
        if encoding.encode(text) == data:
            return text, encoding
    return text, Encoding(codec)
