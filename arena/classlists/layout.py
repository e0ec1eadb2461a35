"""The layout of a roster or gradebook: which columns hold IDs and names, and which rows are students."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from arena.accounting import Reason, left_out
from arena.classlists import headings, ids, moodle_statuses
from arena.classlists.sheet import Sheet
from arena.csv_rows import Row
from arena.errors import InputError
from arena.records import Notice
from arena.text import listed, printable, shorten, suggestion

ROWS_SEARCHED = 60
_WORKSHEET_WIDTH = 6
# Excel lets a first line such as `sep=;` name the delimiter.
DECLARATION = re.compile(r'(?i)"?sep=([^\w\r\n"])"?[,;\t]*[\r\n]')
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
    uncalculated_cells: frozenset[tuple[int, int]] = frozenset()
    """The line and column of each of a workbook's formulas that has no saved result, and so reads as empty."""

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
        rows = [row for row in self.body[:ROWS_SEARCHED] if len(row.values) > 1]
        for at, heading in enumerate(self.headings):
            could_hold_ids = at == 0 or headings.id_rank(heading) is not None
            if could_hold_ids and any(ids.is_participant(row[at]) for row in rows):
                return at
        # In a language that isn't known here, a worksheet is a wide table whose rows all start with the same word
        # and then a number.
        if len(self.headings) < _WORKSHEET_WIDTH or any(map(headings.is_id_or_name, self.headings)):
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
        sample = self.body[:ROWS_SEARCHED]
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
            if 2 * len(statuses) > len(self.body) and not headings.is_id_or_name(heading):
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

    def column_headed(self, heading: str) -> int:
        """The first column with this heading, ignoring case and punctuation, or an error that suggests another."""
        for at, text in enumerate(self.headings):
            if text and headings.plain(text) == headings.plain(heading):
                return at
        advice = suggestion(heading, self.headings, f"its headings are {self.listed_headings}")
        raise InputError(f'{self.source} has no column "{heading}"{advice}')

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
        return row.line == 1 and bool(DECLARATION.match(self.sheet.delimiter.join(row.cells) + row.end))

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
