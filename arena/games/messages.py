"""The messages between the referee and a bot, which serve any game, and the code at each end.

One message carries the next move of several matches, which are then said to be played in lockstep. A request is its
length, then a marshalled list with an item for each match. A reply holds a move's position for each match.
"""

import marshal
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from arena.games.interface import Game, IllegalMove, Round
from arena.games.match import MatchRules

_LENGTH = struct.Struct(">I")
BotCopy = tuple[Callable[[Any], object], Random]
"""One copy of a bot: its function for the game, and the generator for its view."""
Turn = tuple[Round | None, str | None] | None
"""If the bot is to move in a match: the last round, in which it is `a`, and the move that it faces."""
Requests = tuple[bytes, bytes]
"""For each bot. An empty request is not sent, and gets an empty reply."""


@dataclass(frozen=True)
class MatchSetup:
    """What the referee alone knows of a match."""

    seed: int | str
    openers: Sequence[int]
    """Which bot, 0 or 1, opens each round. The pattern repeats."""


@dataclass(frozen=True)
class CompletedRounds:
    """The rounds of one match that were completed. Wins, losses and the score are the first bot's."""

    rounds: int
    wins: int
    losses: int
    score: int
    moves: bytes


def encode_request(turns: Sequence[Turn]) -> bytes:
    items: list[Any] = []
    for turn in turns:
        if turn is None:
            items.append(None)
        else:
            last, facing = turn
            items.append((last[:4] if last else None, facing))  # the slice leaves out `chosen`
    return _framed(items)


def _framed(items: Sequence[Any]) -> bytes:
    body = marshal.dumps(items)
    return _LENGTH.pack(len(body)) + body


def decode_reply(game: Game, reply: bytes) -> list[str | None]:
    """The move in each match, or None where the bytes are not one."""
    moves = game.moves
    return [moves[at] if at < len(moves) else None for at in struct.unpack(f">{len(reply) // 2}H", reply)]


class BotSide:
    """The bot's end: a fresh copy and a view for each match. The bot's errors pass through."""

    request_size = 0
    """The bytes in every request, if they are all of one size."""

    def __init__(self, rules: MatchRules, copies: Sequence[BotCopy]) -> None:
        self.game = rules.game
        self.copies = [(function, rules.game.view(rules.rounds, rng), list[Round]()) for function, rng in copies]

    @staticmethod
    def reply_size(matches: int) -> int:
        return 2 * matches

    @staticmethod
    def size_of(start: bytes, matches: int) -> int:
        """The size of the whole request that begins with these bytes."""
        return _LENGTH.size + int(_LENGTH.unpack_from(start)[0])

    def answer(self, request: bytes) -> bytes:
        game = self.game
        positions = game.positions
        reply = []
        for (function, view, past), turn in zip(self.copies, marshal.loads(request[_LENGTH.size :]), strict=True):
            if turn is None:
                reply.append(0)
                continue
            last_fields, facing = turn
            last = Round(*last_fields) if last_fields else None
            if last:
                past.append(last)
            game.update_view(view, last, facing)
            returned = function(view)
            move = returned if type(returned) is str and returned in positions else game.read_move(returned)
            if objection := game.objection(move, facing, past):
                raise IllegalMove(returned, objection)
            reply.append(positions[move])
        return struct.pack(f">{len(reply)}H", *reply)


