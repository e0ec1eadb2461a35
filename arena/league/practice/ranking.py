"""Ranks from a round robin that is only partly played.

A pairing not yet played is predicted as what that opponent usually gives up, plus the bot's usual edge over that. So a
bot gains nothing from having met weak opponents first, and a complete table is ranked exactly as a night's is.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from arena.league.practice.store import Standing
from arena.records import Ranking
from arena.schedules.tally import Outcomes, Record

SAMPLE = 8
"""The opponents that a bot must meet to have a rank."""
_FITTING_STEPS = 10
Table = NDArray[np.float64]


def standings(versions: Mapping[str, int], outcomes: Outcomes, ranking: Ranking) -> list[Standing]:
    """`versions` has every bot that is entered, with its version's number."""
    bots = sorted({bot for pairing in outcomes for bot in pairing})
    if not bots:
        return []
    places = {bot: at for at, bot in enumerate(bots)}
    tables = np.full((4, len(bots), len(bots)), np.nan)
    for (a, b), records in outcomes.items():
        tables[:, places[a], places[b]] = _means_and_variances(records[a], ranking)
        tables[:, places[b], places[a]] = _means_and_variances(records[b], ranking)
    met = (~np.isnan(tables[0])).sum(axis=1)
    ranked = np.flatnonzero(met >= min(SAMPLE, len(versions) - 1))
    points, scores = _estimate(*tables[:2])[:, ranked], _estimate(*tables[2:])[:, ranked]
    (merit, variance), (tie_break, _) = (points, scores) if ranking.by == "points" else (scores, points)
    behind = merit[None, :] - merit[:, None]
    outranked = (behind > 0) | ((behind == 0) & (tie_break[None, :] > tie_break[:, None]))
    clearly = behind > 1.96 * np.sqrt(variance[None, :] + variance[:, None])
    ranks = zip(1 + outranked.sum(axis=1), 1 + clearly.sum(axis=1), len(ranked) - clearly.sum(axis=0), strict=True)
    return [
        Standing(
            bots[at], versions[bots[at]], int(rank), int(low), int(high), len(ranked), float(points[0, row]),
            float(scores[0, row]), int(met[at]), bool(met[at] == len(versions) - 1),
        )
        for row, (at, (rank, low, high)) in enumerate(zip(ranked, ranks, strict=True))
    ]  # fmt: skip


def _means_and_variances(record: Record, ranking: Ranking) -> list[float]:
    """The mean points of a pairing's matches and the variance of that mean, and then the same for the score."""
    points = [ranking.win] * record.wins + [ranking.draw] * record.draws + [ranking.loss] * record.losses
    found = []
    for values in (points, record.scores):
        mean = sum(values) / (matches := len(values))
        found += [mean, sum((value - mean) ** 2 for value in values) / max(matches - 1, 1) / matches]
    return found


def _estimate(means: Table, variances: Table) -> Table:
    """Each row's mean over all its opponents, and the variance of that from luck and from the opponents not met."""
    edge, opponents = np.zeros((len(means), 1)), len(means) - 1
    for _ in range(_FITTING_STEPS):
        given_up = np.nanmean(means - edge, axis=0)
        edge = np.nanmean(means - given_up, axis=1, keepdims=True)
    filled = np.where(np.isnan(means), given_up + edge, means)
    np.fill_diagonal(filled, 0)
    met = (~np.isnan(means)).sum(axis=1)
    misfit = np.nansum((means - given_up - edge) ** 2, axis=1) / np.maximum(met - 1, 1)
    unknown = (opponents - met) * misfit * opponents / met
    return np.array(
        [(filled.sum(axis=1) / opponents).round(9), (np.nansum(variances, axis=1) + unknown) / opponents**2]
    )
