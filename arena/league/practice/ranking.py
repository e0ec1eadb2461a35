"""Ranks from a round robin that is only partly played.

A pairing not yet played is predicted as what that opponent usually gives up, plus the bot's usual edge over that. So a
bot gains nothing from having met weak opponents first, and a complete table has a night's ranks and ranges.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from arena.analysis import intervals
from arena.analysis.event_scores import EventScores, Floats, ScoreScale
from arena.analysis.intervals import Order, Totals
from arena.league.practice.store import Standing
from arena.records import Ranking
from arena.schedules.tally import Outcomes, Record

SAMPLE = 8
"""The opponents that a bot must meet to have a rank."""
_FITTING_STEPS = 10
Table = Floats
"""A row for each bot and a column for each opponent, with NaN where they haven't met."""


@dataclass(frozen=True)
class _Estimates:
    """Each bot's mean for one match over all its opponents, met or not, and the variance that predictions add to it."""

    means: Floats
    variances: Floats


def standings(versions: Mapping[str, int], outcomes: Outcomes, ranking: Ranking, rules: ScoreScale) -> list[Standing]:
    """A standing for each bot that has met enough opponents. `versions` has every entered bot's version number."""
    bots = sorted({bot for pairing in outcomes for bot in pairing})
    if not bots:
        return []
    points = _estimates(bots, outcomes, lambda record: _points(record, ranking))
    scores = _estimates(bots, outcomes, lambda record: record.scores)
    merit, tie_break = (points, scores) if ranking.by == "points" else (scores, points)
    order = _shown_order(_fixtures(bots, outcomes, rules), ranking, scores, points)

    opponents = len(versions) - 1
    met = Counter(bot for pairing in outcomes for bot in pairing)
    ranked = [at for at, bot in enumerate(bots) if met[bot] >= min(SAMPLE, opponents)]
    found = []
    for at in ranked:
        # These hold a value for each ranked bot, compared with this one.
        lead = merit.means[ranked] - merit.means[at]
        wins_tie = (lead == 0) & (tie_break.means[ranked] > tie_break.means[at])
        bot = bots[at]
        standing = Standing(
            bot=bot,
            version=versions[bot],
            rank=1 + int(np.sum((lead > 0) | wins_tie)),
            rank_low=1 + int(order.behind[at, ranked].sum()),
            rank_high=len(ranked) - int(order.ahead[at, ranked].sum()),
            ranked=len(ranked),
            points=float(points.means[at]),
            mean_score=float(scores.means[at]),
            opponents=met[bot],
            settled=met[bot] == opponents,
        )
        found.append(standing)
    return found


def _fixtures(bots: list[str], outcomes: Outcomes, rules: ScoreScale) -> EventScores:
    """A record only counts its verdicts, so they are listed as wins, losses, draws, and matches that both forfeited."""
    places = {bot: at for at, bot in enumerate(bots)}
    shape = len(outcomes), max(records[a].played for (a, _), records in outcomes.items())
    scores = np.full(shape, np.nan)
    verdicts = np.zeros(shape, np.int64)
    forfeited = np.zeros(shape, bool)
    for row, ((a, b), records) in enumerate(outcomes.items()):
        own = records[a]
        decided = own.wins + records[b].wins
        scores[row, : own.played] = own.scores
        verdicts[row, : own.wins] = 1
        verdicts[row, own.wins : decided] = -1
        forfeited[row, decided + own.draws : own.played] = True
    firsts = np.array([places[a] for a, _ in outcomes])
    seconds = np.array([places[b] for _, b in outcomes])
    return EventScores(bots, firsts, seconds, scores, verdicts, forfeited, rules)


def _shown_order(fixtures: EventScores, ranking: Ranking, scores: _Estimates, points: _Estimates) -> Order:
    """By a night's test, with the doubt about the predicted pairings added to the luck of those that were played."""
    by_score = _with_predictions(fixtures, intervals.score_totals(fixtures), scores)
    if ranking.by != "points":
        return intervals.order_of(fixtures, by_score, points=None)
    # A night compares totals of points, so these are scaled up to those of a whole round robin.
    matches = (len(fixtures.bots) - 1) * fixtures.counts.max()
    earned = intervals.point_totals(fixtures, ranking)
    weights = matches / fixtures.counts
    played = Totals(
        values=earned.values,
        of_a=earned.of_a * (weights / fixtures.opponents_met[fixtures.a]) ** 2,
        of_b=earned.of_b * (weights / fixtures.opponents_met[fixtures.b]) ** 2,
    )
    predicted = _Estimates(points.means * matches, points.variances * matches**2)
    return intervals.order_of(fixtures, by_score, _with_predictions(fixtures, played, predicted))


def _with_predictions(fixtures: EventScores, played: Totals, predicted: _Estimates) -> Totals:
    """Each of a bot's fixtures takes an equal share of the variance of the predictions that are made from them."""
    shares = predicted.variances / fixtures.opponents_met
    return Totals(predicted.means, played.of_a + shares[fixtures.a], played.of_b + shares[fixtures.b])


def _points(record: Record, ranking: Ranking) -> list[float]:
    """The points that each of a pairing's matches gave one bot."""
    return [ranking.win] * record.wins + [ranking.draw] * record.draws + [ranking.loss] * record.losses


def _estimates(bots: list[str], outcomes: Outcomes, values_of: Callable[[Record], Sequence[float]]) -> _Estimates:
    """The estimates of a value that each match has, such as its score."""
    places = {bot: at for at, bot in enumerate(bots)}
    means = np.full((len(bots), len(bots)), np.nan)
    for (a, b), records in outcomes.items():
        for bot, opponent in ((a, b), (b, a)):
            values = values_of(records[bot])
            means[places[bot], places[opponent]] = sum(values) / len(values)
    return _over_all_opponents(means)


def _over_all_opponents(means: Table) -> _Estimates:
    """Predict the pairings not yet played, and average each row."""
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
    # Rounding lets equal bots tie, whatever the order in which their figures were added up.
    return _Estimates((filled.sum(axis=1) / opponents).round(9), from_predictions / opponents**2)
