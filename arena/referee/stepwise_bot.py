"""One bot's side of one match, asked for a move at a time. People's games and the environments all use this."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace

from arena.games import Round
from arena.games.messages import decode_reply, encode_request, turn_after
from arena.records import BotReport
from arena.referee.clock import watching
from arena.referee.player import GARBLED
from arena.referee.seating import in_its_own_process
from arena.sandbox.interface import Sandbox
from arena.seat.loading import LoadedBot, precompiled
from arena.seat.protocol import SeatJob


class StepwiseBot:
    """Use it in a `with` block. `report` is complete once the block has ended.

    In a sandbox, the bot's clock runs only while it is being waited for. With no sandbox it plays in this process, with
    no clock, and shares the process's random generators and folder.
    """

    def __init__(self, job: SeatJob, sandbox: Sandbox | None) -> None:
        assert job.rules
        self.report = BotReport()
        self._job = job
        self._game = job.rules.game
        self._sandbox = sandbox
        self._past: list[Round] = []
        self._cleanup = ExitStack()
        self._ask: Callable[[bytes], bytes | None] | None = None
        """None unless the bot has started and has had no fault."""

    def start(self) -> None:
        with ExitStack() as on_failure:
            on_failure.callback(self._cleanup.close)
            self._ask = self._start_in(self._sandbox) if self._sandbox else self._start_here()
            on_failure.pop_all()

    def __enter__(self) -> "StepwiseBot":
        self.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._ask = None
        self._cleanup.close()
        if fault := self.report.fault:
            placed = replace(fault.in_cells_of(self._job.program), round=len(self._past))
            self.report = replace(self.report, fault=placed)

    def answer(self, request: bytes) -> bytes | None:
        """The reply to one of the referee's requests, or None after a fault. The caller checks that it is legal."""
        reply = self._ask(request) if self._ask else None
        if reply is None:
            self._ask = None
        return reply

    def move(self, last: Round | None, facing: str | None = None) -> str | None:
        """The next legal move, or None after a fault. In `last`, the round before, the bot is `a`."""
        if self._ask and last:
            self._past.append(last)
        reply = self.answer(encode_request([turn_after(last, facing)]))
        if reply is None:
            return None
        (move,) = decode_reply(self._game, reply)
        if move and not self._game.objection(move, facing, self._past):
            return move
        self._ask = None
        self.report = BotReport(replace(GARBLED, file=self._job.program.main))
        return None

    def _start_in(self, sandbox: Sandbox) -> Callable[[bytes], bytes | None] | None:
        player = in_its_own_process(self._job, sandbox)

        def leave() -> None:
            report = player.leave()
            self.report = replace(report, fault=report.fault or self.report.fault)

        def ask(request: bytes) -> bytes | None:
            player.send(request)
            return player.receive()

        self._cleanup.callback(leave)
        self._cleanup.enter_context(watching([player.clock]))
        return ask if player.start() else None

    def _start_here(self) -> Callable[[bytes], bytes | None] | None:
        program = self._job.program
        bot = LoadedBot(self._job.ready(precompiled(program)), program.main)

        def ask(request: bytes) -> bytes | None:
            try:
                return bot.bot_side.answer(request)
            except (Exception, SystemExit) as error:
                self.report = BotReport(bot.fault(error))
                return None

        try:
            bot.start()
        except (Exception, SystemExit) as error:
            self.report = BotReport(bot.fault(error))
            return None
        return ask
