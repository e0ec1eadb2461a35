"""The nights that a league's organiser has left out of its season, for a program that only reads the league."""

from contextlib import closing
from pathlib import Path

from arena.league.migrations import LEAGUE_FORMAT
from arena.store.folders import LEAGUE_DATABASE, is_league_folder, nights_folder


def uncounted_nights(place: Path) -> list[Path]:
    """Their results folders. There are none unless `place` is a league's folder or its database."""
    league = place.parent if place.name == LEAGUE_DATABASE else place
    if not is_league_folder(league):
        return []
    with closing(LEAGUE_FORMAT.open(league / LEAGUE_DATABASE, write=False)) as connection:
        numbers = [number for (number,) in connection.execute("SELECT number FROM nights WHERE NOT in_season")]
    return [nights_folder(league) / f"night-{number}" for number in numbers]
