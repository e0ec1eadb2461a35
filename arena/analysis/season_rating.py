"""Bradley-Terry ratings carried from night to night: what one night concludes is the next one's prior.

The scheme is Glickman's for ratings that drift, with each night fitted exactly where Glicko takes one step.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import special

from arena.analysis.fixtures import Fixtures
from arena.analysis.rating import AVERAGE, POINTS_PER_LOGIT, PRIOR_SPREAD, _between_bots

DRIFT = 30 / POINTS_PER_LOGIT
"""How far an unchanged bot's strength may move between nights, since its opponents change."""
REWRITE = 300 / POINTS_PER_LOGIT
"""How far it may move when its source has changed."""


@dataclass(frozen=True)
class Belief:
    """What is known of one bot's strength, in logits. The default is a newcomer's."""

    strength: float = 0.0
    variance: float = PRIOR_SPREAD**2
    error: float = PRIOR_SPREAD
    """The standard error to report, which also allows for results that no single scale explains."""

    def later(self, rewritten: bool) -> "Belief":
        return replace(self, variance=self.variance + (REWRITE if rewritten else DRIFT) ** 2)

    @property
    def rating(self) -> tuple[int, ...]:
        """On the Elo scale, followed by the ends of its 95% interval."""
        return tuple(round(AVERAGE + POINTS_PER_LOGIT * (self.strength + z * self.error)) for z in (0, -1.96, 1.96))


def updated(beliefs: Sequence[Belief], fixtures: Fixtures) -> list[Belief]:
    """The beliefs about `fixtures.bots` after their matches. Errors are relative to the average of these bots."""
    before, prior = np.array([b.strength for b in beliefs]), np.diag([1 / b.variance for b in beliefs])
    won, played = (fixtures.verdicts + 1).sum(axis=1) / 2, fixtures.repetitions
    strengths = before.copy()
    for _ in range(200):
        expected = special.expit(strengths[fixtures.a] - strengths[fixtures.b])
        evidence = _between_bots(fixtures, played * expected * (1 - expected))
        slope = fixtures.by_bot(won - played * expected, -1) - prior @ (strengths - before)
        step = np.linalg.solve(evidence + prior, slope)
        strengths += _shortened(step, strengths, before, prior, fixtures)
        if np.abs(step).max() < 1e-6:
            break
    inverse = np.linalg.inv(evidence + prior)
    centred = inverse - inverse.mean(axis=0)
    spare = len(won) - len(beliefs) + 1
    misfit = max(1.0, _deviance(fixtures, strengths) / spare) if spare > 0 else 1.0
    variances, squared_errors = (((centred @ (k * evidence + prior)) * centred).sum(axis=1) for k in (1.0, misfit))
    # The next night takes these as independent, so give back the share of the variance that centring took.
    variances *= len(beliefs) / max(len(beliefs) - 1, 1)
    return [Belief(*map(float, row)) for row in zip(strengths, variances, np.sqrt(squared_errors), strict=True)]


def _shortened(
    step: NDArray[np.float64],
    strengths: NDArray[np.float64],
    before: NDArray[np.float64],
    prior: NDArray[np.float64],
    fixtures: Fixtures,
) -> NDArray[np.float64]:
    """Newton's step, halved until it improves the fit: far from the answer it overshoots."""

    def cost(at: NDArray[np.float64]) -> float:
        return _deviance(fixtures, at) + float((at - before) @ prior @ (at - before))

    now = cost(strengths)
    while np.abs(step).max() > 1e-3 and cost(strengths + step) > now:
        step = step / 2
    return step


def _deviance(fixtures: Fixtures, strengths: NDArray[np.float64]) -> float:
    """How far the fixtures' results lie from what these strengths predict. Chance alone gives about 1 for each."""
    shares, leads = (fixtures.verdicts.mean(axis=1) + 1) / 2, strengths[fixtures.a] - strengths[fixtures.b]
    surprise = -shares * special.log_expit(leads) - (1 - shares) * special.log_expit(-leads)
    return float(2 * fixtures.repetitions * (surprise - special.entr(shares) - special.entr(1 - shares)).sum())
