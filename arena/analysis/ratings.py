"""Bradley-Terry ratings on the Elo scale, where 400 points are odds of ten to one and a draw is half a win."""

import numpy as np
import pandas as pd
from scipy import special

from arena.analysis.event_scores import EventScores, Floats

AVERAGE = 1500
POINTS_PER_LOGIT = 400 / np.log(10)
PRIOR_SPREAD = 700 / POINTS_PER_LOGIT
"""A weak belief that bots are near the average, which keeps an unbeaten bot's rating finite."""
MOST_RATED = 2000
"""The fit's time grows with the cube of the field, and its memory with the square."""
_COLUMNS = ["rating", "rating_low", "rating_high"]


def ratings(fixtures: EventScores, comparable: bool = True) -> pd.DataFrame:
    """The most probable ratings, with 95% intervals if there are two repetitions. Empty unless `comparable`."""
    if len(fixtures.bots) > MOST_RATED or not comparable:
        return pd.DataFrame(index=pd.Index(fixtures.bots, name="bot"), columns=_COLUMNS, dtype="Int64")
    prior = np.eye(len(fixtures.bots)) / PRIOR_SPREAD**2
    strengths, spread = fit(fixtures, np.zeros(len(prior)), prior)
    half = _reach(fixtures, spread, prior) if fixtures.repetitions > 1 else np.nan
    columns = dict(zip(_COLUMNS, (strengths, strengths - half, strengths + half), strict=True))
    table = AVERAGE + POINTS_PER_LOGIT * pd.DataFrame(columns, index=pd.Index(fixtures.bots, name="bot"))
    return pd.DataFrame(table).round().astype("int64" if fixtures.repetitions > 1 else "Int64")


def _reach(fixtures: EventScores, spread: Floats, prior: Floats) -> Floats:
    """Half the width of each strength's interval."""
    outcomes = (fixtures.verdicts + 1) / 2
    curvature = between_bots(fixtures, spread) + prior
    # A sandwich estimate: the model's own variance is wrong for draws, and for bots that beat each other in circles.
    seen = fixtures.counts * fixtures.variances_of(outcomes)
    inverse = np.linalg.inv(curvature)
    centred = inverse - inverse.mean(axis=0)
    errors = np.sqrt(np.diag(centred @ (between_bots(fixtures, seen) + prior) @ centred.T))
    reach = -special.stdtrit(np.maximum(fixtures.by_bot(fixtures.counts.astype(float) - 1), 1), 0.025)
    # Student's allowance for two matches would otherwise leave less certainty than the prior alone gives.
    return np.asarray(np.minimum(reach * errors, -special.ndtri(0.025) * PRIOR_SPREAD))


def fit(fixtures: EventScores, means: Floats, prior: Floats) -> tuple[Floats, Floats]:
    """The most probable strengths in logits, and the variance of each fixture's wins at them.

    The strengths have a normal prior with these means, and `prior` as the inverse of its covariance.
    """

    def cost(at: Floats) -> float:
        return deviance(fixtures, at) + float((at - means) @ prior @ (at - means))

    won = fixtures.totals_of(fixtures.verdicts + 1) / 2
    played = fixtures.counts
    strengths = means.copy()
    for _ in range(200):
        expected = special.expit(strengths[fixtures.a] - strengths[fixtures.b])
        spread = played * expected * (1 - expected)
        slope = fixtures.by_bot(won - played * expected, -1) - prior @ (strengths - means)
        step = np.linalg.solve(between_bots(fixtures, spread) + prior, slope)
        if np.abs(step).max() < 1e-9:
            break
        # Far from the answer Newton's step overshoots, so it is halved until it improves the fit.
        now = cost(strengths)
        while np.abs(step).max() > 1e-3 and cost(strengths + step) > now:
            step /= 2
        strengths += step
    return strengths, spread


def deviance(fixtures: EventScores, strengths: Floats) -> float:
    """How far the fixtures' results lie from what these strengths predict. Chance alone gives about 1 for each."""
    shares = (fixtures.totals_of(fixtures.verdicts) / fixtures.counts + 1) / 2
    leads = strengths[fixtures.a] - strengths[fixtures.b]
    surprise = -shares * special.log_expit(leads) - (1 - shares) * special.log_expit(-leads)
    return float(2 * (fixtures.counts * (surprise - special.entr(shares) - special.entr(1 - shares))).sum())


def between_bots(fixtures: EventScores, weights: Floats) -> Floats:
    """The graph Laplacian of the fixtures."""
    matrix = np.diag(fixtures.by_bot(weights))
    matrix[fixtures.a, fixtures.b] = matrix[fixtures.b, fixtures.a] = -weights
    return matrix
