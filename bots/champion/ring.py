"""The gestures as numbers round a ring, so that "one step ahead of that" is an addition."""

import numpy as np
from numpy.typing import NDArray

from arena import HandView

Floats = NDArray[np.float32]
STEPS = 2000


class Ring:
    """In a cyclic game each gesture beats the half of the ring behind it. Other rules get as near as they allow."""

    def __init__(self, view: HandView) -> None:
        payoffs = np.array([[view.payoff(a, b) for b in view.gestures] for a in view.gestures], np.float32)
        payoffs /= payoffs.max()  # so that no setting depends on the stakes
        likeness = payoffs @ payoffs.T
        order, left = [0], list(range(1, len(payoffs)))
        while left:
            # Next comes a gesture that beats the last one, and otherwise behaves most like it.
            order.append(max(left, key=lambda g: (payoffs[g, order[-1]], likeness[g, order[-1]])))
            left.remove(order[-1])
        self.size = len(order)
        self.gestures = [view.gestures[g] for g in order]
        self.place = {gesture: place for place, gesture in enumerate(self.gestures)}
        self.payoffs: Floats = payoffs[np.ix_(order, order)]
        answers = self.payoffs == self.payoffs.max(axis=0)
        self.winnings: Floats = self.payoffs.T @ answers / answers.sum(axis=0, dtype=np.float32)
        """By the gesture thrown and the one guessed: what the best answers to that guess win, on average."""
        self.safe_mixture = equilibrium(self.payoffs) if np.abs(self.payoffs.sum(axis=1)).max() > 1e-6 else None
        """The chance of each gesture that can't be exploited, unless that is simply to throw at random."""


def equilibrium(payoffs: Floats) -> list[float]:
    """By predictive regret matching (Farina, Kroer and Sandholm, 2021), with later steps counting for more."""
    regrets, latest, total = np.zeros((3, len(payoffs)))
    for step in range(1, STEPS + 1):
        mixture = np.maximum(regrets + latest, 0) + 1e-12
        mixture /= mixture.sum()
        latest = payoffs @ mixture
        regrets = np.maximum(regrets + latest, 0)
        total += step**2 * mixture
    return list((total / total.sum()).tolist())
