"""Deciding timeouts, and enforcing the limits on memory, files and threads, from outside a bot's process.

A bot is charged for the CPU time it uses and for time spent asleep while it owes a reply, but not for waiting its
turn on a busy machine. Sleep is sampled at each tick, so a suspended laptop charges nobody.
"""

import os
import random
import signal
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import psutil

from arena.records import Fault, FaultKind
from arena.sandbox import scratch
from arena.sandbox.interface import SeatProcess
from arena.sandbox.limits import (
    MEGABYTE,
    OUTPUT_BYTES,
    SCRATCH_BYTES,
    SCRATCH_FILES,
    SHARE_OF_MEMORY_FOR_COPIES,
    SLEEPS_IN_A_MATCH,
    THREADS,
    match_length,
    out_of_time,
    overslept,
    sleep_limit,
)
from arena.sandbox.linux.memory import bytes_in_deleted_files, peak_address_space
from arena.sandbox.process import cpu_seconds, kill
from arena.seat.protocol import SeatJob

TICK = 0.025
_TICKS_TO_DUMP = 8
_TURNS_WITH_NO_TIME_TO_SLEEP = 100
_HOST_MEGABYTES = 128
"""WebAssembly refuses memory at the limit by itself, which names the bot's line. The clock leaves it room to."""
_UNEVEN = random.Random()
OWED = 0xFE
"""Begins the inbox while a reply is owed. The system overwrites it as the reply is read, so it is never out of date."""


