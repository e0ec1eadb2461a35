"""Finding the table in a file: its delimiter, its headings, and the rows that are students."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, takewhile

from arena.errors import InputError
from arena.grading.classlists import headings, ids
from arena.grading.classlists.encoding import decode
from arena.grading.classlists.sheet import DELIMITERS, Row, Sheet, split
from arena.text import shorten

_ROWS_SEARCHED = 60
_WORKSHEET_WIDTH = 6
_DECLARATION = re.compile(r'(?i)"?sep=([^\w\r\n"])"?[,;\t]*[\r\n]')
_SUMMARY = re.compile(r"(?i)(grand |class |overall )?(totals?|averages?|mean|median|sum|count)( ?:.*)?|#(?!\w).*")
_TEST_STUDENT = ("studenttest", "teststudent")


@dataclass(frozen=True)
class ClassList:
    sheet: Sheet
    header: Row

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
        return {"id", "sisloginid"} <= set(map(headings.plain, self.headings))

    @property
    def is_worksheet(self) -> bool:
        """Whether it is a Moodle grading worksheet."""
        return self._participants is not None

    @cached_property
    def _participants(self) -> int | None:
        """The column of `Participant 123`. In a language that isn't known here, it is told by its shape."""
        rows = [row for row in self.body[:_ROWS_SEARCHED] if len(row.values) > 1]
        for at, heading in enumerate(self.headings):
            if (at == 0 or headings.id_rank(heading) is not None) and any(ids.is_participant(r[at]) for r in rows):
                return at
        words = {label and label[0] for label in (ids.labelled(row[0]) for row in rows)}
        foreign = len(self.headings) >= _WORKSHEET_WIDTH and not any(map(_is_known, self.headings))
        return 0 if foreign and len(words) == 1 and None not in words else None

    @cached_property
    def points_row(self) -> Row | None:
        """Canvas's `Points Possible`, which in any language is indented."""
        labelled = (row for row in (*self.body[:3], *self.body[-3:]) if any(map(headings.is_maximum, row.values)))
        indented = (row for row in self._canvas_preamble if row[0] and row.cells[0].lstrip('"').startswith("  "))
        return next((row for row in (*labelled, *indented) if row.values != self.headings), None)

    @cached_property
    def students(self) -> list[Row]:
        others = {self.points_row, *self._canvas_preamble}
        return [row for row in self.body if row not in others and not self._is_aside(row)]

    @cached_property
    def id_columns(self) -> list[int]:
        """The columns that identify students, best first."""
        ranks = {at: rank for at, text in enumerate(self.headings) if (rank := headings.id_rank(text)) is not None}
        columns = [at for at in (self._participants, *sorted(ranks, key=ranks.__getitem__)) if at is not None]
        sample = self.body[:_ROWS_SEARCHED]
        emails = [at for at in range(len(self.headings)) if 2 * sum(ids.is_email(r[at]) for r in sample) > len(sample)]
        return list(dict.fromkeys(columns + emails))

    @cached_property
    def name_columns(self) -> list[int]:
        """The column of full names, or those of first and last names."""
        parts = {headings.name_part(text): at for at, text in reversed(list(enumerate(self.headings)))}
        if "first" in parts and (last := parts.get("last", parts.get("full"))) is not None:
            return [parts["first"], last]
        usual = [1] if self.is_worksheet else [0] if self.is_canvas else []
        found = [parts[part] for part in ("full", "first", "last") if part in parts] or usual
        return [at for at in found[:1] if at not in self.id_columns]

    def column_of(self, kind: str) -> int | None:
        """The first column of a kind that `headings.means` knows."""
        return next((at for at, heading in enumerate(self.headings) if headings.means(heading, kind)), None)

    def cell_of(self, row: Row, kind: str) -> str:
        return "" if (at := self.column_of(kind)) is None else row[at]

    def id_of(self, row: Row, column: int) -> str:
        if column == self._participants and (label := ids.labelled(row[column])):
            return label[1]
        return ids.written(row[column])

    def name_of(self, row: Row) -> str:
        return " ".join(row[at] for at in self.name_columns if row[at])

    def check_ids(self, column: int) -> None:
        """Refuse a column whose IDs a spreadsheet has rounded, or which gives two rows one ID."""
        self.check_digits(column)
        lines: dict[str, list[int]] = {}
        for row in self.students:
            lines.setdefault(self.id_of(row, column), []).append(row.line)
        if twice := [(text, found) for text, found in lines.items() if text and len(found) > 1]:
            listed = "; ".join(f'"{shorten(t, 60)}" is on lines {at[0]} and {at[1]}' for t, at in twice[:10])
            raise InputError(f'{self.source}: in column "{self.header[column]}", {listed}; give each student one row')

    def check_digits(self, column: int) -> None:
        if row := next((row for row in self.students if ids.is_rounded(row[column])), None):
            raise InputError(
                f'{self.source}, line {row.line}: the ID "{row[column]}" is in scientific notation, because a '
                "spreadsheet took it for a number and dropped its digits; export the file again, and use it "
                f'unopened or format column "{self.header[column]}" as text'
            )

    @property
    def listed_headings(self) -> str:
        return shorten(", ".join(f'"{heading}"' for heading in self.headings if heading), 300)

    @cached_property
    def _canvas_preamble(self) -> list[Row]:
        """The posting-policy and points rows, which have no ID."""
        if not self.is_canvas:
            return []
        column = list(map(headings.plain, self.headings)).index("id")
        return list(takewhile(lambda row: not row[column], self.body[:3]))

    def _is_aside(self, row: Row) -> bool:
        """Headings repeated, a total, a remark, a rule, or Canvas's test student."""
        filled = [value for value in row.values if value]
        if row.values == self.headings or (self.is_canvas and headings.plain(self.name_of(row)) in _TEST_STUDENT):
            return True
        if not any(re.search(r"\w", value) for value in filled):
            return True
        identities = [text for at in self.id_columns if (text := self.id_of(row, at))]
        if _SUMMARY.fullmatch(filled[0]) and (len(filled) == 1 or identities in ([], filled[:1])):
            return True
        if len(filled) == 1 and row[0] and self.name_columns != [0] and self.id_columns:
            return " " in self.id_of(row, 0) and len(self.headings) > 1
        return bool(self.id_columns) and not identities and not self.name_of(row)


