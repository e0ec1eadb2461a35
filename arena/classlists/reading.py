"""Finding the table in a file: its worksheet or delimiter, and its row of headings."""

import codecs
import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from arena.accounting import Reason, left_out
from arena.classlists import headings
from arena.classlists.encoding import Encoding, check_size, decode, is_workbook
from arena.classlists.layout import DECLARATION, ROWS_SEARCHED, ClassList
from arena.classlists.sheet import Sheet
from arena.classlists.workbooks import Worksheet, read_workbook
from arena.csv_rows import DELIMITERS, Row, first_rows, split
from arena.errors import InputError
from arena.records import Notice
from arena.text import listed, printable


def read_class_list(data: bytes, source: str, id_heading: str = "") -> ClassList:
    """Find the table of students in a file. `id_heading`, if the user named one, helps to find the row of headings."""
    check_size(data, source)
    found = _in_workbook(data, source, id_heading) if is_workbook(data) else _in_text(data, source, id_heading)
    if not found.students:
        raise InputError(f"{source} lists no students; it needs a row of headings, then a row for each student")
    return found


def _empty_file(source: str) -> InputError:
    return InputError(f"{source} is empty; it needs a row of headings, then a row for each student")


def _in_workbook(data: bytes, source: str, id_heading: str) -> ClassList:
    """The first sheet that has students with IDs, or else the first. Hidden sheets come last."""
    sheets = sorted(read_workbook(data, source), key=lambda sheet: sheet.is_hidden)
    if not sheets:
        raise _empty_file(source)
    tables = {sheet.name: _in_worksheet(sheet, source, id_heading) for sheet in sheets}
    with_ids = (sheet for sheet in sheets if _has_students_with_ids(tables[sheet.name], id_heading))
    chosen = next(with_ids, sheets[0])
    names = {name: f'"{printable(name)}"' for name in tables}
    notes = left_out(source, "sheet", names, {chosen.name}, Reason(f"only one is read, which was {names[chosen.name]}"))
    if chosen.error_cells:
        cells = listed(chosen.error_cells, 10)
        notes.append(Notice(f"{source} has cells that show an error such as #N/A, which is read as text: {cells}"))
    never_saved = Reason("a formula with no saved result, which is read as empty; open and save the file in Excel")
    notes += left_out(source, "cell", chosen.uncalculated_cells, (), never_saved)
    return replace(
        tables[chosen.name], workbook_notes=tuple(notes), uncalculated_cells=frozenset(chosen.uncalculated_cells)
    )


def _has_students_with_ids(table: ClassList, id_heading: str) -> bool:
    has_ids = headings.plain(id_heading) in map(headings.plain, table.headings) if id_heading else table.id_columns
    return bool(has_ids and table.students)


def _in_worksheet(worksheet: Worksheet, source: str, id_heading: str) -> ClassList:
    """It will be written as Excel's CSV UTF-8. Its lines are numbered as its rows are, whatever their cells hold."""
    in_text = list(split(worksheet.text, ",", source))
    rows = tuple(replace(row, line=number) for number, row in enumerate(in_text, 1))
    top = list(islice((row for row in rows if row.values), ROWS_SEARCHED))
    best = max(_header_candidates(top, ",", id_heading), key=lambda candidate: candidate.score)
    return ClassList(Sheet(source, Encoding("utf_8", codecs.BOM_UTF8), ",", rows), header=rows[best.line - 1])


def _in_text(data: bytes, source: str, id_heading: str) -> ClassList:
    text, encoding = decode(data, source)
    if not re.search(r"\w", text):
        raise _empty_file(source)
    delimiter, header_line = _delimiter_and_header_line(text, id_heading)
    sheet = Sheet(source, encoding, delimiter, tuple(split(text, delimiter, source)))
    header = next(row for row in sheet.rows if row.line == header_line)
    found = ClassList(sheet, header)
    for row in found.body:
        if _is_squeezed_into_one_cell(row, len(found.headings), delimiter):
            raise InputError(
                f"{source}, line {row.line}: the whole row is in one cell, as when a spreadsheet opens a file with "
                "the wrong separator and saves it; export the file again, and use it unopened"
            )
    return found


def _is_squeezed_into_one_cell(row: Row, width: int, delimiter: str) -> bool:
    """Whether a row's only cell holds a whole row's worth of delimiters, and quotes that were quoted again."""
    if width < 2 or len(row.values) != 1:
        return False
    return '""' in row.cells[0] and row[0].count(delimiter) >= width - 1


def _delimiter_and_header_line(text: str, id_heading: str) -> tuple[str, int]:
    """Try each delimiter, and give the one that yields the likeliest row of headings, with that row's line."""
    declared = DECLARATION.match(text)
    delimiters = declared[1] if declared else DELIMITERS
    candidates = []
    for delimiter in delimiters:
        rows = first_rows(text, delimiter, ROWS_SEARCHED)
        if declared:
            rows = rows[1:]
        candidates += _header_candidates(rows, delimiter, id_heading)
    if not candidates:
        return ",", 1
    best = max(candidates, key=lambda candidate: candidate.score)
    return best.delimiter, best.line


class _HeaderScore(NamedTuple):
    """How much a row looks like the headings. Higher is better, and an earlier field outweighs all later ones."""

    has_id_heading: bool
    known_headings: int
    fills_the_table: bool
    rows_of_usual_width: int
    filled_cells: int


@dataclass(frozen=True)
class _HeaderCandidate:
    delimiter: str
    line: int
    score: _HeaderScore


def _header_candidates(rows: list[Row], delimiter: str, id_heading: str) -> list[_HeaderCandidate]:
    """Score each row as the possible row of headings: by the words in it, and then by the table's shape."""
    widths = Counter(len(row.cells) for row in rows)
    usual_width = max(widths, key=lambda width: (widths[width], width), default=0)
    has_columns = usual_width > 1
    # A title fills only a cell or two, even where a spreadsheet has padded it to the table's width.
    most_of_a_row = min(usual_width, max(2, usual_width // 2 + 1))
    candidates = []
    for row in rows:
        values = [value for value in row.values[:200] if value]
        known = [value for value in values if headings.is_id_or_name(value)]
        score = _HeaderScore(
            has_id_heading=bool(id_heading) and headings.plain(id_heading) in map(headings.plain, values),
            known_headings=len(known),
            fills_the_table=has_columns and len(values) >= most_of_a_row,
            rows_of_usual_width=widths[usual_width] if has_columns else 0,
            filled_cells=len(values) if known else 0,
        )
        candidates.append(_HeaderCandidate(delimiter, row.line, score))
    return candidates
