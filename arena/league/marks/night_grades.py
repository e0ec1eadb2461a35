"""Grading a finished night, with the league's own students and what the organiser has entered for them."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from arena.classlists.encoding import Encoding
from arena.classlists.layout import ClassList
from arena.classlists.reading import read_class_list
from arena.classlists.roster import people_in
from arena.classlists.sheet import Sheet
from arena.csv_rows import Row, split
from arena.errors import InputError
from arena.files import zipped
from arena.grading import feedback
from arena.grading.class_to_grade import GradingRequest, KnownStudent
from arena.grading.evidence import PlayOptions
from arena.grading.filled_gradebook import Graded
from arena.grading.grade_a_class import grade
from arena.grading.rubric import Rubric
from arena.grading.student_mark import Mark
from arena.grading.teams import comparable
from arena.league.database import Database
from arena.league.marks.entered import Entered, EnteredMarks
from arena.league.marks.rubrics import rubric_of
from arena.league.marks.table import GradesForm, MarksRow, MarksTable
from arena.league.nights.store import Night
from arena.league.people.roster_matching import Likeness, match_roster
from arena.league.people.store import People
from arena.league.people.students import Student
from arena.records import Notice
from arena.store import Reader
from arena.text import count, listed, spreadsheet_safe


class _LeaguesOwnList(ClassList):
    """Every row is a student, whatever they are called."""

    @property
    def students(self) -> list[Row]:
        return self.body


@dataclass(frozen=True)
class NightGrades:
    database: Database
    night: Night
    options: PlayOptions

    def table(self) -> MarksTable:
        """A row for each student of the night."""
        students = self._students()
        graded, by_line = self._grade_the_class(students, with_feedback=False)
        marks = {by_line[mark.line]: mark for mark in graded.marks}
        rows = []
        for student in students:
            mark = marks.get(student)
            flags = [flag.text for bots, flag in graded.copy_flags.items() if bots & student.bot_names]
            rows.append(MarksRow(student, mark.grade if mark else None, _why(mark, student), flags))
        warnings = [note for note in graded.notes if note.is_warning and note not in graded.copy_flags.values()]
        return MarksTable(rows, warnings, graded.content)

    def feedback_pages(self) -> bytes:
        """A zip of them, with the mail merge."""
        students = self._students()
        graded, by_line = self._grade_the_class(students, with_feedback=True)
        to_send = tuple(mark for mark in graded.marks if not by_line[mark.line].neutral_name)
        return zipped(feedback.files(replace(graded, marks=to_send), rubric_of(self.night)))

    def fill(self, form: GradesForm) -> tuple[Graded, bytes]:
        """The organiser's own gradebook, filled in, and a zip of the feedback pages."""
        rubric = rubric_of(self.night)
        book = read_class_list(form.gradebook, form.gradebook_name)
        students, notes = self._students_in(book)
        request = GradingRequest(book, form.column, rubric, with_feedback=True)
        graded = self._grade(request, students)
        if rubric.rank and graded.unmatched:
            notes.append(
                Notice("marks for rank are among this gradebook's students, so they may differ from the table's.")
            )
        return replace(graded, notes=(*notes, *graded.notes)), zipped(feedback.files(graded, rubric))

    def _students(self) -> list[Student]:
        """Those in the league, and any other whose bot was in this night."""
        in_the_night = Reader(self.night.folder).student_ids().keys()
        everyone = sorted(People(self.database).everyone(), key=lambda student: student.name.casefold())
        return [student for student in everyone if not student.removed or student.bot_names & in_the_night]

    def _grade_the_class(self, students: Sequence[Student], with_feedback: bool) -> tuple[Graded, dict[int, Student]]:
        """The grades, and the student on each line of the list that they are written in."""
        book = _list_of(students)
        by_row = dict(zip(book.students, students, strict=True))
        request = GradingRequest(book, "Mark", rubric_of(self.night), with_feedback=with_feedback)
        return self._grade(request, by_row), {row.line: student for row, student in by_row.items()}

    def _students_in(self, book: ClassList) -> tuple[dict[Row, Student], list[Notice]]:
        """The student on each row that has one, and a warning of each that was not found by both ID and name."""
        # A student with no ID stands in the results under their bot's name.
        candidates = [
            each if each.student_id else replace(each, other_ids=(*each.other_ids, *each.bot_names))
            for each in self._students()
        ]
        found = {}
        notes = []
        for row, match in zip(book.students, match_roster(people_in(book), candidates), strict=True):
            if student := match.likely_student:
                found[row] = student
                if match.likeness is not Likeness.SURE:
                    who = f"{match.person.name}, on line {row.line}, got the mark of {student.name}"
                    notes.append(Notice(f"{who}, who {match.likeness.value}; check that they are one person."))
        if len(found) < len(book.students):
            book.check_digits(book.main_id_column)
        if not found:
            raise InputError(
                f"{book.source} has none of this league's IDs, addresses or names; is it another course's?"
            )
        book.check_ids(book.main_id_column)
        return found, notes

    def _grade(self, request: GradingRequest, students: Mapping[Row, Student]) -> Graded:
        rubric = request.rubric
        people = People(self.database)
        if people.policy.house_imports:
            rubric = rubric.model_copy(update={"allow_house_imports": True})
        entered = EnteredMarks(self.database).of(self.night.number)
        teams = _bots_by_team(people.everyone(), entered)
        known = {}
        for row, student in students.items():
            own = entered.get(student.number, Entered())
            by_hand = {name: marks for name, marks in own.override.by_hand.items() if name in rubric.by_hand}
            bots = teams.get(comparable(own.team)) or sorted(student.bot_names)
            known[row] = KnownStudent(tuple(bots), replace(own.override, by_hand=by_hand), student.email)
        graded = grade(self.night.folder, replace(request, rubric=rubric, known=known), self.options)
        notes = [*_on_lines_by_hand(entered, rubric), *_on_lone_teams(entered), *_on_addresses(graded, students)]
        return replace(graded, notes=(*graded.notes, *notes))


