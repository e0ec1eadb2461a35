"""How far luck could have moved each bot's mean score and rank: a bootstrap over each fixture's matches."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse, special

from arena.analysis.event_scores import EventScores
from arena.records import Ranking

RESAMPLES = 1000
TAIL = 0.025
_DRAWS_AT_ONCE = 2_000_000

Floats = NDArray[np.float64]


def intervals(fixtures: EventScores, ranking: Ranking | None) -> pd.DataFrame:
    """95% intervals by bot, and the bots that the data can't separate it from. They need two repetitions.

    Ranks are left empty with no `ranking`, which is for events where other luck would have made other pairings.
    """
    table = pd.DataFrame(index=pd.Index(fixtures.bots, name="bot"))
    table = table.assign(score_low=np.nan, score_high=np.nan, rank_low=np.nan, rank_high=np.nan, tied_with=None)
    table = table.astype({"rank_low": "Int64", "rank_high": "Int64"})
    if fixtures.repetitions < 2:
        return table
    scores, points = _resampled(fixtures, ranking or Ranking())
    # Few matches leave the spread itself uncertain, so the tails are widened to Student's (Hesterberg, 2015).
    tails = special.ndtr(special.stdtrit(_degrees_of_freedom(fixtures), TAIL))
    bounds = [
        np.quantile(column, [tail, 1 - tail], method="weibull") for column, tail in zip(scores.T, tails, strict=True)
    ]
    table[["score_low", "score_high"]] = np.round(bounds, 2) + 0.0
    if ranking is None:
        return table
    first, second = (points, scores) if ranking.by == "points" else (scores, points)
    ranks, ahead = np.ones(scores.shape, int), np.zeros((len(tails),) * 2)
    for bot in range(len(tails)):
        level = first[:, [bot]] == first
        beats = (first[:, [bot]] > first) | (level & (second[:, [bot]] > second))
        ranks += beats
        ahead[bot] = beats.mean(axis=0)
    table["rank_low"] = pd.array(np.quantile(ranks, TAIL, axis=0, method="lower"), "Int64")
    table["rank_high"] = pd.array(np.quantile(ranks, 1 - TAIL, axis=0, method="higher"), "Int64")
    tied = np.maximum(ahead, ahead.T) < 1 - np.minimum.outer(tails, tails)
    np.fill_diagonal(tied, False)
    table["tied_with"] = [", ".join(table.index[row]) or None for row in tied]
    return table


def _resampled(fixtures: EventScores, ranking: Ranking) -> tuple[Floats, Floats]:
    """Each bot's mean score and points in each resample.

    Drawing one match fewer than a fixture has gives its mean the right variance (Rao and Wu, 1988).
    """
    count, repetitions = fixtures.scores.shape
    sides = [
        sparse.csr_array((np.ones(count), (bots, np.arange(count))), (len(fixtures.bots), count))
        for bots in (fixtures.a, fixtures.b)
    ]
    values = [table.ravel() for table in (fixtures.scores, *fixtures.points(ranking))]
    starts = (np.arange(count) * repetitions)[:, None, None]
    rng, scores, points = np.random.default_rng(0), [], []
    batch = max(1, _DRAWS_AT_ONCE // fixtures.scores.size)
    for done in range(0, RESAMPLES, batch):
        drawn = starts + rng.integers(repetitions, size=(count, repetitions - 1, min(batch, RESAMPLES - done)))
        score, points_a, points_b = (table[drawn].sum(axis=1) for table in values)
        scores.append((sides[0] @ score - sides[1] @ score).T)
        points.append((sides[0] @ points_a + sides[1] @ points_b).T)
    matches = np.maximum(fixtures.by_bot(np.ones(count)), 1) * (repetitions - 1)
    return np.concatenate(scores) / matches, np.concatenate(points).round(9)


def _degrees_of_freedom(fixtures: EventScores) -> Floats:
    """Satterthwaite's, since one erratic opponent can supply nearly all of a bot's variance."""
    variances, each = fixtures.scores.var(axis=1, ddof=1), fixtures.repetitions - 1
    total, squares = fixtures.by_bot(variances), fixtures.by_bot(variances**2)
    return np.maximum(each * total**2 / np.where(squares > 0, squares, 1), each)