class _MatchState:
    """One match in progress."""

    def __init__(self, rules: MatchRules, setup: MatchSetup) -> None:
        self._rules = rules
        self._openers = setup.openers
        self._rng = Random(setup.seed)
        self._game = rules.game.draw_secrets(self._rng)
        self.past: tuple[list[Round], list[Round]] = [], []
        """The rounds as each bot saw them."""
        self._wins = self._losses = 0
        self.held: dict[int, str] = {}
        self.facing: str | None = None
        self.turns: list[Turn] = [None, None]
        self._begin_round()

    def accept(self, side: int, move: str | None) -> bool:
        """Take a move if it is legal."""
        if move is None or self._game.objection(move, self.facing, self.past[side]):
            return False
        self.held[side] = move
        return True

    def advance(self) -> None:
        """Pass the turn to the second mover, or deal if both moves are in."""
        if len(self.held) == 1:
            ((opener, self.facing),) = self.held.items()
            self.turns = [None, None]
            self._ask(1 - opener)
        else:
            game = self._game
            rng = self._rng
            chosen = (self.held[0], self.held[1])
            a = game.add_noise(chosen[0], rng)
            b = game.add_noise(chosen[1], rng)
            deal = game.deal(rng, a, b)
            outcome = game.outcome(a, b, deal)
            played = Round(a, b, deal, outcome, None if (a, b) == chosen else chosen)
            self.past[0].append(played)
            self.past[1].append(played.swapped())
            if outcome > 0:
                self._wins += 1
            elif outcome < 0:
                self._losses += 1
            self._begin_round()

    def completed(self) -> CompletedRounds:
        rounds = self.past[0]
        score = sum(played.outcome for played in rounds)
        return CompletedRounds(len(rounds), self._wins, self._losses, score, self._game.pack(rounds))

    def _begin_round(self) -> None:
        played = len(self.past[0])
        self.held = {}
        self.facing = None
        self.turns = [None, None]
        if self._rules.is_over(self._wins, self._losses, played - self._wins - self._losses):
            return
        if self._game.simultaneous:
            self._ask(0)
            self._ask(1)
        else:
            self._ask(self._openers[played % len(self._openers)])

    def _ask(self, side: int) -> None:
        past = self.past[side]
        last = past[-1] if past else None
        self.turns[side] = (last, self.facing)


class RefereeSide:
    """The referee's end. It trusts nothing in a reply but its size."""

    bot_side = BotSide
    play_directly: Callable[[Any, Any], None] | None = None
    """Given the two bots' ends, plays all the matches with no messages, if that is faster in one process."""

    def __init__(self, rules: MatchRules, setups: Sequence[MatchSetup]) -> None:
        self.game = rules.game
        self.garbled: list[int] = []
        """The bots, 0 or 1, whose last reply was not a legal move."""
        self._matches = [_MatchState(rules, setup) for setup in setups]

    def first_requests(self) -> Requests | None:
        turns = [[match.turns[side] for match in self._matches] for side in (0, 1)]
        for_a, for_b = (encode_request(own) if any(own) else b"" for own in turns)
        return (for_a, for_b) if for_a or for_b else None

    def next_requests(self, from_a: bytes, from_b: bytes) -> Requests | None:
        """Take the replies, and give the next requests, or None if play has ended."""
        for side, reply in enumerate((from_a, from_b)):
            moves = zip(self._matches, decode_reply(self.game, reply), strict=False)
            if not all(match.accept(side, move) for match, move in moves if match.turns[side]):
                self.garbled.append(side)
        if self.garbled:
            return None
        for match in self._matches:
            if match.held:
                match.advance()
        return self.first_requests()

    def divide(self, request: bytes, seats: Sequence[Sequence[slice]]) -> list[bytes]:
        """A side's request as one for each of several seats, given the matches that each plays."""
        items = marshal.loads(request[_LENGTH.size :])
        shares = ([item for span in spans for item in items[span]] for spans in seats)
        return [_framed(share) if any(share) else b"" for share in shares]

    # A caller that plays one match a move at a time, in a bot's place, uses these three.

    def reply_with(self, position: int) -> bytes:
        return struct.pack(">H", position)

    def facing(self) -> str | None:
        """The move that opened this round, if the other is still to come."""
        return self._matches[0].facing

    def last_round(self) -> tuple[int, int, int, str]:
        """The positions of the moves as they were made, what the first bot gained, and the deal."""
        played = self._matches[0].past[0][-1]
        positions = self.game.positions
        return positions[played.a], positions[played.b], played.outcome, played.deal

    def completed(self) -> list[CompletedRounds]:
        return [match.completed() for match in self._matches]


def referee_side(rules: MatchRules, setups: Sequence[MatchSetup]) -> RefereeSide:
    """The referee's end of the fastest messages that suit these matches."""
    fast = None if rules.best_of else rules.game.fast_messages()
    side_class = fast or RefereeSide
    return side_class(rules, setups)
