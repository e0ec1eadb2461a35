"""The nights that a league's organiser has left out of its season, for a program that only reads the league."""

import sqlite3
from contextlib import closing
from pathlib import Path

from arena.errors import InputError, described
from arena.store.database import sqlite_address
from arena.store.folders import LEAGUE_DATABASE, is_league_folder, nights_folder


def uncounted_nights(place: Path) -> list[Path]:
    """Their results folders. There are none unless `place` is a league's folder or its database."""
    league = place.parent if place.name == LEAGUE_DATABASE else place
    if not is_league_folder(league):
        return []
    path = league / LEAGUE_DATABASE
    try:
        with closing(sqlite3.connect(f"{sqlite_address(path.resolve())}?mode=ro", uri=True)) as connection:
            connection.row_factory = sqlite3.Row
            nights = [dict(row) for row in connection.execute("SELECT * FROM nights")]
    except sqlite3.Error as error:
        advice = f"to count all of its nights, give {nights_folder(league)}"
        raise InputError(f"{path} can't be read: {described(error)}; {advice}") from None
    # The first format has no such column, and all of its nights count.
    numbers = [night["number"] for night in nights if not night.get("in_season", True)]
    return [nights_folder(league) / f"night-{number}" for number in numbers]
