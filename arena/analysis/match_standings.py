"""Standings, with intervals, for matches that came from elsewhere."""

import warnings
from typing import Literal

import numpy as np
import pandas as pd

from arena.analysis import intervals, ratings
from arena.analysis.event_scores import EventScores
from arena.records import Ranking
from arena.text import listed, printable


def standings(fixtures: EventScores, rank_by: Literal["points", "score"]) -> pd.DataFrame:
    """A row for each bot, best first. Every opponent counts equally in a mean score, however often they met."""
    ranking = Ranking(by=rank_by)
    wins, losses = (fixtures.totals_of(fixtures.verdicts == side) for side in (1, -1))
    both_lost = fixtures.totals_of((fixtures.verdicts == 0) & fixtures.forfeited)
    size = len(fixtures.bots)
    table = pd.DataFrame({"bot": fixtures.bots, "points": 0, "played": fixtures.by_bot(fixtures.counts.astype(float))})
    table["wins"] = np.bincount(fixtures.a, wins, size) + np.bincount(fixtures.b, losses, size)
    table["draws"] = fixtures.by_bot(fixtures.counts - wins - losses - both_lost)
    table["losses"] = table["played"] - table["wins"] - table["draws"]
    table["points"] = ranking.win * table["wins"] + ranking.draw * table["draws"]
    table = table.astype(dict.fromkeys(table.columns.drop("bot"), "int64"))
    table["mean_score"] = intervals.mean_scores(fixtures).round(intervals.decimals_for(fixtures) + 2) + 0.0
    keys = ["points", "mean_score"] if rank_by == "points" else ["mean_score", "points"]
    table = table.sort_values(keys, ascending=False, kind="stable", ignore_index=True)
    table.insert(0, "rank", (table.index.to_series() + 1).mask(table.duplicated(keys)).ffill().astype("int64"))
    table = table.join(intervals.intervals(fixtures, ranking if all_have_met(fixtures) else None), on="bot")
    return table.join(ratings.ratings(fixtures), on="bot")


def all_have_met(fixtures: EventScores) -> bool:
    return len(fixtures.a) == len(fixtures.bots) * (len(fixtures.bots) - 1) // 2


def met_equally_often(fixtures: EventScores) -> bool:
    return bool(fixtures.played.all())


def warn_of_gaps(fixtures: EventScores, where: str) -> None:
    """Say why some intervals are missing. `where` begins each warning."""
    names = np.array(fixtures.bots)
    once = fixtures.counts == 1
    if once.any():
        pairs = [f"{a} and {b}" for a, b in zip(names[fixtures.a[once]], names[fixtures.b[once]], strict=True)]
        which = "intervals for ratings and metrics" if intervals.can_measure_luck(fixtures) else "intervals"
        text = f"{which} need two matches for each pair that met, and these have one: {listed(pairs, 5)}"
        warnings.warn(printable(where + text), stacklevel=4)
    if not all_have_met(fixtures):
        text = (
            "not every pair has met, so ranks have no intervals. A rating allows for the strength of a bot's "
            "opponents, and its rank and mean score don't"
        )
        warnings.warn(printable(where + text), stacklevel=4)
