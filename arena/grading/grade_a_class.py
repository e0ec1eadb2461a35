"""Grading a course into one column of the teacher's own gradebook: finding its students, marking, and filling."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from arena.classlists.layout import ClassList
from arena.csv_rows import Row
from arena.errors import InputError
from arena.grading import marking
from arena.grading.class_to_mark import ClassToMark
from arena.grading.course import Course
from arena.grading.decisions import FOR_MARKS, Decision, Subject, with_later
from arena.grading.evidence import PlayOptions
from arena.grading.filled_gradebook import FilledGradebook, fill
from arena.grading.given_decisions import GivenDecisions, GivenFiles
from arena.grading.gradebook import Gradebook, no_match_message, read_gradebook, unfamiliar_id_column
from arena.grading.gradebook_rows import (
    RowMatch,
    found_by_name,
    match_rows,
    rows_of,
    under_students_keys,
    with_submissions_found,
)
from arena.grading.holds import HoldKind
from arena.grading.marking import Marks
from arena.grading.notes_on_decisions import notes_on_answers, notes_on_corrected_files, notes_on_decisions
from arena.grading.rubric import Rubric
from arena.grading.student_record import StudentRecord
from arena.grading.unmatched import entries_left_out, unmatched
from arena.grading.whole_marks import check_no_grade_is_adjusted, with_full_marks
from arena.records import Notice


@dataclass(frozen=True)
class GradingRequest:
    """What the teacher asked for."""

    gradebook: ClassList
    column: str
    """The heading of the column to fill."""
    rubric: Rubric
    id_column: str = ""
    """The heading of the column of IDs. If it is empty, all of them are used."""
    out_of: float | None = None
    """Full marks, in place of the gradebook's own."""
    files: GivenFiles = field(default_factory=GivenFiles)
    answers: Sequence[Decision] = ()
    """Which student some of the rows are."""
    forget_corrections: bool = False


@dataclass(frozen=True)
class Graded:
    filled: FilledGradebook
    rows: Sequence[RowMatch]
    unmatched: Sequence[str]
    """Those with a bot, and no row in the gradebook."""
    unplaced: Sequence[str]
    """The corrections that are for nobody in the gradebook or the results."""
    notes: Sequence[Notice]

    @property
    def is_settled(self) -> bool:
        return not (self.filled.held or self.unplaced)


def grade(course: Course, request: GradingRequest, options: PlayOptions) -> Graded:
    """Raises `InputError`, and keeps no decision, if there is a mistake in any of the files."""
    rubric = request.rubric
    known_ids = course.known_ids()
    gradebook = read_gradebook(
        request.gradebook, request.column, request.id_column, request.out_of, rubric.total, known_ids
    )
    before = course.decisions()
    remembered = [] if request.forget_corrections else before
    given = GivenDecisions(request.files, gradebook, rubric, course.results.folder, remembered)
    earlier = [each for each in remembered if not given.withdraw(each)]

    known = course.students(gradebook, _teams_of_rows(gradebook, given.decisions if request.files.teams else earlier))
    new = [*with_submissions_found(given.decisions, known), *request.answers, *_statuses(gradebook, rubric)]
    rows = match_rows(list(gradebook.people.values()), known, with_later(earlier, new))
    _check_someone_is_found(gradebook, rows, course)
    new = under_students_keys([*new, *found_by_name(rows)], rows, known)
    earlier = under_students_keys(earlier, rows, known)
    students = _with_the_rows(known, rows)
    if request.files.teams:
        earlier = _without_teams_from_files(earlier, students)
    check_no_grade_is_adjusted(earlier, new)
    decisions = with_full_marks(with_later(earlier, new), remembered, gradebook)

    to_mark = ClassToMark(course.results, rubric, students, decisions)
    marks = marking.mark_class(to_mark, options)
    _check_corrected_files(new, marks)
    filled = fill(gradebook, rows, marks, with_comments=options.with_feedback)
    if set(decisions) != set(before):
        course.keep(before, decisions)

    unplaced, line_notes = _lines_for_nobody(given, new)
    notes = [
        *gradebook.book.notes,
        *given.notes,
        *line_notes,
        *notes_on_answers(rows),
        *notes_on_decisions(under_students_keys(before, rows, known), decisions, new, to_mark),
        *notes_on_corrected_files(to_mark, marks.by_student),
        *entries_left_out(course.results),
        *filled.notes,
        *marks.copy_flags.values(),
        *marks.notes,
    ]
    return Graded(filled, rows, unmatched(to_mark, rows), unplaced, list(dict.fromkeys(notes)))


