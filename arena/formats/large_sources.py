"""Keeping a large file's syntax tree cheap. A tree takes about 500 bytes for each word or symbol."""

import gc
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

MOST_TOKENS = 500_000

_SMALL_SOURCE = 50_000
_SHORT_TABLE = 2_000


def _all(pattern: str, least: int = 0) -> str:
    """As many in a row as there are, giving none back.

    A possessive quantifier would say that, but matches wrongly before Python 3.11.5 (python/cpython issue 106052).
    The repeats go in batches, because an atomic group holds memory for each one until it ends.
    """
    first = f"(?>(?:{pattern}){{{least}}})" if least else ""
    return f"{first}(?>(?:(?>(?:{pattern}){{1,1000}}))*)"


_OPEN_STRINGS = [quote + _all(rf"[^{quote}\\\n]+|\\.") for quote in "\"'"]
_LINE_STRING = "|".join(opened + opened[0] for opened in _OPEN_STRINGS)
_LONG_STRING = "|".join(rf"{quote * 3}(?:[^\\]|\\.)*?(?:{quote * 3}|\Z)" for quote in "\"'")
_NUMBER = r"[-+]?\.?\d" + _all(r"[eE][-+]|[\w.]")
_ATOM = rf"{_NUMBER}|True\b|False\b|None\b|{_LINE_STRING}"


def _value(depth: int) -> str:
    if not depth:
        return f"(?>{_ATOM})"
    contents = _all(rf"{_value(depth - 1)}|[\s,:]")
    return rf"(?>{_ATOM}|[\[({{]{contents}[\])}}])"


_SPACE = r"(?>\s*)"
_ITEM = f"{_SPACE}{_value(3)}{_SPACE},"
_PAIR = f"{_SPACE}{_value(1)}{_SPACE}:"
_TABLE = rf"(?<=[\[({{,])(?:{_all(_ITEM, 10)}(?P<list>)|{_all(_PAIR + _ITEM, 10)})"
_TABLE_OR_TEXT = rf"(?s)(?P<table>{_TABLE})|{_LONG_STRING}|{_LINE_STRING}|{'|'.join(_OPEN_STRINGS)}|#[^\n]*"
_TOKEN = rf"{_TABLE_OR_TEXT}|\w+|\S|\n"


class TooLong(ValueError):
    """A file has more code than `MOST_TOKENS`."""


@contextmanager
def garbage_collector_paused() -> Iterator[None]:
    """A syntax tree has no cycles, but while it grows the collector searches it again and again for some."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def without_tables(source: str) -> str:
    """The source with each long run of plain values replaced by its checksum, and every line where it was."""
    tokens = 0

    def shortened(token: re.Match[str]) -> str:
        nonlocal tokens
        text = token[0]
        dropped = token["table"] and len(text) > _SHORT_TABLE
        tokens += len(text) // 2 if token["table"] and not dropped else 1
        if tokens > MOST_TOKENS:
            raise TooLong
        if not dropped:
            return text
        checksum = zlib.crc32("".join(text.split()).encode(errors="replace"))
        return str(checksum) + (":0," if token["list"] is None else ",") + "\n" * text.count("\n")

    if len(source) <= _SMALL_SOURCE:
        return source
    # Counting every token is slow, and only a source with more characters than the limit can have too many.
    pattern = _TOKEN if len(source) > MOST_TOKENS else _TABLE_OR_TEXT
    return re.sub(pattern, shortened, source)
