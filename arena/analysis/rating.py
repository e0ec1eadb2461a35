"""Bradley-Terry ratings on the Elo scale, where 400 points are odds of ten to one and a draw is half a win."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from arena.analysis.fixtures import Fixtures

AVERAGE = 1500
POINTS_PER_LOGIT = 400 / np.log(10)
PRIOR_SPREAD = 700 / POINTS_PER_LOGIT
"""A weak belief that bots are near the average, which keeps an unbeaten bot's rating finite."""
MOST_RATED = 2000
"""The fit's time grows with the cube of the field, and its memory with the square."""
_COLUMNS = ["rating", "rating_low", "rating_high"]


def ratings(fixtures: Fixtures) -> pd.DataFrame:
    """The most probable ratings, with 95% intervals."""
    if len(fixtures.bots) > MOST_RATED:
        return pd.DataFrame(index=pd.Index(fixtures.bots, name="bot"), columns=_COLUMNS, dtype="Int64")
    outcomes, repetitions = (fixtures.verdicts + 1) / 2, fixtures.repetitions
    prior = np.eye(len(fixtures.bots)) / PRIOR_SPREAD**2
    strengths = np.zeros(len(prior))
    for _ in range(200):
        expected = special.expit(strengths[fixtures.a] - strengths[fixtures.b])
        spread = repetitions * expected * (1 - expected)
        curvature = _between_bots(fixtures, spread) + prior
        slope = fixtures.by_bot(outcomes.sum(axis=1) - repetitions * expected, -1) - prior @ strengths
        step = np.linalg.solve(curvature, slope)
        strengths += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-9:
            break
    # A sandwich estimate: the model's own variance is wrong for draws, and for bots that beat each other in circles.
    seen = repetitions * outcomes.var(axis=1, ddof=1) if repetitions > 1 else spread
    inverse = np.linalg.inv(curvature)
    centred = inverse - inverse.mean(axis=0)
    errors = np.sqrt(np.diag(centred @ (_between_bots(fixtures, seen) + prior) @ centred.T))
    reach = -special.stdtrit(np.maximum(fixtures.by_bot(np.full(len(seen), max(repetitions - 1, 1.0))), 1), 0.025)
    # Student's allowance for one or two matches would otherwise leave less certainty than the prior alone gives.
    half = np.minimum(reach * errors, -special.ndtri(0.025) * PRIOR_SPREAD)
    columns = dict(zip(_COLUMNS, (strengths, strengths - half, strengths + half), strict=True))
    table = AVERAGE + POINTS_PER_LOGIT * pd.DataFrame(columns, index=pd.Index(fixtures.bots, name="bot"))
    return pd.DataFrame(table).round().astype("int64")


def _between_bots(fixtures: Fixtures, weights: NDArray[np.float64]) -> NDArray[np.float64]:
    """The graph Laplacian of the fixtures."""
    matrix = np.diag(fixtures.by_bot(weights))
    matrix[fixtures.a, fixtures.b] = matrix[fixtures.b, fixtures.a] = -weights
    return matrix
