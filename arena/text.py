"""People's text: reading it as they saved it, and showing it without letting it act."""

import difflib
import os
import re
from collections.abc import Iterable, Sequence
from unicodedata import category

# Where the list separator is a semicolon, a spreadsheet starts a new cell after each one.
_FORMULA = re.compile(r"(^|;)(?=[\s\"]*[=+\-@])")
_USED_IN_SPELLING = (
    "\N{SOFT HYPHEN}\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}\N{WORD JOINER}\N{MONGOLIAN VOWEL SEPARATOR}"
    "\N{LEFT-TO-RIGHT MARK}\N{RIGHT-TO-LEFT MARK}\N{ARABIC LETTER MARK}"
)
_FLAG_TAGS = range(0xE0020, 0xE0080)
"""After a black flag, these spell out which country's flag it is."""


def decode(data: bytes, declared: str = "cp1252") -> str:
    """A file's text with `\\n` line ends; `declared` is the encoding to assume when it isn't Unicode."""
    codec, mark = detect_encoding(data, declared)
    text = data[len(mark) :].decode(codec, errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff")


def detect_encoding(data: bytes, declared: str = "cp1252") -> tuple[str, bytes]:
    """The codec, which is `declared` if the file isn't Unicode, and the byte order mark that the file starts with."""
    # Every bot's process imports this module, and none of them needs the library.
    from charset_normalizer import from_bytes
    from charset_normalizer.utils import identify_sig_or_bom

    # from_bytes ignores the mark of a file with one damaged byte, and doesn't give the byte order.
    marked, mark = identify_sig_or_bom(data)
    if marked == "utf_8":
        return marked, mark
    if marked in ("utf_16", "utf_32"):
        byte_order = "_le" if mark[0] == 0xFF else "_be"
        return marked + byte_order, mark
    # Given more choice, the library takes some UTF-8 for cp1252, and some cp1252 for UTF-16.
    # At its usual threshold, it refuses UTF-16 that is mostly punctuation.
    allowed = ["utf_8", "utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be"] if b"\0" in data else ["utf_8"]
    match = from_bytes(data, cp_isolation=allowed, steps=1, threshold=1, preemptive_behaviour=False).best()
    codec = match.encoding if match else declared
    return codec, b""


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
    """The first few names, with commas between."""
    return ", ".join(names[:most]) + (", ..." if len(names) > most else "")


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


def suggestion(word: str, choices: Iterable[str], otherwise: str = "") -> str:
    """The end of an error message: the nearest choice to a mistyped word, or else other advice."""
    spellings = {choice.lower(): choice for choice in choices}
    if near := difflib.get_close_matches(word.lower(), spellings, n=1):
        return f'; did you mean "{spellings[near[0]]}"?'
    return f"; {otherwise}" if otherwise else ""
