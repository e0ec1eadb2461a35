"""How far luck could have moved each bot's mean score and rank: Student's t, over each fixture's matches."""

import numpy as np
import pandas as pd
from scipy import special

from arena.analysis.event_scores import SIGNIFICANCE, EventScores, Floats
from arena.records import Ranking

_DOUBT = 1.5
"""Keeps five narrow wins from counting as proof. It was set with benchmarks/calibration.py."""
_SETTLED_POINTS = 0.25
"""Two totals of points that luck moves by less than this are level for good, and the next key decides."""


def intervals(fixtures: EventScores, ranking: Ranking | None) -> pd.DataFrame:
    """95% intervals by bot, and the bots that the data can't separate it from. They need two repetitions.

    Ranks are left empty with no `ranking`, which is for events whose bots did not all face the same test.
    """
    table = pd.DataFrame(index=pd.Index(fixtures.bots, name="bot"))
    table = table.assign(score_low=np.nan, score_high=np.nan, rank_low=np.nan, rank_high=np.nan, tied_with=None)
    table = table.astype({"rank_low": "Int64", "rank_high": "Int64"})
    if fixtures.repetitions < 2:
        return table
    variances = fixtures.errors**2
    met = fixtures.by_bot(np.ones(len(fixtures.a)))
    shares = 1 / np.maximum(met, 1)
    means = fixtures.by_bot(fixtures.means, -1) * shares
    total = fixtures.by_bot(variances)
    seen = student(total, fixtures.by_bot(variances**2), fixtures.repetitions) * np.sqrt(total)
    reach = np.hypot(seen, np.sqrt(fixtures.by_bot(fixtures.unseen**2))) * shares
    bounds = np.clip([means - reach, means + reach], -fixtures.rules.widest_score, fixtures.rules.widest_score)
    table["score_low"], table["score_high"] = np.where(met > 0, bounds.round(2) + 0.0, np.nan)
    if ranking is None:
        return table
    keys = [_leads(fixtures, means, variances * shares[fixtures.a] ** 2, variances * shares[fixtures.b] ** 2)]
    if ranking.by == "points":
        keys.insert(0, _leads(fixtures, *_points(fixtures, ranking)))
    lead, margin = keys[0]
    last_lead, last_margin = keys[-1]
    ahead = (lead > margin) | ((lead == 0) & (margin < _SETTLED_POINTS) & (last_lead > last_margin))
    table["rank_low"] = pd.array(1 + ahead.sum(axis=0), "Int64")
    table["rank_high"] = pd.array(len(table) - ahead.sum(axis=1), "Int64")
    tied = ~(ahead | ahead.T | np.eye(len(table), dtype=bool))
    table["tied_with"] = [", ".join(table.index[row]) or None for row in tied]
    return table


def student(total: Floats, squares: Floats, repetitions: int) -> Floats:
    """How many standard errors hold 95% of a sum, given the sum of its parts' variances and of their squares.

    Satterthwaite's degrees of freedom are too many whenever the one erratic opponent happened to look steady,
    so this takes their geometric mean with one fixture's.
    """
    parts = np.maximum(total**2 / np.where(squares > 0, squares, 1), 1)
    return np.asarray(special.stdtrit((repetitions - 1) * np.sqrt(parts), 1 - SIGNIFICANCE / 2))


def _leads(fixtures: EventScores, totals: Floats, of_a: Floats, of_b: Floats) -> tuple[Floats, Floats]:
    """Each row's lead over each column, and the lead that luck explains. Each fixture adds these variances."""
    size = len(totals)
    parts = np.zeros((size, size))
    parts[fixtures.a, fixtures.b], parts[fixtures.b, fixtures.a] = of_a, of_b
    # In the pair's own fixture one's gain is the other's loss, so there the deviations add and not the variances.
    shared = (np.sqrt(parts) + np.sqrt(parts.T)) ** 2
    others, squares = (power.sum(axis=1, keepdims=True) - power for power in (parts, parts**2))
    total = np.maximum(others + others.T, 0) + shared
    margin = student(total, squares + squares.T + shared**2, fixtures.repetitions) * np.sqrt(total)
    return np.subtract.outer(totals, totals).round(9), margin


def _points(fixtures: EventScores, ranking: Ranking) -> tuple[Floats, Floats, Floats]:
    """Each bot's points, and the variance of each fixture's points for `a` and for `b`.

    A few verdicts that all agree show no spread, so the scores also predict how often another would differ.
    """
    count = fixtures.repetitions
    edge = fixtures.rules.draw_margin + 0.5
    spread = fixtures.errors * np.sqrt(count + 1)
    wins, losses = (special.stdtr(count - 1, (side * fixtures.means - edge) / spread) for side in (1, -1))
    chances = np.column_stack([wins, 1 - wins - losses, losses])
    earned = fixtures.points(ranking)
    values = np.array([ranking.win, ranking.draw, ranking.loss])
    of_a, of_b = (
        count * np.maximum(points.var(axis=1, ddof=1), _DOUBT * (chances @ worth**2 - (chances @ worth) ** 2))
        for points, worth in zip(earned, (values, values[::-1]), strict=True)
    )
    sides = zip((fixtures.a, fixtures.b), earned, strict=True)
    first, second = (np.bincount(bots, points.sum(axis=1), len(fixtures.bots)) for bots, points in sides)
    return np.asarray(first + second, float), of_a, of_b
