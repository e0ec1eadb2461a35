"""Delimited text as rows that remember how they were written, which the csv module's rows do not."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from arena.errors import InputError

DELIMITERS = ",;\t|"
MOST_ROWS = 100_000

_QUOTED = r' *"((?>(?:[^"]+|"")*))"'
_QUOTED_CELL = re.compile(_QUOTED + "(.*)", re.DOTALL)
_PLAIN_LINE = re.compile(r'(?>[^"\r\n]*)(?!")')
_LINE_END = re.compile(r"\r\r\n|\r\n|\r|\n|\Z")
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\x1a]")


@dataclass(frozen=True, eq=False, slots=True)
class Row:
    """One row of a file. `cells` are as written, with their quotes and spaces, and `end` is its line ending."""

    line: int
    cells: tuple[str, ...]
    end: str

    def __getitem__(self, column: int) -> str:
        """A cell's text without quotes, invisible characters or extra spaces, or "" past the end of the row."""
        if column >= len(self.cells):
            return ""
        text = _INVISIBLE.sub("", self.cells[column])
        if quoted := _QUOTED_CELL.fullmatch(text):
            inside, after = quoted.groups()
            text = inside.replace('""', '"') + after
        return " ".join(unicodedata.normalize("NFC", text).split())

    @property
    def texts(self) -> list[str]:
        """The text of each cell."""
        whole = "".join(self.cells)
        if whole.isascii() and whole.isprintable() and '"' not in whole:
            # Most rows need no more than this, and a table of matches can have 200,000.
            return [" ".join(cell.split()) for cell in self.cells]
        return [self[column] if cell else "" for column, cell in enumerate(self.cells)]

    @property
    def values(self) -> list[str]:
        """The text of each cell, up to the last one that holds something."""
        values = self.texts
        while values and not values[-1]:
            values.pop()
        return values


def split(text: str, delimiter: str, source: str, most_rows: int = MOST_ROWS) -> Iterator[Row]:
    """Every row, blank ones included, so that joining them gives the text again."""
    unquoted = f"[^{re.escape(delimiter)}\\r\\n]*"
    cell_pattern = re.compile(f'\ufeff?{_QUOTED}({unquoted})|(?! *"){unquoted}')
    at = 0
    line = 1
    for _ in range(most_rows + 1):
        if at == len(text):
            return
        start = at
        if without_quotes := _PLAIN_LINE.match(text, at):
            cells = without_quotes[0].split(delimiter)
            at = without_quotes.end()
        else:
            cells = []
            while True:
                cell = cell_pattern.match(text, at)
                if cell is None or _has_stray_quote(cell):
                    raise InputError(f'{source}, line {line}: a quote (") is opened and never closed; remove it')
                cells.append(cell[0])
                at = cell.end()
                if not text.startswith(delimiter, at):
                    break
                at += 1
        end = next(_LINE_END.finditer(text, at))[0]
        yield Row(line, tuple(cells), end)
        line += len(_LINE_END.findall(text, start, at))
        at += len(end)
    raise InputError(f"{source} has more than the limit of {most_rows:,} rows; delete the empty ones at its end")


def _has_stray_quote(cell: re.Match[str]) -> bool:
    """Whether a cell's quote was closed only by an unrelated one on a later line, which would hide the rows between."""
    inside, after = cell.groups(default="")
    return bool(after.strip()) and ("\r" in inside or "\n" in inside)


def first_rows(text: str, delimiter: str, most: int) -> list[Row]:
    """The first rows that hold anything, up to any unpaired quote, which a wrong delimiter can cause."""
    rows: list[Row] = []
    with suppress(InputError):
        filled_rows = (row for row in split(text, delimiter, source="") if row.values)
        for row in islice(filled_rows, most):
            rows.append(row)
    return rows
