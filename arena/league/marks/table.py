"""What the server and a grading send each other. The server uses these without loading the code that grades."""

from dataclasses import dataclass

from arena.league.people.students import Student
from arena.records import Notice


@dataclass(frozen=True)
class GradesForm:
    """The gradebook that the organiser sent, and the column to fill."""

    gradebook_name: str
    column: str
    gradebook: bytes


@dataclass(frozen=True)
class MarksRow:
    student: Student
    mark: float | None
    """None if they get no mark, as when they sent no bot."""
    why: str
    copy_flags: list[str]


@dataclass(frozen=True)
class MarksTable:
    rows: list[MarksRow]
    warnings: list[Notice]
    as_csv: bytes
