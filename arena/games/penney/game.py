"""Penney games: each bot calls a sequence, and a deal of coins or cards decides between the calls."""

import json
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import product
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, Self

from arena.games.interface import Game, IllegalMove, Round, RulesError, Rung
from arena.games.penney import coin_odds
from arena.games.penney.view import CallingView
from arena.games.returned_values import readings

if TYPE_CHECKING:
    from arena.games.habits import Habits

LENGTHS = range(2, 11)
CARDS_OF_A_COLOUR = 26
_SYMBOL_NAMES = {"HEADS": "H", "HEAD": "H", "TAILS": "T", "TAIL": "T", "RED": "R", "BLACK": "B"}
_GOALS = {
    "first": "The call that comes up first wins the round.",
    "tricks": "A call takes a trick each time it comes up, and most tricks win the round.",
    "cards": "A call that comes up takes the cards dealt since the last one did, and most cards win the round.",
}
# Good play ends within luck of the last two, and close to the margin of luck against those not graded.
_LADDER = (
    Rung("random"),
    Rung("frequency", graded_by_default=False),
    Rung("counter-sequence", "draw"),
    Rung("penney-optimal", "draw", graded_by_default=False),
)


@dataclass(frozen=True)
class CallingGame(Game):
    """What the coin game and the card game share."""

    name: str
    length: int = 3
    scoring: str = "first"

    scorings: ClassVar[tuple[str, ...]]
    family = "the Penney games"
    function = "choose"
    verb = "call"
    options = ("length", "scoring")
    has_deal = True
    usual_opponent = "counter-sequence"

    def __post_init__(self) -> None:
        if self.length not in LENGTHS:
            raise RulesError(f"length must be from {LENGTHS[0]} to {LENGTHS[-1]}, not {self.length}")
        if self.scoring not in self.scorings:
            raise RulesError(f'{self.name} has no scoring "{self.scoring}"; use {" or ".join(self.scorings)}')

    @cached_property
    def calls(self) -> tuple[str, ...]:
        """Every legal call."""
        return tuple(map("".join, product(self.symbols, repeat=self.length)))

    @property
    def title(self) -> str:
        return f"{self.name}, length {self.length}" + (f", scored by {self.scoring}" if len(self.scorings) > 1 else "")

    @property
    def moves(self) -> tuple[str, ...]:
        return self.calls

    @property
    def simultaneous(self) -> bool:
        return False

    @property
    def ladder(self) -> tuple[Rung, ...]:
        return _LADDER

    def objection(self, move: str, facing: str | None, past: Sequence[Round]) -> str:
        return "that repeats the opponent's call, which is in view.opponent" if move == facing else ""

    def dealer(self, rng: Random) -> Callable[[str, str], str]:
        return partial(self.deal, rng)

    @abstractmethod
    def deal(self, rng: Random, a: str, b: str) -> str:
        """The flips or cards for one round between two different calls."""

    @abstractmethod
    def best_opening(self) -> str:
        """The call that loses least against its best reply."""

    def takings(self, a: str, b: str, deal: str) -> tuple[int, int]:
        """What each call takes from the deal: hits, or cards when scored by cards."""
        taken = {a: 0, b: 0}
        for call, cards in _hits(a, b, deal):
            taken[call] += cards if self.scoring == "cards" else 1
            if self.scoring == "first":
                break
        return taken[a], taken[b]

    def outcome(self, a: str, b: str, deal: str) -> int:
        for_a, for_b = self.takings(a, b, deal)
        return (for_a > for_b) - (for_a < for_b)

    def tell(self, a: str, b: str, deal: str) -> str:
        """What happened in a round, such as "THH comes first in HTTHH"."""
        for_a, for_b = self.takings(a, b, deal)
        winner = a if for_a > for_b else b
        if for_a == for_b == 0:
            return f"Neither call comes up in {deal}"
        if self.scoring == "first":
            seen = deal[: deal.index(winner) + self.length]
            return f"{winner} comes first in {seen if len(seen) <= 52 else '...' + seen[-49:]}"
        if for_a == for_b:
            return f"Level on {self.scoring}, {for_a}-{for_b}, in {deal}"
        return f"{winner} wins on {self.scoring}, {max(for_a, for_b)}-{min(for_a, for_b)}, in {deal}"

    def explain(self) -> list[str]:
        return ["You take turns to call first, and the second caller may not repeat that call.", _GOALS[self.scoring]]

    def view(self, rounds: int, rng: Random) -> CallingView:
        return CallingView(self, rounds, rng)

    def read_move(self, returned: object) -> str:
        """The call meant by a string or a list of symbols."""
        for text in readings(returned):
            words = text.upper().replace(",", " ").replace("-", " ").split()
            if (call := "".join(_SYMBOL_NAMES.get(word, word) for word in words)) in self.positions:
                return call
        raise IllegalMove(returned, f"a call is {self.length} of the symbols {' and '.join(self.symbols)}")

    def habits(self) -> "Habits":
        from arena.games.penney.habits import CallingHabits

        return CallingHabits(self)

    def to_record(self) -> dict[str, Any]:
        return {"name": self.name, "length": self.length, "scoring": self.scoring}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        return cls(record["name"], record["length"], record["scoring"])


