"""What the organiser's pages show of a finished night's marks. It comes from the same steps as `arena grades`."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass, replace

from arena.classlists.reading import read_class_list
from arena.files import zipped
from arena.grading import feedback
from arena.grading.class_to_mark import ClassToMark
from arena.grading.evidence import PlayOptions
from arena.grading.grade_a_class import Graded, GradingRequest, grade
from arena.grading.mark_lines import amount
from arena.grading.marking import Marks, mark_class
from arena.grading.student_mark import Mark
from arena.league.marks.decisions import key_of
from arena.league.marks.night_course import NightCourse
from arena.league.marks.table import GradesForm, MarksRow, MarksTable
from arena.league.people.students import Student
from arena.text import spreadsheet_safe


@dataclass(frozen=True)
class NightGrades:
    course: NightCourse
    options: PlayOptions

    def table(self) -> MarksTable:
        """A row for each student of the night."""
        students = self.course.in_the_night()
        marks = self._marks(self.options)
        rows = []
        for student in students:
            mark = marks.by_student[key_of(student.number)]
            flags = [flag.text for bots, flag in marks.copy_flags.items() if bots & student.bot_names]
            grade = mark.grade if mark.is_given else None
            rows.append(MarksRow(student, grade, _why(mark, student), mark.holds, flags))
        warnings = [note for note in marks.notes if note.is_warning]
        to_send = [row.student for row in rows if row.mark is not None and not row.student.neutral_name]
        addresses = feedback.notes_on_addresses([marks.by_student[key_of(student.number)] for student in to_send])
        return MarksTable(rows, warnings, addresses, _as_csv(rows))

    def feedback_pages(self) -> bytes:
        """A zip of them, with the mail merge."""
        marks = self._marks(replace(self.options, with_feedback=True)).by_student
        reachable = [student for student in self.course.in_the_night() if not student.neutral_name]
        given = [mark for student in reachable if (mark := marks[key_of(student.number)]).is_given]
        return zipped(feedback.files(given, self.course.rubric()))

    def fill(self, form: GradesForm) -> tuple[Graded, bytes]:
        """The organiser's own gradebook, filled in, and a zip of the feedback pages."""
        rubric = self.course.rubric()
        book = read_class_list(form.gradebook, form.gradebook_name)
        request = GradingRequest(book, form.column, rubric, answers=form.answers)
        graded = grade(self.course, request, replace(self.options, with_feedback=True))
        given = graded.filled.marks
        # The other notes are on the table's own page, or are about the server's folders.
        notes = [*book.notes, *graded.filled.notes, *feedback.notes_on_addresses(given)]
        notes += [note for note in graded.notes if note.is_warning and note not in notes]
        return replace(graded, notes=notes), zipped(feedback.files(given, rubric))

    def _marks(self, options: PlayOptions) -> Marks:
        course = self.course
        return mark_class(ClassToMark(course.results, course.rubric(), course.records(), course.decisions()), options)


def _why(mark: Mark, student: Student) -> str:
    if not (mark.is_given and mark.entry):
        return mark.why if mark.is_given else ""
    if mark.corrected:
        return f"For the corrected file {mark.entry.origin.place}: {mark.why}"
    if mark.entry.name not in student.bot_names:
        return f"For the team's bot, {mark.entry.name}: {mark.why}"
    return mark.why


def _as_csv(rows: Sequence[MarksRow]) -> bytes:
    """Excel needs its byte order mark to read it as UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["ID", "Name", "Email", "Mark"])
    for row in rows:
        student = row.student
        cells = [student.student_id or student.bot, student.name, student.email]
        writer.writerow([*map(spreadsheet_safe, cells), "" if row.mark is None else amount(row.mark)])
    return text.getvalue().encode("utf-8-sig")
