"""Experts that follow whichever guess has done best lately.

Many strong bots choose their throw like this, so doing the same from their side of the table predicts them.
"""

import numpy as np
from numpy.typing import NDArray

from .ring import Ring

# How much of a guess's score is kept after a round that it would have won or tied, and after a loss.
RULES = ((1, 0), (0.97, 0.5), (0.96, 0.96), (0.9, 0.9), (0.8, 0.8), (0.6, 0.6))


class Switchers:
    """For each player and each rule, the best of some guesses, at the best of their rotations round the ring."""

    EXPERTS = 2 * len(RULES)

    def __init__(self, ring: Ring, guesses: int) -> None:
        self.size, self.winnings = ring.size, ring.winnings
        self.rotations = np.arange(ring.size)[:, None]
        rules = np.array(RULES, np.float32)
        self.kept = np.where(ring.winnings[:, None] < 0, rules[:, 1:], rules[:, :1])  # [thrown, rule, guessed]
        self.scores = np.zeros((2, len(RULES), ring.size * guesses), np.float32)  # [player, rule, rotation and guess]

    def guess(self, guesses: NDArray[np.intp]) -> NDArray[np.intp]:
        self.rotated: NDArray[np.intp] = ((guesses + self.rotations) % self.size).ravel()
        chosen: NDArray[np.intp] = self.rotated.take(self.scores.argmax(axis=2).ravel())
        return chosen

    def learn(self, theirs: int, mine: int) -> None:
        self.scores *= self.kept.take((theirs, mine), axis=0).take(self.rotated, axis=2)
        self.scores += self.winnings.take((theirs, mine), axis=0).take(self.rotated, axis=1)[:, None]
