"""What every game provides. Code outside `games` and `probability` knows a game only through this class."""

import reprlib
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

from arena.errors import InputError
from arena.games.returned_values import readings
from arena.games.view import View
from arena.text import listed

if TYPE_CHECKING:
    from arena.games.habits import Habits
    from arena.games.messages import RefereeSide


class RulesError(InputError, ValueError):
    """The rules don't make a playable game."""


class IllegalMove(Exception):
    """A bot returned something that isn't a move."""

    def __init__(self, returned: object, advice: str) -> None:
        if returned is None:
            advice = "does every path through the function end in a return?"
        super().__init__(f"returned {reprlib.repr(returned)}; {advice}")


@dataclass(frozen=True, slots=True)
class Round:
    """The two moves, the flips or cards if the game has any, and what the first bot gained."""

    a: str
    b: str
    deal: str
    outcome: int

    def swapped(self) -> "Round":
        return Round(self.b, self.a, self.deal, -self.outcome)


@dataclass(frozen=True)
class Rung:
    """A house bot on a game's ladder, and what a graded bot must do against it."""

    bot: str
    goal: Literal["beat", "draw", "none"] = "beat"
    graded_by_default: bool = True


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
    most_players: ClassVar[int] = 2
    has_deal: ClassVar[bool] = False
    usual_opponent: ClassVar[str] = "random"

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

    def dealer(self, rng: Random) -> Callable[[str, str], str]:
        """For one match, the function that gives a round's deal from its two moves."""
        return lambda a, b: ""

    @abstractmethod
    def outcome(self, a: str, b: str, deal: str) -> int:
        """What the bot that made move `a` gains, and the other loses."""

    @property
    def decisive_share(self) -> float:
        """The share of random rounds that have a winner."""
        return 1.0

    def expected_scores(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """The outcome of each pair of moves, averaged over all deals."""
        return [self.outcome(a, b, "") for a, b in pairs]

    def best_reply(self, call: str) -> str:
        """The move with the highest expected score against this one."""
        others = [move for move in self.moves if move != call]
        return max(zip(self.expected_scores([(move, call) for move in others]), others, strict=True))[1]

    @property
    def ladder(self) -> tuple[Rung, ...]:
        """The house bots that play it, from the easiest up."""
        return ()

    # What a bot sees and returns.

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

    @abstractmethod
    def tell(self, a: str, b: str, deal: str) -> str:
        """What happened in a round, such as "Spock vaporizes rock"."""

    def explain(self) -> list[str]:
        """The rules, in sentences."""
        return []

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
        return compress("\n".join(f"{r.a} {r.b} {r.deal}" for r in rounds).encode())

    def unpack(self, packed: bytes) -> list[Round]:
        lines = (line.split(" ", 2) for line in zlib.decompress(packed).decode().splitlines())
        return [Round(a, b, deal, self.outcome(a, b, deal)) for a, b, deal in lines]

    def unpack_columns(self, packed: bytes) -> Any:
        """Three sequences of numbers: each bot's moves as positions, and the outcomes."""
        rounds, positions = self.unpack(packed), self.positions
        return [positions[r.a] for r in rounds], [positions[r.b] for r in rounds], [r.outcome for r in rounds]


def compress(data: bytes) -> bytes:
    """Moves have few repeats worth searching for, so coding them by frequency alone is smaller and faster."""
    packer = zlib.compressobj(strategy=zlib.Z_HUFFMAN_ONLY)
    return packer.compress(data) + packer.flush()
