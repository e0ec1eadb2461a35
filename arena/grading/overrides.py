"""Reading a file of a teacher's corrections."""

import re
from collections.abc import Iterator

from arena.classlists import headings
from arena.classlists.layout import ClassList
from arena.csv_rows import Row
from arena.errors import InputError
from arena.grading.decisions import NO, YES, Decision, Subject
from arena.grading.lateness import MOST_DAYS
from arena.grading.rubric import OVERRIDE_COLUMNS, Rubric
from arena.records import Notice
from arena.text import printable, shorten

_LATENESS = {
    **dict.fromkeys(("yes", "y", "true", "x"), YES),
    **dict.fromkeys(("no", "n", "false", "0", "waive", "waived", "excused"), NO),
}
_NUMBER = re.compile(r"[+\N{MINUS SIGN}-]?(\d{1,7}([.,]\d+)?|[.,]\d+)")
_SPREADSHEET_ERROR = re.compile(r"#[^\W\d][\w/]*[!?]?|Err:\d+")


def overrides_in(file: ClassList, rubric: Rubric) -> tuple[dict[Row, list[Decision]], list[Notice]]:
    """The decisions on each line, for a student who is yet to be found, and a warning of each column not read."""
    columns = dict(_columns(file, rubric))
    if not columns:
        raise InputError(
            f"{file.source} needs a column {_listed_columns(rubric)}; its headings are {file.listed_headings}"
        )
    decisions = {}
    for line in file.students:
        own = [_decision(file, line, column, *about, rubric) for column, about in columns.items()]
        decisions[line] = [decision for decision in own if not decision.is_empty]
        if {Subject.GRADE, Subject.ADJUST} <= {decision.subject for decision in decisions[line]}:
            raise InputError(f"{file.source}, line {line.line}: give a grade or an adjustment, and not both")
    warnings = []
    for at, heading in enumerate(file.headings):
        says_who = at in file.id_columns or headings.name_part(heading)
        if heading and not says_who and at not in columns:
            _check_changes_no_mark(file, at, rubric)
            warnings.append(Notice(f'{file.source}: column "{heading}" was not read.'))
    return decisions, warnings


def lateness_in(text: str) -> str | None:
    """As a decision's value. None if it isn't yes, no or a number of days."""
    text = text.strip().casefold()
    if text in _LATENESS:
        return _LATENESS[text]
    if (days := re.fullmatch(r"(\d{1,4})( ?days?)?", text)) and int(days[1]) <= MOST_DAYS:
        return str(int(days[1])) if int(days[1]) else NO
    return None


def _columns(file: ClassList, rubric: Rubric) -> Iterator[tuple[int, tuple[Subject, str]]]:
    """The position of each column that is read, with its subject and the rubric's line that it is for."""
    by_hand = {headings.plain(name): name for name in rubric.by_hand}
    found = set()
    for at, heading in enumerate(file.headings):
        if name := by_hand.get(headings.plain(heading)):
            about = Subject.BY_HAND, name
        elif kinds := [kind for kind in OVERRIDE_COLUMNS if headings.means(heading, kind)]:
            about = Subject(kinds[0]), ""
        else:
            continue
        if about not in found:
            yield at, about
        elif about[0] is not Subject.NOTE:
            raise InputError(f'{file.source} has two columns for "{about[1] or about[0]}"; delete one')
        found.add(about)


def _listed_columns(rubric: Rubric) -> str:
    *others, last = (f'"{name}"' for name in (*rubric.by_hand, *OVERRIDE_COLUMNS))
    return f"{', '.join(others)} or {last}"


def _check_changes_no_mark(file: ClassList, unread_column: int, rubric: Rubric) -> None:
    """Refuse a column that holds a number, a yes or a no, since ignoring it could cost a student marks."""
    for line in file.students:
        cell = line[unread_column]
        if _NUMBER.fullmatch(cell) or cell.casefold() in _LATENESS:
            raise InputError(
                f'{file.source}, line {line.line}: "{cell}" in column "{file.headings[unread_column]}" '
                "may be meant to change a mark, but that column would be ignored. "
                f"Delete the column, and put any corrections under {_listed_columns(rubric)}. "
                'Under "late", "waived" removes the penalty and "yes" applies it'
            )


def _decision(file: ClassList, line: Row, column: int, subject: Subject, name: str, rubric: Rubric) -> Decision:
    """A slip refuses the file. A cell that may be waiting for its value holds only that student's mark."""
    cell = line[column]
    place = f"{file.source}, line {line.line}"
    quoted = f'the {name or subject} "{printable(shorten(cell, 30))}"'
    if subject in (Subject.NOTE, Subject.ROW):
        return Decision("", subject, printable(cell))
    if (line.line, column) in file.uncalculated_cells:
        problem = f"{place}: the {name or subject} is a formula with no saved result"
        return Decision("", subject, "", name, problem=problem)
    if not cell:
        return Decision("", subject, "", name)
    if _SPREADSHEET_ERROR.fullmatch(cell) or (name and not _NUMBER.fullmatch(cell)):
        return Decision("", subject, "", name, problem=f"{place}: {quoted} is not a number")
    if subject is Subject.LATE:
        if (late := lateness_in(cell)) is None:
            raise InputError(f"{place}: {quoted} should be yes, no, waived or a whole number of days")
        return Decision("", subject, late)
    if not _NUMBER.fullmatch(cell):
        raise InputError(f"{place}: {quoted} is not a number, such as 7.5")
    marks = float(cell.replace("\N{MINUS SIGN}", "-").replace(",", "."))
    if name and not 0 <= marks <= rubric.by_hand[name]:
        raise InputError(f"{place}: {name} should be from 0 to {rubric.by_hand[name]:g}, not {marks:g}")
    if subject is Subject.GRADE and marks < 0:
        raise InputError(f'{place}: a grade should be 0 or more; to take marks off, use a column "adjust"')
    return Decision("", subject, repr(marks), name)
