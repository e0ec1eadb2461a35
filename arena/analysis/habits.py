"""A bot's habits, counted over its matches, and what each one gives away."""

from collections import Counter

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.analysis.rounds import Side, expectations
from arena.games import CallingGame, HandGame

_OUTCOMES = {"a win": 1, "a tie": 0, "a loss": -1}
_MOST_CONTEXTS = 1000
_WORTH_SAYING = 0.05
"""How far from chance a share must be, beside being beyond sampling error, to be called a habit."""


def _stands_out(share: float, chance: float, rounds: float) -> bool:
    return bool(share - chance > max(_WORTH_SAYING, 4 * (chance * (1 - chance) / max(rounds, 1)) ** 0.5))


class HandHabits:
    def __init__(self, game: HandGame) -> None:
        self._game, self._payoffs = game, np.array(game.matrix, np.int8)
        self._size = len(game.gestures)
        self._thrown = np.zeros(self._size, np.int64)
        # By the last round's outcome, the move's payoff against its own last, and against the opponent's.
        self._reactions = np.zeros((3, 3, 3), np.int64)
        self._followers: dict[str, NDArray[np.int64]] = {}

    def add(self, side: Side) -> None:
        mine, theirs, size = side.mine, side.theirs, self._size
        self._thrown += np.bincount(mine, minlength=size)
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

    def moves(self) -> pd.DataFrame:
        shares = self._thrown / max(self._thrown.sum(), 1)
        return pd.DataFrame({"move": self._game.gestures, "share": shares, "chance": 1 / self._size})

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
        if _stands_out(top["share"], chance, self._thrown.sum()):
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


class CallingHabits:
    """A call that has been made is no secret, so what matters is how good it is."""

    def __init__(self, game: CallingGame) -> None:
        self._game = game
        self._pairs: dict[bool, Counter[tuple[int, int]]] = {True: Counter(), False: Counter()}

    def add(self, side: Side) -> None:
        for opened, pairs in self._pairs.items():
            rounds = side.opened == opened
            pairs.update(zip(side.mine[rounds].tolist(), side.theirs[rounds].tolist(), strict=True))

    def moves(self) -> pd.DataFrame:
        """Its openings, commonest first."""
        calls, openings = self._game.calls, Counter[str]()
        for (mine, _), times in self._pairs[True].items():
            openings[calls[mine]] += times
        rows = [(call, times / openings.total(), 1 / len(calls)) for call, times in openings.most_common(16)]
        return pd.DataFrame(rows, columns=["move", "share", "chance"])

    def reactions(self) -> pd.DataFrame:
        """For the calls that it faced most: its usual reply, and the best."""
        calls, faced = self._game.calls, dict[int, Counter[int]]()
        for (mine, theirs), times in self._pairs[False].items():
            faced.setdefault(theirs, Counter())[mine] = times
        common = sorted(sorted(faced, key=lambda call: -faced[call].total())[:16])
        best = {call: calls.index(self._game.best_reply(calls[call])) for call in common}
        worth = expectations(self._game, [(reply, call) for call in common for reply in {*faced[call], best[call]}])
        rows = []
        for call in common:
            replies, rounds = faced[call], faced[call].total()
            mean = sum(worth[reply, call] * times for reply, times in replies.items()) / rounds
            usual, times = replies.most_common(1)[0]
            rows.append(
                (calls[call], calls[usual], times / rounds, mean, calls[best[call]], worth[best[call], call], rounds)
            )
        return pd.DataFrame(rows, columns=["facing", "reply", "share", "worth", "best_reply", "best_worth", "rounds"])

    def predictability(self) -> pd.DataFrame:
        """How often its commonest opening is its opening."""
        rounds = self._pairs[True].total()
        rows = [("nothing", row["share"], row["chance"], rounds) for row in self.moves().head(1).to_dict("records")]
        return pd.DataFrame(rows, columns=["knowing", "guessed", "chance", "rounds"])

    def advice(self) -> list[str]:
        found, game = [], self._game
        replies = self.reactions().to_dict("records")
        worst = max(replies, key=lambda r: (r["best_worth"] - r["worth"]) * r["rounds"], default=None)
        if worst and worst["best_worth"] - worst["worth"] > 0.01:
            found.append(
                f"Facing {worst['facing']}, its replies are worth {worst['worth']:+.2f} a round, and "
                f"{worst['best_reply']} is worth {worst['best_worth']:+.2f}. Build the reply from view.opponent."
            )
        shares = dict(zip(self.moves()["move"], self.moves()["share"], strict=True))
        answered = {
            c: (game.calls.index(c), game.calls.index(game.best_reply(c))) for c in {*shares, game.best_opening()}
        }
        worth = expectations(game, list(answered.values()))
        best = worth[answered[game.best_opening()]]
        weak = max(shares, key=lambda call: (best - worth[answered[call]]) * shares[call], default=None)
        if weak and best - worth[answered[weak]] > 0.01:
            found.append(
                f"It opens with {weak} {shares[weak]:.0%} of the time, which is worth {worth[answered[weak]]:+.2f} "
                f"against the best reply; {game.best_opening()} is worth {best:+.2f}."
            )
        return found