def _why(mark: Mark | None, student: Student) -> str:
    if mark is None:
        return ""
    if mark.entry and mark.entry.name not in student.bot_names:
        return f"For the team's bot, {mark.entry.name}: {mark.why}"
    return mark.why


def _list_of(students: Sequence[Student]) -> ClassList:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["ID", "Name", "Email", "Mark"])
    for student in students:
        writer.writerow(map(spreadsheet_safe, [student.student_id or student.bot, student.name, student.email, ""]))
    rows = tuple(split(text.getvalue(), ",", "the league"))
    return _LeaguesOwnList(Sheet("the league", Encoding("utf_8", b"\xef\xbb\xbf"), ",", rows), header=rows[0])


def _bots_by_team(everyone: Sequence[Student], entered: Mapping[int, Entered]) -> dict[str, list[str]]:
    teams: dict[str, list[str]] = {}
    for student in everyone:
        if team := comparable(entered.get(student.number, Entered()).team):
            teams.setdefault(team, []).extend(sorted(student.bot_names))
    return teams


def _on_lines_by_hand(entered: Mapping[int, Entered], rubric: Rubric) -> Iterator[Notice]:
    """The rubric may have changed since the marks were entered."""
    highest: dict[str, float] = {}
    for own in entered.values():
        for name, marks in own.override.by_hand.items():
            highest[name] = max(marks, highest.get(name, 0))
    for name, marks in highest.items():
        if name not in rubric.by_hand:
            yield Notice(f'the marks entered for "{name}" are kept but not counted, since the rubric has no such line.')
        elif marks > rubric.by_hand[name]:
            yield Notice(f'"{name}" is out of {rubric.by_hand[name]:g}, but someone has {marks:g} for it.')


def _on_lone_teams(entered: Mapping[int, Entered]) -> Iterator[Notice]:
    members: dict[str, list[str]] = {}
    for own in entered.values():
        if own.team:
            members.setdefault(comparable(own.team), []).append(own.team)
    if alone := [spellings[0] for spellings in members.values() if len(spellings) == 1]:
        yield Notice(f"check the spelling of the teams that have only one member: {listed(alone, 8)}.")


def _on_addresses(graded: Graded, students: Mapping[Row, Student]) -> Iterator[Notice]:
    """A league that has no addresses at all sends no mail, and needs no warning."""
    erased = {row.line for row, student in students.items() if student.neutral_name}
    without = [mark.name for mark in graded.marks if not mark.email and mark.line not in erased]
    if without and any(mark.email for mark in graded.marks):
        yield Notice(f"the mail merge has no address for {count(len(without), 'student')}: {listed(without, 10)}.")
