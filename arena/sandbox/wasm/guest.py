"""The seat inside WebAssembly. This module is imported while the component is built, and each instance starts there."""

import gc
import math
import os
import pickle
import sys
import threading
import time
import traceback
from collections.abc import Callable
from dataclasses import replace
from types import FrameType
from typing import Any, NoReturn

import arena.games.hand.fast_messages  # noqa: F401
from arena.games.penney.cards import HumbleNishiyama
from arena.sandbox import limits
from arena.sandbox.wasm import opening_files, standard_library
from arena.seat import protocol
from arena.seat.answering import Seat
from arena.seat.float_sums import add_floats_as

_FOLDER = "/bot"
_LINES_TO_TRACE = 3_000
_MONITORING_TOOL = 4
_sleep, _exit = time.sleep, os._exit
_monotonic = time.monotonic


class _Overslept(BaseException):
    """Raised in place of a sleep that the referee's clock would end, so that the fault has its line."""


class WitWorld:
    """The exports in seat.wit, under the name that componentize-py looks for. It makes a new one for each call."""

    def prepare(self, job: str) -> str:
        global _job, _seat
        _job, native_version = pickle.loads(job.encode("latin-1"))
        sys.path.clear()
        sys.dont_write_bytecode = True
        add_floats_as(native_version)
        vars(time)["sleep"] = _limited_sleep
        vars(time).update(process_time=_time_awake, thread_time=_time_awake)
        vars(time).update(process_time_ns=_nanoseconds_awake, thread_time_ns=_nanoseconds_awake)
        vars(os).update(_exit=_exit_with_line, times=_times)
        threading.Condition.wait = _wait_alone  # type: ignore[method-assign]
        opening_files.install()
        os.mkdir(_FOLDER)
        _seat = Seat(_job, _FOLDER)
        if len(_job.seeds) > 1:
            _watch_for_memory_errors()
        return ""

    def start(self, request: str) -> str:
        return _step(_job.limits.start_time, "to start", _seat.start)

    def answer(self, request: str) -> str:
        return _step(_job.limits.move_time, "for a move", _seat.bot.bot_side.answer, request.encode("latin-1"))

    def finish(self, request: str) -> str:
        if _memory_ran_out:
            return protocol.report(limits.TOO_LARGE_TO_SHARE).decode("latin-1")
        return _step(_job.limits.move_time, "for a move", _seat.finish)

    def trace(self, request: str) -> str:
        """From now on, keep the bot's current line in a file, and stop after a few thousand lines."""
        note = os.open(f"/{protocol.TRACED_LINE}", os.O_WRONLY | os.O_CREAT)
        lines = 0

        def on_line(frame: FrameType, event: str, argument: object) -> Any:
            nonlocal lines
            if not frame.f_code.co_filename.startswith(_FOLDER):
                return None
            os.pwrite(note, _dump(frame).ljust(1000), 0)
            lines += 1
            if lines > _LINES_TO_TRACE:
                _exit(1)
            return on_line

        sys.settrace(on_line)
        return ""


_job: protocol.SeatJob
_seat: Seat
_may_sleep = _slept = 0.0
_memory_ran_out = False


def _watch_for_memory_errors() -> None:
    """Copies share one limit, and a bot may catch the error that another copy's memory caused."""

    def on_raise(code: object, offset: int, error: BaseException) -> None:
        global _memory_ran_out
        if isinstance(error, MemoryError):
            _memory_ran_out = True

    monitoring = vars(sys)["monitoring"]  # The Python in WebAssembly has this, whichever one builds it.
    monitoring.use_tool_id(_MONITORING_TOOL, "arena")
    monitoring.register_callback(_MONITORING_TOOL, monitoring.events.RAISE, on_raise)
    monitoring.set_events(_MONITORING_TOOL, monitoring.events.RAISE)


def _step(seconds: float, name: str, work: Callable[..., bytes], *arguments: bytes) -> str:
    global _may_sleep
    _may_sleep = limits.sleep_limit(seconds)
    try:
        return work(*arguments).decode("latin-1")
    except BaseException as error:
        fault = _seat.fault(error)
        if isinstance(error, _Overslept):
            fault = replace(limits.overslept(limits.sleep_limit(seconds), name), file=fault.file, line=fault.line)
        return protocol.report(fault).decode("latin-1")


def _limited_sleep(seconds: float) -> None:
    global _may_sleep, _slept
    _may_sleep = _may_sleep - seconds
    if _may_sleep < 0:
        raise _Overslept
    _sleep(seconds)
    _slept += seconds


def _wait_alone(self: threading.Condition, timeout: float | None = None) -> bool:
    """With no other thread to end it, a wait is a sleep. Events, queues and semaphores all wait through this."""
    _limited_sleep(math.inf if timeout is None else max(timeout, 0))
    return False


def _time_awake() -> float:
    """There is no CPU clock here. Python's stand-in counts from a moment in the build, and so is negative."""
    return _monotonic() - _slept


def _nanoseconds_awake() -> int:
    return int(_time_awake() * 1e9)


def _times() -> os.times_result:
    return os.times_result((_time_awake(), 0.0, 0.0, 0.0, _monotonic()))


def _exit_with_line(status: int) -> NoReturn:
    os.write(2, _dump(sys._getframe(1)))
    _exit(status)


def _dump(frame: FrameType) -> bytes:
    """The bot's innermost line, as `faulthandler` writes it."""
    own = ((each.f_code.co_filename, line) for each, line in traceback.walk_stack(frame))
    path, line = next(((path, line) for path, line in own if path.startswith(_FOLDER)), ("", 0))
    return f'Stack (most recent call first):\n  File "{path[len(_FOLDER) + 1 :]}", line {line} in ?\n'.encode()


standard_library.keep()
HumbleNishiyama().best_opening()  # reads the book of best replies while its file is there
gc.freeze()
