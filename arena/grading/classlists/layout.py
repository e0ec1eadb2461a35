"""Finding the table in a file: its delimiter, its headings, and the rows that are students."""

import codecs
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, takewhile
from typing import NamedTuple

from arena.accounting import Reason, left_out
from arena.errors import InputError
from arena.grading.classlists import headings, ids, moodle_statuses
from arena.grading.classlists.encoding import Encoding, check_size, decode, is_workbook
from arena.grading.classlists.sheet import DELIMITERS, Row, Sheet, split
from arena.grading.classlists.workbooks import Worksheet, read_workbook
from arena.records import Notice
from arena.text import listed, printable, shorten

_ROWS_SEARCHED = 60
_WORKSHEET_WIDTH = 6
# Excel lets a first line such as `sep=;` name the delimiter.
_DECLARATION = re.compile(r'(?i)"?sep=([^\w\r\n"])"?[,;\t]*[\r\n]')
_SUMMARY = re.compile(r"(?i)(grand |class |overall )?(totals?|averages?|mean|median|sum|count)( ?:.*)?|#(?!\w).*")
_TEST_STUDENT = ("studenttest", "teststudent")
_LAST_PLACE_FOR_A_STATUS = 5
"""Only the student's name, IDs and email come before a worksheet's Status."""

_TITLE = Reason("above the headings", harmless=True)
_STUDENT_ABOVE_HEADINGS = Reason("above the headings; move any student below them")
_REPEATED_HEADINGS = Reason("the headings again", harmless=True)
_IS_TEST_STUDENT = Reason("Canvas's test student", harmless=True)
_NO_WORDS = Reason("no letters or digits", harmless=True)
_TOTAL = Reason("a total or a comment", harmless=True)
_REMARK = Reason("taken for a remark; if it is a student, fill in another cell")
_NOBODY = Reason("no ID and no name")


