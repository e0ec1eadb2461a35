"""Noticing that a results folder is a league's night, for which the league holds more than the folder does."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from arena.errors import InputError
from arena.league.marks.choices import Marking
from arena.league.migrations import LEAGUE_FORMAT
from arena.records import Notice
from arena.store.folders import LEAGUE_DATABASE, is_league_folder, nights_folder


def choices_left_out(results: Path) -> Iterator[Notice]:
    """A warning, if the organiser has chosen a rubric or entered marks for this night in the browser."""
    night = results.resolve()
    league = night.parent.parent
    if not is_league_folder(league) or night.parent != nights_folder(league):
        return
    number = night.name.removeprefix("night-")
    with suppress(InputError, sqlite3.Error), closing(LEAGUE_FORMAT.open(league / LEAGUE_DATABASE, write=False)) as db:
        markings = [
            Marking.from_json(text) for (text,) in db.execute("SELECT marking FROM nights WHERE number = ?", [number])
        ]
        has_entries = db.execute("SELECT 1 FROM entered_marks WHERE night = ?", [number]).fetchone()
        if has_entries or any(marking != Marking() for marking in markings):
            yield Notice(
                "these grades leave out the rubric, teams and corrections that were set on the league's pages. "
                "To use those, fill in the gradebook under the night's table of marks."
            )
