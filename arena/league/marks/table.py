"""What the server and a grading send each other. The server uses these without loading the code that grades."""

from collections.abc import Sequence
from dataclasses import dataclass

from arena.grading.decisions import Decision
from arena.grading.holds import Hold
from arena.league.people.students import Student
from arena.records import Notice


@dataclass(frozen=True)
class GradesForm:
    """The gradebook that the organiser sent, and the column to fill."""

    gradebook_name: str
    column: str
    gradebook: bytes
    answers: Sequence[Decision] = ()
    """Which student some of its rows are."""


@dataclass(frozen=True)
class MarksRow:
    student: Student
    mark: float | None
    """None if they get no mark, as when they sent no bot or it is held."""
    why: str
    holds: Sequence[Hold]
    copy_flags: list[str]


@dataclass(frozen=True)
class MarksTable:
    rows: list[MarksRow]
    warnings: list[Notice]
    addresses: list[Notice]
    """Whom the mail merge can't reach."""
    as_csv: bytes
