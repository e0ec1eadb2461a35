"""The hand game's fast path. A reply is a byte for each match's throw, and becomes the opponent's next request."""

from collections.abc import Sequence
from typing import cast

from arena.games.hand.game import HandGame
from arena.games.interface import compress
from arena.games.match import MatchRules
from arena.games.messages import BotCopy, BotSide, CompletedRounds, MatchSetup, RefereeSide, Requests


class FastBotSide(BotSide):
    def __init__(self, rules: MatchRules, copies: Sequence[BotCopy]) -> None:
        super().__init__(rules, copies)
        self.request_size = len(copies)
        self.matrix = cast(HandGame, rules.game).matrix
        self.spellings: dict[object, int] = {gesture: at for at, gesture in enumerate(rules.game.moves)}
        self.players = [(move, view, view.mine, view.theirs) for move, view, _ in self.copies]
        self._names = rules.game.moves
        self._last = b""
        self._round = 0

    @staticmethod
    def reply_size(matches: int) -> int:
        return matches

    @staticmethod
    def size_of(start: bytes, matches: int) -> int:
        return matches

    def answer(self, request: bytes) -> bytes:
        """Most of a tournament's time that isn't the bots' own is spent in this loop."""
        # Local names are faster to read in the loop than attributes.
        names = self._names
        payoffs = self.matrix
        spellings = self.spellings
        now = self._round
        thrown = []
        if not now:
            thrown = [self.read(move(view)) for move, view, _, _ in self.players]
        for (move, view, mine, theirs), own, other in zip(self.players, self._last, request):  # noqa: B905
            mine.append(names[own])
            theirs.append(names[other])
            view.score += payoffs[own][other]
            view.round = now
            gesture = move(view)
            try:
                thrown.append(spellings[gesture])
            except (KeyError, TypeError):
                thrown.append(self.read(gesture))
        self._round = now + 1
        self._last = reply = bytes(thrown)
        return reply

    def read(self, returned: object) -> int:
        """The position of a gesture that wasn't returned by its exact name."""
        position = self.spellings[self.game.read_move(returned)]
        if type(returned) is str and len(self.spellings) < 1000:
            self.spellings[returned] = position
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

    def reply_with(self, position: int) -> bytes:
        return bytes([position])

    def facing(self) -> None:
        return None

    def last_round(self) -> tuple[int, int, int, str]:
        a, b = self._thrown_a[-1], self._thrown_b[-1]
        return a, b, self._matrix[a][b], ""

    def play_directly(self, a: FastBotSide, b: FastBotSide) -> None:
        """Plays two trusted bots in one loop, which is faster than lockstep when there are no pipes."""
        names = self.game.moves
        payoffs = a.matrix
        spellings = a.spellings
        width = self._width
        all_a, all_b = bytearray(width * self._rounds_left), bytearray(width * self._rounds_left)
        for at, (player_a, player_b) in enumerate(zip(a.players, b.players, strict=True)):
            move_a, view_a, mine_a, theirs_a = player_a
            move_b, view_b, mine_b, theirs_b = player_b
            thrown_a, thrown_b = [], []
            for now in range(self._rounds_left):
                view_a.round = view_b.round = now
                returned_a, returned_b = move_a(view_a), move_b(view_b)
                try:
                    x, y = spellings[returned_a], spellings[returned_b]
                except (KeyError, TypeError):
                    x, y = a.read(returned_a), a.read(returned_b)
                thrown_a.append(x)
                thrown_b.append(y)
                name_a, name_b = names[x], names[y]
                outcome = payoffs[x][y]
                mine_a.append(name_a)
                theirs_a.append(name_b)
                mine_b.append(name_b)
                theirs_b.append(name_a)
                view_a.score += outcome
                view_b.score -= outcome
            # The next match reuses this memory, where a hundred histories kept to the end would all be new pages.
            for history in (mine_a, theirs_a, mine_b, theirs_b):
                history.clear()
            all_a[at::width], all_b[at::width] = thrown_a, thrown_b
        self._thrown_a, self._thrown_b = all_a, all_b

    def completed(self) -> list[CompletedRounds]:
        import numpy as np

        a, b = (np.frombuffer(thrown, np.uint8).reshape(-1, self._width) for thrown in (self._thrown_a, self._thrown_b))
        outcomes = np.array(self._matrix, np.int16).take(a.astype(int) * len(self._legal) + b)
        totals = zip(*(each.sum(axis=0).tolist() for each in (outcomes > 0, outcomes < 0, outcomes)), strict=True)
        return [
            CompletedRounds(len(a), wins, losses, score, compress(a[:, at].tobytes() + b[:, at].tobytes()))
            for at, (wins, losses, score) in enumerate(totals)
        ]