@dataclass(frozen=True)
class ClassList:
    """A roster or gradebook: all the rows of its file, and the one among them that holds the headings."""

    sheet: Sheet
    header: Row
    workbook_notes: tuple[Notice, ...] = ()

    @property
    def source(self) -> str:
        return self.sheet.source

    @cached_property
    def headings(self) -> list[str]:
        return self.header.values

    @cached_property
    def body(self) -> list[Row]:
        """The rows under the headings that hold anything."""
        return [row for row in self.sheet.rows if row.line > self.header.line and row.values]

    @cached_property
    def is_canvas(self) -> bool:
        """Whether it is a Canvas gradebook, which always has the columns "ID" and "SIS Login ID"."""
        return {"id", "sisloginid"} <= set(map(headings.plain, self.headings))

    @cached_property
    def is_brightspace(self) -> bool:
        return self.column_of("end of line") is not None

    @property
    def is_worksheet(self) -> bool:
        """Whether it is a Moodle grading worksheet."""
        return self._participant_column is not None

    @cached_property
    def _participant_column(self) -> int | None:
        """The column in which a Moodle worksheet has IDs such as `Participant 123`, or None in any other file."""
        rows = [row for row in self.body[:_ROWS_SEARCHED] if len(row.values) > 1]
        for at, heading in enumerate(self.headings):
            could_hold_ids = at == 0 or headings.id_rank(heading) is not None
            if could_hold_ids and any(ids.is_participant(row[at]) for row in rows):
                return at
        # In a language that isn't known here, a worksheet is a wide table whose rows all start with the same word
        # and then a number.
        if len(self.headings) < _WORKSHEET_WIDTH or any(map(_is_id_or_name_heading, self.headings)):
            return None
        words = set()
        for row in rows:
            label = ids.labelled(row[0])
            if label is None:
                return None
            word, _number = label
            words.add(word)
        return 0 if len(words) == 1 else None

    @cached_property
    def points_row(self) -> Row | None:
        """The row that says what each assignment is out of, such as Canvas's `Points Possible`."""
        first_and_last = self.body[:3] + self.body[-3:]
        labelled = [row for row in first_and_last if any(map(headings.is_maximum, row.values))]
        # Canvas indents the label, whatever the language.
        indented = [row for row in self._canvas_preamble if row[0] and row.cells[0].lstrip('"').startswith("  ")]
        for row in labelled + indented:
            if row.values != self.headings:
                return row
        return None

    @cached_property
    def students(self) -> list[Row]:
        """The rows that each stand for a student."""
        return [row for row in self.body if row not in self._platform_rows and not self._why_not_a_student(row)]

    @cached_property
    def notes(self) -> list[Notice]:
        """What the user should know of how the file was read. It names every row that holds anything and isn't used."""
        given = {row: _line_and_text(row) for row in self.sheet.rows if row.values and not self._is_declaration(row)}
        used = {self.header, *self._platform_rows, *self.students}
        unused = left_out(self.source, "row", given, used, self._why_left_out)
        return [*self.workbook_notes, *unused, *self._notes_on_encoding()]

    def _notes_on_encoding(self) -> list[Notice]:
        if not self.sheet.encoding.is_legacy:
            return []
        names = (self.name_of(row) or self.id_of(row, self.main_id_column) for row in self.students)
        doubtful = [printable(name) for name in names if not name.isascii()]
        if not doubtful:
            return []
        how = f"{self.source} is in an old encoding, and was read as Western European (cp1252)"
        advice = "If these names look wrong, save it from your spreadsheet as .xlsx or CSV UTF-8"
        return [Notice.remark(f"{how}. {advice}: {listed(doubtful, 10)}")]

    @cached_property
    def id_columns(self) -> list[int]:
        """The columns that identify students, best first: Moodle's, those headed as IDs, and those full of emails."""
        columns = [] if self._participant_column is None else [self._participant_column]
        ranks = {at: rank for at, text in enumerate(self.headings) if (rank := headings.id_rank(text)) is not None}
        columns += sorted(ranks, key=lambda at: ranks[at])
        sample = self.body[:_ROWS_SEARCHED]
        for at in range(len(self.headings)):
            emails = [row for row in sample if ids.is_email(row[at])]
            if 2 * len(emails) > len(sample):
                columns.append(at)
        return list(dict.fromkeys(columns))

    @cached_property
    def main_id_column(self) -> int:
        """The best of the columns of IDs that leave the fewest students without one."""
        return min(self.id_columns, key=lambda at: sum(not self.id_of(row, at) for row in self.students), default=0)

    @cached_property
    def status_column(self) -> int | None:
        """A Moodle worksheet's Status, by its heading or else by what it holds."""
        if not self.is_worksheet:
            return None
        if (headed := self.column_of("status")) is not None:
            return headed
        for at, heading in enumerate(self.headings[: _LAST_PLACE_FOR_A_STATUS + 1]):
            statuses = [row for row in self.body if moodle_statuses.looks_like_one(row[at])]
            if 2 * len(statuses) > len(self.body) and not _is_id_or_name_heading(heading):
                return at
        return None

    @cached_property
    def _is_anonymous_worksheet(self) -> bool:
        """Whether Moodle left out the names, so that the second column is another."""
        if not self.is_worksheet or any(map(headings.name_part, self.headings)):
            return False
        has_other_heading = any(headings.means(self.header[1], kind) for kind in ("team", "grade"))
        is_same_for_all = len(self.body) > 1 and len({row[1] for row in self.body}) == 1
        return self.status_column == 1 or has_other_heading or is_same_for_all

    @cached_property
    def name_columns(self) -> list[int]:
        """The columns of first and last names, or else the one column of names, or else none."""
        parts: dict[str, int] = {}
        for at, heading in enumerate(self.headings):
            parts.setdefault(headings.name_part(heading), at)
        # Beside a column of first names, one headed just "Name" holds the last names.
        last = parts.get("last", parts.get("full"))
        if "first" in parts and last is not None:
            return [parts["first"], last]
        if headed := [parts[part] for part in ("full", "first", "last") if part in parts]:
            column = headed[0]
        elif self.is_worksheet and not self._is_anonymous_worksheet:
            column = 1  # where Moodle puts the names, whatever the language
        elif self.is_canvas:
            column = 0  # where Canvas does
        else:
            return []
        return [] if column in self.id_columns else [column]

    def column_of(self, kind: str) -> int | None:
        """The first column of a kind that `headings.means` knows, such as "team" or "email"."""
        return next((at for at, heading in enumerate(self.headings) if headings.means(heading, kind)), None)

    def cell_of(self, row: Row, kind: str) -> str:
        """A row's text in the column of this kind, or "" if there is no such column."""
        column = self.column_of(kind)
        return "" if column is None else row[column]

    def id_of(self, row: Row, column: int) -> str:
        """The ID in a cell, without any label or quoting around it."""
        if column == self._participant_column and (label := ids.labelled(row[column])):
            _word, number = label
            return number
        return ids.written(row[column])

    def name_of(self, row: Row) -> str:
        """The student's whole name, or "" if the file gives none. An anonymous worksheet's is `Participant 123`."""
        if self._participant_column is not None and self._is_anonymous_worksheet:
            return row[self._participant_column]
        return " ".join(row[at] for at in self.name_columns if row[at])

    def check_ids(self, column: int) -> None:
        """Refuse a column whose IDs a spreadsheet has rounded, or which gives two rows one ID."""
        self.check_digits(column)
        lines_of_id: dict[str, list[int]] = {}
        for row in self.students:
            lines_of_id.setdefault(self.id_of(row, column), []).append(row.line)
        repeats = [
            f'"{shorten(student_id, 60)}" is on lines {lines[0]} and {lines[1]}'
            for student_id, lines in lines_of_id.items()
            if student_id and len(lines) > 1
        ]
        if repeats:
            listed = "; ".join(repeats[:10])
            raise InputError(f'{self.source}: in column "{self.header[column]}", {listed}; give each student one row')

    def check_digits(self, column: int) -> None:
        """Refuse a column in which a spreadsheet has rounded an ID to something like 1.23E+08."""
        if row := next((row for row in self.students if ids.is_rounded(row[column])), None):
            raise InputError(
                f'{self.source}, line {row.line}: the ID "{row[column]}" is in scientific notation, because a '
                "spreadsheet took it for a number and dropped its digits; export the file again, and use it "
                f'unopened or format column "{self.header[column]}" as text'
            )

    @property
    def listed_headings(self) -> str:
        """The headings in quotes, for an error message."""
        return shorten(", ".join(f'"{heading}"' for heading in self.headings if heading), 300)

    @cached_property
    def _canvas_preamble(self) -> list[Row]:
        """The rows that Canvas puts before the students, for the posting policy and the points. They have no ID."""
        if not self.is_canvas:
            return []
        column = list(map(headings.plain, self.headings)).index("id")
        return list(takewhile(lambda row: not row[column], self.body[:3]))

    @cached_property
    def _platform_rows(self) -> set[Row]:
        return {row for row in (self.points_row, *self._canvas_preamble) if row}

    def _is_declaration(self, row: Row) -> bool:
        return row.line == 1 and bool(_DECLARATION.match(self.sheet.delimiter.join(row.cells) + row.end))

    def _why_left_out(self, row: Row) -> Reason:
        if row.line > self.header.line:
            return self._why_not_a_student(row) or _NOBODY
        return _STUDENT_ABOVE_HEADINGS if self._could_be_a_student(row) else _TITLE

    def _could_be_a_student(self, row: Row) -> bool:
        """Whether a row above the headings has what could be an ID, in a column of IDs."""
        row_ids = [text for at in self.id_columns if (text := self.id_of(row, at)) and re.search(r"\w", text)]
        return any(" " not in text or self._ids_are_names for text in row_ids)

    def _why_not_a_student(self, row: Row) -> Reason | None:
        """For a row below the headings. None if it is a student."""
        if row.values == self.headings:
            return _REPEATED_HEADINGS
        if self.is_canvas and headings.plain(self.name_of(row)) in _TEST_STUDENT:
            return _IS_TEST_STUDENT
        filled = [value for value in row.values if value]
        if not any(re.search(r"\w", value) for value in filled):
            return _NO_WORDS
        row_ids = [text for at in self.id_columns if (text := self.id_of(row, at))]
        # A student could be called "Count", but would then have an ID as well. One with the ID "sum" has a name.
        has_no_other_id = len(filled) == 1 or not row_ids or row_ids == [filled[0]]
        has_id_and_name = row_ids == [filled[0]] and filled[0].isalpha() and _is_a_name(self.name_of(row))
        if _SUMMARY.fullmatch(filled[0]) and has_no_other_id and not has_id_and_name:
            return _TOTAL
        if not self.id_columns:
            return None
        has_only_first_cell = len(filled) == 1 and row[0] != ""
        if has_only_first_cell and self.name_columns != [0]:
            # Several words, alone in a row of a wider table, are a remark.
            is_remark = " " in self.id_of(row, 0) and len(self.headings) > 1 and not self._ids_are_names
            return _REMARK if is_remark else None
        return None if row_ids or self.name_of(row) else _NOBODY

    @cached_property
    def _ids_are_names(self) -> bool:
        """Whether the first column has IDs of several words, as any may be in GitHub Classroom's roster."""
        if 0 not in self.id_columns:
            return False
        if self.column_of("github") is not None and headings.plain(self.header[0]) == "identifier":
            return True
        rows = [row for row in self.body if len(row.values) > 1] or self.body
        return 2 * sum(" " in self.id_of(row, 0) for row in rows) > len(rows)


