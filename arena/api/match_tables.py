"""`arena.standings`, and the part of `arena.metrics` that takes a table of matches."""

import os
from collections.abc import Callable
from dataclasses import replace
from typing import Literal

import pandas as pd

from arena.analysis import match_files, match_standings, population_luck
from arena.analysis.event_scores import EventScores
from arena.analysis.results import Results
from arena.analysis.table_files import TableSource
from arena.api.tournaments import load
from arena.errors import InputError


def standings(matches: TableSource | Results, *, rank_by: Literal["points", "score"] | None = None) -> pd.DataFrame:
    """Standings with 95% intervals, from anyone's DataFrame or CSV file that has a row for each match.

    It needs the columns `bot_a`, `bot_b` and `score`, which is `bot_a`'s net score. With `event`, each event gets its
    own rows. Rank goes by mean score; or by points, if a column `winner` names bots and all pairs met equally often.
    """
    if rank_by not in (None, "points", "score"):
        raise InputError(f'rank_by should be "points" or "score", not {rank_by!r}')
    if isinstance(matches, str | os.PathLike) and os.path.isdir(matches):
        matches = load(matches)
    if isinstance(matches, Results):
        if rank_by is None:
            return matches.standings
        matches = matches.matches
    table = match_files.read_matches(matches) if isinstance(matches, pd.DataFrame | str | os.PathLike) else None
    if table is None:
        raise InputError(f"{match_files.NEEDS}; give it as a DataFrame or a CSV file")
    return standings_of(table, rank_by)


def standings_of(matches: pd.DataFrame, rank_by: Literal["points", "score"] | None = None) -> pd.DataFrame:
    has_winners = "winner" in matches

    def of_one_event(fixtures: EventScores) -> pd.DataFrame:
        is_even = match_standings.met_equally_often(fixtures)
        if rank_by == "points" and not is_even:
            raise InputError('some pairs met more often than others, so points are unfair; use rank_by="score"')
        fixtures = replace(fixtures, pooled=not match_files.is_our_own(matches))
        return match_standings.standings(fixtures, rank_by or ("points" if has_winners and is_even else "score"))

    return _for_each_event(matches, of_one_event)


def metrics_of(matches: pd.DataFrame) -> pd.DataFrame:
    return _for_each_event(matches, lambda fixtures: population_luck.metrics(fixtures, fixtures.bots))


def _for_each_event(matches: pd.DataFrame, table_of: Callable[[EventScores], pd.DataFrame]) -> pd.DataFrame:
    if "event" not in matches:
        fixtures = match_files.scores_of(matches)
        match_standings.warn_of_gaps(fixtures, where="")
        return table_of(fixtures)
    tables = {}
    for event, own in matches.groupby("event", sort=False):
        fixtures = match_files.scores_of(own)
        match_standings.warn_of_gaps(fixtures, where=f"{event}: ")
        tables[event] = table_of(fixtures)
    return pd.concat(tables, names=["event"]).reset_index("event").reset_index(drop=True)
