"""A bot's habits in a game where both move at once, and what each one gives away."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.games.habits import Habits, Side
from arena.games.interface import Game

_OUTCOMES = {"a win": 1, "a tie": 0, "a loss": -1}
_MOST_CONTEXTS = 1000
_WORTH_SAYING = 0.05
"""How far from chance a share must be, beside being beyond sampling error, to be called a habit."""


def _stands_out(share: float, chance: float, rounds: float) -> bool:
    return bool(share - chance > max(_WORTH_SAYING, 4 * (chance * (1 - chance) / max(rounds, 1)) ** 0.5))


class SimultaneousHabits(Habits):
    """Each habit is set beside `chance`: how often a bot that plays the equilibrium would do the same."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._game = game
        self._size = len(game.moves)
        self._verb = game.verb
        self._scores = np.array(game.score_table)
        self._chance = np.array(game.as_made(game.equilibrium))
        same = np.eye(self._size, dtype=bool)
        self._responses = same, same, self._scores > 1e-9, self._scores < -1e-9
        """For each kind of response, whether the row's move is one to the column's."""
        # By the last round's outcome, whose last move it was, this move and that one.
        self._reactions = np.zeros((3, 2, self._size, self._size), np.int64)
        self._followers: dict[str, NDArray[np.int64]] = {}

    def add(self, side: Side) -> None:
        mine, theirs, size = side.mine, side.theirs, self._size
        super().add(side)
        for whose, last in enumerate((mine[:-1], theirs[:-1])):
            cells = ((np.sign(side.outcomes[:-1]) + 1) * size + mine[1:]) * size + last
            self._reactions[:, whose] += np.bincount(cells, minlength=3 * size**2).reshape(3, size, size)
        clues: dict[str, tuple[NDArray[np.intp] | int, int]] = {
            "nothing": (0, 1),
            f"its own last {self._verb}": (mine[1:-1], size),
            f"the opponent's last {self._verb}": (theirs[1:-1], size),
        }
        if size**2 <= _MOST_CONTEXTS:
            clues[f"both last {self._verb}s"] = (mine[1:-1] * size + theirs[1:-1], size**2)
            clues[f"its own last two {self._verb}s"] = (mine[1:-1] * size + mine[:-2], size**2)
        # A rule learned from one half of the rounds is tried on the other, so chance patterns earn nothing.
        half = (2 * np.arange(len(mine) - 2) >= len(mine) - 2).astype(np.intp)
        for clue, (contexts, kinds) in clues.items():
            counts = np.bincount((half * kinds + contexts) * size + mine[2:], minlength=2 * kinds * size)
            self._followers[clue] = self._followers.get(clue, 0) + counts.reshape(2, kinds, size)

    def moves(self) -> pd.DataFrame:
        return super().moves().assign(chance=self._chance)

    def reactions(self) -> pd.DataFrame:
        verb = self._verb
        rows = []
        names = (
            f"repeats its own {verb}",
            f"copies the opponent's {verb}",
            f"{verb}s what beats the opponent's {verb}",
            f"{verb}s what loses to the opponent's {verb}",
        )
        for after, outcome in _OUTCOMES.items():
            for does, whose, fits in zip(names, (0, 1, 1, 1), self._responses, strict=True):
                counts = self._reactions[outcome + 1, whose]
                if rounds := int(counts.sum()):
                    chance = self._chance @ fits @ counts.sum(axis=0) / rounds
                    rows.append((after, does, counts[fits].sum() / rounds, chance, rounds))
        return pd.DataFrame(rows, columns=["after", "does", "share", "chance", "rounds"])

    def predictability(self) -> pd.DataFrame:
        rows = []
        for clue, counts in self._followers.items():
            guesses = counts[::-1].argmax(axis=2)[..., None]
            if rounds := int(counts.sum()):
                rows.append((clue, np.take_along_axis(counts, guesses, 2).sum() / rounds, self._chance.max(), rounds))
        return pd.DataFrame(rows, columns=["knowing", "guessed", "chance", "rounds"])

    def advice(self) -> list[str]:
        found = []
        moves = self.moves()
        verb = self._verb
        chance = self._chance.max()
        top = moves.assign(excess=moves["share"] - moves["chance"]).sort_values("excess").iloc[-1]
        profits = moves["share"].to_numpy() @ -self._scores
        if _stands_out(top["share"], top["chance"], self._openings.sum()) and profits.max() > 1e-9:
            even = np.ptp(self._chance) < 1e-9
            if even:
                answer = self._game.best_reply(top["move"])
                cure = f"Spread its {verb}s, and break ties with view.rng."
            else:
                answer = self._moves[profits.argmax()]
                cure = f"view.rules.equilibrium gives a mix of {verb}s that nothing beats."
            found.append(
                f"It {verb}s {top['move']} {top['share']:.0%} of the time, where {top['chance']:.0%} is "
                f"{'even' if even else 'the equilibrium'}, so {answer} profits. {cure}"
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
                f"Knowing {simplest['knowing']}, one fixed rule guesses {simplest['guessed']:.0%} of its {verb}s, "
                f"where chance is {chance:.0%}. Fall back on random play whenever view.score is sinking."
            )
        return found
