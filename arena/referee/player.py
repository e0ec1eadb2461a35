"""What the referee needs of a bot, wherever it runs."""

from typing import Protocol

from arena.records import Conduct, Fault, FaultKind
from arena.seat.wire import Started

GARBLED = Fault(FaultKind.ILLEGAL_MOVE, "wrote something other than a move to its connection with the referee")


class Mover(Protocol):
    """All that the match loop uses."""

    def send(self, request: bytes) -> None:
        """Ask for the next moves."""

    def receive(self) -> bytes | None:
        """The moves asked for, of the right size but not yet known to be legal; or None after a fault."""

    def accuse(self, fault: Fault) -> None:
        """Record a fault that the referee found."""


class Player(Mover, Protocol):
    def start(self) -> Started | None:
        """Load the bot."""

    def leave(self) -> Conduct:
        """End the bot, and say how it behaved."""
