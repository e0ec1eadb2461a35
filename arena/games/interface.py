"""What every game provides. Code outside `games` and `probability` knows a game only through this class."""

import reprlib
import zlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, Self

from arena.errors import InputError
from arena.games.returned_values import readings
from arena.games.view import View
from arena.text import listed

if TYPE_CHECKING:
    from arena.games.habits import Habits
    from arena.games.messages import RefereeSide

_SIDES_SWAPPED = b"#swapped"
"""The last line of a packed match whose first bot played as the second."""


class RulesError(InputError, ValueError):
    """The rules don't make a playable game."""


class IllegalMove(Exception):
    """A bot returned something that isn't a move."""

    def __init__(self, returned: object, advice: str) -> None:
        self.is_nothing = returned is None
        self.returned = reprlib.repr(returned)
        """The value as Python would write it, cut short if it is long."""
        self.advice = "does every path through the function end in a return?" if self.is_nothing else advice
        super().__init__(f"returned {self.returned}; {self.advice}")


class Round(NamedTuple):
    """The two moves, the flips or cards if the game has any, and what the first bot gained.

    It is a named tuple because one is made for each bot in each round, and a frozen dataclass is slow to make.
    """

    a: str
    b: str
    deal: str
    outcome: int
    chosen: tuple[str, str] | None = None
    """The moves that the bots chose, if noise changed either. No bot is told."""

    def swapped(self) -> "Round":
        chosen = self.chosen[::-1] if self.chosen else None
        return Round(self.b, self.a, self.deal, -self.outcome, chosen)


class DealPart(NamedTuple):
    """A stretch of a deal, up to and including a call that came up. The last part may have no call."""

    before: str
    call: str = ""
    owner: int | None = None
    """Whose call it is: 0 for the first bot's, and 1 for the second's."""


@dataclass(frozen=True)
class Rung:
    """A house bot on a game's ladder, and what a graded bot must do against it."""

    bot: str
    goal: Literal["beat", "draw", "none"] = "beat"
    graded_by_default: bool = True
    in_classic_rubric: bool = True
    """Whether a rubric with thresholds also counts it by default."""
    weight: int = 1
    """Its part of the marks in a rubric with smooth credit."""
    in_league_check: bool = True
    """Whether a league's check of each submission plays it. The strongest bots would take too long."""