def _teams_of_rows(gradebook: Gradebook, decisions: Sequence[Decision]) -> dict[Row, str]:
    teams = [each for each in decisions if each.subject is Subject.TEAM and not each.problem]
    found = rows_of(teams, list(gradebook.people.values()))
    by_row = {}
    for decision in teams:
        if decision.person and (position := found[decision.person.key].position) is not None:
            by_row[gradebook.book.students[position]] = decision.value
    return by_row


def _without_teams_from_files(decisions: Sequence[Decision], students: Sequence[StudentRecord]) -> list[Decision]:
    """A new file of teams replaces the class's earlier one, whatever its name. It may use the same names for teams."""
    keys = {student.key for student in students if student.is_in_the_class and not student.is_erased}
    return [each for each in decisions if not (each.subject is Subject.TEAM and each.source and each.student in keys)]


def _statuses(gradebook: Gradebook, rubric: Rubric) -> list[Decision]:
    """They are kept, so that a league's table and any other gradebook get the same marks as the worksheet."""
    column = gradebook.book.status_column
    if column is None or not rubric.lateness_costs_marks:
        return []
    return [
        Decision(person.key, Subject.STATUS, row[column], person=person) for row, person in gradebook.people.items()
    ]


def _check_someone_is_found(gradebook: Gradebook, rows: Sequence[RowMatch], course: Course) -> None:
    if any(row.student or row.is_answered for row in rows):
        return
    has_another_column = unfamiliar_id_column(gradebook.book, gradebook.id_heading, course.known_ids())
    if has_another_column or not any(row.candidates for row in rows):
        raise InputError(no_match_message(gradebook.book, gradebook.id_heading, course.known_ids()))


def _with_the_rows(known: Sequence[StudentRecord], rows: Sequence[RowMatch]) -> list[StudentRecord]:
    """Everyone in the gradebook is in the class, and so is anyone whom a row may be."""
    records = {student.key: student for student in known}
    for row in rows:
        for candidate, _ in row.candidates:
            records[candidate.key] = replace(records[candidate.key], is_in_the_class=True)
    for row in rows:
        record = records.get(row.key, StudentRecord(row.key, row.person))
        person = replace(row.person, email=row.person.email or record.person.email)
        records[row.key] = replace(record, person=person, doubt=row.doubt, is_in_the_class=True)
    return list(records.values())


def _check_corrected_files(new: Sequence[Decision], marks: Marks) -> None:
    """One that was kept and can no longer be graded only holds its student's mark."""
    for decision in new:
        if decision.subject is Subject.FILE and decision.value:
            for hold in marks.by_student[decision.student].holds:
                if hold.kind is HoldKind.CORRECTED_FILE:
                    raise InputError(hold.reason)


def _lines_for_nobody(given: GivenDecisions, new: Sequence[Decision]) -> tuple[list[str], list[Notice]]:
    """Those that would change a mark, and a warning of each of the others. Both are kept, for another gradebook."""
    unplaced = {}
    warnings = {}
    for decision in new:
        if decision.person and (place := given.lines_without_a_row.get(decision.student)):
            text = f"{place}: neither the gradebook nor the results have {decision.person.label}"
            if decision.subject in FOR_MARKS:
                unplaced[place] = text
            else:
                warnings[place] = Notice(f"{text}, so nothing was done.")
    return list(unplaced.values()), [warning for place, warning in warnings.items() if place not in unplaced]
