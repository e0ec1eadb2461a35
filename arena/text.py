"""People's text: reading it as they saved it, and showing it without letting it act."""

import codecs
import difflib
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from arena.errors import InputError

# UTF-32's little-endian mark begins with UTF-16's, so it goes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)

# Where the list separator is a semicolon, a spreadsheet starts a new cell after each one.
_FORMULA = re.compile(r"(^|;)(?=[\s\"]*[=+\-@])")


def read(path: Path, largest: int) -> str:
    """The text of a file that the user named, which may be up to `largest` bytes."""
    try:
        if path.stat().st_size > largest:
            raise InputError(f"{path} is larger than the limit of {largest >> 20} MB")
        return decode(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path} can't be read: {error.strerror}") from None


def decode(data: bytes, declared: str = "cp1252") -> str:
    """A file's text with `\\n` line ends; `declared` is the encoding to assume when it isn't Unicode."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None) or _unmarked(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        text = data.decode(declared if encoding == "utf-8" else encoding, errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff")


def _unmarked(data: bytes) -> str:
    """Latin text in UTF-16 has a zero in every other byte."""
    for zeros, others, name in ((data[1::2], data[::2], "utf-16-le"), (data[::2], data[1::2], "utf-16-be")):
        if zeros.count(0) > len(zeros) / 2 > others.count(0):
            return name
    return "utf-8"


def inert(text: str, keep: str = "") -> str:
    """The text with control characters, other than those in `keep`, spelled out as escapes."""
    if text.isprintable():
        return text
    return "".join(c if c in keep or _harmless(c) else ascii(c)[1:-1] for c in text)


def cell(text: str) -> str:
    """Text that no spreadsheet takes for a formula and no terminal for a command."""
    return _FORMULA.sub(r"\1'", inert(text))


def _harmless(character: str) -> bool:
    return character.isprintable() or unicodedata.category(character) == "Zs"


def shorten(text: str, limit: int) -> str:
    """The text, cut to `limit` characters with a mark where it was cut."""
    return text if len(text) <= limit else text[: limit - 3] + "..."


def count(number: int, noun: str, plural: str = "") -> str:
    """Such as "1 bot" or "1,200 matches"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def suggestion(word: str, choices: Iterable[str], otherwise: str = "") -> str:
    """The end of an error message: the nearest choice to a mistyped word, or else other advice."""
    spellings = {choice.lower(): choice for choice in choices}
    if near := difflib.get_close_matches(word.lower(), spellings, n=1):
        return f'; did you mean "{spellings[near[0]]}"?'
    return f"; {otherwise}" if otherwise else ""
