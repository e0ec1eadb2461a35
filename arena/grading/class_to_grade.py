"""The first step of grading: reading the teacher's files, and finding each student's entries. Nothing is played."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from arena.entrants import copies
from arena.errors import InputError
from arena.grading import students
from arena.grading.classlists.columns import Column, find_column
from arena.grading.classlists.layout import ClassList
from arena.grading.classlists.sheet import Row
from arena.grading.overrides import Override, late_rows, read_overrides
from arena.grading.rubric import MOST_MARKS, Rubric
from arena.grading.students import Entry
from arena.grading.teams import Assigned, assign
from arena.records import Entrant, Notice, Rejection
from arena.store import Reader


@dataclass(frozen=True)
class GradingRequest:
    """What the teacher asked for."""

    gradebook: ClassList
    column: str
    """The heading of the column to fill."""
    rubric: Rubric
    id_column: str = ""
    """The heading of the column of IDs. If it is empty, the one that matches most students is used."""
    out_of: float | None = None
    """Full marks, in place of the gradebook's own."""
    teams: ClassList | None = None
    overrides: ClassList | None = None
    with_feedback: bool = False


@dataclass(frozen=True)
class ClassToGrade:
    """A results folder and a gradebook, matched up. A `Row` is one student's row of the gradebook."""

    request: GradingRequest
    results: Reader
    submitted: Mapping[str, list[Entry]]
    """Every student's entries in the results, by ID, whether or not the gradebook has that student."""
    assigned: Assigned
    """The entries that count for each row. One that the rubric doesn't allow has become a rejection."""
    column: Column
    full_marks: Mapping[Row, float]
    overrides: Mapping[Row, Override]
    late_rows: set[Row] | None
    """None if the gradebook doesn't say who was late."""
    notes: tuple[Notice, ...]

    @property
    def book(self) -> ClassList:
        return self.request.gradebook

    @property
    def rubric(self) -> Rubric:
        return self.request.rubric

    @property
    def all_bots(self) -> list[Entrant]:
        """Every student's bot that was entered in the tournament."""
        return _bots_among(self.submitted.values())

    @property
    def graded_bots(self) -> list[Entrant]:
        """The bots that count for someone in the gradebook."""
        return _bots_among(self.assigned.entries.values())

    def id_of(self, row: Row) -> str:
        return self.book.id_of(row, self.assigned.id_column)

    def name_of(self, row: Row) -> str:
        return self.book.name_of(row) or self.id_of(row) or f"line {row.line}"


def prepare(folder: Path, request: GradingRequest) -> ClassToGrade:
    """Raises `InputError` for a mistake in any of the files, so that it is found before any match is played."""
    if request.out_of is not None and not 0 < request.out_of <= MOST_MARKS:
        raise InputError(f"--out-of should be above 0 and at most {MOST_MARKS:,}, not {request.out_of:g}")
    results = Reader(students.results_folder(folder))
    submitted = students.entries_by_student(results.tournament)
    if not submitted:
        raise InputError(f"{results.folder} holds only house bots; grade a tournament that students entered")

    book = request.gradebook
    assigned = assign(book, submitted, request.id_column, request.teams)
    allowed = {row: [_if_allowed(entry, request.rubric) for entry in own] for row, own in assigned.entries.items()}
    column = find_column(book, request.column, assigned.id_column)
    overrides, override_notes = read_overrides(book, request.overrides) if request.overrides else ({}, [])
    files = [file for file in (book, request.teams, request.overrides) if file]
    file_notes = dict.fromkeys(note for file in files for note in file.notes)
    return ClassToGrade(
        request=request,
        results=results,
        submitted=submitted,
        assigned=replace(assigned, entries=allowed),
        column=column,
        full_marks={row: request.out_of or column.out_of(row) or request.rubric.total for row in book.students},
        overrides=overrides,
        late_rows=late_rows(book),
        notes=(*file_notes, *assigned.notes, *column.notes, *override_notes),
    )


def _if_allowed(entry: Entry, rubric: Rubric) -> Entry:
    """The entry; or a rejection, if it imports a house bot and the rubric forbids that."""
    if isinstance(entry, Entrant) and not rubric.allow_house_imports and (why := copies.why_refused(entry.program)):
        return Rejection(entry.name, why, entry.origin)
    return entry


def _bots_among(entries_of_each_student: Iterable[list[Entry]]) -> list[Entrant]:
    """Each bot once, though it may belong to several students."""
    bots = {entry.name: entry for own in entries_of_each_student for entry in own if isinstance(entry, Entrant)}
    return list(bots.values())
