"""What the Status cell of a Moodle worksheet says about lateness.

A status is a few phrases with dashes between, such as `Submitted for grading - 2 days late - Graded`. The phrase for
lateness is the string `submittedlateshort` in each language pack's assign.php.
"""

import re

_LATE = re.compile(
    r"(?i)\b(late|laat|später|tarde?|retard|después|sonrası|muộn|beranduago|prepozno)\b|zu spät|verspätet"  # noqa: RUF001
    r"|retraso|ritardo|atrasad|atraso|f[öo]r sent|f[oó]ra de prazo|之后|срок выполнения закончился"
)
_SUBMITTED_OR_NOT = re.compile(
    r"(?i)submitted|submission|reopened|abgegeben|abgabe|erneut geöffnet|remis|envia|entrega|consegna|riaperto"
    r"|ingestuurd|inzending|submetido|submissão|reaberta|gönderi|tekrar açıldı|nộp|oddan|oddaj|tram[eè]s|已提交"  # noqa: RUF001
)
_MARKED = re.compile(
    r"(?i)graded|mark(ed|ing)|review|release|bewertet|beoordeeld|évalué|noté|calificad|cualificad|qualificad|avaliad"
    r"|valutat|not verildi|chấm điểm|ocenjeno"
)
_DEADLINE = re.compile(r"(?i)extension|overdue|early|verlängerung|überfällig|uitstel|prolongation|prórroga|proroga")
"""These phrases hold a date or a length of time, and don't make a submission late."""


def says_late(status: str) -> bool:
    return any(map(_LATE.search, _phrases(status)))


def days_late(status: str) -> int | None:
    """With part of a day as a whole one. None unless the phrase for lateness is in English."""
    for phrase in _phrases(status):
        if re.fullmatch(r"(?i)(\d+ (days?|hours?|mins?|secs?) )+late", phrase):
            whole_days = re.match(r"(?i)(\d+) day", phrase)
            has_part_of_a_day = re.search(r"(?i)hour|min|sec", phrase)
            return (int(whole_days[1]) if whole_days else 0) + bool(has_part_of_a_day)
    return None


def is_understood(status: str) -> bool:
    """Whether it says that the student was late, or else holds only phrases that are known to mean something else."""
    return says_late(status) or all(map(_is_about_something_else, _phrases(status)))


def looks_like_one(text: str) -> bool:
    """Whether a cell could be a status, in any language."""
    return bool(re.search(r" -( |$)", text) or _SUBMITTED_OR_NOT.search(text))


def _phrases(status: str) -> list[str]:
    return [phrase.strip() for phrase in re.split(r"(?<!\S)-(?!\S)", status) if phrase.strip()]


def _is_about_something_else(phrase: str) -> bool:
    # A phrase for lateness always has a number, and may also have a word such as "submitted".
    if re.search(r"\d", phrase):
        return bool(_DEADLINE.search(phrase))
    return bool(_SUBMITTED_OR_NOT.search(phrase) or _MARKED.search(phrase))