def _is_a_name(text: str) -> bool:
    return bool(re.search(r"\w", text)) and not re.search(r"\d", text) and not _SUMMARY.fullmatch(text)


def _line_and_text(row: Row) -> str:
    text = ", ".join(value for value in row.values if value)
    return f'line {row.line} "{printable(shorten(text, 50))}"'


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
    workbook = read_workbook(data, source)
    if not workbook.sheets:
        raise _empty_file(source)
    sheets = sorted(workbook.sheets, key=lambda sheet: sheet.is_hidden)
    tables = {sheet.name: _in_worksheet(sheet, source, id_heading) for sheet in sheets}
    with_ids = (name for name, table in tables.items() if _has_students_with_ids(table, id_heading))
    chosen = next(with_ids, sheets[0].name)
    names = {name: f'"{printable(name)}"' for name in tables}
    notes = left_out(source, "sheet", names, {chosen}, Reason(f"only one is read, which was {names[chosen]}"))
    errors = dict(enumerate(workbook.error_cells))
    notes += left_out(source, "cell", errors, (), Reason("an error such as #N/A, which is read as empty"))
    never_saved = Reason("a formula with no saved result, which is read as empty; open and save the file in Excel")
    notes += left_out(source, "cell", dict(enumerate(workbook.uncalculated_cells)), (), never_saved)
    return replace(tables[chosen], workbook_notes=tuple(notes))


