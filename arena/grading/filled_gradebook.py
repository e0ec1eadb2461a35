"""The last step of grading: the filled gradebook, and all that the teacher should be told about it."""

import html
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from arena.classlists.layout import ClassList
from arena.csv_rows import Row
from arena.grading import mark_lines
from arena.grading.class_to_grade import ClassToGrade
from arena.grading.mark_lines import amount
from arena.grading.notes_on_grades import label, notes_on_grades
from arena.grading.overrides import Override
from arena.grading.student_mark import Mark, Marker
from arena.records import Notice, Rejection
from arena.students_in_results import is_erased
from arena.text import spreadsheet_safe

_OUR_COMMENT = "Bot grade: "
"""It begins each comment that we write in a worksheet, so that a regrade knows which to replace. Never reword it."""


@dataclass(frozen=True)
class Graded:
    """The filled gradebook. The lists of people name each as `Ada Lovelace (007)`."""

    content: bytes
    heading: str
    marks: Sequence[Mark]
    missing: Sequence[str]
    """In the gradebook, with no bot."""
    rejected: Sequence[str]
    """With the reason after a colon."""
    unmatched: Sequence[str]
    """With a bot, and no row in the gradebook."""
    notes: Sequence[Notice]
    group_marks: Sequence[Mark] = ()
    """Each Moodle group's mark, before anything that concerns only one of its members."""
    copy_flags: Mapping[frozenset[str], Notice] = field(default_factory=dict)
    """Those of the notes that say bots may be copies, by the bots' names."""


def summarise(graded_class: ClassToGrade, marker: Marker, match_notes: Sequence[Notice]) -> Graded:
    """Write the mark of every student who isn't excused. `match_notes` come from playing the grading matches."""
    book, column = graded_class.book, graded_class.column
    due = [row for row in book.students if not column.is_excused(row)]
    all_marks = {row: marker.mark(row, graded_class.overrides.get(row, Override())) for row in due}
    # A row with no ID could be anyone's, so it never gets the marks for a missing bot.
    written = {row: mark for row, mark in all_marks.items() if mark.lines and (mark.student_id or mark.entry)}
    content = column.filled(
        grades={row: mark.grade for row, mark in written.items()},
        out_of=graded_class.full_marks[book.students[0]],
        comments=_moodle_comments(book, written) if graded_class.request.with_feedback else {},
    )
    return Graded(
        content=content,
        heading=column.heading,
        marks=tuple(written.values()),
        missing=tuple(label(mark.name, mark.student_id) for mark in all_marks.values() if mark.entry is None),
        rejected=tuple(
            f"{label(mark.name, mark.student_id)}: {_why_rejected(mark.entry)}"
            for mark in all_marks.values()
            if isinstance(mark.entry, Rejection)
        ),
        unmatched=tuple(_unmatched(graded_class)),
        notes=(
            *graded_class.notes,
            *notes_on_grades(graded_class, all_marks, written),
            *match_notes,
        ),
        group_marks=_group_marks(graded_class, marker),
    )


def _why_rejected(rejection: Rejection) -> str:
    if rejection.machines_fault:
        return f"no mark is given, since the bot broke no rule: {rejection.reason}"
    return rejection.reason


def _unmatched(graded_class: ClassToGrade) -> Iterator[str]:
    """The students who have a bot and no row. A partner with no row is one, though the others got the bot's marks."""
    assigned = graded_class.assigned
    used = {entry.name for own in assigned.entries.values() for entry in own}
    for student, own in sorted(graded_class.submitted.items()):
        is_partner_without_row = own[0].origin.partners and student not in assigned.matched_ids
        if (own[0].name not in used or is_partner_without_row) and not is_erased(own[0]):
            yield label(own[0].name, student)


def _group_marks(graded_class: ClassToGrade, marker: Marker) -> tuple[Mark, ...]:
    """A mark for each Moodle group, with no member's overrides, since the whole group will read it."""
    marks = {}
    for row, group in graded_class.assigned.moodle_groups.items():
        if row in graded_class.corrected and group.name in marks:
            continue
        moodle_name = f"{group.name}_{group.origin.student_id}"
        members = [row, *graded_class.teammates(row)]
        given = [graded_class.overrides.get(member, Override()).by_hand for member in members]
        the_same_for_all = {
            name: value for name, value in given[0].items() if all(each.get(name) == value for each in given)
        }
        mark = marker.mark(row, Override(by_hand=the_same_for_all))
        marks[group.name] = replace(mark, name=group.name, moodle_name=moodle_name)
    return tuple(mark for mark in marks.values() if mark.lines)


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
