"""One event's matches as arrays, with a row for each fixture and a column for each repetition."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from arena.records import Event, Ranking

Floats = NDArray[np.float64]
Counts = NDArray[np.intp]
SIGNIFICANCE = 0.05
# Both were set with benchmarks/calibration.py.
_UNSEEN_SPREAD = 1.3
_UNSEEN_OUTCOME = 3


class ScoreScale(Protocol):
    """What the statistics need to know of the rules. `MatchRules` has it all, and says what each means."""

    @property
    def score_step(self) -> float: ...
    @property
    def luck(self) -> float: ...
    @property
    def widest_score(self) -> float: ...
    @property
    def draw_margin(self) -> float: ...


def squared_errors(variances: Floats, matches: Counts | int, step: Floats | float) -> Floats:
    """The squared standard error of a mean of so many matches, whose scores have these variances.

    Scores move in steps, so a few equal ones don't show that there is no spread. The least variance allowed
    is about what one match in these would have added by going the other way.
    """
    return np.asarray(np.maximum(variances, _UNSEEN_SPREAD * step**2 / matches) / matches)


def unseen_allowance(means: Floats, matches: Counts | int, luck: Floats | float) -> Floats:
    """An allowance in each mean for outcomes that didn't come up: simple bots fall into a few far-apart patterns.

    It is in proportion to the score, and halves with each repetition, as does the chance of missing such a pattern.
    """
    return np.asarray(_UNSEEN_OUTCOME * 0.5**matches * (np.abs(means) + luck))


def passes_holm(chances: Floats) -> NDArray[np.bool_]:
    """Which of each row's tests pass, with Holm's allowance for how many the row has."""
    order = np.argsort(chances, axis=-1, kind="stable")
    allowed = SIGNIFICANCE / np.arange(chances.shape[-1], 0, -1)
    in_order = np.logical_and.accumulate(np.take_along_axis(chances, order, -1) <= allowed, axis=-1)
    passed = np.zeros(chances.shape, bool)
    np.put_along_axis(passed, order, in_order, -1)
    return passed


@dataclass(frozen=True)
class EventScores:
    """`a` and `b` are positions in `bots`. Scores and verdicts are `a`'s.

    In someone else's matches, a pair may have met less often than another. Its row of scores then ends in NaN.
    """

    bots: list[str]
    a: NDArray[np.intp]
    b: NDArray[np.intp]
    scores: Floats
    verdicts: NDArray[np.int64]
    forfeited: NDArray[np.bool_]
    rules: ScoreScale
    pooled: bool = False
    """Whether a bot's fixtures are one sample of its luck, as suits standings from someone else's matches.

    The arena's own bots may have one erratic fixture among steady ones, so each of theirs is allowed for separately.
    """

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

    @cached_property
    def played(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.scores)

    @cached_property
    def counts(self) -> Counts:
        """How many matches each fixture has."""
        return np.asarray(self.played.sum(axis=1))

    @cached_property
    def repetitions(self) -> int:
        """How many matches every fixture has, at least; 0 when none has been played."""
        return int(self.counts.min()) if len(self.scores) else 0

    @cached_property
    def opponents_met(self) -> Floats:
        """By bot."""
        return self.by_bot(np.ones(len(self.a)))

    @cached_property
    def fewest_matches(self) -> Counts:
        """By bot, the matches in its shortest fixture."""
        fewest = np.full(len(self.bots), self.scores.shape[1])
        np.minimum.at(fewest, self.a, self.counts)
        np.minimum.at(fewest, self.b, self.counts)
        return fewest

    def totals_of(self, values: NDArray[Any]) -> Floats:
        """For each fixture, the sum of a value that each of its matches has."""
        return np.asarray(values.sum(axis=1, where=self.played), float)

    def variances_of(self, values: NDArray[Any]) -> Floats:
        """For each fixture, the variance of a value that each of its matches has; 0 if it has only one."""
        means = self.totals_of(values) / self.counts
        return self.totals_of((values - means[:, None]) ** 2) / np.maximum(self.counts - 1, 1)

    @cached_property
    def means(self) -> Floats:
        return self.totals_of(self.scores) / self.counts

    @cached_property
    def errors(self) -> Floats:
        """The standard error of each mean.

        A single match shows no spread, so all of its score is put down to luck. On average, that is never too little.
        """
        variances = np.where(self.counts > 1, self.variances_of(self.scores), self.means**2)
        return np.sqrt(squared_errors(variances, self.counts, self.rules.score_step * self._share_of_allowances))

    @property
    def unseen(self) -> Floats:
        return unseen_allowance(self.means, self.counts, self.rules.luck) * self._share_of_allowances

    @property
    def _share_of_allowances(self) -> Floats | float:
        """Pooled fixtures share one allowance for outcomes that didn't come up. The shares' squares add up to 1."""
        if not self.pooled:
            return 1.0
        return np.asarray(1 / np.sqrt(np.minimum(self.opponents_met[self.a], self.opponents_met[self.b])))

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
            student = -special.stdtrit(self.counts - 1, self._tail)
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
            sure = passes_holm(2 * special.stdtr(self.counts - 1, -np.abs(self.means) / self.errors))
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