def read_class_list(data: bytes, source: str, id_heading: str = "") -> ClassList:
    """`id_heading` is one that the user says is there, which helps to find the headings."""
    text, encoding = decode(data, source)
    if not re.search(r"\w", text):
        raise InputError(f"{source} is empty; it needs a row of headings, then a row for each student")
    declared = _DECLARATION.match(text)
    candidates = [
        (fit, delimiter, line)
        for delimiter in (declared[1] if declared else DELIMITERS)
        for fit, line in _header_candidates(_opening(text, delimiter)[bool(declared) :], id_heading)
    ]
    _, delimiter, line = max(candidates, key=lambda candidate: candidate[0], default=((), ",", 1))
    sheet = Sheet(source, encoding, delimiter, tuple(split(text, delimiter, source)))
    found = ClassList(sheet, next(row for row in sheet.rows if row.line == line))
    for row in found.body:
        if len(row.values) == 1 and '""' in row.cells[0] and 0 < len(found.headings) - 1 <= row[0].count(delimiter):
            raise InputError(
                f"{source}, line {row.line}: the whole row is in one cell, as when a spreadsheet opens a file with "
                "the wrong separator and saves it; export the file again, and use it unopened"
            )
    if not found.students:
        raise InputError(f"{source} lists no students; it needs a row of headings, then a row for each student")
    return found


def _opening(text: str, delimiter: str) -> list[Row]:
    """The first rows that hold anything. Under the wrong delimiter, quotes need not pair up."""
    rows: list[Row] = []
    with suppress(InputError):
        for row in islice((row for row in split(text, delimiter, "") if row.values), _ROWS_SEARCHED):
            rows.append(row)
    return rows


def _header_candidates(rows: list[Row], id_heading: str) -> list[tuple[tuple[int, ...], int]]:
    """How like a header each row is, and its line: by the headings that are known, then by the table's shape."""
    widths = Counter(len(row.cells) for row in rows)
    usual = max(widths, key=lambda width: (widths[width], width), default=0)
    candidates: list[tuple[tuple[int, ...], int]] = []
    for row in rows:
        values = [value for value in row.values[:200] if value]
        named = bool(id_heading) and headings.plain(id_heading) in map(headings.plain, values)
        known = sum(map(_is_known, values))
        # A title fills a cell or two, even where a spreadsheet has padded it to the table's width.
        full = len(values) >= min(usual, max(2, usual // 2 + 1))
        fit = (named, known, full and usual > 1, widths[usual] * (usual > 1), len(values) * bool(known))
        candidates.append((fit, row.line))
    return candidates


def _is_known(heading: str) -> bool:
    return headings.id_rank(heading) is not None or bool(headings.name_part(heading))
