"""A test that may be looked at after every match and still errs at most 5% of the time.

A gambler bets, match by match, that the mean is above some value. If it isn't, the bets are fair or worse, and
the chance of ever multiplying the stake by 40 is at most 1 in 40 (Ville's inequality). A second gambler bets
on below. All that is assumed is that scores are bounded, so a rare forfeit can't fool it. See Waudby-Smith and
Ramdas, "Estimating means of bounded random variables by betting" (2024).
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import special

_THRESHOLD = np.log(2 / 0.05)
_STAKES = np.array([0.95, 0.6, 0.3, 0.1, 0.03])
"""The gambler's money is split between these shares to risk on each match, as the best one isn't known."""


def verdict(scores: Sequence[float], bound: float) -> int:
    """+1 or -1 once the mean of scores within `bound` of zero is shown to be above or below zero; else 0."""
    scaled = np.asarray(scores, float) / bound
    return int(_rejects_mean(scaled, 0)) - int(_rejects_mean(-scaled, 0))


def interval(scores: Sequence[float], bound: float) -> tuple[float, float]:
    """The means that neither gambler has refuted: a 95% interval wherever play stopped."""
    scaled = np.asarray(scores, float) / bound
    return bound * _lowest_mean(scaled), -bound * _lowest_mean(-scaled)


def _rejects_mean(scaled: NDArray[np.float64], mean: float) -> bool:
    growth = np.log1p(np.outer(_STAKES, (scaled - mean) / (1 + mean))).sum(axis=1)
    return bool(special.logsumexp(growth) - np.log(len(_STAKES)) >= _THRESHOLD)


def _lowest_mean(scaled: NDArray[np.float64]) -> float:
    low, high = -1.0, 1.0
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (middle, high) if _rejects_mean(scaled, middle) else (low, middle)
    return low
