"""Reading student IDs from cells. IDs are text, but spreadsheets often treat them as numbers and change them."""

import re
import unicodedata

_GUARDED = re.compile(r"""="(.*)"|'(.*)|#(\S.*|)""")
_ROUNDED = re.compile(r"(?i)\d([.,]\d+)?E\+\d+")
_PARTICIPANT = re.compile(
    r"(?i)(?:participante?|partecipante|teilnehmer\D{0,4}|deelnemer|delta[gk](?:er|are)|osallistuja|uczestnik"
    r"|účastník|участник|参加者|参与者)[ _]?(\d+)"
)
_LABELLED = re.compile(r"(\D{2,}?) ?(\d+)")
_NUMBER = re.compile(r"(\d+|\d{1,3}(?:[ ,.'\u2019]\d{3})+)(?:[.,]00?)?")


def written(text: str) -> str:
    """The ID in a cell, without what guards its zeros (`="007"`, `'007` or Brightspace's `#007`) or `Participant`."""
    if guarded := _GUARDED.fullmatch(text):
        text = (guarded[1] or guarded[2] or guarded[3] or "").strip()
    if participant := _PARTICIPANT.fullmatch(text):
        return participant[1]
    return text


def loose(text: str) -> str:
    """The ID without leading zeros, digit separators or letter case, to compare IDs that a spreadsheet changed."""
    text = written(unicodedata.normalize("NFKC", text).strip()).casefold()
    if number := _NUMBER.fullmatch(text):
        digits = re.sub(r"\D", "", number[1])
        return digits.lstrip("0") or "0"
    return text


def is_rounded(text: str) -> bool:
    """Whether it is in scientific notation, such as 1.23E+08, from which the ID can't be recovered."""
    return bool(_ROUNDED.fullmatch(text))


def is_participant(text: str) -> bool:
    """Whether it is Moodle's `Participant 123`, in one of the languages known here."""
    return bool(_PARTICIPANT.fullmatch(text))


def is_email(text: str) -> bool:
    """Whether it looks like exactly one email address."""
    return bool(re.fullmatch(r"[^@\s,;|]+@[^@\s,;|]+", text))


def labelled(text: str) -> tuple[str, str] | None:
    """The word and the number of what may be `Participant 123` in another language."""
    if found := _LABELLED.fullmatch(text):
        return found[1], found[2]
    return None
