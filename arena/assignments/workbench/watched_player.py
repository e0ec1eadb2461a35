"""A student's bot inside the browser's Python, with its prints kept and its time watched."""

import io
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import replace
from types import FrameType
from typing import TypeVar

from arena.records import WHILE_STARTING, BotReport, Fault
from arena.referee.trusted_player import TrustedPlayer
from arena.sandbox.limits import match_length, out_of_time
from arena.seat import prints
from arena.seat.fault_messages import own_file
from arena.seat.protocol import SeatJob, Started

T = TypeVar("T")

SECONDS_BETWEEN_TICKS = 0.1
_SLOWER = 4
"""How many times each limit a bot is given here, since a browser on a small laptop is slower than the teacher's."""


class WatchedPlayer(TrustedPlayer):
    """Time is counted in ticks that come while the bot is running, so a laptop that is shut costs it nothing."""

    def __init__(self, job: SeatJob) -> None:
        super().__init__(job)
        self._job = job
        self._log = io.BytesIO()
        self._prints = prints.stream(self._log.write, job.printed_rounds, lambda: self.bot.round)
        self._is_running = False
        self._step = self._match = 0.0

    def start(self) -> Started | None:
        return self._watched(super().start)

    def receive(self) -> bytes | None:
        return self._watched(super().receive)

    def _watched(self, step: Callable[[], T]) -> T:
        self._step = 0
        self._is_running = True
        with redirect_stdout(self._prints), redirect_stderr(self._prints):
            result = step()
        self._is_running = False
        return result

    def leave(self) -> BotReport:
        log = self._log.getvalue().decode(errors="replace")
        return prints.in_a_report(super().leave(), log, self._job.printed_rounds)

    def note_time(self, seconds: float, frame: FrameType | None) -> Fault | None:
        """The fault, at the line that the bot has reached, once it has run out of time."""
        if not self._is_running:
            return None
        self._step += seconds
        self._match += seconds
        if (fault := self._overtime()) is None:
            return None
        program = self._job.program
        lines = [line for each, line in traceback.walk_stack(frame) if own_file(program, each.f_code.co_filename)]
        return replace(fault, file=program.main, line=next(iter(lines), None), round=max(0, self.bot.round))

    def _overtime(self) -> Fault | None:
        limits = self._job.limits
        if self.bot.round == WHILE_STARTING:
            return out_of_time(limits.start_time, "to start") if self._step > 2 * limits.start_time else None
        if self._step > _SLOWER * limits.move_time:
            return out_of_time(limits.move_time, "for a move")
        match_time = limits.match_time * match_length(self._job)
        return out_of_time(match_time, "in one match") if self._match > _SLOWER * match_time else None
