"""What every convention provides, and what it is given to work with."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from types import CodeType, FunctionType
from typing import Any

from arena.formats.outline import Outline
from arena.games import Game
from arena.text import suggestion

CLASSIC = ("rock", "paper", "scissors")
IN_ENTRY_CHECK = "__in_entry_check__"
"""A global name that is set while a bot is only being started, to see whether it can be."""


class BotError(Exception):
    """A bot is put together wrongly; the message tells its author how."""


@dataclass(frozen=True)
class Copy:
    """The makings of one fresh copy of a bot. Its file has not been run yet."""

    source: bytes
    compile: Callable[[], CodeType]
    namespace: dict[str, Any]
    entry: str
    params: dict[str, Any]
    game: Game | None
    """None in the entry check, which only starts the bot."""
    rounds: int
    move_time: float
    players: tuple[str, ...] = ()
    """In a notebook, the names that were found to play. Other functions may be defined after them."""

    def run(self) -> dict[str, Any]:
        """Run the file and return its globals."""
        if self.game is None:
            self.namespace[IN_ENTRY_CHECK] = True
        exec(self.compile(), self.namespace)
        return self.namespace

    def entry_point(self) -> Any:
        """Run the file and return the function or class that was chosen from it."""
        if self.entry not in self.run():
            raise BotError(f"running the file does not define {self.entry}")
        return self.namespace[self.entry]


@dataclass(frozen=True)
class Bot:
    """A started copy: `move`, `choose` or both, each taking a view, and the entry point they came from."""

    functions: dict[str, Callable[[Any], object]]
    entry: str


class Confidence(IntEnum):
    POSSIBLE = 1
    """The shape fits, but a helper module could have it too."""
    SURE = 2


@dataclass(frozen=True)
class Recognition:
    """The players that a convention sees in a file; an empty name leaves the choice to `start`."""

    players: tuple[str, ...]
    confidence: Confidence = Confidence.SURE


@dataclass(frozen=True)
class Convention:
    name: str
    recognise: Callable[[Outline, str], Recognition | None]
    """Given a file, and the entry point if the user named one."""
    start: Callable[[Copy], Bot]
    sits_out: Callable[[Outline, Game], str] | None = None
    """Why it can't play a game that it has a function for, or nothing if it can."""
    players: Callable[[Outline], tuple[str, ...]] = lambda outline: ()
    """The names that it will call where recognition chose none, if the source shows them."""
    hint: Callable[[Outline, str], str] = lambda outline, entry: ""
    """A likely mistake in a file that started, given the name that plays."""
    refusal: Callable[[Outline], str] = lambda outline: ""
    """Why a script in which recognition chose no player can't be played, or nothing if it can."""


def check_call(function: Any, call: str, arguments: tuple[None, ...], params: dict[str, Any]) -> None:
    """Refuse at the entry check a function that could never be called as `call` describes."""
    plain = type(function) is FunctionType and not (params or function.__code__.co_kwonlyargcount)
    if plain and function.__code__.co_argcount == len(arguments):
        return
    try:
        signature = inspect.signature(function, follow_wrapped=False)
    except (TypeError, ValueError):
        return
    try:
        signature.bind(*arguments, **params)
    except TypeError as error:
        unknown = next((key for key in params if key not in signature.parameters), "")
        advice = suggestion(unknown, signature.parameters) if unknown else ""
        raise BotError(f"the arena can't call {call}: {error}{advice}") from None


def classic_only(outline: Outline, game: Game) -> str:
    """For conventions with no way to tell a bot of other gestures."""
    classic = game.simultaneous and set(game.moves) == set(CLASSIC)
    if classic and all(game.outcome(CLASSIC[at], CLASSIC[at - 1], "") > 0 for at in range(3)):
        return ""
    return "the format knows only rock, paper and scissors"
