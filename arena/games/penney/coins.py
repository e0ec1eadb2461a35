"""Penney's game with a coin, which may be biased, openly or in secret."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from random import Random
from typing import Any, Self, cast

from arena.games.interface import Game, RulesError, Rung, decompress
from arena.games.penney import coin_odds
from arena.games.penney.game import CallingGame, check_short

FAIR = 0.5
LONGEST_WAIT = 20_000
"""The most flips that the rarest call may take to come up, on average."""
_POINTS_IN_A_RANGE = 40


@dataclass(frozen=True)
class Penney(CallingGame):
    """A coin is flipped until one of the calls appears."""

    name: str = "penney"
    heads: float | tuple[float, float] = FAIR
    """The chance of heads, or the range from which each match's is drawn in secret."""

    kind = "penney"
    plain_name = "Penney's game with calls of {} flips"
    symbols = "HT"
    scorings = ("first",)
    options = (*CallingGame.options, "heads")
    fixed_options = ("scoring",)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.heads == FAIR:
            return
        check_short(self, "a biased coin")
        low, high = self._range
        if isinstance(self.heads, tuple) and not low < high:
            raise RulesError("heads should give its lowest chance first, as in [0.2, 0.8], or be one number")
        least = round(LONGEST_WAIT ** (-1 / self.length) + 0.0005, 3)
        if not least <= low <= high <= round(1 - least, 3):
            raise RulesError(
                f"with calls of length {self.length}, heads should be from {least:g} to {1 - least:g}, or a round "
                f"could take too many flips; it is {list(self._range) if low < high else low}"
            )

    @property
    def _range(self) -> tuple[float, float]:
        return self.heads if isinstance(self.heads, tuple) else (self.heads, self.heads)

    @property
    def traits(self) -> set[str]:
        bias = "secret-bias" if isinstance(self.heads, tuple) else "known-bias"
        return super().traits if self.heads == FAIR else super().traits | {bias}

    @property
    def ladder(self) -> tuple[Rung, ...]:
        low, high = self._range
        if self.blind or low == high:
            return super().ladder
        # In a narrow range there is too little to learn for the learner to win beyond luck.
        wide = high - low > 0.39
        fixed = (Rung(bot, "beat" if wide else "draw") for bot in ("counter-sequence", "penney-optimal"))
        return (*super().ladder[:2], *fixed, Rung("bias-learner", "draw", graded_by_default=False))

    @property
    def usual_opponent(self) -> str:
        return super().usual_opponent if self.blind or self.heads == FAIR else self.ladder[-1].bot

    def _options_in_words(self, blind: str) -> list[str]:
        return super()._options_in_words(blind) + ([] if self.heads == FAIR else [self._bias])

    @property
    def _bias(self) -> str:
        low, high = (f"{100 * chance:.4g}%" for chance in self._range)
        return f"a secret chance of heads from {low} to {high}" if isinstance(self.heads, tuple) else f"heads {low}"

    def explain(self) -> list[str]:
        if self.heads == FAIR:
            return super().explain()
        bias = f"The coin is biased: {self._bias}."
        if isinstance(self.heads, tuple):
            bias += " That chance is drawn at random before the match, and stays the same in every round."
        return [*super().explain(), bias]

    def _explain_round(self) -> tuple[str, str]:
        coin = "a fair coin" if self.heads == FAIR else "a coin"
        return (
            f"In each round you both call {self.length} flips, heads (H) or tails (T), such as {self._example_call}.",
            f"Then {coin} is flipped again and again, until the last {self.length} flips match one of the calls.",
        )

    def draw_secrets(self, rng: Random) -> "Penney":
        if not isinstance(self.heads, tuple):
            return self
        low, high = self.heads
        return replace(self, heads=min(max(round(rng.uniform(low, high), 4), low), high))

    def secrets_in(self, packed: bytes) -> "Penney":
        if not isinstance(self.heads, tuple):
            return self
        words = decompress(packed).split(maxsplit=2)
        return replace(self, heads=float(words[1]) if words[:1] == [b"#heads"] else FAIR)

    def tell_secrets(self, drawn: Game) -> str:
        chance = cast(Penney, drawn)._range[0]
        return f"The coin's secret chance of heads was {chance:.0%}." if isinstance(self.heads, tuple) else ""

    def _packed_notes(self) -> list[str]:
        return [] if self.heads == FAIR or isinstance(self.heads, tuple) else [f"#heads {self.heads}"]

    def _deal(self, rng: Random, a: str, b: str) -> str:
        heads = self.draw_secrets(rng)._range[0]
        flips = ""
        while a not in flips and b not in flips:
            if heads == FAIR:
                flips += f"{rng.getrandbits(128):0128b}".replace("0", "H").replace("1", "T")
            else:
                flips += "".join(rng.choices(self.symbols, (heads, 1 - heads), k=len(flips) or 12))
        at_a, at_b = flips.find(a), flips.find(b)
        first = at_a if at_b < 0 or 0 <= at_a < at_b else at_b
        return flips[: first + self.length]

    def expected_scores(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        if self.heads == FAIR:
            return [0.0 if a == b else float(2 * coin_odds.chance(a, b) - 1) for a, b in pairs]
        table = _biased_scores(self.length, *self._range)
        return [float(table[self.positions[a], self.positions[b]]) for a, b in pairs]

    def best_reply(self, call: str) -> str:
        """With a secret bias, it is the best on average over the range."""
        return coin_odds.best_reply(call) if self.heads == FAIR else super().best_reply(call)

    def best_opening(self) -> str:
        return _best_opening(self)

    def to_record(self) -> dict[str, Any]:
        return super().to_record() | ({} if self.heads == FAIR else {"heads": self.heads})

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        heads = record.get("heads", FAIR)
        return replace(super().from_record(record), heads=tuple(heads) if isinstance(heads, list) else heads)


@lru_cache(1000)
def _best_opening(game: Penney) -> str:
    if game.heads == FAIR:
        return max(game.calls, key=lambda call: coin_odds.chance(call, game.best_reply(call)))
    return max(game.calls, key=lambda call: round(game.expected_score(call, game.best_reply(call)), 11))


@lru_cache(1000)
def _biased_scores(length: int, low: float, high: float) -> Any:
    """Each call's expected score against each, averaged over the range by Gauss-Legendre quadrature."""
    import numpy as np

    from arena.games.penney.coin_table import every_pair

    points, weights = np.polynomial.legendre.leggauss(1 if low == high else _POINTS_IN_A_RANGE)
    wins = [every_pair(length, (low + high + point * (high - low)) / 2).wins for point in points]
    return np.nan_to_num(2 * np.average(wins, axis=0, weights=weights) - 1)
