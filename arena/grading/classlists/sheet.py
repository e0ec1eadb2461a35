"""Delimited text as rows that remember how they were written, which the csv module's rows do not."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from arena.errors import InputError
from arena.grading.classlists.encoding import Encoding

DELIMITERS = ",;\t|"
MOST_ROWS = 100_000

_QUOTED = r' *"((?:[^"]|"")*+)"'
_QUOTED_CELL = re.compile(_QUOTED + "(.*)", re.DOTALL)
_PLAIN_LINE = re.compile(r'[^"\r\n]*+(?!")')
_LINE_END = re.compile(r"\r\r\n|\r\n|\r|\n|\Z")
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\x1a]")
_UNDECODED = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True, eq=False, slots=True)
class Row:
    """`cells` are as written, with their quotes and spaces; `row[column]` is what a spreadsheet shows."""

    line: int
    cells: tuple[str, ...]
    end: str

    def __getitem__(self, column: int) -> str:
        text = _INVISIBLE.sub("", self.cells[column]) if column < len(self.cells) else ""
        if quoted := _QUOTED_CELL.fullmatch(text):
            text = quoted[1].replace('""', '"') + quoted[2]
        return " ".join(unicodedata.normalize("NFC", _UNDECODED.sub("\ufffd", text)).split())

    @property
    def values(self) -> list[str]:
        """Up to the last cell that holds something."""
        values = [self[column] if cell else "" for column, cell in enumerate(self.cells)]
        while values and not values[-1]:
            values.pop()
        return values


@dataclass(frozen=True)
class Sheet:
    source: str
    encoding: Encoding
    delimiter: str
    rows: tuple[Row, ...]

    def with_columns(self, columns: Mapping[int, Mapping[Row, str]]) -> bytes:
        """The file with some rows' cells in these columns replaced, and every other byte as it was."""
        rows = list(self.rows)
        for column, texts in columns.items():
            pairs = zip(self.rows, rows, strict=True)
            rows = [self._with_cell(row, column, texts[old]) if old in texts else row for old, row in pairs]
        return self.encoding.encode("".join(self.delimiter.join(row.cells) + row.end for row in rows))

    def _with_cell(self, row: Row, column: int, text: str) -> Row:
        """A cell is quoted if it must be, if it was, or if all its neighbours are."""
        cells = [*row.cells, *[""] * (column + 1 - len(row.cells))]
        models = [cells[column]] if cells[column] else [cell for cell in row.cells if cell]
        if self.delimiter in text or '"' in text or (models and all(cell.endswith('"') for cell in models)):
            text = '"' + text.replace('"', '""') + '"'
        cells[column] = text
        return replace(row, cells=tuple(cells))


def split(text: str, delimiter: str, source: str) -> Iterator[Row]:
    """Every row, blank ones included, so that joining them gives the text again."""
    bare = f"[^{re.escape(delimiter)}\\r\\n]*"
    cell = re.compile(f'\ufeff?{_QUOTED}({bare})|(?! *"){bare}')
    at, line = 0, 1
    for _ in range(MOST_ROWS + 1):
        if at == len(text):
            return
        start = at
        if plain := _PLAIN_LINE.match(text, at):
            cells, at = plain[0].split(delimiter), plain.end()
        else:
            cells = []
            while not cells or text.startswith(delimiter, at):
                found = cell.match(text, at + bool(cells))
                # A stray quote is closed by the next one in the file, and would swallow the students between.
                if not found or (found[2] and found[2].strip() and re.search("[\r\n]", found[1])):
                    raise InputError(f'{source}, line {line}: a quote (") is opened and never closed; remove it')
                cells.append(found[0])
                at = found.end()
        end = next(_LINE_END.finditer(text, at))[0]
        yield Row(line, tuple(cells), end)
        line += len(_LINE_END.findall(text, start, at))
        at += len(end)
    raise InputError(f"{source} has more than the limit of {MOST_ROWS:,} rows; delete the empty ones at its end")
