"""Ranks from a round robin that is only partly played.

A pairing not yet played is predicted as what that opponent usually gives up, plus the bot's usual edge over that. So a
bot gains nothing from having met weak opponents first, and a complete table is ranked exactly as a night's is.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from arena.league.practice.store import Standing
from arena.records import Ranking
from arena.schedules.tally import Outcomes, Record

SAMPLE = 8
"""The opponents that a bot must meet to have a rank."""
_FITTING_STEPS = 10
_Z_95 = 1.96
Table = NDArray[np.float64]
"""A row for each bot and a column for each opponent, with NaN where they haven't met."""


@dataclass(frozen=True)
class _Estimates:
    """Each bot's mean for one match over all its opponents, met or not, and the variance of that figure."""

    means: NDArray[np.float64]
    variances: NDArray[np.float64]


def standings(versions: Mapping[str, int], outcomes: Outcomes, ranking: Ranking) -> list[Standing]:
    """A standing for each bot that has met enough opponents. `versions` has every entered bot's version number."""
    bots = sorted({bot for pairing in outcomes for bot in pairing})
    if not bots:
        return []
    points = _estimates(bots, outcomes, lambda record: _points(record, ranking))
    scores = _estimates(bots, outcomes, lambda record: record.scores)
    merit, tie_break = (points, scores) if ranking.by == "points" else (scores, points)

    opponents = len(versions) - 1
    met = Counter(bot for pairing in outcomes for bot in pairing)
    ranked = [at for at, bot in enumerate(bots) if met[bot] >= min(SAMPLE, opponents)]
    found = []
    for at in ranked:
        # These hold a value for each ranked bot, compared with this one.
        lead = merit.means[ranked] - merit.means[at]
        wins_tie = (lead == 0) & (tie_break.means[ranked] > tie_break.means[at])
        luck = _Z_95 * np.sqrt(merit.variances[ranked] + merit.variances[at])
        bot = bots[at]
        standing = Standing(
            bot=bot,
            version=versions[bot],
            rank=1 + int(np.sum((lead > 0) | wins_tie)),
            rank_low=1 + int(np.sum(lead > luck)),
            rank_high=len(ranked) - int(np.sum(-lead > luck)),
            ranked=len(ranked),
            points=float(points.means[at]),
            mean_score=float(scores.means[at]),
            opponents=met[bot],
            settled=met[bot] == opponents,
        )
        found.append(standing)
    return found


def _points(record: Record, ranking: Ranking) -> list[float]:
    """The points that each of a pairing's matches gave one bot."""
    return [ranking.win] * record.wins + [ranking.draw] * record.draws + [ranking.loss] * record.losses


def _estimates(bots: list[str], outcomes: Outcomes, values_of: Callable[[Record], Sequence[float]]) -> _Estimates:
    """The estimates of a value that each match has, such as its score."""
    places = {bot: at for at, bot in enumerate(bots)}
    means = np.full((len(bots), len(bots)), np.nan)
    variances = means.copy()
    for (a, b), records in outcomes.items():
        for bot, opponent in ((a, b), (b, a)):
            cell = places[bot], places[opponent]
            means[cell], variances[cell] = _mean_and_its_variance(values_of(records[bot]))
    return _over_all_opponents(means, variances)


def _mean_and_its_variance(values: Sequence[float]) -> tuple[float, float]:
    matches = len(values)
    mean = sum(values) / matches
    spread = sum((value - mean) ** 2 for value in values) / max(matches - 1, 1)
    return mean, spread / matches


def _over_all_opponents(means: Table, variances: Table) -> _Estimates:
    """Predict the pairings not yet played, and average each row. The variance allows for luck and for those guesses."""
    opponents = len(means) - 1
    # Each of these two depends on the other, so they are fitted in turn.
    edge = np.zeros((len(means), 1))
    for _ in range(_FITTING_STEPS):
        given_up = np.nanmean(means - edge, axis=0)
        edge = np.nanmean(means - given_up, axis=1, keepdims=True)
    filled = np.where(np.isnan(means), given_up + edge, means)
    np.fill_diagonal(filled, 0)

    met = (~np.isnan(means)).sum(axis=1)
    error_of_a_prediction = np.nansum((means - given_up - edge) ** 2, axis=1) / np.maximum(met - 1, 1)
    from_predictions = (opponents - met) * error_of_a_prediction * opponents / met
    from_luck = np.nansum(variances, axis=1)
    # Rounding lets equal bots tie, whatever the order in which their figures were added up.
    return _Estimates((filled.sum(axis=1) / opponents).round(9), (from_luck + from_predictions) / opponents**2)
