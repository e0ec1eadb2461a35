"""What the match loop needs of a bot, wherever it runs."""

from collections.abc import Callable
from typing import Protocol

from arena.errors import InputError
from arena.games.messages import BotSide
from arena.records import Fault, FaultKind

GARBLED = Fault(FaultKind.ILLEGAL_MOVE, "wrote something other than a move to its connection with the referee")


class Player(Protocol):
    def send(self, request: bytes) -> None:
        """Ask for the next moves."""

    def receive(self) -> bytes | None:
        """The moves asked for, of the right size but not yet known to be legal; or None after a fault."""

    def accuse(self, fault: Fault) -> None:
        """Record a fault that the referee found."""


class ScriptedPlayer:
    """The arena's own function in a bot's place. Its errors pass through, and it stops when `go_on` says so."""

    def __init__(self, side: BotSide, go_on: Callable[[], bool] = lambda: True) -> None:
        self._side, self._go_on = side, go_on
        self._request = b""

    def send(self, request: bytes) -> None:
        self._request = request

    def receive(self) -> bytes | None:
        return self._side.answer(self._request) if self._go_on() else None

    def accuse(self, fault: Fault) -> None:
        raise InputError(f"the script {fault.message}")