def _has_students_with_ids(table: ClassList, id_heading: str) -> bool:
    has_ids = headings.plain(id_heading) in map(headings.plain, table.headings) if id_heading else table.id_columns
    return bool(has_ids and table.students)


def _in_worksheet(worksheet: Worksheet, source: str, id_heading: str) -> ClassList:
    """It will be written as Excel's CSV UTF-8. Its lines are numbered as its rows are, whatever their cells hold."""
    in_text = list(split(worksheet.text, ",", source))
    rows = tuple(replace(row, line=number) for number, row in enumerate(in_text, 1))
    first_rows = list(islice((row for row in rows if row.values), _ROWS_SEARCHED))
    best = max(_header_candidates(first_rows, ",", id_heading), key=lambda candidate: candidate.score)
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
    declared = _DECLARATION.match(text)
    delimiters = declared[1] if declared else DELIMITERS
    candidates = []
    for delimiter in delimiters:
        rows = _first_rows(text, delimiter)
        if declared:
            rows = rows[1:]
        candidates += _header_candidates(rows, delimiter, id_heading)
    if not candidates:
        return ",", 1
    best = max(candidates, key=lambda candidate: candidate.score)
    return best.delimiter, best.line


def _first_rows(text: str, delimiter: str) -> list[Row]:
    """The first rows that hold anything, up to any unpaired quote, which a wrong delimiter can cause."""
    rows: list[Row] = []
    with suppress(InputError):
        filled_rows = (row for row in split(text, delimiter, source="") if row.values)
        for row in islice(filled_rows, _ROWS_SEARCHED):
            rows.append(row)
    return rows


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
        known = [value for value in values if _is_id_or_name_heading(value)]
        score = _HeaderScore(
            has_id_heading=bool(id_heading) and headings.plain(id_heading) in map(headings.plain, values),
            known_headings=len(known),
            fills_the_table=has_columns and len(values) >= most_of_a_row,
            rows_of_usual_width=widths[usual_width] if has_columns else 0,
            filled_cells=len(values) if known else 0,
        )
        candidates.append(_HeaderCandidate(delimiter, row.line, score))
    return candidates


def _is_id_or_name_heading(heading: str) -> bool:
    return headings.id_rank(heading) is not None or bool(headings.name_part(heading))
