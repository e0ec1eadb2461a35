"""Making Ctrl-C stop a trusted bot even if it catches every exception."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from arena.seat.random_seeding import OWN_GENERATORS


@contextmanager
def uncatchable_interrupts() -> Iterator[None]:
    """Once a signal's handler has raised `KeyboardInterrupt`, so does every further line of a bot."""
    handlers: dict[int, Any] = {}
    number: int
    if threading.current_thread() is threading.main_thread():
        for number in (signal.SIGINT, signal.SIGTERM):
            if callable(handler := signal.getsignal(number)):
                handlers[number] = handler
    old_tracer = sys.gettrace()
    old_profiler = sys.getprofile()
    interrupted = False

    def handle(number: int, frame: FrameType | None) -> None:
        nonlocal interrupted
        try:
            handlers[number](number, frame)
        except KeyboardInterrupt:
            interrupted = True
            sys.setprofile(_trace_bot)
            raise

    for number in handlers:
        signal.signal(number, handle)
    try:
        yield
    finally:
        if interrupted:
            sys.setprofile(old_profiler)
            sys.settrace(old_tracer)
        for number, handler in handlers.items():
            if signal.getsignal(number) is handle:
                signal.signal(number, handler)
    if interrupted:
        raise KeyboardInterrupt


def _trace_bot(frame: FrameType | None, event: str, argument: object) -> None:
    """Python drops a tracer that raises, so this sets it again at every call and return."""
    stack = []
    while frame:
        stack.append(frame)
        frame = frame.f_back
    while stack and OWN_GENERATORS not in stack[-1].f_builtins:
        stack.pop()
    for own in stack:
        # The standard library is left to release its locks.
        if own.f_globals.get("__name__", "").partition(".")[0] not in sys.stdlib_module_names:
            own.f_trace = _interrupt
    sys.settrace(lambda *_: None)


def _interrupt(frame: FrameType, event: str, argument: object) -> Any:
    if event == "exception":
        return _interrupt
    raise KeyboardInterrupt