class Clock:
    """The referee's thread sets `turn` and reads into `inbox`; the watching thread calls `tick` and sets `verdict`."""

    most_output = OUTPUT_BYTES
    runtimes_threads = 0

    def __init__(self, child: SeatProcess, job: SeatJob, inbox: bytearray) -> None:
        self.turn = 0
        self.slept = 0.0
        self.verdict: Fault | None = None
        self.found_excess = False
        """Whether the bot has been seen past a limit on files, output or threads."""
        self.setup_seconds = 0.0
        self._child = child
        self._replies = child.pipes.replies
        self._log = child.pipes.log.fileno()
        self._inbox = inbox
        self._limits = job.limits
        self._match_length = match_length(job)
        self._lock = threading.Lock()
        self._process: psutil.Process | None = None
        self._loading = True
        self._address_space_at_start = 0
        self._ticks = self._ticks_since_verdict = self._seen_turn = self._memory_at_start = 0
        self._cpu = self._cpu_at_turn = self._slept_at_turn = 0.0

    def start(self) -> None:
        """Begin charging: the process is ready to load its bot."""
        with suppress(psutil.Error, OSError):
            process = psutil.Process(self._child.pid)
            self.setup_seconds = self._cpu = cpu_seconds(process.pid)
            memory = process.memory_info()
            self._memory_at_start = memory.rss
            self._address_space_at_start = memory.vms
            self._process = process

    def loaded(self) -> None:
        with self._lock:
            self.turn += 1
            self._loading = False

    def await_exit(self) -> bool:
        """After the process has hung up, whether it ends by itself before it runs out of time."""
        process = self._process
        cpu = 0.0
        with suppress(psutil.Error, OSError):
            while process and self.verdict is None:
                if process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1:
                    break
                before = cpu
                cpu = cpu_seconds(process.pid)
                self._inbox[0] = OWED
                self.tick()
                time.sleep(0.001 if cpu != before else TICK)
        return self.verdict is None

    def stop(self) -> Fault | None:
        """Stop watching and give the verdict."""
        with self._lock:
            self._process = None
        return self.verdict

    def tick(self) -> None:
        with self._lock, suppress(psutil.Error, OSError):
            if self._process is None:
                return
            if self.verdict is None:
                self.verdict = self._overtime(self._process) or self._overuse(self._process)
                if self.verdict is None:
                    return
                if self._child.in_webassembly:
                    self._ticks_since_verdict = _TICKS_TO_DUMP  # A host's own stack would name no line of the bot's.
                elif sys.platform != "win32":
                    os.kill(self._child.pid, signal.SIGABRT)
            self._ticks_since_verdict += 1
            if self._ticks_since_verdict >= _TICKS_TO_DUMP or self.verdict.kind == FaultKind.LIMIT:
                kill(self._child.pid)

    def _overtime(self, process: psutil.Process) -> Fault | None:
        turn = self.turn
        cpu_at_last_tick = self._cpu
        self._cpu = cpu_seconds(process.pid)
        too_busy_to_sleep = turn - self._seen_turn > _TURNS_WITH_NO_TIME_TO_SLEEP
        if turn != self._seen_turn:
            self._seen_turn = turn
            self._cpu_at_turn = self._cpu
            self._slept_at_turn = self.slept
        if not too_busy_to_sleep and self._asleep(process, cpu_at_last_tick):
            self.slept += TICK
        limits = self._limits
        step = "to start" if self._loading else "for a move"
        allowed = limits.start_time if self._loading else limits.move_time
        if self._cpu - self._cpu_at_turn > self._real(allowed):
            return out_of_time(allowed, step)
        if self.slept - self._slept_at_turn > sleep_limit(allowed):
            return overslept(sleep_limit(allowed), step)
        if self._loading:
            return None
        match_time = limits.match_time * self._match_length
        if self._cpu - self.setup_seconds > self._real(match_time):
            return out_of_time(match_time, "in one match")
        match_sleep = SLEEPS_IN_A_MATCH * sleep_limit(allowed) * self._match_length
        if self.slept > match_sleep:
            return overslept(match_sleep, "in one match")
        return None

    def _real(self, seconds: float) -> float:
        """In WebAssembly fuel is the clock. Real time bounds work that burns none, and allows for a slow laptop."""
        return 10 * seconds + 10 if self._child.in_webassembly else seconds

    def _asleep(self, process: psutil.Process, cpu_at_last_tick: float) -> bool:
        """Whether the bot is idle by its own choice, and not waiting for a core or for the referee."""
        turn = self.turn
        if self._inbox[0] != OWED:
            return False
        if sys.platform != "linux":
            # These systems don't say whether a process is waiting for a core, so only a whole idle tick counts.
            idle = self._cpu == cpu_at_last_tick
        else:
            idle = not _has_a_busy_thread(process.pid) and cpu_seconds(process.pid) == self._cpu
        return idle and not self._replies.has_unread_bytes() and self._inbox[0] == OWED and self.turn == turn

    def came_near_the_memory_limit(self) -> bool:
        """Whether it ever did. Only Linux refuses a native process memory; WebAssembly notices a refusal by itself."""
        if sys.platform != "linux" or self._child.in_webassembly:
            return False
        most_held = peak_address_space(self._child.pid) - self._address_space_at_start
        return most_held > SHARE_OF_MEMORY_FOR_COPIES * self._limits.memory * MEGABYTE

    def excess(self, thorough: bool = True) -> str:
        """The limit on files, output or threads that the bot is past now, if any."""
        found = self._wrote_too_much(thorough)
        if thorough and not found:
            found = self._too_many_threads()
        if found:
            self.found_excess = True
        return found

    def _too_many_threads(self) -> str:
        process = self._process
        with suppress(psutil.Error, OSError):
            if process and not self._child.in_webassembly and process.num_threads() > THREADS + self.runtimes_threads:
                return f"ran more than {THREADS} threads"
        return ""

    def _wrote_too_much(self, thorough: bool) -> str:
        child = self._child
        deleted = 0
        if thorough and sys.platform == "linux":
            deleted = bytes_in_deleted_files(child.pid, child.scratch, mapped_too=self._ticks > 0)
        # In WebAssembly the bot's working folder is itself an entry.
        if scratch.overfull(child.scratch, arenas_own=1 if child.in_webassembly else 0, unlisted_bytes=deleted):
            return f"kept more than {SCRATCH_BYTES // MEGABYTE} MB or {SCRATCH_FILES} files in its folder"
        if os.fstat(self._log).st_size > self.most_output:
            return "wrote more than the limit on files and output"
        return ""

    def _overuse(self, process: psutil.Process) -> Fault | None:
        self._ticks += 1
        is_full_look = self._ticks % 4 == 0
        if excess := self.excess(thorough=is_full_look):
            return Fault(FaultKind.LIMIT, excess)
        if not is_full_look:
            return None
        megabytes = self._limits.memory + (_HOST_MEGABYTES if self._child.in_webassembly else 0)
        if process.memory_info().rss - self._memory_at_start > megabytes * MEGABYTE:
            return Fault(FaultKind.LIMIT, "used more memory than the limit")
        return None


def _has_a_busy_thread(pid: int) -> bool:
    """Whether any thread is running, or is waiting for a core or a disk."""
    for thread in os.listdir(f"/proc/{pid}/task"):
        with suppress(OSError), open(f"/proc/{pid}/task/{thread}/stat", "rb") as status:
            state = status.read().rpartition(b") ")[2][:1]
            if state in (b"R", b"D"):
                return True
    return False


@contextmanager
def watching(clocks: Sequence[Clock]) -> Iterator[None]:
    """Tick the clocks from another thread."""
    done = threading.Event()

    def watch() -> None:
        # Uneven ticks can't fall in step with a bot's naps.
        while not done.wait(TICK * _UNEVEN.uniform(0.5, 1.5)):
            for clock in clocks:
                clock.tick()

    thread = threading.Thread(target=watch, name="arena-clocks", daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
