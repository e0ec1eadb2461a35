"""Bradley-Terry ratings carried from night to night: what one night concludes is the next one's prior.

The scheme is Glickman's for ratings that drift, with each night fitted exactly where Glicko takes one step.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from arena.analysis.event_scores import EventScores
from arena.analysis.ratings import AVERAGE, POINTS_PER_LOGIT, PRIOR_SPREAD, between_bots, deviance, fit

DRIFT = 30 / POINTS_PER_LOGIT
"""How far an unchanged bot's strength may move between nights, since its opponents change."""
REWRITE = 300 / POINTS_PER_LOGIT
"""How far it may move when its source has changed."""


@dataclass(frozen=True)
class RatingEstimate:
    """What is known of one bot's strength, in logits. The default is a newcomer's."""

    strength: float = 0.0
    variance: float = PRIOR_SPREAD**2
    error: float = PRIOR_SPREAD
    """The standard error to report, which also allows for results that no single scale explains."""

    def later(self, rewritten: bool) -> "RatingEstimate":
        return replace(self, variance=self.variance + (REWRITE if rewritten else DRIFT) ** 2)

    @property
    def rating(self) -> tuple[int, ...]:
        """On the Elo scale, followed by the ends of its 95% interval."""
        return tuple(round(AVERAGE + POINTS_PER_LOGIT * (self.strength + z * self.error)) for z in (0, -1.96, 1.96))


def update_ratings(beliefs: Sequence[RatingEstimate], fixtures: EventScores) -> list[RatingEstimate]:
    """The beliefs about `fixtures.bots` after their matches. Errors are relative to the average of these bots."""
    before = np.array([belief.strength for belief in beliefs])
    prior = np.diag([1 / belief.variance for belief in beliefs])
    strengths, spread = fit(fixtures, before, prior)
    evidence = between_bots(fixtures, spread)
    inverse = np.linalg.inv(evidence + prior)
    centred = inverse - inverse.mean(axis=0)
    spare = len(spread) - len(beliefs) + 1
    misfit = max(1.0, deviance(fixtures, strengths) / spare) if spare > 0 else 1.0
    variances, squared_errors = (((centred @ (k * evidence + prior)) * centred).sum(axis=1) for k in (1.0, misfit))
    # The next night takes these as independent, so give back the share of the variance that centring took.
    variances *= len(beliefs) / max(len(beliefs) - 1, 1)
    return [RatingEstimate(*map(float, row)) for row in zip(strengths, variances, np.sqrt(squared_errors), strict=True)]
