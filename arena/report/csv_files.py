"""The CSV files in a results folder."""

import json
import os
from pathlib import Path

import pandas as pd

from arena.analysis.results import Results
from arena.errors import ArenaError, InputError
from arena.files import write_atomically
from arena.store import Reader
from arena.text import spreadsheet_safe

FILES = ("standings.csv", "matches.csv", "crosstable.csv", "faults.csv", "entrants.csv", "rejected.csv", "bouts.csv")


def check_room(folder: Path) -> None:
    """Refuse a folder in which these files would replace someone else's."""
    if (taken := [name for name in FILES if os.path.lexists(folder / name)]) and not Reader.finds_tournament(folder):
        raise InputError(f"{folder} already holds a {taken[0]} that isn't from this tournament; choose another --out")


def write(results: Results) -> None:
    """Write a finished tournament's files, each whole or not at all. One that is there already is kept."""
    faults = results.faults.drop(columns="traceback")
    entrants = results.entrants.assign(params=[json.dumps(each) if each else "" for each in results.entrants["params"]])
    tables = (results.standings, results.matches, results.pairings, faults, entrants, results.rejected, results.bouts)
    for name, table in zip(FILES, tables, strict=True):
        target = results.folder / name
        if target.exists() or (table is results.bouts and table.empty):
            continue
        try:
            write_atomically(target, to_csv(table).encode())
        except OSError as error:
            raise ArenaError(f"can't write {target}: {error.strerror}") from None


def to_csv(table: pd.DataFrame) -> str:
    """A table with every heading and word made safe. A cycle of bots becomes one cell."""
    safe = table.rename(columns=spreadsheet_safe)
    for at, (_, column) in enumerate(table.items()):
        if not pd.api.types.is_numeric_dtype(column):
            texts = {
                v: spreadsheet_safe(" > ".join(v) if isinstance(v, tuple) else v) for v in column.dropna().unique()
            }
            safe.isetitem(at, column.map(texts.get).array)
    return safe.to_csv(index=False, lineterminator="\n")
