"""The CSV files in a results folder."""

import os
import re
from pathlib import Path

import pandas as pd

from arena.analysis import Results
from arena.errors import ArenaError, InputError
from arena.store import Reader
from arena.text import inert

FILES = ("standings.csv", "matches.csv", "crosstable.csv", "faults.csv", "entrants.csv", "rejected.csv")

# Where the list separator is a semicolon, a spreadsheet starts a new cell after each one.
_FORMULA = re.compile(r"(^|;)(?=[\s\"]*[=+\-@])")


def check_room(folder: Path) -> None:
    """Refuse a folder in which these files would replace someone else's."""
    if (taken := [name for name in FILES if os.path.lexists(folder / name)]) and not Reader.finds_tournament(folder):
        raise InputError(f"{folder} already holds a {taken[0]} that isn't from this tournament; choose another --out")


def write(results: Results) -> None:
    """Write a finished tournament's files, each whole or not at all. One that is there already is kept."""
    crosstable = pd.concat(
        {name: results.event(name).crosstable.stack().dropna() for name in results.events}, names=["event"]
    )
    means = crosstable.round(4).rename("mean_score").reset_index()  # type: ignore[call-overload]
    faults = results.faults.drop(columns="traceback")
    tables = (results.standings, results.matches, means, faults, results.entrants, results.rejected)
    for name, table in zip(FILES, tables, strict=True):
        target, draft = results.folder / name, results.folder / f".{name}"
        if target.exists():
            continue
        try:
            _as_text(table).to_csv(draft, index=False, lineterminator="\n", encoding="utf-8")
            draft.replace(target)
        except OSError as error:
            raise ArenaError(f"can't write {target}: {error.strerror}") from None


def cell(text: str) -> str:
    """Text that no spreadsheet takes for a formula and no terminal for a command."""
    return _FORMULA.sub(r"\1'", inert(text))


def _as_text(table: pd.DataFrame) -> pd.DataFrame:
    words = {name: column for name, column in table.items() if not pd.api.types.is_numeric_dtype(column)}
    return table.assign(**{str(n): c.map({t: cell(t) for t in c.dropna().unique()}) for n, c in words.items()})
