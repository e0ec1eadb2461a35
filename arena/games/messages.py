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
ToldRound = tuple[str, str, str, int]
"""A `Round` without what was `chosen`, which no bot is told."""
Turn = tuple[ToldRound | None, str | None] | None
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


def encode_request(turns: list[Turn]) -> bytes:
    body = marshal.dumps(turns)
    return _LENGTH.pack(len(body)) + body


def turn_after(last: Round | None, facing: str | None) -> Turn:
    return (last[:4] if last else None, facing)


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

    # A caller that plays one match by other means than a view uses these two.

    @staticmethod
    def turn_in(game: Game, request: bytes, own_last: str | None) -> tuple[ToldRound | None, str | None]:
        """The last round and the move that the bot faces. `own_last` is its last answer."""
        (turn,) = marshal.loads(request[_LENGTH.size :])
        last, facing = turn
        return last, facing

    @staticmethod
    def reply_with(position: int) -> bytes:
        return struct.pack(">H", position)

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
    """One match in progress. It writes each bot's next turn into `turns`, at its own position."""

    def __init__(self, rules: MatchRules, setup: MatchSetup, turns: Sequence[list[Turn]], position: int) -> None:
        self._rules = rules
        self._openers = setup.openers
        self._rng = Random(setup.seed)
        self._game = rules.game.draw_secrets(self._rng)
        self._is_simultaneous = self._game.simultaneous
        self._turns_a, self._turns_b = turns
        self.position = position
        self.past: tuple[list[Round], list[Round]] = [], []
        """The rounds as each bot saw them."""
        self._wins = self._losses = self._score = 0
        self.facing: str | None = None
        self.is_over = False
        self._begin_round(None, None)

    def advance(self, a: str | None, b: str | None) -> None:
        """Take the legal moves of the bots whose turn it was. Then pass the turn on, or deal if both moves are in."""
        if self._is_simultaneous or self.facing is not None:
            self._deal(a or self.facing or "", b or self.facing or "")
            return
        self.facing = a or b
        second = 1 if a else 0
        past = self.past[second]
        turn = turn_after(past[-1] if past else None, self.facing)
        self._turns_a[self.position], self._turns_b[self.position] = (None, turn) if second else (turn, None)

    def completed(self) -> CompletedRounds:
        rounds = self.past[0]
        return CompletedRounds(len(rounds), self._wins, self._losses, self._score, self._game.pack(rounds))

    def _deal(self, chosen_a: str, chosen_b: str) -> None:
        game = self._game
        rng = self._rng
        a = game.add_noise(chosen_a, rng)
        b = game.add_noise(chosen_b, rng)
        deal = game.deal(rng, a, b)
        outcome = game.outcome(a, b, deal)
        is_as_chosen = a == chosen_a and b == chosen_b
        self.past[0].append(Round(a, b, deal, outcome, None if is_as_chosen else (chosen_a, chosen_b)))
        self.past[1].append(Round(b, a, deal, -outcome, None if is_as_chosen else (chosen_b, chosen_a)))
        self._score += outcome
        if outcome > 0:
            self._wins += 1
        elif outcome < 0:
            self._losses += 1
        self._begin_round((a, b, deal, outcome), (b, a, deal, -outcome))

    def _begin_round(self, last_a: ToldRound | None, last_b: ToldRound | None) -> None:
        played = len(self.past[0])
        self.facing = None
        self.is_over = self._rules.is_over(self._wins, self._losses, played - self._wins - self._losses)
        a_moves = b_moves = not self.is_over
        if not (self._is_simultaneous or self.is_over):
            b_moves = self._openers[played % len(self._openers)] == 1
            a_moves = not b_moves
        self._turns_a[self.position] = (last_a, None) if a_moves else None
        self._turns_b[self.position] = (last_b, None) if b_moves else None


class RefereeSide:
    """The referee's end. It trusts nothing in a reply but its size."""

    bot_side = BotSide

    def __init__(self, rules: MatchRules, setups: Sequence[MatchSetup]) -> None:
        self.game = rules.game
        self.garbled: list[int] = []
        """The bots, 0 or 1, whose last reply was not a legal move."""
        self._turns: tuple[list[Turn], list[Turn]] = [None] * len(setups), [None] * len(setups)
        self._matches = [_MatchState(rules, setup, self._turns, at) for at, setup in enumerate(setups)]
        self._playing = [match for match in self._matches if not match.is_over]

    def first_requests(self) -> Requests | None:
        for_a, for_b = (encode_request(own) if any(own) else b"" for own in self._turns)
        return (for_a, for_b) if for_a or for_b else None

    def next_requests(self, from_a: bytes, from_b: bytes) -> Requests | None:
        """Take the replies, and give the next requests, or None if play has ended."""
        moves_a, moves_b = self._moves_in(from_a, 0), self._moves_in(from_b, 1)
        if self.garbled:
            return None
        for match, a, b in zip(self._playing, moves_a, moves_b, strict=True):
            match.advance(a, b)
        self._playing = [match for match in self._playing if not match.is_over]
        return self.first_requests()

    def _moves_in(self, reply: bytes, side: int) -> list[str | None]:
        """For each match that is being played, the side's move if it was to make one. An illegal one garbles it."""
        objection = self.game.objection
        turns = self._turns[side]
        replied = decode_reply(self.game, reply)
        moves: list[str | None] = []
        for match in self._playing:
            if turns[match.position] is None:
                moves.append(None)
                continue
            move = replied[match.position]
            if move is None or objection(move, match.facing, match.past[side]):
                self.garbled.append(side)
                break
            moves.append(move)
        return moves

    def divide(self, request: bytes, seats: Sequence[Sequence[slice]]) -> list[bytes]:
        """A side's request as one for each of several seats, given the matches that each plays."""
        items = marshal.loads(request[_LENGTH.size :])
        shares = ([item for span in spans for item in items[span]] for spans in seats)
        return [encode_request(share) if any(share) else b"" for share in shares]

    # A caller that plays one match a move at a time, in a bot's place, uses these three.

    def reply_with(self, position: int) -> bytes:
        return self.bot_side.reply_with(position)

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
