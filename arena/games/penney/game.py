"""Penney games: each bot calls a sequence, and a deal of coins or cards decides between the calls."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import islice, product
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, Self

from arena.games.interface import DealPart, Game, IllegalMove, Round, RulesError, Rung
from arena.games.penney.view import CallingView
from arena.games.returned_values import readings

if TYPE_CHECKING:
    from arena.games.habits import Habits

LENGTHS = range(2, 11)
LONGEST_IN_A_TABLE = 6
"""Blind calls and biased coins need the odds of every pair of calls, which take too long for longer ones."""
_SYMBOL_NAMES = {"HEADS": "H", "HEAD": "H", "TAILS": "T", "TAIL": "T", "RED": "R", "BLACK": "B"}
_AFRESH = "After each trick, matching starts afresh: no card counts twice."
_LONGEST_SHOWN = 52
_GOALS = {
    "first": "The call that comes up first wins the round.",
    "tricks": f"A call takes a trick each time it comes up, and most tricks win the round. {_AFRESH}",
    "cards": f"A call that comes up takes the cards dealt since the last trick, and most cards win. {_AFRESH}",
}
# Good play ends within luck of the last two, and close to the margin of luck against those not graded.
_LADDER = (
    Rung("random"),
    Rung("frequency", graded_by_default=False),
    Rung("counter-sequence", "draw"),
    Rung("penney-optimal", "draw", graded_by_default=False),
)
_BLIND_LADDER = (
    *map(Rung, ("constant", "random", "frequency")),
    Rung("markov", graded_by_default=False),
    Rung("penney-optimal", "draw"),
)


@dataclass(frozen=True)
class CallingGame(Game):
    """What the coin game and the card game share."""

    name: str
    length: int = 3
    scoring: str = "first"
    blind: bool = False
    hints: bool = True

    scorings: ClassVar[tuple[str, ...]]
    plain_name: ClassVar[str]
    """With a place for the length of a call."""
    family = "the Penney games"
    function = "choose"
    verb = "call"
    options: ClassVar[tuple[str, ...]] = ("length", "scoring", "blind", "hints")
    default_rank_by = "score"  # good bots' edges over each other are well inside the draw margin, which points ignore
    has_deal = True

    def __post_init__(self) -> None:
        if self.length not in LENGTHS:
            raise RulesError(f"length must be from {LENGTHS[0]} to {LENGTHS[-1]}, not {self.length}")
        if self.scoring not in self.scorings:
            raise RulesError(f'{self.name} has no scoring "{self.scoring}"; use {" or ".join(self.scorings)}')
        if self.blind:
            check_short(self, "blind calls")

    @cached_property
    def calls(self) -> tuple[str, ...]:
        """Every legal call."""
        return tuple(map("".join, product(self.symbols, repeat=self.length)))

    @property
    def title(self) -> str:
        return ", ".join([self.name, f"length {self.length}", *self._options_in_words(blind="blind")])

    @property
    def plain_title(self) -> str:
        return ", ".join([self.plain_name.format(self.length), *self._options_in_words(blind="made blind")])

    def _options_in_words(self, blind: str) -> list[str]:
        """`blind` is the phrase for blind calls, which differs between the two titles."""
        phrases = []
        if len(self.scorings) > 1:
            phrases.append(f"scored by {self.scoring}")
        if self.blind:
            phrases.append(blind)
        if not self.hints:
            phrases.append("no hints")
        return phrases

    @property
    def moves(self) -> tuple[str, ...]:
        return self.calls

    @property
    def simultaneous(self) -> bool:
        return self.blind

    @property
    def variance(self) -> float:
        return self.decisive_share * (1 - 1 / len(self.calls) if self.blind else 1)

    @property
    def traits(self) -> set[str]:
        return {"blind" if self.blind else "turn-taking"}

    @property
    def reference_bots(self) -> tuple[str, ...]:
        return ("penney-optimal", "markov", "bias-learner")

    @property
    def usual_opponent(self) -> str:
        return "markov" if self.blind else "counter-sequence"

    @property
    def ladder(self) -> tuple[Rung, ...]:
        return _BLIND_LADDER if self.blind else _LADDER

    def objection(self, move: str, facing: str | None, past: Sequence[Round]) -> str:
        return "that repeats the opponent's call, which is in view.opponent" if move == facing else ""

    def deal(self, rng: Random, a: str, b: str) -> str:
        return "" if a == b else self._deal(rng, a, b)

    @abstractmethod
    def _deal(self, rng: Random, a: str, b: str) -> str:
        """The flips or cards for one round between two different calls."""

    def expected_score(self, call: str, other: str) -> float:
        """What one call wins from another in a round, on average, from -1 to 1."""
        if self.length > LONGEST_IN_A_TABLE:
            return self.expected_scores([(call, other)])[0]
        return self.score_table[self.positions[call]][self.positions[other]]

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

    def split_deal(self, a: str, b: str, deal: str) -> list[DealPart]:
        parts = []
        start = 0
        for call, dealt in islice(_hits(a, b, deal), 1 if self.scoring == "first" else None):
            before = deal[start : start + dealt - self.length]
            parts.append(DealPart(before[-_LONGEST_SHOWN:], call, owner=1 if call == b else 0))
            start += dealt
        return [*parts, DealPart(deal[start:])] if deal[start:] else parts

    def outcome(self, a: str, b: str, deal: str) -> int:
        if self.scoring == "first" and (at_a := deal.find(a)) != (at_b := deal.find(b)):
            # The usual case, which needs no count of every hit.
            return 1 if at_b < 0 or 0 <= at_a < at_b else -1
        for_a, for_b = self.takings(a, b, deal)
        if for_a == for_b:
            return 0
        return 1 if for_a > for_b else -1

    def tell(self, a: str, b: str, deal: str) -> str:
        """What happened in a round, such as "THH comes first in HTTHH"."""
        return "".join(self._story(a, b, deal))

    def tell_briefly(self, a: str, b: str, deal: str) -> str:
        return self._story(a, b, deal)[0]

    def _story(self, a: str, b: str, deal: str) -> tuple[str, str]:
        """The outcome in words, and the end of the sentence, which spells out the deal."""
        if a == b:
            return f"Both call {a}, so the round is drawn", ""
        for_a, for_b = self.takings(a, b, deal)
        winner = a if for_a > for_b else b
        if for_a == for_b == 0:
            return "Neither call comes up", f" in {deal}"
        if self.scoring == "first":
            seen = deal[: deal.index(winner) + self.length]
            return f"{winner} comes first", f" in {seen if len(seen) <= 52 else '...' + seen[-49:]}"
        if for_a == for_b:
            return f"Level on {self.scoring}, {for_a}-{for_b}", f", in {deal}"
        return f"{winner} wins on {self.scoring}, {max(for_a, for_b)}-{min(for_a, for_b)}", f", in {deal}"

    def explain(self) -> list[str]:
        in_turn = "You take turns to call first. The second caller sees that call, and may not repeat it."
        at_once = "You both call at once, without seeing the other's call. Equal calls draw the round."
        call, deal = self._explain_round()
        return [f"{call} {at_once if self.blind else in_turn}", deal, _GOALS[self.scoring]]

    @abstractmethod
    def _explain_round(self) -> tuple[str, str]:
        """What a call is, and how the flips or cards are dealt."""

    @property
    def _example_call(self) -> str:
        return self.calls[1]

    def for_bot(self, house: bool) -> "CallingGame":
        game = replace(self, hints=True) if house and not self.hints else self
        return _with_tables(game) if game.hints and game.traits != {"turn-taking"} else game

    def update_view(self, view: Any, last: Round | None, facing: str | None) -> None:
        super().update_view(view, last, facing)
        if last:
            view.deals.append(last.deal)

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
        from arena.games.simultaneous_habits import SimultaneousHabits

        return SimultaneousHabits(self) if self.blind else CallingHabits(self)

    def to_record(self) -> dict[str, Any]:
        record: dict[str, Any] = {"name": self.name, "length": self.length, "scoring": self.scoring}
        if self.blind:
            record["blind"] = True
        if not self.hints:
            record["hints"] = False
        return record

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        return cls(
            record["name"], record["length"], record["scoring"], record.get("blind", False), record.get("hints", True)
        )


def check_short(game: CallingGame, option: str) -> None:
    if game.length > LONGEST_IN_A_TABLE:
        raise RulesError(f"with {option}, length can be up to {LONGEST_IN_A_TABLE}, not {game.length}")


@lru_cache(16)
def _with_tables(game: CallingGame) -> CallingGame:
    """The tables need numpy and SciPy, so the referee works them out once, and they travel with the game."""
    _ = game.equilibrium if game.blind else game.score_table
    return game


def _hits(a: str, b: str, deal: str) -> Iterator[tuple[str, int]]:
    """Each call that comes up, with the symbols dealt since the last hit; matching starts afresh."""
    start = 0
    while found := [(at, call) for call in (a, b) if (at := deal.find(call, start)) >= 0]:
        at, call = min(found)
        yield call, at + len(call) - start
        start = at + len(call)
