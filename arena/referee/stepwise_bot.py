"""One bot in its sandbox, asked for a move at a time. Its clock runs only while it is being waited for."""

from contextlib import ExitStack
from dataclasses import replace

from arena.games import MatchRules, Round
from arena.games.messages import decode_reply, encode_request
from arena.records import BotReport, Limits, Program
from arena.referee.clock import watching
from arena.referee.player import GARBLED
from arena.referee.sandboxed_player import SandboxedPlayer
from arena.sandbox.interface import Sandbox
from arena.seat import protocol


class StepwiseBot:
    """A bot's side of one match, for use in a `with` block. `report` is known once the block has ended."""

    def __init__(self, program: Program, rules: MatchRules, seed: int, limits: Limits, sandbox: Sandbox) -> None:
        self.report = BotReport()
        self._player = SandboxedPlayer(protocol.SeatJob(program, rules, (seed,), limits), sandbox)
        self._game, self._past = rules.game, list[Round]()

    def __enter__(self) -> "StepwiseBot":
        with ExitStack() as stack:
            stack.callback(self._leave)
            stack.enter_context(watching([self._player.clock]))
            self._playing = self._player.start() is not None
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *error: object) -> None:
        self._cleanup.close()

    def move(self, last: Round | None, facing: str | None = None) -> str | None:
        """The next move, or None after a fault. In `last`, the round before, the bot is `a`."""
        if not self._playing:
            return None
        if last:
            self._past.append(last)
        self._player.send(encode_request([(last, facing)]))
        if (reply := self._player.receive()) is not None:
            (move,) = decode_reply(self._game, reply)
            if move and not self._game.objection(move, facing, self._past):
                return move
            self._player.accuse(GARBLED)
        self._playing = False
        return None

    def _leave(self) -> None:
        report = self._player.leave()
        self.report = replace(report, fault=report.fault and replace(report.fault, round=len(self._past)))
