"""How far luck could have moved a mean score or a rank: Student's t, over each fixture's matches."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from arena.analysis.event_scores import SIGNIFICANCE, Counts, EventScores, Floats, passes_holm
from arena.records import Ranking

_DOUBT = 1.5
"""Keeps five narrow wins from counting as proof. It was set with benchmarks/calibration.py."""
_SETTLED_POINTS = 0.1
"""Two equal totals of points with a smaller standard error are level for good, and the next key decides."""


@dataclass(frozen=True)
class Totals:
    """A figure by which bots are ranked, and the variance that each fixture adds to its `a`'s and to its `b`'s."""

    values: Floats
    of_a: Floats
    of_b: Floats


@dataclass(frozen=True)
class Order:
    """Whether each row's bot is shown to be ahead of each column's, and whether behind."""

    ahead: NDArray[np.bool_]
    behind: NDArray[np.bool_]

    @property
    def tied(self) -> NDArray[np.bool_]:
        return ~(self.ahead | self.behind | np.eye(len(self.ahead), dtype=bool))


@dataclass(frozen=True)
class _Leads:
    """Each row's lead over each column, with its standard error and the chance of so large a lead between equals."""

    lead: Floats
    error: Floats
    chance: Floats


def intervals(fixtures: EventScores, ranking: Ranking | None) -> pd.DataFrame:
    """95% intervals by bot, and the bots that the data can't separate it from. Some pair must have met twice.

    Ranks are left empty with no `ranking`, which is for events whose bots did not all face the same test.
    """
    table = pd.DataFrame(index=pd.Index(fixtures.bots, name="bot"))
    table = table.assign(score_low=np.nan, score_high=np.nan, rank_low=np.nan, rank_high=np.nan, tied_with=None)
    table = table.astype({"rank_low": "Int64", "rank_high": "Int64"})
    if not can_measure_luck(fixtures):
        return table
    variances = fixtures.errors**2
    met = fixtures.opponents_met
    sums = fixtures.by_bot(variances), fixtures.by_bot(variances**2), fixtures.by_bot(fixtures.unseen**2)
    reach = reach_of_a_sum(*sums, fixtures.fewest_matches, fixtures.pooled) / np.maximum(met, 1)
    bounds = within_the_rules(mean_scores(fixtures), reach, fixtures.rules.widest_score, decimals_for(fixtures))
    table["score_low"], table["score_high"] = np.where(met > 0, bounds, np.nan)
    if ranking is None:
        return table
    order = shown_order(fixtures, ranking)
    table["rank_low"] = pd.array(1 + order.behind.sum(axis=1), "Int64")
    table["rank_high"] = pd.array(len(table) - order.ahead.sum(axis=1), "Int64")
    table["tied_with"] = [", ".join(table.index[row]) or None for row in order.tied]
    return table


def ties(fixtures: EventScores, ranking: Ranking | None) -> dict[str, list[str]]:
    """The column `tied_with` as lists. That column is only for showing, since a name may hold a comma."""
    if ranking is None or not can_measure_luck(fixtures):
        return {bot: [] for bot in fixtures.bots}
    names = np.array(fixtures.bots, object)
    return {bot: list(names[row]) for bot, row in zip(names, shown_order(fixtures, ranking).tied, strict=True)}


def can_measure_luck(fixtures: EventScores) -> bool:
    return bool((fixtures.counts > 1).any())


def decimals_for(fixtures: EventScores) -> int:
    """Two, unless the scores are someone else's and come in smaller steps than a round's."""
    return 2 if fixtures.rules.score_step >= 1 else 12


def mean_scores(fixtures: EventScores) -> Floats:
    """Each bot's, with every opponent counting equally."""
    return fixtures.by_bot(fixtures.means, -1) / np.maximum(fixtures.opponents_met, 1)


def pairing_intervals(fixtures: EventScores) -> Floats:
    """The low ends, and then the high ends, of the 95% intervals of the fixtures' means."""
    if fixtures.repetitions < 2:
        return np.full((2, len(fixtures.a)), np.nan)
    variances = fixtures.errors**2
    reach = reach_of_a_sum(variances, variances**2, fixtures.unseen**2, fixtures.counts)
    return within_the_rules(fixtures.means, reach, fixtures.rules.widest_score)


def reach_of_a_sum(
    variances: Floats, squares: Floats, unseen: Floats, repetitions: int | Counts, pooled: bool = False
) -> Floats:
    """Half the width of the 95% interval of a sum of fixtures' means.

    It takes three sums over those fixtures: of the means' variances, of those squared, and of the squared allowances.
    """
    student = special.stdtrit(_freedom(variances, squares, repetitions, pooled), 1 - SIGNIFICANCE / 2)
    return np.asarray(np.sqrt(student**2 * variances + unseen))


