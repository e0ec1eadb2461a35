"""The CSV files in a results folder, and its record of versions."""

import json
from pathlib import Path

import pandas as pd

from arena.analysis.results import Results
from arena.errors import ArenaError
from arena.files import write_atomically
from arena.store import provenance
from arena.text import spreadsheet_safe


def tables_of(results: Results) -> dict[str, pd.DataFrame]:
    """What each CSV file holds."""
    faults = results.faults.drop(columns="traceback")
    entrants = results.entrants.assign(params=[json.dumps(each) if each else "" for each in results.entrants["params"]])
    tables = {
        "standings.csv": results.standings,
        "matches.csv": results.matches,
        "crosstable.csv": results.pairings,
        "faults.csv": faults,
        "entrants.csv": entrants,
        "rejected.csv": results.rejected,
        "events.csv": pd.DataFrame(results.events).map(
            lambda cell: json.dumps(cell) if isinstance(cell, tuple) else cell
        ),
    }
    if not results.bouts.empty:
        tables["bouts.csv"] = results.bouts
    return tables


def write(results: Results) -> None:
    """Write a finished tournament's files, each whole or not at all. One that is there already is kept."""
    for name, table in tables_of(results).items():
        if not (results.folder / name).exists():
            _write(results.folder / name, to_csv(table))
    if not (results.folder / provenance.FILE).exists():
        _write(results.folder / provenance.FILE, json.dumps(results.provenance, indent=2) + "\n")


def _write(target: Path, text: str) -> None:
    try:
        write_atomically(target, text.encode())
    except OSError as error:
        raise ArenaError(f"can't write {target}: {error.strerror}") from None


def to_csv(table: pd.DataFrame) -> str:
    """A table with every heading and word made safe. A cycle of bots becomes one cell."""
    safe = table.rename(columns=spreadsheet_safe)
    for at, (_, column) in enumerate(table.items()):
        if not pd.api.types.is_numeric_dtype(column):
            texts = {
                v: spreadsheet_safe(" > ".join(v) if isinstance(v, tuple) else str(v)) for v in column.dropna().unique()
            }
            safe.isetitem(at, column.map(texts.get).array)
    return safe.to_csv(index=False, lineterminator="\n")
