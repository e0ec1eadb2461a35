"""The clock of a bot that is a program. It has the limits of a Python bot, and its first move counts as its start."""

import os
from contextlib import suppress
from dataclasses import replace

import psutil

from arena.records import Fault, FaultKind
from arena.referee.clock import Clock
from arena.sandbox.limits import MEGABYTE

_NO_ANSWER = Fault(FaultKind.TIMEOUT, "is waiting for more input, but its answer has not arrived")
LARGEST_LOG = 16 * MEGABYTE
"""Nothing cuts a program's prints short as they are made, so they have more room than a Python bot's."""
_WAIT_FOR_INPUT = 0.5
_TIME_TO_LEAVE = 0.25


class ProgramClock(Clock):
    most_output = LARGEST_LOG
    runtimes_threads = 16
    _leaving_since: tuple[float, float] | None = None
    """Its CPU time and its sleep when the match ended."""

    def start_from(self, pid: int, setup_seconds: float, runtime_megabytes: int) -> None:
        """The program is already running, in place of the process that prepared it or, on Windows, beside it."""
        self._child = replace(self._child, pid=pid)
        self.start()
        self.setup_seconds = self._cpu = self._cpu_at_turn = setup_seconds
        self._memory_at_start = runtime_megabytes * MEGABYTE

    @property
    def has_been_waiting(self) -> bool:
        """Whether it has been idle for a while since it was last asked."""
        return self.slept - self._slept_at_turn > _WAIT_FOR_INPUT

    def allow_it_to_leave(self) -> None:
        """From now on the clock soon stops the program, and that is no fault."""
        with self._lock:
            self._leaving_since = (-1, self.slept)

    def stop(self) -> Fault | None:
        verdict = super().stop()
        return None if self._leaving_since else verdict

    def _overtime(self, process: psutil.Process) -> Fault | None:
        if verdict := super()._overtime(process):
            return verdict
        if self._leaving_since:
            cpu, slept = self._leaving_since
            if cpu < 0:
                self._leaving_since = (self._cpu, slept)
            elif self._cpu - cpu + self.slept - slept > _TIME_TO_LEAVE:
                return _NO_ANSWER
        elif self.has_been_waiting and _reads_a_pipe(process.pid):
            return _NO_ANSWER
        return None


def _reads_a_pipe(pid: int) -> bool:
    """Whether a thread is waiting for input. Where the system doesn't tell, the limit on sleep ends the wait."""
    with suppress(OSError):
        for thread in os.listdir(f"/proc/{pid}/task"):
            with open(f"/proc/{pid}/task/{thread}/wchan") as waiting_in:
                if "pipe_read" in waiting_in.read():
                    return True
    return False