class Game(ABC):
    """A rule set for two bots, in which each makes one move a round. A subclass is a frozen dataclass."""

    name: str
    kind: ClassVar[str]
    """The class's name in stored results."""
    family: ClassVar[str]
    """What messages call the games of this class, such as "the hand games"."""
    function: ClassVar[str] = "move"
    """The function that a bot plays it with: "move" or "choose"."""
    verb: ClassVar[str] = "move"
    """What people call a move, and making one."""
    options: ClassVar[tuple[str, ...]] = ()
    """The fields that a tournament's keys of the same names set."""
    fixed_options: ClassVar[tuple[str, ...]] = ()
    """The options that have only one legal value in this game."""
    symbols: ClassVar[str] = ""
    """The letters that a move is spelled from, unless moves are words."""
    default_rounds: ClassVar[int] = 100
    default_rank_by: ClassVar[Literal["points", "score"]] = "points"
    most_players: ClassVar[int] = 2
    has_deal: ClassVar[bool] = False

    # The rules.

    @property
    @abstractmethod
    def moves(self) -> tuple[str, ...]:
        """Every move, in a fixed order."""

    @cached_property
    def positions(self) -> dict[str, int]:
        return {move: position for position, move in enumerate(self.moves)}

    @property
    def simultaneous(self) -> bool:
        """Whether both move at once. Otherwise they take turns to open a round, and the second sees the first move."""
        return True

    def objection(self, move: str, facing: str | None, past: Sequence[Round]) -> str:
        """Why one of `moves` can't be made now, or nothing if it can. The mover is `a` in the past rounds."""
        return ""

    def with_options(self, **options: Any) -> Self:
        return replace(self, **options)  # type: ignore[type-var]

    @property
    def settings(self) -> dict[str, Any]:
        """The value of each option, as a tournament's key would give it."""
        return {option: getattr(self, option) for option in self.options if option not in self.fixed_options}

    def draw_secrets(self, rng: Random) -> "Game":
        """The rules of one match, with anything that is kept secret decided. Only the referee holds them."""
        return self

    def add_noise(self, move: str, rng: Random) -> str:
        """The move that is really made, when a bot chooses this one."""
        return move

    def as_made(self, mixture: list[float]) -> list[float]:
        """The chance that each move is really made, when they are chosen with these chances."""
        return mixture

    def deal(self, rng: Random, a: str, b: str) -> str:
        """The flips or cards for a round with these moves."""
        return ""

    @abstractmethod
    def outcome(self, a: str, b: str, deal: str) -> int:
        """What the bot that made move `a` gains, and the other loses."""

    @property
    def decisive_share(self) -> float:
        """The share of random rounds that have a winner."""
        return 1.0

    @property
    def variance(self) -> float:
        """Of one round's outcome, between random moves."""
        return self.decisive_share

    @property
    def highest_payoff(self) -> int:
        return 1

    @property
    def has_luck(self) -> bool:
        """Whether chance plays a part once both moves are chosen."""
        return self.has_deal

    def expected_scores(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """The outcome of each pair of moves, averaged over all deals and noise."""
        return [self.outcome(a, b, "") for a, b in pairs]

    @cached_property
    def score_table(self) -> list[list[float]]:
        """The expected scores of every pair of moves, by their positions."""
        size = len(self.moves)
        scores = self.expected_scores([(a, b) for a in self.moves for b in self.moves])
        return [scores[start : start + size] for start in range(0, len(scores), size)]

    @cached_property
    def equilibrium(self) -> list[float]:
        """For simultaneous moves: the chance of each move in the most even mixture that nothing beats."""
        from arena.games.equilibrium import equilibrium_of

        return equilibrium_of(self.score_table)

    def best_reply(self, call: str) -> str:
        """The other move with the highest expected score against this one; of equals, the earliest."""
        scores = {move: row[self.positions[call]] for move, row in zip(self.moves, self.score_table, strict=True)}
        return max((move for move in self.moves if move != call), key=lambda move: round(scores[move], 11))

    @property
    def ladder(self) -> tuple[Rung, ...]:
        """The house bots that play it, from the easiest up."""
        return ()

    @property
    def reference_bots(self) -> tuple[str, ...]:
        """The house bots whose scores against the ladder set the scores that earn full marks."""
        return ()

    @property
    def usual_opponent(self) -> str:
        return "random"

    @property
    def traits(self) -> set[str]:
        """Words for the options in force, by which a house bot says when it plays."""
        return set()

    # What a bot sees and returns.

    def __getstate__(self) -> dict[str, Any]:
        """Private cached values stay behind, since a bot's process would have to load numpy to unpickle some."""
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    def for_bot(self, house: bool) -> "Game":
        """The rules as they are sent to a bot's process."""
        return self

    def view(self, rounds: int, rng: Random) -> View:
        return View(self.name, rounds, rng)

    def update_view(self, view: Any, last: Round | None, facing: str | None) -> None:
        """Prepare a view for its bot's next move. The bot is `a` in the last round."""
        if last:
            view.mine.append(last.a)
            view.theirs.append(last.b)
            view.score += last.outcome
            view.round += 1
        if not self.simultaneous:
            view.opponent = facing

    def read_move(self, returned: object) -> str:
        """The move that a bot meant, or an `IllegalMove`."""
        for text in readings(returned):
            if text in self.positions:
                return text
        raise IllegalMove(returned, f"a move is one of {listed(self.moves, 7)}")

    def fast_messages(self) -> "type[RefereeSide] | None":
        """A faster way than `arena.games.messages` to play matches of a fixed length, if the game has one."""
        return None

    # What people read.

    @property
    def title(self) -> str:
        """The name, with any options in force."""
        return self.name

    @property
    def plain_title(self) -> str:
        """The same for someone who has never typed the game's name."""
        return self.title

    def split_deal(self, a: str, b: str, deal: str) -> list[DealPart]:
        """A deal in parts that show who took what."""
        return []

    @abstractmethod
    def tell(self, a: str, b: str, deal: str) -> str:
        """What happened in a round, such as "Spock vaporizes rock"."""

    def tell_briefly(self, a: str, b: str, deal: str) -> str:
        """The same without the flips or cards, for a page that draws them."""
        return self.tell(a, b, deal)

    def explain(self) -> list[str]:
        """The rules, in sentences."""
        return []

    def tell_secrets(self, drawn: "Game") -> str:
        """What `draw_secrets` decided, in a sentence for after the match."""
        return ""

    def habits(self) -> "Habits":
        """A new counter of one bot's habits, for its profile."""
        from arena.games.habits import Habits

        return Habits(self)

    # What is stored.

    @abstractmethod
    def to_record(self) -> dict[str, Any]:
        """The whole game as JSON-ready data, so that results open without its rules file or plugin."""

    @classmethod
    @abstractmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        """The game that `to_record` described."""

    def pack(self, rounds: Sequence[Round]) -> bytes:
        lines = self._packed_notes() + [f"{played.a} {played.b} {played.deal}" for played in rounds]
        return compress("\n".join(lines).encode())

    def _packed_notes(self) -> list[str]:
        """Lines to store before the rounds. Each starts with "#"."""
        return []

    def secrets_in(self, packed: bytes) -> "Game":
        """The game that `draw_secrets` gave, and that packed this match."""
        return self

    def unpack(self, packed: bytes) -> list[Round]:
        lines = (line.split(" ", 2) for line in decompress(packed).decode().splitlines() if line[0] != "#")
        return [Round(a, b, deal, self.outcome(a, b, deal)) for a, b, deal in lines]

    def first_different_round(self, packed: bytes, other: bytes) -> int | None:
        """None if two packed matches have the same rounds."""
        if packed == other or (one := self.unpack(packed)) == (another := self.unpack(other)):
            return None
        shared = min(len(one), len(another))
        return next((number for number in range(shared) if one[number] != another[number]), shared)

    def with_sides_swapped(self, packed: bytes) -> bytes:
        """The same match, packed as if the second bot were the first."""
        swapped = self.secrets_in(packed).pack([played.swapped() for played in self.unpack(packed)])
        if self.simultaneous or decompress(packed).endswith(_SIDES_SWAPPED):
            return swapped
        return compress(b"\n".join([*decompress(swapped).splitlines(), _SIDES_SWAPPED]))

    def opener(self, packed: bytes, repetition: int) -> int:
        """Who moved first in round 0: 0 for the first bot, and 1 for the second. After that they take turns."""
        swapped = bool(packed) and not self.simultaneous and decompress(packed).endswith(_SIDES_SWAPPED)
        return (repetition + int(swapped)) % 2

    def unpack_columns(self, packed: bytes) -> Any:
        """Five sequences of numbers: each bot's moves as positions, the outcomes, and each bot's moves as chosen."""
        rounds = self.unpack(packed)
        positions = self.positions
        a, b = [positions[r.a] for r in rounds], [positions[r.b] for r in rounds]
        return a, b, [r.outcome for r in rounds], a, b


def compress(data: bytes) -> bytes:
    """Moves have few repeats worth searching for, so coding them by frequency alone is smaller and faster."""
    packer = zlib.compressobj(strategy=zlib.Z_HUFFMAN_ONLY)
    return packer.compress(data) + packer.flush()


def decompress(packed: bytes) -> bytes:
    try:
        return zlib.decompress(packed)
    except zlib.error:
        raise InputError("a match's stored moves are damaged; restore the results folder from a copy") from None
