"""One event's matches as arrays, with a row for each fixture and a column for each repetition."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from arena.records import Ranking

SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class EventScores:
    """`a` and `b` are positions in `bots`. Scores and verdicts are `a`'s."""

    bots: list[str]
    a: NDArray[np.intp]
    b: NDArray[np.intp]
    scores: NDArray[np.float64]
    verdicts: NDArray[np.int64]
    forfeited: NDArray[np.bool_]

    @classmethod
    def of(cls, matches: pd.DataFrame, bots: Sequence[str], repetitions: int) -> "EventScores":
        """From matches in the store's order, in which each fixture is whole and together."""
        shape, names, firsts = (-1, repetitions), pd.Index(bots), matches.iloc[::repetitions]
        return cls(
            list(bots),
            names.get_indexer(pd.Index(firsts["bot_a"])),
            names.get_indexer(pd.Index(firsts["bot_b"])),
            matches["score"].to_numpy(float).reshape(shape),
            matches["verdict"].to_numpy(int).reshape(shape),
            (matches["fault_a"].notna() | matches["fault_b"].notna()).to_numpy(bool).reshape(shape),
        )

    @property
    def repetitions(self) -> int:
        """How many matches each fixture has; 0 when none has been played."""
        return self.scores.shape[1] if len(self.scores) else 0

    def points(self, ranking: Ranking) -> list[NDArray[np.float64]]:
        """What each match gave `a`, and `b`."""
        level = np.where(self.forfeited, ranking.loss, ranking.draw)
        return [
            np.select([self.verdicts == side, self.verdicts == -side], [ranking.win, ranking.loss], level)
            for side in (1, -1)
        ]

    def by_bot(self, values: NDArray[np.float64], sign_for_b: int = 1) -> NDArray[np.float64]:
        """The total, for each bot, of a value that each of its fixtures has."""
        size = len(self.bots)
        return np.asarray(np.bincount(self.a, values, size) + sign_for_b * np.bincount(self.b, values, size), float)

    def significant_wins(self) -> pd.DataFrame:
        """Who beats whom beyond chance: t-tests of mean score, with Holm's allowance for their number."""
        means, repetitions = self.scores.mean(axis=1), self.repetitions
        sure = np.zeros(len(means), bool)
        if repetitions >= 2:
            # Scores are whole numbers, so a few equal ones don't show that there is no spread at all.
            errors = np.sqrt(np.maximum(self.scores.var(axis=1, ddof=1), 1) / repetitions)
            chances = 2 * special.stdtr(repetitions - 1, -np.abs(means) / errors)
            order = np.argsort(chances, kind="stable")
            sure[order] = np.logical_and.accumulate(chances[order] * np.arange(len(order), 0, -1) <= SIGNIFICANCE)
        names = np.array(self.bots, object)
        columns = {
            "winner": names[np.where(means > 0, self.a, self.b)],
            "loser": names[np.where(means > 0, self.b, self.a)],
            "margin": np.abs(means),
            "distorted": self.forfeited.any(axis=1),
        }
        return pd.DataFrame(columns)[sure].reset_index(drop=True)
