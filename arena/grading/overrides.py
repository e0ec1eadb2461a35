"""A teacher's corrections, and who was late."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from arena.classlists import headings, moodle_statuses
from arena.classlists.id_matching import rows_by_row
from arena.classlists.layout import ClassList
from arena.csv_rows import Row
from arena.errors import InputError
from arena.grading.rubric import OVERRIDE_COLUMNS, Rubric
from arena.grading.teams import unknown_students
from arena.records import Notice
from arena.text import printable, shorten

_IS_LATE = {
    **dict.fromkeys(("yes", "y", "true", "1", "x"), True),
    **dict.fromkeys(("no", "n", "false", "0", "waive", "waived", "excused"), False),
}
_NUMBER = re.compile(r"[+\N{MINUS SIGN}-]?(\d{1,7}([.,]\d+)?|[.,]\d+)")


@dataclass(frozen=True)
class Override:
    """`grade` and `adjust` are in the gradebook's marks."""

    grade: float | None = None
    adjust: float | None = None
    late: bool | None = None
    """True applies the late penalty, False waives it, and None leaves that to the platform's files."""
    note: str = ""
    by_hand: Mapping[str, float] = field(default_factory=dict)
    """The marks for the rubric's lines of these names, in the rubric's marks."""

    @property
    def changes_the_mark(self) -> bool:
        return (self.grade, self.adjust, self.late) != (None, None, None)

    def scaled(self, factor: float) -> "Override":
        """For a gradebook that is out of so many times the marks."""
        return replace(self, grade=self.grade and self.grade * factor, adjust=self.adjust and self.adjust * factor)


def read_overrides(book: ClassList, file: ClassList, rubric: Rubric) -> tuple[dict[Row, Override], list[Notice]]:
    """The overrides in a file, by the gradebook's rows, and a warning of each row or column that was not used."""
    by_hand = _columns_by_hand(file, rubric)
    used_columns = {*map(file.column_of, OVERRIDE_COLUMNS), *by_hand.values()} - {None}
    if not used_columns:
        raise InputError(
            f"{file.source} needs a column {_listed_columns(rubric)}; its headings are {file.listed_headings}"
        )
    rows = rows_by_row(book, file)
    overrides: dict[Row, Override] = {}
    for line, row in rows.items():
        if row in overrides:
            raise InputError(f"{file.source}, line {line.line}: this student has an earlier line; give each only one")
        overrides[row] = replace(_override_on(file, line), by_hand=_marks_by_hand(file, line, by_hand, rubric))
    warnings = unknown_students(book, file, rows)
    for at, heading in enumerate(file.headings):
        says_who = at in file.id_columns or headings.name_part(heading)
        if heading and not says_who and at not in used_columns:
            _check_changes_no_mark(file, at, rubric)
            warnings.append(Notice(f'{file.source}: column "{heading}" was not read.'))
    return overrides, warnings


def _listed_columns(rubric: Rubric) -> str:
    *others, last = (f'"{name}"' for name in (*rubric.by_hand, *OVERRIDE_COLUMNS))
    return f"{', '.join(others)} or {last}"


def _check_changes_no_mark(file: ClassList, unread_column: int, rubric: Rubric) -> None:
    """Refuse a column that holds a number, a yes or a no, since ignoring it could cost a student marks."""
    for line in file.students:
        cell = line[unread_column]
        if _NUMBER.fullmatch(cell) or cell.casefold() in _IS_LATE:
            raise InputError(
                f'{file.source}, line {line.line}: "{cell}" in column "{file.headings[unread_column]}" '
                "may be meant to change a mark, but that column would be ignored. "
                f"Delete the column, and put any corrections under {_listed_columns(rubric)}. "
                'Under "late", "waived" removes the penalty and "yes" applies it'
            )


def _columns_by_hand(file: ClassList, rubric: Rubric) -> dict[str, int]:
    """The position of the column for each of the rubric's lines that has one."""
    columns = {}
    for name in rubric.by_hand:
        found = [at for at, heading in enumerate(file.headings) if headings.plain(heading) == headings.plain(name)]
        if len(found) > 1:
            raise InputError(f'{file.source} has two columns "{name}"; delete one')
        if found:
            columns[name] = found[0]
    return columns


def _marks_by_hand(file: ClassList, line: Row, columns: Mapping[str, int], rubric: Rubric) -> dict[str, float]:
    given = {}
    for name, column in columns.items():
        marks = _number(file, line, name, line[column])
        if marks is None:
            continue
        if not 0 <= marks <= rubric.by_hand[name]:
            raise InputError(
                f"{file.source}, line {line.line}: {name} should be from 0 to {rubric.by_hand[name]:g}, not {marks:g}"
            )
        given[name] = marks
    return given


def _override_on(file: ClassList, line: Row) -> Override:
    grade = _number(file, line, "grade", file.cell_of(line, "grade"))
    adjust = _number(file, line, "adjust", file.cell_of(line, "adjust"))
    if grade is not None and (grade < 0 or adjust is not None):
        raise InputError(f"{file.source}, line {line.line}: give a grade of 0 or more, or an adjustment, not both")
    return Override(grade, adjust, _is_late(file, line), note=printable(file.cell_of(line, "note")))


def _number(file: ClassList, line: Row, kind: str, cell: str) -> float | None:
    """The number in a cell, with a point or a comma for decimals; None if the cell is empty."""
    if not cell:
        return None
    if not _NUMBER.fullmatch(cell):
        raise InputError(
            f'{file.source}, line {line.line}: the {kind} "{shorten(cell, 30)}" is not a number, such as 7.5'
        )
    return float(cell.replace("\N{MINUS SIGN}", "-").replace(",", "."))


def _is_late(file: ClassList, line: Row) -> bool | None:
    """None if the cell is empty."""
    text = file.cell_of(line, "late").casefold()
    if text and text not in _IS_LATE:
        raise InputError(
            f'{file.source}, line {line.line}: late should be yes, no or waived, not "{shorten(text, 30)}"'
        )
    return _IS_LATE.get(text)


def statuses(book: ClassList) -> dict[Row, str]:
    """Each student's status in a Moodle worksheet; nothing for any other file."""
    column = book.status_column
    return {} if column is None else {row: row[column] for row in book.students if row[column]}


def late_rows(book: ClassList) -> set[Row] | None:
    """Those that a Moodle worksheet says were late; None if it has no statuses."""
    if not (status_of := statuses(book)):
        return None
    return {row for row, status in status_of.items() if moodle_statuses.says_late(status)}
