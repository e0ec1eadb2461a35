"""The season in the folders that a user names, which may be a league's."""

import os
import warnings
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from arena.api.tournaments import PathLike, load
from arena.errors import InputError
from arena.league.nights.uncounted import uncounted_nights
from arena.records import Notice
from arena.seasons import standings
from arena.seasons.folders import find_nights
from arena.seasons.identities import MatchBy
from arena.seasons.standings import Season
from arena.store import Reader
from arena.store.folders import is_league_folder


def season(
    folders: PathLike | Iterable[PathLike] = "results",
    *,
    best: int | None = None,
    points: Sequence[float] | None = None,
    event: str | None = None,
    match_by: MatchBy | None = None,
) -> Season:
    """Several nights as one table, as `arena season` gives it. Its `standings` and `history` are DataFrames."""
    places = [folders] if isinstance(folders, str | os.PathLike) else list(folders)
    if not places:
        raise InputError("give at least one results folder")
    if match_by not in (None, "id", "name"):
        raise InputError(f'match_by should be "id" or "name", not {match_by!r}')
    notices: list[Notice] = []
    found = read_season(list(map(Path, places)), best, points, event, match_by, notices.append)
    for notice in notices:
        warnings.warn(notice.text, stacklevel=2)
    return found


def read_season(
    places: Sequence[Path],
    best: int | None,
    points: Sequence[float] | None,
    event: str | None,
    match_by: MatchBy | None,
    tell: Callable[[Notice], object],
) -> Season:
    """`tell` hears of each night that is left out."""
    standings.check(best, points)
    found = find_nights(places)
    uncounted = {night.resolve() for place in places for night in uncounted_nights(place)}
    nights = {}
    for name, folder in found.items():
        if folder.resolve() in uncounted:
            tell(Notice.remark(f"{folder} is left out, since the league's organiser has chosen not to count it."))
        elif Reader.finds_tournament(folder) and (results := load(folder)).finished:
            nights[name] = results
        else:
            tell(Notice(f"{folder} is unfinished, so it is left out."))
    if not nights and uncounted:
        raise InputError("no night that counts has finished; to count one that is left out, give its own folder")
    if not nights:
        raise InputError("no night has finished; to resume one, repeat its arena run command with that --out")
    # A league has one record for each student, whatever they have been called.
    is_one_league = len(places) == 1 and is_league_folder(places[0])
    return standings.season(nights, best, points, event, match_by=match_by or ("id" if is_one_league else None))
