"""What the referee needs of a bot, wherever it runs."""

from typing import Protocol

from arena.records import Conduct, Fault
from arena.seat.wire import Started


class Player(Protocol):
    """One side of a table. After a fault, `receive` gives None and `leave` tells what happened."""

    def start(self) -> Started | None:
        """Load the bot."""

    def send(self, request: bytes) -> None:
        """Ask for the next moves."""

    def receive(self) -> bytes | None:
        """The moves asked for: as many bytes as the table expects, but not yet known to be legal."""

    def accuse(self, fault: Fault) -> None:
        """Record a fault that the table found."""

    def leave(self) -> Conduct:
        """End the bot, and say how it behaved."""
