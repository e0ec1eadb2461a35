"""A teacher's corrections, and who was late."""

import re
from dataclasses import dataclass

from arena.errors import InputError
from arena.grading.classlists import headings, moodle_statuses
from arena.grading.classlists.id_matching import rows_by_row
from arena.grading.classlists.layout import ClassList
from arena.grading.classlists.sheet import Row
from arena.grading.teams import unknown_students
from arena.records import Notice
from arena.text import printable, shorten

_COLUMNS = ("grade", "adjust", "late", "waive", "note")
_YES, _NO = ("yes", "y", "true", "1", "x"), ("no", "n", "false", "0")
_WAIVED = ("waive", "waived", "excused")


@dataclass(frozen=True)
class Override:
    """`grade` and `adjust` are in the gradebook's marks."""

    grade: float | None = None
    adjust: float | None = None
    late: bool | None = None
    """True applies the late penalty, False waives it, and None leaves that to the platform's files."""
    note: str = ""


def read_overrides(book: ClassList, file: ClassList) -> tuple[dict[Row, Override], list[Notice]]:
    """The overrides in a file, by the gradebook's rows, and a warning of each row or column that was not used."""
    used_columns = {file.column_of(kind) for kind in _COLUMNS} - {None}
    if not used_columns:
        raise InputError(
            f'{file.source} needs a column "grade", "adjust", "late" or "note"; its headings are {file.listed_headings}'
        )
    rows = rows_by_row(book, file)
    overrides: dict[Row, Override] = {}
    for line, row in rows.items():
        if row in overrides:
            raise InputError(f"{file.source}, line {line.line}: this student has an earlier line; give each only one")
        overrides[row] = _override_on(file, line)
    warnings = unknown_students(book, file, rows)
    for at, heading in enumerate(file.headings):
        says_who = at in file.id_columns or headings.name_part(heading)
        if heading and not says_who and at not in used_columns:
            warnings.append(Notice(f'{file.source}: column "{heading}" was not read.'))
    return overrides, warnings


def _override_on(file: ClassList, line: Row) -> Override:
    grade = _number(file, line, "grade")
    adjust = _number(file, line, "adjust")
    if grade is not None and (grade < 0 or adjust is not None):
        raise InputError(f"{file.source}, line {line.line}: give a grade of 0 or more, or an adjustment, not both")
    late = False if _yes_or_no(file, line, "waive") else _yes_or_no(file, line, "late")
    return Override(grade, adjust, late, note=printable(file.cell_of(line, "note")))


def _number(file: ClassList, line: Row, kind: str) -> float | None:
    """The number in the column of this kind, with a point or a comma for decimals; None if the cell is empty."""
    text = file.cell_of(line, kind).replace("\N{MINUS SIGN}", "-")
    if text and not re.fullmatch(r"[+-]?(\d{1,7}([.,]\d+)?|[.,]\d+)", text):
        raise InputError(
            f'{file.source}, line {line.line}: the {kind} "{shorten(text, 30)}" is not a number, such as 7.5'
        )
    return float(text.replace(",", ".")) if text else None


def _yes_or_no(file: ClassList, line: Row, kind: str) -> bool | None:
    """The answer in the column of this kind, which is "late" or "waive"; None if the cell is empty."""
    if not (text := file.cell_of(line, kind).casefold()):
        return None
    if text not in (*_YES, *_NO, *_WAIVED):
        raise InputError(
            f'{file.source}, line {line.line}: {kind} should be yes, no or waived, not "{shorten(text, 30)}"'
        )
    if text in _WAIVED:
        # That is yes to "waive?", and no to "late?".
        return kind == "waive"
    return text in _YES


def statuses(book: ClassList) -> dict[Row, str]:
    """Each student's status in a Moodle worksheet; nothing for any other file."""
    column = book.status_column
    return {} if column is None else {row: row[column] for row in book.students if row[column]}


def late_rows(book: ClassList) -> set[Row] | None:
    """Those that a Moodle worksheet says were late; None if it has no statuses."""
    if not (status_of := statuses(book)):
        return None
    return {row for row, status in status_of.items() if moodle_statuses.says_late(status)}
