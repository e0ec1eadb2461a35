"""One bot's side of a table: a fresh copy and a view for each match, all moving in lockstep."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from random import Random
from typing import Any

from arena.games import CallingGame, HandGame, MatchRules
from arena.records import Fault
from arena.seat import wire
from arena.seat.blame import fault_of
from arena.seat.loading import Loader
from arena.seat.moves import read_call, read_gesture
from arena.seat.views import CallingView, HandView

Player = tuple[Callable[[Any], object], Random]
HandCopy = tuple[Callable[[Any], object], HandView, list[str], list[str]]


class Seat(ABC):
    request_size: int
    """The bytes in each request."""

    @abstractmethod
    def play(self, request: bytes) -> bytes:
        """Record what the request tells of the last round, and give the next moves. Bots' errors pass through."""


class HandSeat(Seat):
    """A request holds the opponent's last gesture in each match, which the first request has none of."""

    def __init__(self, game: HandGame, rounds: int, players: list[Player]) -> None:
        self.request_size = len(players)
        self.game = game
        self.positions: dict[object, int] = {gesture: position for position, gesture in enumerate(game.gestures)}
        views = [HandView(game, rounds, rng) for _, rng in players]
        self.copies: list[HandCopy] = [(m, v, v.mine, v.theirs) for (m, _), v in zip(players, views, strict=True)]
        self._last = b""
        self._round = 0

    def play(self, request: bytes) -> bytes:
        """Most of a tournament's time that isn't the bots' own is spent in this loop."""
        names, payoffs, positions, now = self.game.gestures, self.game.matrix, self.positions, self._round
        thrown, skip = [], wire.SKIP
        for (move, view, mine, theirs), own, other in zip(self.copies, self._last or request, request):  # noqa: B905
            if now:
                if other == skip:
                    thrown.append(0)
                    continue
                mine.append(names[own])
                theirs.append(names[other])
                view.score += payoffs[own][other]
                view.round = now
            gesture = move(view)
            try:
                thrown.append(positions[gesture])
            except (KeyError, TypeError):
                thrown.append(self.read(gesture))
        self._round = now + 1
        self._last = reply = bytes(thrown)
        return reply

    def read(self, returned: object) -> int:
        """The position of a gesture that wasn't returned by its exact name."""
        position = self.positions[read_gesture(returned, self.game)]
        if type(returned) is str and len(self.positions) < 1000:
            self.positions[returned] = position
        return position


class CallingSeat(Seat):
    """Each round takes two requests, and in each match the bot calls in one of them."""

    def __init__(self, game: CallingGame, rounds: int, players: list[Player]) -> None:
        self.request_size = wire.CALL_REQUEST.size * len(players)
        self._game = game
        self._positions = {call: position for position, call in enumerate(game.calls)}
        self._copies = [(choose, CallingView(game, rounds, rng)) for choose, rng in players]
        self._last = [""] * len(players)

    def play(self, request: bytes) -> bytes:
        calls, reply = self._game.calls, b""
        for match, (facing, their_last, outcome) in enumerate(wire.CALL_REQUEST.iter_unpack(request)):
            if facing == wire.NOT_YOUR_TURN:
                reply += wire.CALL.pack(0)
                continue
            choose, view = self._copies[match]
            if their_last != wire.NO_CALL:
                view.mine.append(self._last[match])
                view.theirs.append(calls[their_last])
                view.score += outcome
                view.round += 1
            view.opponent = opponent = None if facing == wire.NO_CALL else calls[facing]
            self._last[match] = call = read_call(choose(view), self._game, opponent)
            reply += wire.CALL.pack(self._positions[call])
        return reply


class Sitting:
    """A bot from its start to its last move, wherever it runs."""

    seat: Seat

    def __init__(self, seating: wire.Seating, path: str) -> None:
        self._seating = seating
        self._path = path
        self._entry = ""

    def start(self) -> wire.Started:
        """Load a copy for each match. Bots' errors pass through."""
        loader = Loader(self._seating, self._path)
        copies = [loader.start(seed) for seed in self._seating.seeds]
        first, _ = copies[0]
        self._entry = first.entry
        if (rules := self._seating.rules) and rules.game.function in first.functions:
            self.seat = _seat(rules, [(bot.functions[rules.game.function], rng) for bot, rng in copies])
        return wire.Started(tuple(first.functions), first.entry)

    def fault(self, error: BaseException) -> Fault:
        """The fault for an error out of `start` or the seat."""
        rules = self._seating.rules
        return fault_of(error, self._seating.program, self._path, self._entry, rules.game.function if rules else "")


def _seat(rules: MatchRules, players: list[Player]) -> Seat:
    if isinstance(rules.game, HandGame):
        return HandSeat(rules.game, rules.rounds, players)
    return CallingSeat(rules.game, rules.rounds, players)
