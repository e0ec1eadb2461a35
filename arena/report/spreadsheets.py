"""The CSV files in a results folder."""

import os
from pathlib import Path
from typing import TextIO

import pandas as pd

from arena.analysis import Results
from arena.errors import ArenaError, InputError
from arena.store import Reader
from arena.text import cell

FILES = ("standings.csv", "matches.csv", "crosstable.csv", "faults.csv", "entrants.csv", "rejected.csv", "bouts.csv")


def check_room(folder: Path) -> None:
    """Refuse a folder in which these files would replace someone else's."""
    if (taken := [name for name in FILES if os.path.lexists(folder / name)]) and not Reader.finds_tournament(folder):
        raise InputError(f"{folder} already holds a {taken[0]} that isn't from this tournament; choose another --out")


def write(results: Results) -> None:
    """Write a finished tournament's files, each whole or not at all. One that is there already is kept."""
    faults = results.faults.drop(columns="traceback")
    tables = (
        results.standings,
        results.matches,
        results.pairings,
        faults,
        results.entrants,
        results.rejected,
        results.bouts,
    )
    for name, table in zip(FILES, tables, strict=True):
        target, draft = results.folder / name, results.folder / f".{name}"
        if target.exists() or (table is results.bouts and table.empty):
            continue
        try:
            write_csv(table, draft)
            draft.replace(target)
        except OSError as error:
            raise ArenaError(f"can't write {target}: {error.strerror}") from None


def write_csv(table: pd.DataFrame, target: Path | TextIO) -> None:
    """A table with every heading and word made safe. A cycle of bots becomes one cell."""
    safe = table.rename(columns=cell)
    for at, (_, column) in enumerate(table.items()):
        if not pd.api.types.is_numeric_dtype(column):
            texts = {v: cell(" > ".join(v) if isinstance(v, tuple) else v) for v in column.dropna().unique()}
            safe.isetitem(at, column.map(texts.get).array)
    safe.to_csv(target, index=False, lineterminator="\n", encoding="utf-8")
