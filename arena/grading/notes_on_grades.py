"""What the teacher should be told about the marks that were written."""

import re
from collections.abc import Iterator, Mapping

from arena.accounting import MOST_NAMED, Reason, left_out
from arena.classlists import moodle_statuses
from arena.csv_rows import Row
from arena.entrants import imported_bots
from arena.errors import InputError
from arena.grading.class_to_grade import ClassToGrade
from arena.grading.mark_lines import amount
from arena.grading.overrides import Override, statuses
from arena.grading.student_mark import Mark
from arena.records import Entrant, Notice
from arena.students_in_results import Entry
from arena.text import count, listed, shorten

_CANVAS_FILE = re.compile(r"(^|[/\\])[^/\\]*_(\d+_\d+|anon_\w+)_(?!attempt_)")
_MOST_REPLACED_SHOWN = 5


def notes_on_grades(
    graded_class: ClassToGrade, all_marks: Mapping[Row, Mark], written: Mapping[Row, Mark]
) -> list[Notice]:
    """`all_marks` has every student who isn't excused, and `written` those whose cells were filled."""
    return [
        *_entries_left_out(graded_class),
        *_notes_on_cells(graded_class, written),
        *_notes_on_moodle_maximum(graded_class, written),
        *_notes_on_several_entries(graded_class, all_marks),
        *_notes_on_teammates(graded_class),
        *_notes_on_marks_by_hand(graded_class, written),
        *_notes_on_lateness(graded_class),
        *_notes_on_statuses(graded_class, written),
        *_notes_on_house_imports(graded_class),
    ]


def label(name: str, student_id: str) -> str:
    shows_the_id = student_id in (name, "") or name.endswith(f" ({student_id})")
    return name if shows_the_id else f"{name} ({student_id})"


def _entries_left_out(graded_class: ClassToGrade) -> list[Notice]:
    """Name any student's entry that counts for nobody, and that the list of unmatched bots doesn't have."""
    tournament = graded_class.results.tournament
    entries: list[Entry] = [*tournament.entrants, *tournament.rejections]
    given = {entry.name: entry.origin.place for entry in entries if not entry.origin.plugin}
    used = {entry.name for own in graded_class.assigned.entries.values() for entry in own}
    unmatched = {entry.name for own in graded_class.submitted.values() if own[0].name not in used for entry in own}

    def why(name: str) -> Reason:
        if name in graded_class.submitted:
            return Reason(
                "not graded, since the student with that ID has a submission from the platform; use --replace"
            )
        return Reason("not graded for anyone")

    return left_out(str(graded_class.results.folder), "bot", given, used | unmatched, why)


def _notes_on_cells(graded_class: ClassToGrade, written: Mapping[Row, Mark]) -> Iterator[Notice]:
    """Who was excused, whose earlier grade was replaced, and who is above the maximum."""
    column = graded_class.column
    labels = {row: label(graded_class.name_of(row), graded_class.id_of(row)) for row in graded_class.book.students}
    if excused := [text for row, text in labels.items() if column.is_excused(row)]:
        yield Notice.remark(f"Excused, and left so: {'; '.join(excused)}.")
    if replaced := column.replaced({row: mark.grade for row, mark in written.items()}):
        shown = [f"{labels[row]} had {shorten(row[column.position], 20)}" for row in replaced[:_MOST_REPLACED_SHOWN]]
        ending = "; ..." if len(replaced) > len(shown) else "."
        yield Notice.remark(f"{count(len(replaced), 'earlier grade')} replaced: {'; '.join(shown)}{ending}")
    for row, mark in written.items():
        if mark.grade > round(mark.out_of, 2):
            yield Notice(f"{labels[row]} has {amount(mark.grade)}, which is more than the maximum.")


def _notes_on_moodle_maximum(graded_class: ClassToGrade, written: Mapping[Row, Mark]) -> Iterator[Notice]:
    """A warning if a worksheet's grades are, or could be, above its own maximum."""
    book = graded_class.book
    try:
        maximum = graded_class.column.out_of(book.students[0]) if book.is_worksheet else None
    except InputError:
        return  # the teacher gave full marks, because the file's own can't be read
    if maximum is None:
        return
    above = [label(mark.name, mark.student_id) for mark in written.values() if mark.grade > round(maximum, 2)]
    if above or graded_class.full_marks[book.students[0]] > maximum:
        skipped = f" It would skip {'; '.join(above)}." if above else ""
        yield Notice(
            f"Moodle skips any grade above its maximum, which is {amount(maximum)} in {book.source}; "
            f"raise the assignment's maximum grade before you upload the file.{skipped}"
        )


