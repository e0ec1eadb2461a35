"""The bots on one side of a block, which the match loop sees as one player."""

from collections.abc import Sequence

from arena.games.messages import RefereeSide
from arena.records import Fault
from arena.referee.player import Player


class SeveralSeats:
    """Gives each seat its own matches' part of a request, and joins their replies in the order of the matches.

    `seats` has each player with the positions of its fixtures, each of which is `repetitions` matches.
    """

    def __init__(self, matches: RefereeSide, seats: Sequence[tuple[Player, Sequence[int]]], repetitions: int) -> None:
        self._divide = matches.divide
        self._players = [player for player, _ in seats]
        self._spans = [[_span(fixture, repetitions) for fixture in own] for _, own in seats]
        size = matches.bot_side.reply_size(repetitions)
        self._silences = [bytes(size * len(own)) for _, own in seats]
        """What stands for the reply of a seat that had no move to make."""
        pieces = {
            fixture: (seat, _span(at, size)) for seat, (_, own) in enumerate(seats) for at, fixture in enumerate(own)
        }
        self._pieces = [pieces[fixture] for fixture in sorted(pieces)]
        """For each fixture: its seat, and its part of that seat's reply."""
        self._requests: list[bytes] = []

    def send(self, request: bytes) -> None:
        self._requests = self._divide(request, self._spans)
        for player, own in zip(self._players, self._requests, strict=True):
            if own:
                player.send(own)

    def receive(self) -> bytes | None:
        replies = self._silences.copy()
        is_whole = True
        # On one core the last seat answers last, so waiting for it first wakes the referee only once.
        for seat in reversed(range(len(replies))):
            if not self._requests[seat]:
                continue
            reply = self._players[seat].receive()
            if reply is None:
                is_whole = False
            else:
                replies[seat] = reply
        return b"".join([replies[seat][piece] for seat, piece in self._pieces]) if is_whole else None

    def accuse(self, fault: Fault) -> None:
        """The referee knows only the side. Playing the matches again, one at a time, finds the bot."""
        for player in self._players:
            player.accuse(fault)


def _span(position: int, size: int) -> slice:
    return slice(position * size, (position + 1) * size)
