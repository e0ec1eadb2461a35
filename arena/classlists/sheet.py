"""A class list's whole file, which is written back with only some cells changed."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from arena.classlists.encoding import Encoding
from arena.csv_rows import Row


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
