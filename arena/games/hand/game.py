"""Hand games: both bots throw a gesture at once, and every gesture beats half of the others."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Any, Self

from arena.games.hand.rules import Rule, check_complete, check_fair, read_rule
from arena.games.hand.view import HandView
from arena.games.interface import Game, IllegalMove, Round, Rung, compress
from arena.games.returned_values import readings

if TYPE_CHECKING:
    from arena.games.habits import Habits
    from arena.games.messages import RefereeSide

_LADDER = ("constant", "cycle", "copycat", "beat-last", "win-stay", "frequency", "markov")


@dataclass(frozen=True, repr=False)
class HandGame(Game):
    """A fair game of gestures. Building one from unfair or incomplete rules raises `RulesError`."""

    name: str
    gestures: tuple[str, ...]
    rules: tuple[Rule, ...]

    kind = "hand"
    family = "the hand games"
    verb = "throw"
    default_rounds = 1000
    most_players = 100
    usual_opponent = "markov"

    def __post_init__(self) -> None:
        check_complete(self.gestures, self.rules)
        check_fair(self.gestures, self.rules)

    def __repr__(self) -> str:
        return f"<{self.name}: {len(self.gestures)} gestures>"

    @classmethod
    def from_rules(cls, name: str, sentences: Iterable[str], gestures: Sequence[str] = ()) -> "HandGame":
        """The game of sentences such as "fire melts ice". List `gestures` if any has two words."""
        listed = tuple(" ".join(gesture.lower().split()) for gesture in gestures)
        rules = tuple(dict.fromkeys(read_rule(sentence, listed) for sentence in sentences))
        mentioned = dict.fromkeys(gesture for winner, _, loser in rules for gesture in (winner, loser))
        return cls(name, listed or tuple(mentioned), rules)

    @cached_property
    def payoffs(self) -> dict[str, dict[str, int]]:
        """`payoffs[a][b]` is +1, 0 or -1 for the thrower of `a`."""
        table = {gesture: dict.fromkeys(self.gestures, 0) for gesture in self.gestures}
        for winner, _, loser in self.rules:
            table[winner][loser], table[loser][winner] = 1, -1
        return table

    @cached_property
    def matrix(self) -> tuple[tuple[int, ...], ...]:
        """The payoffs by gestures' positions."""
        return tuple(tuple(row.values()) for row in self.payoffs.values())

    @cached_property
    def counters(self) -> dict[str, tuple[str, ...]]:
        """For each gesture, those that beat it."""
        return {g: tuple(other for other, pay in row.items() if pay < 0) for g, row in self.payoffs.items()}

    @property
    def moves(self) -> tuple[str, ...]:
        return self.gestures

    @property
    def decisive_share(self) -> float:
        return 1 - 1 / len(self.gestures)

    @property
    def ladder(self) -> tuple[Rung, ...]:
        """Every bot draws with `random` in the long run, so it is no test."""
        return (*map(Rung, _LADDER), Rung("random", "none"))

    @cached_property
    def _verbs(self) -> dict[tuple[str, str], str]:
        return {(winner, loser): verb for winner, verb, loser in self.rules}

    def tell(self, a: str, b: str, deal: str = "") -> str:
        if a == b:
            return f"Both throw {a}"
        winner, loser = (a, b) if self.payoffs[a][b] > 0 else (b, a)
        return f"{winner.capitalize()} {self._verbs[winner, loser]} {loser}"

    def outcome(self, a: str, b: str, deal: str = "") -> int:
        return self.payoffs[a][b]

    def explain(self) -> list[str]:
        wins = {g: [f"{verb} {loser}" for winner, verb, loser in self.rules if winner == g] for g in self.gestures}
        return [f"{gesture.capitalize()} {', '.join(beaten)}." for gesture, beaten in wins.items()]

    def view(self, rounds: int, rng: Random) -> HandView:
        return HandView(self, rounds, rng)

    def read_move(self, returned: object) -> str:
        """The gesture meant by a name in any case, or by an initial that only one gesture has."""
        unclear: list[str] = []
        for text in readings(returned):
            word = " ".join(text.lower().split())
            if word in self.payoffs:
                return word
            meant = [gesture for gesture in self.gestures if word in (gesture[0], gesture.removesuffix("s"))]
            if len(meant) == 1:
                return meant[0]
            unclear = unclear or meant
        if unclear:
            raise IllegalMove(returned, f"that could mean {' or '.join(unclear[:4])}, so return the whole name")
        return super().read_move(returned)

    def fast_messages(self) -> "type[RefereeSide] | None":
        from arena.games.hand.fast_messages import FastRefereeSide

        return FastRefereeSide

    def habits(self) -> "Habits":
        from arena.games.hand.habits import HandHabits

        return HandHabits(self)

    def to_record(self) -> dict[str, Any]:
        return {"name": self.name, "gestures": self.gestures, "rules": self.rules}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        return cls(record["name"], tuple(record["gestures"]), tuple(map(tuple, record["rules"])))

    def pack(self, rounds: Sequence[Round]) -> bytes:
        """A byte for each of the first bot's throws, and then for each of the second's."""
        return compress(bytes([self.positions[r.a] for r in rounds] + [self.positions[r.b] for r in rounds]))

    def unpack(self, packed: bytes) -> list[Round]:
        throws = [self.gestures[position] for position in zlib.decompress(packed)]
        pairs = zip(throws, throws[len(throws) // 2 :], strict=False)
        return [Round(a, b, "", self.payoffs[a][b]) for a, b in pairs]

    def unpack_columns(self, packed: bytes) -> Any:
        import numpy as np

        a, b = np.frombuffer(zlib.decompress(packed), np.uint8).reshape(2, -1)
        return a, b, self._payoff_array[a, b]

    @cached_property
    def _payoff_array(self) -> Any:
        import numpy as np

        return np.array(self.matrix)
