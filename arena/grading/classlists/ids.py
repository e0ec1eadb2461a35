"""IDs are text, which spreadsheets keep taking for numbers."""

import re
import unicodedata

_GUARDED = re.compile(r"""="(.*)"|'(.*)""")
_ROUNDED = re.compile(r"(?i)\d([.,]\d+)?E\+\d+")
_PARTICIPANT = re.compile(
    r"(?i)(?:participante?|partecipante|teilnehmer\D{0,4}|deelnemer|delta[gk](?:er|are)|osallistuja|uczestnik"
    r"|účastník|участник|参加者|参与者)[ _]?(\d+)"
)
_LABELLED = re.compile(r"(\D{2,}?) ?(\d+)")
_NUMBER = re.compile(r"(\d+|\d{1,3}(?:[ ,.'\u2019]\d{3})+)(?:[.,]00?)?")


def written(text: str) -> str:
    """The ID in a cell, without the `="007"` or `'007` that guards its zeros, or Moodle's `Participant`."""
    if guarded := _GUARDED.fullmatch(text):
        text = (guarded[1] or guarded[2] or "").strip()
    return participant[1] if (participant := _PARTICIPANT.fullmatch(text)) else text


def loose(text: str) -> str:
    """What is left of an ID whatever a spreadsheet did to its zeros, its digit groups or its case."""
    text = written(unicodedata.normalize("NFKC", text).strip()).casefold()
    if number := _NUMBER.fullmatch(text):
        return re.sub(r"\D", "", number[1]).lstrip("0") or "0"
    return text


def is_rounded(text: str) -> bool:
    """Such as 1.23E+08, from which the ID can't be recovered."""
    return bool(_ROUNDED.fullmatch(text))


def is_participant(text: str) -> bool:
    return bool(_PARTICIPANT.fullmatch(text))


def is_email(text: str) -> bool:
    return bool(re.fullmatch(r"[^@\s,;|]+@[^@\s,;|]+", text))


def labelled(text: str) -> tuple[str, str] | None:
    """The word and the number of what may be `Participant 123` in another language."""
    return (found[1], found[2]) if (found := _LABELLED.fullmatch(text)) else None
