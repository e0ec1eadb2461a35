"""Hand games: both bots throw a gesture at once, and the two gestures decide the round."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Any, Literal, Self

from arena.games.hand.rules import Rule, check_complete, check_fair, checked_payoffs
from arena.games.hand.sentences import one_rule_each, published_rules
from arena.games.hand.view import HandView
from arena.games.interface import Game, IllegalMove, Round, RulesError, Rung, compress, decompress
from arena.games.returned_values import readings

if TYPE_CHECKING:
    from arena.games.habits import Habits
    from arena.games.messages import RefereeSide

_LADDER = {"constant": 1, "cycle": 3, "copycat": 2, "beat-last": 2, "win-stay": 3, "frequency": 2, "markov": 4}
_BEYOND_MARKOV = {"historian": 3, "second-guess": 0, "ensemble": 0, "champion": 0}
"""Each bot with its weight in the default rubric."""


@dataclass(frozen=True, repr=False)
class HandGame(Game):
    """A game of gestures. Unless it has `stakes`, unfair or incomplete rules raise `RulesError`."""

    name: str
    gestures: tuple[str, ...]
    rules: tuple[Rule, ...]
    stakes: tuple[tuple[int, ...], ...] = ()
    """The table of payoffs, if one was given. `rules` then only supply the verbs."""
    noise: float = 0.0

    kind = "hand"
    family = "the hand games"
    verb = "throw"
    default_rounds = 1000
    most_players = 100
    options = ("payoffs", "noise")

    def __post_init__(self) -> None:
        if not 0 <= self.noise < 1:
            raise RulesError(f"noise should be a chance from 0 to below 1, such as 0.05, not {self.noise:g}")
        if not self.stakes:
            check_complete(self.gestures, self.rules)
            check_fair(self.gestures, self.rules)

    def __repr__(self) -> str:
        return f"<{self.name}: {len(self.gestures)} gestures>"

    @classmethod
    def from_rules(cls, name: str, sentences: Iterable[str], gestures: Sequence[str] = ()) -> "HandGame":
        """The game of sentences such as "fire melts ice". List `gestures` to choose their order."""
        lines = list(sentences)
        return cls._from_lines(name, lines, lines, gestures, "rule")

    @classmethod
    def _from_lines(
        cls, name: str, lines: list[str], plain_lines: list[str], gestures: Sequence[str], unit: str
    ) -> "HandGame":
        """One rule to a line is tried first, on `plain_lines`, since its verbs may hold commas, "and" or gestures."""
        listed = _plain_names(gestures)

        def game_of(rules: list[Rule]) -> HandGame:
            mentioned = dict.fromkeys(gesture for winner, _, loser in rules for gesture in (winner, loser))
            return cls(name, listed or tuple(mentioned), tuple(rules))

        with suppress(RulesError):
            return game_of(one_rule_each(plain_lines, listed))
        return game_of(published_rules(lines, listed, unit))

    @property
    def settings(self) -> dict[str, Any]:
        return {"noise": float(self.noise)} | ({"payoffs": self.stakes} if self.stakes else {})

    def with_options(self, **options: Any) -> Self:
        if "payoffs" in options:
            options |= _stakes_and_rules(self.gestures, options.pop("payoffs"), self.rules)
        return replace(self, **options)

    @cached_property
    def payoffs(self) -> dict[str, dict[str, int]]:
        """`payoffs[a][b]` is what the thrower of `a` gains."""
        if self.stakes:
            rows = zip(self.gestures, self.stakes, strict=True)
            return {gesture: dict(zip(self.gestures, row, strict=True)) for gesture, row in rows}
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
        return 1 - sum(row.count(0) for row in self.matrix) / len(self.gestures) ** 2

    @cached_property
    def variance(self) -> float:
        return sum(payoff**2 for row in self.matrix for payoff in row) / len(self.gestures) ** 2

    @cached_property
    def highest_payoff(self) -> int:
        return max(map(max, self.matrix))

    @property
    def has_luck(self) -> bool:
        return self.noise > 0

    def add_noise(self, move: str, rng: Random) -> str:
        if self.noise and rng.random() < self.noise:
            return self.gestures[self.positions[move] - rng.randrange(1, len(self.gestures))]
        return move

    def as_made(self, mixture: list[float]) -> list[float]:
        return [share + self.noise * ((1 - share) / (len(mixture) - 1) - share) for share in mixture]

    def expected_scores(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        # A throw is kept with one chance, and otherwise drawn evenly from all the gestures, its own included.
        size = len(self.gestures)
        redrawn = self.noise * size / (size - 1)
        means = {gesture: sum(row.values()) / size for gesture, row in self.payoffs.items()}
        kept = 1 - redrawn
        return [kept * (kept * self.payoffs[a][b] + redrawn * (means[a] - means[b])) for a, b in pairs]

    @property
    def ladder(self) -> tuple[Rung, ...]:
        """`random` is no test, and a gesture that nothing beats lets any bot hold a draw."""
        goal: Literal["beat", "draw"] = "beat" if all(self.counters.values()) else "draw"
        lower = (Rung(bot, goal, weight=weight) for bot, weight in _LADDER.items())
        upper = (
            Rung(bot, goal, graded_by_default=weight > 0, in_classic_rubric=False, weight=weight, in_league_check=False)
            for bot, weight in _BEYOND_MARKOV.items()
        )
        return (*lower, Rung("random", "none"), *upper)

    @property
    def reference_bots(self) -> tuple[str, ...]:
        return ("ensemble",)

    @property
    def usual_opponent(self) -> str:
        return "markov"

    @property
    def title(self) -> str:
        stakes = f", payoffs up to {self.highest_payoff:,}" if self.highest_payoff > 1 else ""
        return self.name + stakes + (f", {100 * self.noise:.4g}% noise" if self.noise else "")

    @property
    def plain_title(self) -> str:
        size = len(self.gestures)
        names = {
            f"rps{size}": f"Rock, paper, scissors with {size} gestures",
            "rps": "Rock, paper, scissors",
            "rpsls": "Rock, paper, scissors, lizard, Spock",
        }
        return names.get(self.name, self.name) + self.title.removeprefix(self.name)

    @cached_property
    def _verbs(self) -> dict[tuple[str, str], str]:
        return {(winner, loser): verb for winner, verb, loser in self.rules}

    def tell(self, a: str, b: str, deal: str = "") -> str:
        if a == b:
            return f"Both throw {a}"
        if not (payoff := self.payoffs[a][b]):
            return f"{a.capitalize()} ties with {b}"
        winner, loser = (a, b) if payoff > 0 else (b, a)
        return f"{winner.capitalize()} {self._defeat(winner, loser)}"

    def _defeat(self, winner: str, loser: str) -> str:
        points = f" for {self.payoffs[winner][loser]:,}" if self.highest_payoff > 1 else ""
        return f"{self._verbs[winner, loser]} {loser}{points}"

    def outcome(self, a: str, b: str, deal: str = "") -> int:
        return self.payoffs[a][b]

    def explain(self) -> list[str]:
        wins = {g: [self._defeat(g, other) for other, pay in row.items() if pay > 0] for g, row in self.payoffs.items()}
        noise = f"Each throw is changed to another at random, {100 * self.noise:.4g}% of the time."
        lines = [f"{gesture.capitalize()} {', '.join(beaten) or 'beats nothing'}." for gesture, beaten in wins.items()]
        return [*lines, noise] if self.noise else lines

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

        return None if self.noise else FastRefereeSide

    def habits(self) -> "Habits":
        from arena.games.simultaneous_habits import SimultaneousHabits

        return SimultaneousHabits(self)

    def to_record(self) -> dict[str, Any]:
        options = {"payoffs": self.stakes, "noise": self.noise}
        record = {"name": self.name, "gestures": self.gestures, "rules": self.rules}
        return record | {key: value for key, value in options.items() if value}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        rules, stakes = (tuple(map(tuple, record.get(key, ()))) for key in ("rules", "payoffs"))
        return cls(record["name"], tuple(record["gestures"]), rules, stakes, record.get("noise", 0.0))

    def pack(self, rounds: Sequence[Round]) -> bytes:
        """A byte for each of the first bot's throws, then the second's, and with noise the same for those chosen."""
        columns = [[r.a for r in rounds], [r.b for r in rounds]]
        if self.noise:
            columns += map(list, zip(*(r.chosen or (r.a, r.b) for r in rounds), strict=True))
        return compress(bytes(self.positions[gesture] for column in columns for gesture in column))

    def unpack(self, packed: bytes) -> list[Round]:
        names = self.gestures
        moves = decompress(packed)
        rounds = len(moves) // (4 if self.noise else 2)
        columns = [moves[start : start + rounds] for start in range(0, len(moves), rounds or 1)]
        return [
            Round(names[a], names[b], "", self.matrix[a][b], None if (x, y) == (a, b) else (names[x], names[y]))
            for a, b, x, y in zip(*columns[:2], *columns[-2:], strict=True)
        ]

    def unpack_columns(self, packed: bytes) -> Any:
        import numpy as np

        columns = np.frombuffer(decompress(packed), np.uint8).reshape(4 if self.noise else 2, -1)
        made_a, made_b = columns[:2]
        chosen_a, chosen_b = columns[-2:]  # without noise, these are the same two
        return made_a, made_b, self._payoff_array[made_a, made_b], chosen_a, chosen_b

    @cached_property
    def _payoff_array(self) -> Any:
        import numpy as np

        return np.array(self.matrix)


def game_of_payoffs(name: str, gestures: Sequence[str], payoffs: Any, sentences: Sequence[str]) -> HandGame:
    """The game of a table. The sentences, if there are any, give its verbs."""
    listed = _plain_names(gestures)
    verbs = published_rules(sentences, listed, "rule")
    fields = _stakes_and_rules(listed, payoffs, verbs)
    if wrong := [rule for rule in verbs if rule not in fields["rules"]]:
        raise RulesError(f'the rule "{" ".join(wrong[0])}" does not agree with the payoffs')
    return HandGame(name, listed, **fields)


def _plain_names(gestures: Sequence[str]) -> tuple[str, ...]:
    names = tuple(" ".join(gesture.lower().split()) for gesture in gestures)
    if not all(names):
        raise RulesError("a gesture needs a name")
    return names


def _stakes_and_rules(gestures: Sequence[str], payoffs: Any, known: Sequence[Rule]) -> dict[str, Any]:
    stakes = checked_payoffs(gestures, payoffs)
    verbs = {(winner, loser): verb for winner, verb, loser in known}
    wins = [(a, b) for row, a in enumerate(gestures) for column, b in enumerate(gestures) if stakes[row][column] > 0]
    return {"stakes": stakes, "rules": tuple((a, verbs.get((a, b), "beats"), b) for a, b in wins)}
