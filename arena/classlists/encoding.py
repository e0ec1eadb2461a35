"""From a file's bytes to text and back, with no byte lost on the way."""

import codecs
import re
from dataclasses import dataclass

from arena.errors import InputError

LARGEST_SHEET = 5 << 20
"""Bytes. A gradebook of 2,000 students and 200 assignments is about half of this."""

# UTF-32's little-endian mark begins with UTF-16's, so it goes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
_OTHER_KINDS = {
    b"PK\x03\x04": "a workbook (.xlsx, .ods or .numbers) or a zip",
    b"\xd0\xcf\x11\xe0": "an Excel workbook (.xls)",
    b"%PDF-": "a PDF",
    b"{\\rtf": "a rich-text document",
}
_ADVICE = "open the class list in a spreadsheet and save it as CSV"


@dataclass(frozen=True)
class Encoding:
    codec: str
    mark: bytes = b""

    @property
    def errors(self) -> str:
        """The handler that carries undecodable bytes through unchanged."""
        return "surrogateescape" if self.codec in ("utf-8", "cp1252") else "surrogatepass"

    def encode(self, text: str) -> bytes:
        return self.mark + text.encode(self.codec, self.errors)


def decode(data: bytes, source: str) -> tuple[str, Encoding]:
    """The text, line ends and all, and the encoding that gives the same bytes back."""
    if len(data) > LARGEST_SHEET:
        raise InputError(
            f"{source} is larger than the limit of {LARGEST_SHEET >> 20} MB; delete the columns not needed"
        )
    for start, kind in _OTHER_KINDS.items():
        if data.startswith(start):
            raise InputError(f"{source} is {kind}, not a CSV file; {_ADVICE}")
    marked = (Encoding(codec, mark) for mark, codec in _MARKS.items() if data.startswith(mark))
    encoding = next(marked, None) or Encoding(_unmarked(data))
    try:
        text = data[len(encoding.mark) :].decode(encoding.codec, encoding.errors)
    except UnicodeDecodeError:
        raise InputError(f"{source} is damaged or cut short; export it again") from None
    if re.search(r"[\x00-\x08]", text):
        raise InputError(f"{source} is not a text file; {_ADVICE}")
    if re.match(r"(?i)\s*<(!doctype|html|\?xml|table)", text):
        raise InputError(f"{source} is a web page or XML, not a CSV file; {_ADVICE}")
    return text, encoding


def _unmarked(data: bytes) -> str:
    """Latin text in UTF-16 has a zero in every other byte; what isn't UTF-8 either is taken for Windows' own."""
    for zeros, others, codec in ((data[1::2], data[::2], "utf-16-le"), (data[::2], data[1::2], "utf-16-be")):
        if zeros.count(0) > len(zeros) / 2 > others.count(0):
            return codec
    try:
        data.decode()
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"
