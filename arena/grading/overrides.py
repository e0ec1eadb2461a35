"""A teacher's corrections, and who was late."""

import re
from dataclasses import dataclass

from arena.errors import InputError
from arena.grading.classlists import headings
from arena.grading.classlists.id_matching import rows_by_row
from arena.grading.classlists.layout import ClassList
from arena.grading.classlists.sheet import Row
from arena.grading.teams import strays
from arena.records import Notice
from arena.text import printable, shorten

_COLUMNS = ("grade", "adjust", "late", "waive", "note")
_YES, _NO = ("yes", "y", "true", "1", "x"), ("no", "n", "false", "0")
_WAIVED = ("waive", "waived", "excused")
_SAYS_LATE = re.compile(
    r"(?i)\blate\b|zu spät|verspätet|en retard|\btarde\b|retraso|después|ritardo|atrasad|atraso|te laat|f[öo]r sent"
)
_ON_TIME = re.compile(r"(?i)submitted|submission|abgegeben|abgabe|remis|envia|entrega|consegna|ingestuurd|inzending")


@dataclass(frozen=True)
class Override:
    """`grade` and `adjust` are in the gradebook's marks."""

    grade: float | None = None
    adjust: float | None = None
    late: bool | None = None
    note: str = ""


def read_overrides(book: ClassList, file: ClassList) -> tuple[dict[Row, Override], list[Notice]]:
    """By the gradebook's rows, and with any warnings."""
    known = {*file.id_columns, *map(file.column_of, _COLUMNS)}
    unknown = [h for at, h in enumerate(file.headings) if h and at not in known and not headings.name_part(h)]
    if all(file.column_of(kind) is None for kind in _COLUMNS):
        raise InputError(
            f'{file.source} needs a column "grade", "adjust", "late" or "note"; its headings are {file.listed_headings}'
        )
    rows, found = rows_by_row(book, file), dict[Row, Override]()
    for line, row in rows.items():
        if row in found:
            raise InputError(f"{file.source}, line {line.line}: this student has an earlier line; give each only one")
        grade, adjust = (_number(file, line, kind) for kind in ("grade", "adjust"))
        if grade is not None and (grade < 0 or adjust is not None):
            raise InputError(f"{file.source}, line {line.line}: give a grade of 0 or more, or an adjustment, not both")
        late = False if _answer(file, line, "waive") else _answer(file, line, "late")
        found[row] = Override(grade, adjust, late, printable(file.cell_of(line, "note")))
    unread = [Notice(f'{file.source}: column "{heading}" was not read.') for heading in unknown]
    return found, [*strays(book, file, rows), *unread]


def _number(file: ClassList, line: Row, kind: str) -> float | None:
    text = file.cell_of(line, kind).replace("\N{MINUS SIGN}", "-")
    if text and not re.fullmatch(r"[+-]?(\d{1,7}([.,]\d+)?|[.,]\d+)", text):
        raise InputError(
            f'{file.source}, line {line.line}: the {kind} "{shorten(text, 30)}" is not a number, such as 7.5'
        )
    return float(text.replace(",", ".")) if text else None


def _answer(file: ClassList, line: Row, kind: str) -> bool | None:
    if not (text := file.cell_of(line, kind).casefold()):
        return None
    if text not in (*_YES, *_NO, *_WAIVED):
        raise InputError(
            f'{file.source}, line {line.line}: {kind} should be yes, no or waived, not "{shorten(text, 30)}"'
        )
    return kind == "waive" if text in _WAIVED else text in _YES


def late_rows(book: ClassList) -> set[Row] | None:
    """Those that a Moodle worksheet says were late; None if it has no status in a language that is known here."""
    statuses = {row: book.cell_of(row, "status") for row in book.students} if book.is_worksheet else {}
    if not any(map(_ON_TIME.search, statuses.values())):
        return None
    return {row for row, status in statuses.items() if _SAYS_LATE.search(status)}
