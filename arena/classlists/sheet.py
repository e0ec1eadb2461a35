"""Delimited text as rows that remember how they were written, which the csv module's rows do not."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from arena.classlists.encoding import Encoding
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
    def values(self) -> list[str]:
        """The text of each cell, up to the last one that holds something."""
        values = [self[column] if cell else "" for column, cell in enumerate(self.cells)]
        while values and not values[-1]:
            values.pop()
        return values


@dataclass(frozen=True)
class Sheet:
    """A whole file, with all that is needed to write it back byte for byte. `source` is its name in messages."""

    source: str
    encoding: Encoding
    delimiter: str
    rows: tuple[Row, ...]

    def with_columns(self, columns: Mapping[int, Mapping[Row, str]], keep_last: int | None = None) -> bytes:
        """The file with some rows' cells in these columns replaced, and every other byte as it was.

        The column `keep_last` moves behind any cell that is written to the right of it.
        """
        lines = []
        for original in self.rows:
            row = original
            for column, texts in columns.items():
                if original in texts:
                    row = self._with_cell(row, column, texts[original])
                    if keep_last is not None and keep_last < column:
                        row = _with_cell_moved(row, keep_last, column)
            lines.append(self.delimiter.join(row.cells) + row.end)
        return self.encoding.encode("".join(lines))

    def _with_cell(self, row: Row, column: int, text: str) -> Row:
        """The row with one cell set, in quotes if the text needs them or if that is the row's style."""
        cells = list(row.cells)
        while len(cells) <= column:
            cells.append("")
        # Follow the style of the old cell or, if that was empty, of the other cells.
        examples = [cells[column]] if cells[column] else [cell for cell in row.cells if cell]
        is_quoted_style = bool(examples) and all(cell.endswith('"') for cell in examples)
        needs_quotes = self.delimiter in text or '"' in text
        if needs_quotes or is_quoted_style:
            text = '"' + text.replace('"', '""') + '"'
        cells[column] = text
        return replace(row, cells=tuple(cells))


def _with_cell_moved(row: Row, old_column: int, new_column: int) -> Row:
    cells = list(row.cells)
    cells.insert(new_column, cells.pop(old_column))
    return replace(row, cells=tuple(cells))


def split(text: str, delimiter: str, source: str) -> Iterator[Row]:
    """Every row, blank ones included, so that joining them gives the text again."""
    unquoted = f"[^{re.escape(delimiter)}\\r\\n]*"
    cell_pattern = re.compile(f'\ufeff?{_QUOTED}({unquoted})|(?! *"){unquoted}')
    at = 0
    line = 1
    for _ in range(MOST_ROWS + 1):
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
    raise InputError(f"{source} has more than the limit of {MOST_ROWS:,} rows; delete the empty ones at its end")


def _has_stray_quote(cell: re.Match[str]) -> bool:
    """Whether a cell's quote was closed only by an unrelated one on a later line, which would hide the rows between."""
    inside, after = cell.groups(default="")
    return bool(after.strip()) and ("\r" in inside or "\n" in inside)
