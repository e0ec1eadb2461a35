"""The hand game's fast path. A reply is a byte for each match's throw, and becomes the opponent's next request."""

from collections.abc import Sequence
from typing import cast

from arena.games.hand.game import HandGame
from arena.games.interface import Game, compress
from arena.games.match import MatchRules
from arena.games.messages import BotCopy, BotSide, CompletedRounds, MatchSetup, RefereeSide, Requests, ToldRound


class FastBotSide(BotSide):
    def __init__(self, rules: MatchRules, copies: Sequence[BotCopy]) -> None:
        super().__init__(rules, copies)
        self.request_size = len(copies)
        self._matrix = cast(HandGame, rules.game).matrix
        self._spellings: dict[object, int] = {gesture: at for at, gesture in enumerate(rules.game.moves)}
        self._players = [(move, view, view.mine, view.theirs) for move, view, _ in self.copies]
        self._names = rules.game.moves
        self._last = b""
        self._round = 0

    @staticmethod
    def reply_size(matches: int) -> int:
        return matches

    @staticmethod
    def size_of(start: bytes, matches: int) -> int:
        return matches

    @staticmethod
    def turn_in(game: Game, request: bytes, own_last: str | None) -> tuple[ToldRound | None, None]:
        if own_last is None:
            return None, None
        other = game.moves[request[0]]
        return (own_last, other, "", game.outcome(own_last, other, "")), None

    @staticmethod
    def reply_with(position: int) -> bytes:
        return bytes([position])

    def answer(self, request: bytes) -> bytes:
        """Most of a tournament's time that isn't the bots' own is spent in this loop."""
        # Local names are faster to read in the loop than attributes.
        names = self._names
        payoffs = self._matrix
        spellings = self._spellings
        now = self._round
        thrown = []
        if not now:
            thrown = [self._read(move(view)) for move, view, _, _ in self._players]
        for (move, view, mine, theirs), own, other in zip(self._players, self._last, request):  # noqa: B905
            mine.append(names[own])
            theirs.append(names[other])
            view.score += payoffs[own][other]
            view.round = now
            gesture = move(view)
            try:
                thrown.append(spellings[gesture])
            except (KeyError, TypeError):
                thrown.append(self._read(gesture))
        self._round = now + 1
        self._last = reply = bytes(thrown)
        return reply

    def _read(self, returned: object) -> int:
        """The position of a gesture that wasn't returned by its exact name."""
        position = self._spellings[self.game.read_move(returned)]
        if type(returned) is str and len(self._spellings) < 1000:
            self._spellings[returned] = position
        return position


class FastRefereeSide(RefereeSide):
    bot_side = FastBotSide

    def __init__(self, rules: MatchRules, setups: Sequence[MatchSetup]) -> None:
        super().__init__(rules, ())
        self._rounds_left = rules.rounds
        self._width = len(setups)
        self._legal = bytes(range(len(rules.game.moves)))
        self._thrown_a, self._thrown_b = bytearray(), bytearray()
        self._matrix = cast(HandGame, rules.game).matrix

    def first_requests(self) -> Requests | None:
        return (bytes(self._width),) * 2 if self._rounds_left else None

    def next_requests(self, from_a: bytes, from_b: bytes) -> Requests | None:
        if (from_a + from_b).strip(self._legal):
            self.garbled = [side for side, reply in enumerate((from_a, from_b)) if reply.strip(self._legal)]
            return None
        self._thrown_a += from_a
        self._thrown_b += from_b
        self._rounds_left -= 1
        return (from_b, from_a) if self._rounds_left else None

    def divide(self, request: bytes, seats: Sequence[Sequence[slice]]) -> list[bytes]:
        return [b"".join([request[span] for span in spans]) for spans in seats]

    def facing(self) -> None:
        return None

    def last_round(self) -> tuple[int, int, int, str]:
        a, b = self._thrown_a[-1], self._thrown_b[-1]
        return a, b, self._matrix[a][b], ""

    def completed(self) -> list[CompletedRounds]:
        import numpy as np

        a, b = (np.frombuffer(thrown, np.uint8).reshape(-1, self._width) for thrown in (self._thrown_a, self._thrown_b))
        outcomes = np.array(self._matrix, np.int16).take(a.astype(int) * len(self._legal) + b)
        totals = zip(*(each.sum(axis=0).tolist() for each in (outcomes > 0, outcomes < 0, outcomes)), strict=True)
        return [
            CompletedRounds(len(a), wins, losses, score, compress(a[:, at].tobytes() + b[:, at].tobytes()))
            for at, (wins, losses, score) in enumerate(totals)
        ]
