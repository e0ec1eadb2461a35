"""Some matches played in lockstep, round by round, until they end or a bot commits a fault."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from arena.games import CallingGame, HandGame, MatchRules, Round, transcript
from arena.referee.isolated import GARBLED
from arena.referee.player import Player
from arena.referee.sprinting import sprint
from arena.referee.trusted import TrustedPlayer
from arena.seat import wire


@dataclass(frozen=True)
class Played:
    """The rounds of one match that were completed. Wins and losses are the first bot's."""

    rounds: int
    wins: int
    losses: int
    moves: bytes


UNPLAYED = Played(0, 0, 0, transcript.pack_calls([]))


@dataclass(frozen=True)
class Dealing:
    """What the referee alone knows of a match."""

    seed: int
    opener: int
    """Which bot, 0 or 1, calls first in the first round."""


def reply_size(rules: MatchRules, matches: int) -> int:
    """The bytes in a seat's answer."""
    return matches * (1 if isinstance(rules.game, HandGame) else wire.CALL.size)


def play(rules: MatchRules, a: Player, b: Player, dealings: Sequence[Dealing], rounds: int) -> list[Played]:
    """Play up to `rounds` rounds of each match."""
    game, width = rules.game, len(dealings)
    if not isinstance(game, HandGame):
        return _call(rules, game, (a, b), dealings, rounds)
    if isinstance(a, TrustedPlayer) and isinstance(b, TrustedPlayer) and width > 1 and rounds and not rules.best_of:
        return _tallied(game, sprint(a, b, rounds))
    return _tallied(game, _throw(rules, game, a, b, width, rounds))


def _throw(
    rules: MatchRules, game: HandGame, a: Player, b: Player, width: int, rounds: int
) -> list[tuple[bytes, bytes]]:
    legal = bytes(range(len(game.gestures)))
    race = _Race(rules, game, width) if rules.best_of else None
    thrown_a, thrown_b = bytearray(), bytearray()
    for_a = for_b = bytes(width)
    for _ in range(rounds):
        a.send(for_a)
        b.send(for_b)
        from_a, from_b = a.receive(), b.receive()
        if from_a is None or from_b is None:
            break
        if (from_a + from_b).strip(legal):
            for player in (player for player, reply in ((a, from_a), (b, from_b)) if reply.strip(legal)):
                player.accuse(GARBLED)
            break
        thrown_a += from_a
        thrown_b += from_b
        for_a, for_b = (from_b, from_a) if race is None else race.next_requests(from_a, from_b)
        if race and race.over:
            break
    lengths = enumerate(race.rounds if race else [rounds] * width)
    return [(bytes(thrown_a[at::width][:last]), bytes(thrown_b[at::width][:last])) for at, last in lengths]


def _tallied(game: HandGame, matches: list[tuple[bytes, bytes]]) -> list[Played]:
    ours, theirs = (np.frombuffer(b"".join(side), np.uint8) for side in zip(*matches, strict=True))
    outcomes = np.array(game.matrix, np.int8).take(ours.astype(np.intp) * len(game.gestures) + theirs).tobytes()
    played, start = [], 0
    for a, b in matches:
        own = outcomes[start : (start := start + len(a))]
        played.append(Played(len(a), own.count(1), own.count(0xFF), transcript.pack_throws(a, b)))
    return played


class _Race:
    """Best-of matches end at different rounds, so they are scored as they go."""

    def __init__(self, rules: MatchRules, game: HandGame, width: int) -> None:
        self._rules, self._payoffs = rules, game.matrix
        self._tallies = {match: {1: 0, 0: 0, -1: 0} for match in range(width)}
        self.rounds = [0] * width
        self.over = False

    def next_requests(self, from_a: bytes, from_b: bytes) -> tuple[bytes, bytes]:
        for match, tally in list(self._tallies.items()):
            self.rounds[match] += 1
            tally[self._payoffs[from_a[match]][from_b[match]]] += 1
            if self._rules.decided(tally[1], tally[-1], tally[0]):
                del self._tallies[match]
        self.over = not self._tallies
        return self._unfinished(from_b), self._unfinished(from_a)

    def _unfinished(self, throws: bytes) -> bytes:
        return bytes(throw if match in self._tallies else wire.SKIP for match, throw in enumerate(throws))


class _Calling:
    """One Penney match in progress."""

    def __init__(self, rules: MatchRules, game: CallingGame, dealing: Dealing) -> None:
        self._rules, self._game = rules, game
        self._rng, self._opener = Random(dealing.seed), dealing.opener
        self._calls = [wire.NO_CALL, wire.NO_CALL]
        self._last_calls = [wire.NO_CALL, wire.NO_CALL]
        self._rounds: list[Round] = []
        self._tally = {1: 0, 0: 0, -1: 0}

    @property
    def caller(self) -> int | None:
        """Whose turn it is, or None when the match is over."""
        if self._rules.decided(self._tally[1], self._tally[-1], self._tally[0]):
            return None
        first = (self._opener + len(self._rounds)) % 2
        return first if self._calls[first] == wire.NO_CALL else 1 - first

    def request(self, side: int) -> bytes:
        facing = self._calls[1 - side] if side == self.caller else wire.NOT_YOUR_TURN
        outcome = self._rounds[-1].outcome if self._rounds else 0
        return wire.CALL_REQUEST.pack(facing, self._last_calls[1 - side], -outcome if side else outcome)

    def accept(self, side: int, call: int) -> bool:
        """Take a call if it is legal, and deal once both are in."""
        if call >= len(self._game.calls) or call == self._calls[1 - side]:
            return False
        self._calls[side] = call
        if wire.NO_CALL not in self._calls:
            a, b = (self._game.calls[position] for position in self._calls)
            deal = self._game.deal(self._rng, a, b)
            self._rounds.append(Round(a, b, deal, outcome := self._game.outcome(a, b, deal)))
            self._tally[outcome] += 1
            self._last_calls, self._calls = self._calls, [wire.NO_CALL, wire.NO_CALL]
        return True

    def played(self) -> Played:
        return Played(len(self._rounds), self._tally[1], self._tally[-1], transcript.pack_calls(self._rounds))


def _call(
    rules: MatchRules, game: CallingGame, players: tuple[Player, Player], dealings: Sequence[Dealing], rounds: int
) -> list[Played]:
    matches = [_Calling(rules, game, dealing) for dealing in dealings]
    for _ in range(2 * rounds):
        if not _take_calls(players, matches):
            break
    return [match.played() for match in matches]


def _take_calls(players: tuple[Player, Player], matches: list[_Calling]) -> bool:
    """Get the next call in every match, and say whether play goes on."""
    callers = [match.caller for match in matches]
    sides = [side for side in (0, 1) if side in callers]
    for side in sides:
        players[side].send(b"".join(match.request(side) for match in matches))
    for side, reply in [(side, players[side].receive()) for side in sides]:
        if reply is None:
            return False
        for match, caller, (call,) in zip(matches, callers, wire.CALL.iter_unpack(reply), strict=True):
            if caller == side and not match.accept(side, call):
                players[side].accuse(GARBLED)
                return False
    return bool(sides)
