"""One event's matches as arrays, with a row for each fixture and a column for each repetition."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from arena.games import MatchRules
from arena.records import Event, Ranking

Floats = NDArray[np.float64]
SIGNIFICANCE = 0.05
# Both were set with benchmarks/calibration.py.
_UNSEEN_SPREAD = 1.3
_UNSEEN_OUTCOME = 3


@dataclass(frozen=True)
class EventScores:
    """`a` and `b` are positions in `bots`. Scores and verdicts are `a`'s."""

    bots: list[str]
    a: NDArray[np.intp]
    b: NDArray[np.intp]
    scores: Floats
    verdicts: NDArray[np.int64]
    forfeited: NDArray[np.bool_]
    rules: MatchRules

    @classmethod
    def of(cls, matches: pd.DataFrame, event: Event) -> "EventScores":
        """From matches in the store's order, in which each fixture is whole and together."""
        shape = (-1, event.repetitions)
        names = pd.Index(event.field)
        firsts = matches.iloc[:: event.repetitions]
        return cls(
            list(event.field),
            names.get_indexer(pd.Index(firsts["bot_a"])),
            names.get_indexer(pd.Index(firsts["bot_b"])),
            matches["score"].to_numpy(float).reshape(shape),
            matches["verdict"].to_numpy(int).reshape(shape),
            (matches["fault_a"].notna() | matches["fault_b"].notna()).to_numpy(bool).reshape(shape),
            event.rules,
        )

    @property
    def repetitions(self) -> int:
        """How many matches each fixture has; 0 when none has been played."""
        return self.scores.shape[1] if len(self.scores) else 0

    @cached_property
    def means(self) -> Floats:
        return np.asarray(self.scores.mean(axis=1))

    @cached_property
    def errors(self) -> Floats:
        """The standard error of each mean. It needs two repetitions.

        Scores move in steps, so a few equal ones don't show that there is no spread. The least variance allowed
        is about what one match in these would have added by going the other way.
        """
        step = self.rules.widest_score + 1 if self.rules.best_of else 2 * self.rules.game.highest_payoff
        least = _UNSEEN_SPREAD * step**2 / max(self.repetitions, 1)
        return np.asarray(np.sqrt(np.maximum(self.scores.var(axis=1, ddof=1), least) / max(self.repetitions, 1)))

    @property
    def unseen(self) -> Floats:
        """An allowance in each mean for outcomes that didn't come up: simple bots fall into a few far-apart patterns.

        It is in proportion to the score, and halves with each repetition, as does the chance of missing such a pattern.
        """
        return np.asarray(_UNSEEN_OUTCOME * 0.5**self.repetitions * (np.abs(self.means) + self.rules.luck))

    @property
    def random_reach(self) -> float:
        """How far from 0 the rounds' own luck could take any of one bot's means, if it played at random."""
        return float(-special.ndtri(self._tail) * self.rules.luck / 2 / np.sqrt(max(self.repetitions, 1)))

    @property
    def _tail(self) -> float:
        return SIGNIFICANCE / 2 / max(len(self.bots) - 1, 1)

    def beyond_luck(self) -> NDArray[np.bool_]:
        """Whether each mean differs from 0: by a t-test, or by two standard errors and more than `random_reach`."""
        reach = np.full(len(self.means), self.random_reach)
        if self.repetitions > 1:
            student = -special.stdtrit(self.repetitions - 1, self._tail)
            reach = np.minimum(student * self.errors, np.maximum(reach, 2 * self.errors))
        return np.asarray(np.abs(self.means) > reach)

    def table(self, values: Floats, sign_for_b: int = 1) -> pd.DataFrame:
        """A value of each fixture as a cross-table, which is empty where two bots didn't meet."""
        cells = np.full((len(self.bots),) * 2, np.nan)
        cells[self.a, self.b], cells[self.b, self.a] = values, sign_for_b * values + 0.0
        return pd.DataFrame(cells, pd.Index(self.bots, name="bot"), pd.Index(self.bots, name="opponent"), copy=False)

    def points(self, ranking: Ranking) -> list[Floats]:
        """What each match gave `a`, and `b`."""
        level = np.where(self.forfeited, ranking.loss, ranking.draw)
        return [
            np.select([self.verdicts == side, self.verdicts == -side], [ranking.win, ranking.loss], level)
            for side in (1, -1)
        ]

    def by_bot(self, values: Floats, sign_for_b: int = 1) -> Floats:
        """The total, for each bot, of a value that each of its fixtures has."""
        size = len(self.bots)
        return np.asarray(np.bincount(self.a, values, size) + sign_for_b * np.bincount(self.b, values, size), float)

    def significant_wins(self) -> pd.DataFrame:
        """Who beats whom beyond chance: t-tests of mean score, with Holm's allowance for their number."""
        sure = np.zeros(len(self.means), bool)
        if self.repetitions >= 2:
            chances = 2 * special.stdtr(self.repetitions - 1, -np.abs(self.means) / self.errors)
            order = np.argsort(chances, kind="stable")
            sure[order] = np.logical_and.accumulate(chances[order] * np.arange(len(order), 0, -1) <= SIGNIFICANCE)
        return self.wins(sure)

    def wins(self, sure: NDArray[np.bool_]) -> pd.DataFrame:
        """The winner, the loser and the margin of these fixtures."""
        names, means = np.array(self.bots, object), self.means
        columns = {
            "winner": names[np.where(means > 0, self.a, self.b)],
            "loser": names[np.where(means > 0, self.b, self.a)],
            "margin": np.abs(means),
            "distorted": self.forfeited.any(axis=1),
        }
        return pd.DataFrame(columns)[sure].reset_index(drop=True)
