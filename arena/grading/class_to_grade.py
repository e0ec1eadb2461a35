"""The first step of grading: reading the teacher's files, and finding each student's entries. Nothing is played."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from arena import students_in_results
from arena.classlists.columns import Column, find_column
from arena.classlists.id_matching import ids_held
from arena.classlists.layout import ClassList
from arena.csv_rows import Row
from arena.entrants import imported_bots
from arena.errors import InputError
from arena.grading.corrections import corrected_bots
from arena.grading.opponents import check_bots_of
from arena.grading.overrides import Override, late_rows, read_overrides
from arena.grading.rubric import MOST_MARKS, Rubric
from arena.grading.teams import Assigned, assign, shared_within_teams
from arena.records import Entrant, Notice, Rejection
from arena.store import Reader
from arena.students_in_results import Entry


@dataclass(frozen=True)
class KnownStudent:
    """What a league knows of the student on one of the gradebook's rows."""

    bots: tuple[str, ...]
    """The names of their own entry and their team's."""
    override: Override
    """All in the rubric's marks."""
    email: str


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
    replacements: Mapping[str, Path] = field(default_factory=dict)
    """By student's ID, a corrected file to grade."""
    known: Mapping[Row, KnownStudent] | None = None
    """From a league's pages, whose students need no matching. None from the command line."""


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
    corrected: Mapping[Row, Entrant] = field(default_factory=dict)
    """These count in place of the entries in `assigned`."""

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
        """The tournament's bots that belong to someone in the gradebook."""
        return _bots_among(self.assigned.entries.values())

    @property
    def ranked_bots(self) -> list[Entrant]:
        """The graded bots and the erased ones, so that erasing a student moves nobody up."""
        erased = [bot for bot in self.all_bots if bot.program.erased and bot not in self.graded_bots]
        allowed = self.rubric.allow_house_imports
        return self.graded_bots + [bot for bot in erased if allowed or not imported_bots.house_import(bot.program)]

    def entries_of(self, row: Row) -> list[Entry]:
        """Those of which the best counts for this student."""
        return [self.corrected[row]] if row in self.corrected else self.assigned.entries.get(row, [])

    def teammates(self, row: Row) -> list[Row]:
        """The other students for whom one of this student's entries counts."""
        sharing = [other for entry in self.assigned.entries.get(row, []) for other in self._rows_of_entry[entry.name]]
        return [other for other in dict.fromkeys(sharing) if other != row]

    @cached_property
    def _rows_of_entry(self) -> dict[str, list[Row]]:
        rows: dict[str, list[Row]] = {}
        for row, entries in self.assigned.entries.items():
            for entry in entries:
                rows.setdefault(entry.name, []).append(row)
        return rows

    def rejecting(self, reasons: Mapping[str, str]) -> "ClassToGrade":
        """The same class, with each bot that `reasons` names turned into a rejection."""
        for bot in self.corrected.values():
            if bot.name in reasons:
                raise InputError(f"{bot.origin.place} can't be graded for {bot.origin.student_id}: {reasons[bot.name]}")

        def judged(entry: Entry) -> Entry:
            return Rejection(entry.name, reasons[entry.name], entry.origin) if entry.name in reasons else entry

        entries = {row: list(map(judged, own)) for row, own in self.assigned.entries.items()}
        return replace(self, assigned=replace(self.assigned, entries=entries))

    def id_of(self, row: Row) -> str:
        return self.book.id_of(row, self.assigned.id_column)

    def email_of(self, row: Row) -> str:
        known = (self.request.known or {}).get(row)
        return self.book.cell_of(row, "email") or (known.email if known else "")

    def advice(self, command: str, page: str) -> str:
        """What to do about something, in the words of wherever the grades were asked for."""
        return command if self.request.known is None else page

    def name_of(self, row: Row) -> str:
        return self.book.name_of(row) or self.id_of(row) or f"line {row.line}"


def prepare(folder: Path, request: GradingRequest) -> ClassToGrade:
    """Raises `InputError` for a mistake in any of the files, so that it is found before any match is played."""
    if request.out_of is not None and not 0 < request.out_of <= MOST_MARKS:
        raise InputError(f"--out-of should be above 0 and at most {MOST_MARKS:,}, not {request.out_of:g}")
    check_bots_of(request.rubric)
    results = Reader(students_in_results.results_folder(folder))
    submitted = students_in_results.entries_by_student(results.tournament)
    if not submitted:
        raise InputError(f"{results.folder} holds only house bots; grade a tournament that students entered")

    book = request.gradebook
    submitted = _with_own_folders_joined(submitted, book)
    if request.known is None:
        assigned = assign(book, submitted, request.id_column)
    else:
        assigned = _assigned_by_a_league(book, submitted, request.known)
    if request.teams:
        assigned = shared_within_teams(book, assigned, request.teams)
    corrected, correction_notes = corrected_bots(request.replacements, book, assigned)
    column = find_column(book, request.column, assigned.id_column)
    full_marks = {row: request.out_of or column.out_of(row) or request.rubric.total for row in book.students}
    known = request.known or {}
    overrides = {row: known[row].override.scaled(full_marks[row] / request.rubric.total) for row in known}
    override_notes: list[Notice] = []
    if request.overrides:
        in_the_file, override_notes = read_overrides(book, request.overrides, request.rubric)
        overrides |= in_the_file
    files = [file for file in (book, request.teams, request.overrides) if file]
    file_notes = dict.fromkeys(note for file in files for note in file.notes)
    graded_class = ClassToGrade(
        request=request,
        results=results,
        submitted=submitted,
        assigned=assigned,
        column=column,
        full_marks=full_marks,
        overrides=overrides,
        late_rows=late_rows(book),
        notes=(*file_notes, *assigned.notes, *column.notes, *override_notes, *correction_notes),
        corrected=corrected,
    )
    borrowers = {bot.name: rival for bot in graded_class.all_bots if (rival := bot.program.imported_entrant)}
    reasons = {bot: f"it {imported_bots.imports_entrant(rival)}" for bot, rival in borrowers.items()}
    graded_class = graded_class.rejecting(reasons)
    if request.rubric.allow_house_imports:
        return graded_class
    bots = [*graded_class.all_bots, *corrected.values()]
    return graded_class.rejecting({bot.name: why for bot in bots if (why := imported_bots.why_refused(bot.program))})


def _assigned_by_a_league(
    book: ClassList, submitted: Mapping[str, list[Entry]], known: Mapping[Row, KnownStudent]
) -> Assigned:
    by_name = {entry.name: entry for own in submitted.values() for entry in own}
    entries = {row: [by_name[name] for name in student.bots if name in by_name] for row, student in known.items()}
    return Assigned(book.main_id_column, {row: own for row, own in entries.items() if own}, notes=())


def _with_own_folders_joined(submitted: Mapping[str, list[Entry]], book: ClassList) -> dict[str, list[Entry]]:
    """Several bots in ada's folder or zip are named `ada/first` and so on. All are hers, if the gradebook has `ada`."""
    folders = {name: name.partition("/")[0] for name, own in submitted.items() if not own[0].origin.student_id}
    known = ids_held(book, {*folders, *folders.values()})
    joined: dict[str, list[Entry]] = {}
    for name, own in submitted.items():
        student = folders[name] if name not in known and folders.get(name) in known else name
        joined.setdefault(student, []).extend(own)
    return joined


def _bots_among(entries_of_each_student: Iterable[list[Entry]]) -> list[Entrant]:
    """Each bot once, though it may belong to several students."""
    bots = {entry.name: entry for own in entries_of_each_student for entry in own if isinstance(entry, Entrant)}
    return list(bots.values())
