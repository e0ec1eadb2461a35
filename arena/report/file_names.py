"""The names of the files that a run writes beside its database. They are checked before pandas has loaded."""

import os
from pathlib import Path

from arena.errors import InputError
from arena.store import Reader, provenance

FILES = (
    "standings.csv",
    "matches.csv",
    "crosstable.csv",
    "faults.csv",
    "entrants.csv",
    "rejected.csv",
    "bouts.csv",
    "events.csv",
    provenance.FILE,
)


def check_room(folder: Path) -> None:
    """Refuse a folder in which these files would replace someone else's."""
    if (taken := [name for name in FILES if os.path.lexists(folder / name)]) and not Reader.finds_tournament(folder):
        raise InputError(f"{folder} already holds a {taken[0]} that isn't from this tournament; choose another --out")
