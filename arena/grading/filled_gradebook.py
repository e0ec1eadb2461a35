"""The second of grading's two steps: writing marks into a gradebook. It changes them only by scaling them."""

import html
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from arena.classlists.layout import ClassList
from arena.classlists.people import Person
from arena.csv_rows import Row
from arena.errors import InputError
from arena.grading import mark_lines
from arena.grading.gradebook import Gradebook
from arena.grading.gradebook_rows import RowMatch
from arena.grading.holds import Hold, HoldKind
from arena.grading.mark_lines import amount
from arena.grading.marking import Marks
from arena.grading.student_mark import Mark
from arena.records import Notice, Rejection
from arena.text import count, listed, shorten, spreadsheet_safe

_OUR_COMMENT = "Bot grade: "
"""It begins each comment that we write in a worksheet, so that a regrade knows which to replace. Never reword it."""
_MOST_REPLACED_SHOWN = 5
_LOCKED = ("no", "nein", "non")


@dataclass(frozen=True)
class FilledGradebook:
    """Its marks are in the gradebook's own. The lists of people name each as `Ada Lovelace (007)`."""

    content: bytes
    heading: str
    marks: Sequence[Mark]
    """Those that were written."""
    held: Sequence[Mark]
    missing: Sequence[str]
    """In the gradebook, with no bot."""
    rejected: Sequence[str]
    """With the reason after a colon."""
    notes: Sequence[Notice]
    group_marks: Sequence[Mark] = ()
    """Each Moodle group's mark, before anything that concerns only one of its members."""


def fill(gradebook: Gradebook, rows: Sequence[RowMatch], marks: Marks, with_comments: bool) -> FilledGradebook:
    """Write each mark that is given, unless its student is excused or left out. `rows` say whose each row is."""
    book, column = gradebook.book, gradebook.column
    due = {}
    for row, match in zip(book.students, rows, strict=True):
        if not (column.is_excused(row) or match.is_left_out):
            mark = marks.by_student[match.key].scaled_to(gradebook.full_marks[row])
            # For a group, Moodle takes the group's feedback file instead.
            due[row] = replace(mark, moodle_name="" if marks.by_group else _moodle_name(book, row))
    for row in column.replaced({row: mark.grade for row, mark in due.items() if mark.is_only_an_adjustment}):
        reason = "there is an adjustment and no bot, so it isn't known whether to add it to the mark in their cell"
        due[row] = replace(due[row], lines=(), holds=[Hold(HoldKind.NO_MARK, reason)])
    # A row with no ID could be anyone's, so it never gets the marks for a missing bot.
    written = {row: mark for row, mark in due.items() if mark.is_given and (mark.person.id or mark.entry)}
    settled = [mark for mark in due.values() if not mark.holds]
    out_of = gradebook.full_marks[book.students[0]]
    content = column.filled(
        grades={row: mark.grade for row, mark in written.items()},
        out_of=out_of,
        comments=_moodle_comments(book, written) if with_comments else {},
    )
    notes = [*column.notes, *_notes_on_cells(gradebook, rows, written)]
    if book.is_worksheet:
        notes += _notes_for_moodle(gradebook, written)
    return FilledGradebook(
        content=content,
        heading=column.heading,
        marks=tuple(written.values()),
        held=tuple(mark for mark in due.values() if mark.holds),
        missing=tuple(mark.person.label for mark in settled if mark.entry is None),
        rejected=tuple(f"{m.person.label}: {m.entry.reason}" for m in settled if isinstance(m.entry, Rejection)),
        notes=notes,
        group_marks=tuple(_for_a_group(name, mark, out_of) for name, mark in marks.by_group.items() if mark.is_given),
    )


def _moodle_name(book: ClassList, row: Row) -> str:
    if not book.is_worksheet:
        return ""
    number = book.id_of(row, book.id_columns[0])
    return f"{book.name_of(row) or number}_{number}"