def _notes_on_several_entries(graded_class: ClassToGrade, marks: Mapping[Row, Mark]) -> Iterator[Notice]:
    for row, mark in marks.items():
        entries = graded_class.entries_of(row)
        if mark.entry and len(entries) > 1:
            student = label(mark.name, mark.student_id)
            whose = " with their team's" if graded_class.teammates(row) else ""
            yield Notice.remark(
                f"{student} has {len(entries)} entries{whose}; the best counts, which is {mark.entry.name}."
            )


def _notes_on_teammates(graded_class: ClassToGrade) -> Iterator[Notice]:
    """An override or a corrected file is one student's, even if their bot is a team's."""
    overridden = [row for row, override in graded_class.overrides.items() if override.changes_the_mark]
    for what, rows in (("override", overridden), ("corrected file", list(graded_class.corrected))):
        for row in rows:
            if unchanged := [graded_class.name_of(other) for other in graded_class.teammates(row) if other not in rows]:
                student = label(graded_class.name_of(row), graded_class.id_of(row))
                others = f"the rest of the team is unchanged: {'; '.join(unchanged)}"
                yield Notice.remark(f"The {what} for {student} is for that student alone; {others}.")


def _notes_on_marks_by_hand(graded_class: ClassToGrade, written: Mapping[Row, Mark]) -> Iterator[Notice]:
    overrides = {row: graded_class.overrides.get(row, Override()) for row in written}
    for name in graded_class.rubric.by_hand:
        rows = [row for row, override in overrides.items() if name not in override.by_hand and override.grade is None]
        if rows:
            students = listed([label(written[row].name, written[row].student_id) for row in rows], MOST_NAMED)
            problem = f'no mark for "{name}" was entered for {count(len(rows), "student")}, so it counts as 0'
            where = graded_class.advice(command=f'a column "{name}" of --overrides', page="the table of marks")
            yield Notice(f"{problem}; give it in {where}: {students}")


def _notes_on_lateness(graded_class: ClassToGrade) -> Iterator[Notice]:
    """A warning if there is a late penalty, and no way to know who should get it."""
    files_say = any(map(_says_whether_late, graded_class.all_bots))
    gradebook_says = graded_class.late_rows is not None
    teacher_says = any(override.late for override in graded_class.overrides.values())
    if graded_class.rubric.late_penalty and not (files_say or gradebook_says or teacher_says):
        advice = graded_class.advice(
            command='Use Moodle\'s worksheet, or a column "late" in --overrides.',
            page='Tick "Late" in the table of marks for anyone who was.',
        )
        yield Notice(
            "the rubric has a late penalty, but neither the bots' files nor the gradebook says who was "
            f"late, so nobody lost it. {advice}"
        )
    if teacher_says and not graded_class.rubric.late_penalty:
        yield Notice("some students are marked as late, but the rubric has no late penalty, so they lost nothing.")


def _notes_on_statuses(graded_class: ClassToGrade, written: Mapping[Row, Mark]) -> list[Notice]:
    """Name each status that could mean a late penalty and isn't understood, unless the teacher has settled it."""
    if not graded_class.rubric.late_penalty:
        return []
    given = {}
    understood = set()
    for row, status in statuses(graded_class.book).items():
        mark = written.get(row)
        is_settled = graded_class.overrides.get(row, Override()).late is not None
        if mark and isinstance(mark.entry, Entrant) and not is_settled:
            given[row] = f'{label(mark.name, mark.student_id)} "{shorten(status, 80)}"'
        if moodle_statuses.is_understood(status):
            understood.add(row)
    why = Reason('not understood, so no late penalty was taken; say who was late in an overrides column "late"')
    return left_out(graded_class.book.source, "Status cell", given, understood, why)


def _says_whether_late(bot: Entrant) -> bool:
    """Canvas marks the names of late files, so one of its files with no such mark was on time."""
    return bot.origin.late or bool(bot.origin.student_id and _CANVAS_FILE.search(bot.origin.place))


def _notes_on_house_imports(graded_class: ClassToGrade) -> Iterator[Notice]:
    allowed = graded_class.rubric.allow_house_imports
    remedy = graded_class.advice(command="--allow-house-imports grades it", page="you can accept that under Settings")
    outcome = "the rubric allows that" if allowed else remedy
    for bot in graded_class.all_bots:
        if what_it_does := imported_bots.house_import(bot.program):
            yield Notice(f"{bot.name} {what_it_does}; {outcome}.")
