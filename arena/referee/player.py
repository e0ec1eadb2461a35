"""What the match loop needs of a bot, wherever it runs."""

from typing import Protocol

from arena.records import Fault, FaultKind

GARBLED = Fault(FaultKind.ILLEGAL_MOVE, "wrote something other than a move to its connection with the referee")


class Player(Protocol):
    def send(self, request: bytes) -> None:
        """Ask for the next moves."""

    def receive(self) -> bytes | None:
        """The moves asked for, of the right size but not yet known to be legal; or None after a fault."""

    def accuse(self, fault: Fault) -> None:
        """Record a fault that the referee found."""