def _for_a_group(moodle_name: str, mark: Mark, out_of: float) -> Mark:
    name, _, number = moodle_name.rpartition("_")
    return replace(mark.scaled_to(out_of), person=Person(number, name), moodle_name=moodle_name)


def _notes_on_cells(gradebook: Gradebook, rows: Sequence[RowMatch], written: Mapping[Row, Mark]) -> Iterator[Notice]:
    """Who was excused or left out, whose earlier grade was replaced, and who is above the maximum."""
    column = gradebook.column
    labels = {row: person.label for row, person in gradebook.people.items()}
    if excused := [text for row, text in labels.items() if column.is_excused(row)]:
        yield Notice.remark(f"Excused, and left so: {'; '.join(excused)}.")
    if left_out := [match.person.label for match in rows if match.is_left_out]:
        yield Notice.remark(f"Left out, as you chose: {'; '.join(left_out)}.")
    if replaced := column.replaced({row: mark.grade for row, mark in written.items()}):
        shown = [f"{labels[row]} had {shorten(row[column.position], 20)}" for row in replaced[:_MOST_REPLACED_SHOWN]]
        ending = "; ..." if len(replaced) > len(shown) else "."
        yield Notice.remark(f"{count(len(replaced), 'earlier grade')} replaced: {'; '.join(shown)}{ending}")
    for row, mark in written.items():
        if mark.grade > round(mark.out_of, 2):
            yield Notice(f"{labels[row]} has {amount(mark.grade)}, which is more than the maximum.")


def _notes_for_moodle(gradebook: Gradebook, written: Mapping[Row, Mark]) -> Iterator[Notice]:
    """Moodle skips some rows without a word. The rules are in its mod/assign/feedback/offline/locallib.php."""
    book = gradebook.book
    yield Notice.remark(
        "If you have uploaded or entered grades since you downloaded this worksheet, tick Moodle's box "
        '"Allow updating records that have been modified more recently", or it will skip those rows.'
    )
    locked = [mark for row, mark in written.items() if book.cell_of(row, "can be changed").casefold() in _LOCKED]
    if locked:
        names = listed([mark.person.label for mark in locked], 60)
        yield Notice(f"Moodle will skip the grades that are locked or overridden in its gradebook: {names}.")
    try:
        maximum = gradebook.column.out_of(book.students[0])
    except InputError:
        return  # the teacher gave full marks, because the file's own can't be read
    if maximum is None:
        return
    above = [mark.person.label for mark in written.values() if mark.grade > round(maximum, 2)]
    if above or gradebook.full_marks[book.students[0]] > maximum:
        skipped = f" It would skip {'; '.join(above)}." if above else ""
        yield Notice(
            f"Moodle skips any grade above its maximum, which is {amount(maximum)} in {book.source}; "
            f"raise the assignment's maximum grade before you upload the file.{skipped}"
        )


def _moodle_comments(book: ClassList, marks: Mapping[Row, Mark]) -> dict[Row, str]:
    """For a worksheet's column of comments. A comment that the teacher wrote is kept."""
    comments = {}
    for row, mark in marks.items():
        earlier = book.cell_of(row, "comments")
        # Moodle may have put a tag before our words.
        if earlier in ("", "-") or _OUR_COMMENT in earlier[:20]:
            comments[row] = _moodle_comment(mark)
    return comments


def _moodle_comment(mark: Mark) -> str:
    """Moodle reads it as HTML. It is kept to ASCII, so that a file in any encoding can hold it."""
    lines = [f"{_OUR_COMMENT}{amount(mark.grade)} out of {amount(mark.out_of)}", *mark_lines.explained(mark.lines)]
    if isinstance(mark.entry, Rejection):
        lines.append(mark.entry.reason)
    elif mark.evidence.faults:
        lines.append(mark.evidence.faults[0].fault.summary)
    if mark.corrected:
        lines.append("Your corrected file was graded.")
    lines.append(mark.note)
    text = "<br>".join(html.escape(line, quote=False) for line in lines if line)
    return spreadsheet_safe(text.encode("ascii", "xmlcharrefreplace").decode())
