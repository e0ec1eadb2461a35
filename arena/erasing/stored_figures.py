"""Keeping the figures in a folder's tables, since a later release may work out intervals and ratings differently."""

import csv
import io
import re
from collections.abc import Collection, Mapping
from pathlib import Path

import pandas as pd

from arena.erasing.plan import Plan
from arena.report.csv_files import to_csv
from arena.text import spreadsheet_safe

TABLES = ("standings.csv", "crosstable.csv")
"""The files that hold estimates. The others hold only what the database says."""

_KEYS = ("event", "bot", "opponent")
_TIES = "tied_with"
_MOST_PIECES_IN_A_NAME = 8
_FIGURE = re.compile(r"(-?(\d[\d.e+-]*|inf))?")

_Row = dict[str, str]


class EditedTable(ValueError):
    """The file is not as a run wrote it, so there is no telling where it names someone."""


def with_new_names(stored: Path, erased: pd.DataFrame, plan: Plan) -> str:
    """The stored file's own columns and figures, under the names that the `erased` table has.

    Rows and lists take that table's order too, since the old order could show what a name was.
    """
    new_columns, new_rows = _read(to_csv(erased).encode())
    columns, rows = _read(stored.read_bytes())
    if not set(columns) <= set(new_columns):
        raise EditedTable
    # An erasure that was cut off may have left the new names there already.
    names = {spreadsheet_safe(bot): plan.renamed(bot) for bot in (*erased["bot"], *plan.new_names)}
    renamed = [_renamed(row, names) for row in rows]
    if sorted(map(_key, renamed)) != sorted(map(_key, new_rows)):
        raise EditedTable
    places = {_key(row): place for place, row in enumerate(new_rows)}
    text = io.StringIO()
    writer = csv.DictWriter(text, columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows(sorted(renamed, key=lambda row: places[_key(row)]))
    return text.getvalue()


def _read(content: bytes) -> tuple[list[str], list[_Row]]:
    try:
        columns, *rows = csv.reader(io.StringIO(content.decode(), newline=""))
        return columns, [dict(zip(columns, row, strict=True)) for row in rows]
    except (ValueError, csv.Error):
        raise EditedTable from None


def _key(row: _Row) -> tuple[str, ...]:
    return tuple(row.get(column, "") for column in _KEYS)


def _renamed(row: _Row, names: Mapping[str, str]) -> _Row:
    """`names` has each bot's new name, by its name as a file spells it."""
    renamed = dict(row)
    for column, cell in row.items():
        if column == _TIES:
            tied = sorted(names[bot] for bot in _bots_in(cell, names))
            renamed[column] = spreadsheet_safe(", ".join(tied))
        elif column in ("bot", "opponent") and cell in names:
            renamed[column] = spreadsheet_safe(names[cell])
        elif column not in _KEYS and not _FIGURE.fullmatch(cell):
            raise EditedTable
    return renamed


def _bots_in(cell: str, known: Collection[str]) -> list[str]:
    """The names in a list with commas between. A name may hold a comma too, so the longest that fits is taken."""
    pieces = cell.split(", ") if cell else []
    bots = []
    while pieces:
        for length in range(min(len(pieces), _MOST_PIECES_IN_A_NAME), 0, -1):
            bot = spreadsheet_safe(", ".join(pieces[:length]))
            if bot in known:
                break
        else:
            raise EditedTable
        bots.append(bot)
        del pieces[:length]
    return bots