def within_the_rules(means: Floats, reach: Floats, widest: Floats | float, decimals: int = 2) -> Floats:
    """The low ends and the high ends, of which none is a score that the game doesn't allow."""
    ends = np.clip([means - reach, means + reach], -widest, widest)
    return np.asarray(ends.round(decimals) + 0.0)


def _freedom(total: Floats, squares: Floats, repetitions: int | Counts, pooled: bool) -> Floats:
    """The degrees of freedom of a sum, given the sum of its parts' variances and of their squares.

    Satterthwaite's are too many whenever the one erratic opponent happened to look steady,
    so unless the fixtures are `pooled`, this takes their geometric mean with one fixture's.
    """
    parts = np.maximum(total**2 / np.where(squares > 0, squares, 1), 1)
    of_one_fixture = np.maximum(repetitions - 1, 1)
    return np.asarray(of_one_fixture * (parts if pooled else np.sqrt(parts)))


def shown_order(fixtures: EventScores, ranking: Ranking) -> Order:
    """Of a whole round robin."""
    points = point_totals(fixtures, ranking) if ranking.by == "points" else None
    return order_of(fixtures, score_totals(fixtures), points)


def order_of(fixtures: EventScores, scores: Totals, points: Totals | None) -> Order:
    """What the matches show of the bots' order: by `points` if those are given, and otherwise by `scores`.

    A row's comparisons are all right together 95 times in 100, which gives the marginal confidence set for its rank of
    Mogstad, Romano, Shaikh and Wilhelm (2024). Holm's steps stand in for their bootstrap, which needs more data.
    """
    size = len(fixtures.bots)
    by_score = _leads(fixtures, scores)
    lead, chance = by_score.lead, by_score.chance
    if points is not None:
        by_points = _leads(fixtures, points)
        is_level_for_good = (by_points.lead == 0) & (by_points.error < _SETTLED_POINTS)
        lead = np.where(is_level_for_good, lead, by_points.lead)
        chance = np.where(is_level_for_good, chance, by_points.chance)
    others = ~np.eye(size, dtype=bool)
    sure = np.zeros((size, size), bool)
    sure[others] = passes_holm(chance[others].reshape(size, size - 1)).ravel()
    return Order(ahead=sure & (lead > 0), behind=sure & (lead < 0))


def _leads(fixtures: EventScores, totals: Totals) -> _Leads:
    size = len(fixtures.bots)
    parts = np.zeros((size, size))
    parts[fixtures.a, fixtures.b], parts[fixtures.b, fixtures.a] = totals.of_a, totals.of_b
    # In the pair's own fixture one's gain is the other's loss, so there the deviations add and not the variances.
    shared = (np.sqrt(parts) + np.sqrt(parts.T)) ** 2
    others, squares = (power.sum(axis=1, keepdims=True) - power for power in (parts, parts**2))
    total = np.maximum(others + others.T, 0) + shared
    lead = np.subtract.outer(totals.values, totals.values).round(9)
    error = np.sqrt(total)
    repetitions = np.minimum.outer(fixtures.fewest_matches, fixtures.fewest_matches)
    freedom = _freedom(total, squares + squares.T + shared**2, repetitions, fixtures.pooled)
    return _Leads(lead, error, chance=2 * special.stdtr(freedom, -np.abs(lead) / np.maximum(error, 1e-12)))


def score_totals(fixtures: EventScores) -> Totals:
    """Each bot's mean score."""
    of_a, of_b = ((fixtures.errors / fixtures.opponents_met[bots]) ** 2 for bots in (fixtures.a, fixtures.b))
    return Totals(mean_scores(fixtures), of_a, of_b)


def point_totals(fixtures: EventScores, ranking: Ranking) -> Totals:
    """Each bot's points.

    A few verdicts that all agree show no spread, so the scores also predict how often another would differ.
    """
    count = fixtures.counts
    edge = fixtures.rules.draw_margin + min(0.5, fixtures.rules.score_step / 4)
    spread = fixtures.errors * np.sqrt(count + 1)
    freedom = np.maximum(count - 1, 1)
    wins, losses = (special.stdtr(freedom, (side * fixtures.means - edge) / spread) for side in (1, -1))
    chances = np.column_stack([wins, 1 - wins - losses, losses])
    earned = fixtures.points(ranking)
    values = np.array([ranking.win, ranking.draw, ranking.loss])
    of_a, of_b = (
        count * np.maximum(fixtures.variances_of(points), _DOUBT * (chances @ worth**2 - (chances @ worth) ** 2))
        for points, worth in zip(earned, (values, values[::-1]), strict=True)
    )
    sides = zip((fixtures.a, fixtures.b), earned, strict=True)
    first, second = (np.bincount(bots, fixtures.totals_of(points), len(fixtures.bots)) for bots, points in sides)
    return Totals(np.asarray(first + second, float), of_a, of_b)
