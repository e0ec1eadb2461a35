"""One bot in its sandbox, asked for a move at a time. Its clock runs only while it is being waited for."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from arena.games import CallingGame, HandGame, MatchRules, Round
from arena.records import Conduct, Limits, Program
from arena.referee import tables
from arena.referee.clock import watching
from arena.referee.isolated import GARBLED, IsolatedPlayer
from arena.referee.launching import Launcher
from arena.seat import wire


class Sparring:
    """A bot's side of one match. `conduct` is known once the `sparring` block has ended."""

    def __init__(self, player: IsolatedPlayer, rules: MatchRules) -> None:
        self.conduct = Conduct()
        self._player, self._game = player, rules.game
        self._playing = False
        self._moves = 0

    def move(self, last: Round | None, facing: str | None = None) -> str | None:
        """The next move, or None after a fault. In `last`, the round before, the bot is `a`."""
        if not self._playing:
            return None
        game = self._game
        self._player.send(
            _throw_request(game, last) if isinstance(game, HandGame) else _call_request(game, last, facing)
        )
        if (reply := self._player.receive()) is not None:
            legal, position = game.gestures if isinstance(game, HandGame) else game.calls, int.from_bytes(reply)
            if position < len(legal) and legal[position] != facing:
                self._moves += 1
                return legal[position]
            self._player.accuse(GARBLED)
        self._playing = False
        return None

    def _start(self) -> None:
        self._playing = self._player.start() is not None

    def _leave(self) -> None:
        conduct = self._player.leave()
        self.conduct = replace(conduct, fault=conduct.fault and replace(conduct.fault, round=self._moves))


@contextmanager
def sparring(program: Program, rules: MatchRules, seed: int, limits: Limits, launcher: Launcher) -> Iterator[Sparring]:
    """Start a bot that has a function for this game, and end its process on the way out."""
    player = IsolatedPlayer(wire.Seating(program, rules, (seed,), limits), tables.reply_size(rules, 1), launcher)
    bot = Sparring(player, rules)
    try:
        with watching([player.clock]):
            bot._start()
            yield bot
    finally:
        bot._leave()


def _throw_request(game: HandGame, last: Round | None) -> bytes:
    return bytes([game.gestures.index(last.b) if last else 0])


def _call_request(game: CallingGame, last: Round | None, facing: str | None) -> bytes:
    now, before = (game.calls.index(call) if call else wire.NO_CALL for call in (facing, last.b if last else None))
    return wire.CALL_REQUEST.pack(now, before, last.outcome if last else 0)
