"""A bot's habits in a hand game, and what each one gives away."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.games.habits import Habits, Side
from arena.games.hand.game import HandGame

_OUTCOMES = {"a win": 1, "a tie": 0, "a loss": -1}
_MOST_CONTEXTS = 1000
_WORTH_SAYING = 0.05
"""How far from chance a share must be, beside being beyond sampling error, to be called a habit."""


def _stands_out(share: float, chance: float, rounds: float) -> bool:
    return bool(share - chance > max(_WORTH_SAYING, 4 * (chance * (1 - chance) / max(rounds, 1)) ** 0.5))


class HandHabits(Habits):
    def __init__(self, game: HandGame) -> None:
        super().__init__(game)
        self._game, self._payoffs = game, np.array(game.matrix, np.int8)
        self._size = len(game.gestures)
        # By the last round's outcome, the move's payoff against its own last, and against the opponent's.
        self._reactions = np.zeros((3, 3, 3), np.int64)
        self._followers: dict[str, NDArray[np.int64]] = {}

    def add(self, side: Side) -> None:
        mine, theirs, size = side.mine, side.theirs, self._size
        super().add(side)
        relation = 3 * self._payoffs[mine[1:], mine[:-1]] + self._payoffs[mine[1:], theirs[:-1]]
        self._reactions += np.bincount(9 * side.outcomes[:-1] + relation + 13, minlength=27).reshape(3, 3, 3)
        clues: dict[str, tuple[NDArray[np.intp] | int, int]] = {
            "nothing": (0, 1),
            "its own last throw": (mine[1:-1], size),
            "the opponent's last throw": (theirs[1:-1], size),
        }
        if size**2 <= _MOST_CONTEXTS:
            clues["both last throws"] = (mine[1:-1] * size + theirs[1:-1], size**2)
            clues["its own last two throws"] = (mine[1:-1] * size + mine[:-2], size**2)
        # A rule learned from one half of the rounds is tried on the other, so chance patterns earn nothing.
        half = (2 * np.arange(len(mine) - 2) >= len(mine) - 2).astype(np.intp)
        for clue, (contexts, kinds) in clues.items():
            counts = np.bincount((half * kinds + contexts) * size + mine[2:], minlength=2 * kinds * size)
            self._followers[clue] = self._followers.get(clue, 0) + counts.reshape(2, kinds, size)

    def reactions(self) -> pd.DataFrame:
        one, half = 1 / self._size, self._size // 2 / self._size
        rows = []
        for after, outcome in _OUTCOMES.items():
            counts = self._reactions[outcome + 1]
            own, other, rounds = counts.sum(axis=1), counts.sum(axis=0), int(counts.sum())
            responses = (
                ("repeats its own throw", own[1], one),
                ("copies the opponent's throw", other[1], one),
                ("throws what beats the opponent's throw", other[2], half),
                ("throws what loses to the opponent's throw", other[0], half),
            )
            rows += [(after, does, times / rounds, chance, rounds) for does, times, chance in responses if rounds]
        return pd.DataFrame(rows, columns=["after", "does", "share", "chance", "rounds"])

    def predictability(self) -> pd.DataFrame:
        rows = []
        for clue, counts in self._followers.items():
            guesses = counts[::-1].argmax(axis=2)[..., None]
            if rounds := int(counts.sum()):
                rows.append((clue, np.take_along_axis(counts, guesses, 2).sum() / rounds, 1 / self._size, rounds))
        return pd.DataFrame(rows, columns=["knowing", "guessed", "chance", "rounds"])

    def advice(self) -> list[str]:
        found, moves, chance = [], self.moves(), 1 / self._size
        top = moves.sort_values("share").iloc[-1]
        if _stands_out(top["share"], chance, self._openings.sum()):
            answer = self._game.counters[top["move"]][0]
            found.append(
                f"It throws {top['move']} {top['share']:.0%} of the time, where {chance:.0%} is even, so {answer} "
                "profits. Spread its throws, and break ties with view.rng."
            )
        reactions = self.reactions()
        habits = [r for r in reactions.to_dict("records") if _stands_out(r["share"], r["chance"], r["rounds"])]
        if habit := max(habits, key=lambda r: (r["share"] - r["chance"]) * r["rounds"] ** 0.5, default=None):
            found.append(
                f"After {habit['after']} it {habit['does']} {habit['share']:.0%} of the time, where chance is "
                f"{habit['chance']:.0%}. An opponent that notices can be one step ahead."
            )
        rules = self.predictability().to_dict("records")
        best = max((rule["guessed"] for rule in rules), default=0)
        simplest = next((rule for rule in rules if rule["guessed"] > best - 0.02), None)
        if simplest and _stands_out(simplest["guessed"], chance, simplest["rounds"]):
            found.append(
                f"Knowing {simplest['knowing']}, one fixed rule guesses {simplest['guessed']:.0%} of its throws, "
                f"where chance is {chance:.0%}. Fall back on random play whenever view.score is sinking."
            )
        return found
