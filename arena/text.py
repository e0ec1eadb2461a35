"""People's text: reading it as they saved it, and showing it without letting it act."""

import difflib
import os
import re
from collections.abc import Iterable, Sequence, Set
from typing import TYPE_CHECKING
from unicodedata import category

from arena.errors import InputError

if TYPE_CHECKING:
    from datetime import datetime

_UNICODE = ("utf_8", "utf_16", "utf_32")
_UNMARKED = ("utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be")
_WESTERN = ("cp1252", "latin_1")
"""Latin-1 has the five bytes that cp1252 lacks, which files from other countries and old Macs use."""
_MISREAD_MARKS = ("ï»¿", "ÿþ", "þÿ")
"""How a Unicode file starts when a damaged byte leaves only cp1252 to fit it."""

# Where the list separator is a semicolon, a spreadsheet starts a new cell after each one.
_FORMULA = re.compile(r"(^|;)(?=[\s\"]*[=+\-@])")
_USED_IN_SPELLING = (
    "\N{SOFT HYPHEN}\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}\N{WORD JOINER}\N{MONGOLIAN VOWEL SEPARATOR}"
    "\N{LEFT-TO-RIGHT MARK}\N{RIGHT-TO-LEFT MARK}\N{ARABIC LETTER MARK}"
)
_FLAG_TAGS = range(0xE0020, 0xE0080)
"""After a black flag, these spell out which country's flag it is."""


class NotText(InputError):
    """A file's bytes are not text in any encoding that the arena reads."""


def decode(data: bytes, source: str = "the file", legacy: Sequence[str] = _WESTERN) -> str:
    """A file's text with `\\n` line ends. `source` is its name in messages."""
    text, _codec = text_and_codec(data, source, legacy)
    return text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff")


def text_and_codec(data: bytes, source: str, legacy: Sequence[str] = _WESTERN) -> tuple[str, str]:
    """A file's exact text, and its encoding. `legacy` are the encodings to try if it isn't Unicode."""
    # Every bot's process imports this module, and none of them needs the library.
    from charset_normalizer import from_bytes

    # With no sample to judge, the library takes the first encoding that fits. With one, it takes some UTF-8 for
    # cp1252 and some cp1252 for UTF-16. Only UTF-16 and UTF-32, which hold zero bytes, need one for their byte order.
    is_wide = b"\0" in data
    match = from_bytes(
        data,
        cp_isolation=[*_UNICODE, *(_UNMARKED if is_wide else legacy)],
        chunk_size=512 if is_wide else 0,
        steps=1,
        threshold=1,
        preemptive_behaviour=False,
    ).best()
    if match is None or str(match).startswith(_MISREAD_MARKS):
        raise NotText(f"{source} is not plain text, or is damaged or cut short; save it again as UTF-8 text")
    return str(match), match.encoding


def printable(text: str, keep: str = "") -> str:
    """The text with each character that could mislead spelled out as an escape, unless it is in `keep`.

    Those are control characters, line breaks, and invisible characters that no spelling needs, such as those that
    reverse the text after them. Names keep their joiners and soft hyphens.
    """
    if text.isprintable():
        return text
    shown = []
    before = " "
    for character in text:
        misleads = character not in keep and _could_mislead(character, before)
        shown.append(ascii(character)[1:-1] if misleads else character)
        before = shown[-1][-1]
    return "".join(shown)


def _could_mislead(character: str, before: str) -> bool:
    if character in _USED_IN_SPELLING:
        return False
    if character == "\N{ZERO WIDTH SPACE}":
        # It separates words in Thai and Khmer, but among Latin letters it only makes two names look alike.
        return before.isascii()
    if ord(character) in _FLAG_TAGS:
        return not (before == "\N{WAVING BLACK FLAG}" or ord(before) in _FLAG_TAGS)
    return category(character) in ("Cc", "Cf", "Cs", "Zl", "Zp")


def spreadsheet_safe(text: str) -> str:
    """Text that no spreadsheet takes for a formula and no terminal for a command."""
    return _FORMULA.sub(r"\1'", printable(text))


def shorten(text: str, limit: int) -> str:
    """The text, cut to `limit` characters with a mark where it was cut."""
    return text if len(text) <= limit else text[: limit - 3] + "..."


def shorten_apart(names: Iterable[str], limit: int) -> dict[str, str]:
    """Each name cut to about `limit` characters. Those that would look alike keep the part where they differ."""
    alike: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        alike.setdefault(shorten(name, limit), []).append(name)
    short = {group[0]: stub for stub, group in alike.items()}
    for group in alike.values():
        if len(group) == 1:
            continue
        head = group[0][: limit // 3] + "..."
        start = len(os.path.commonprefix(group)) - 3  # noqa: RUF071
        tails = shorten_apart((name[start:] for name in group), max(limit - len(head), 12))
        short |= {name: head + tails[name[start:]] for name in group}
    return short


def anchor(heading: str) -> str:
    """The name by which a link finds a heading, as GitHub makes it."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def listed(names: Sequence[str], most: int) -> str:
    """The first few names, with commas between, or semicolons if a name has a comma of its own."""
    shown = [*names[:most], "..."] if len(names) > most else names
    return ("; " if any("," in name for name in shown) else ", ").join(shown)


def count(number: int, noun: str, plural: str = "") -> str:
    """Such as "1 bot" or "1,200 matches"."""
    if number == 1:
        return f"{number:,} {noun}"
    return f"{number:,} {plural or noun + 's'}"


def duration(seconds: float) -> str:
    """A rough length of time, such as "25 seconds" or "2.5 hours"."""
    if seconds < 90:
        return count(max(5, 5 * round(seconds / 5)), "second")
    if seconds < 7200:
        return count(round(seconds / 60), "minute")
    return f"{seconds / 3600:.1f} hours"


def moment_in_words(moment: "datetime") -> str:
    """Such as "Thu 31 Jan 2030, 18:00", with its time zone if it has one."""
    clock = f"{moment:%H:%M:%S}" if moment.second else f"{moment:%H:%M}"
    return f"{moment:%a %d %b %Y}, {clock} {moment:%Z}".strip()


def suggestion(word: str, choices: Iterable[str], otherwise: str = "") -> str:
    """The end of an error message: the nearest choice to a mistyped word, or else other advice."""
    spellings = {choice.lower(): choice for choice in choices}
    if near := difflib.get_close_matches(word.lower(), spellings, n=1):
        return f'; did you mean "{spellings[near[0]]}"?'
    return f"; {otherwise}" if otherwise else ""


def numbered_apart(name: str, taken: Set[str]) -> str:
    """The name; or if that is taken, the first of "name #2", "name #3" and so on that isn't."""
    free = name
    number = 1
    while free in taken:
        number += 1
        free = f"{name} #{number}"
    return free