def _hits(a: str, b: str, deal: str) -> Iterator[tuple[str, int]]:
    """Each call that comes up, with the symbols dealt since the last hit; matching starts afresh."""
    start = 0
    while found := [(at, call) for call in (a, b) if (at := deal.find(call, start)) >= 0]:
        at, call = min(found)
        yield call, at + len(call) - start
        start = at + len(call)


@dataclass(frozen=True)
class Penney(CallingGame):
    """A fair coin is flipped until one of the calls appears."""

    name: str = "penney"

    kind = "penney"
    symbols = "HT"
    scorings = ("first",)
    fixed_options = ("scoring",)

    def expected_scores(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        return [float(2 * coin_odds.chance(a, b) - 1) for a, b in pairs]

    def deal(self, rng: Random, a: str, b: str) -> str:
        flips = ""
        while a not in flips and b not in flips:
            flips += f"{rng.getrandbits(128):0128b}".replace("0", "H").replace("1", "T")
        _, needed = next(_hits(a, b, flips))
        return flips[:needed]

    def best_reply(self, call: str) -> str:
        return coin_odds.best_reply(call)

    def best_opening(self) -> str:
        return _best_coin_opening(self)


@cache
def _best_coin_opening(game: Penney) -> str:
    return max(game.calls, key=lambda call: coin_odds.chance(call, game.best_reply(call)))


@dataclass(frozen=True)
class HumbleNishiyama(CallingGame):
    """A shuffled deck is dealt out, and the calls are of its colours."""

    name: str = "humble-nishiyama"
    scoring: str = "tricks"

    kind = "humble-nishiyama"
    symbols = "RB"
    scorings = ("tricks", "cards", "first")

    @property
    def decisive_share(self) -> float:
        return float(self._book["decisive_share"])

    def expected_scores(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        from arena.games.penney import card_odds

        return list((card_odds.odds(pairs, self.scoring) @ [1, 0, -1]).tolist()) if pairs else []

    def deal(self, rng: Random, a: str, b: str) -> str:
        deck = list(self.symbols * CARDS_OF_A_COLOUR)
        rng.shuffle(deck)
        return "".join(deck)

    def best_reply(self, call: str) -> str:
        # The book covers the calls that start with red; swapping the colours gives the rest.
        position, last = self.calls.index(call), len(self.calls) - 1
        reply = int(self._book["replies"][min(position, last - position)])
        return self.calls[reply if call[0] == "R" else last - reply]

    def best_opening(self) -> str:
        return str(self._book["opening"])

    @property
    def _book(self) -> Any:
        return _card_book()[f"{self.scoring} {self.length}"]


@cache
def _card_book() -> Any:
    """Best play by scoring and length, which takes scripts/write_card_book.py minutes to work out."""
    return json.loads(Path(__file__).with_name("card_book.json").read_bytes())
