"""Having Linux switch between the referee and its seats as seldom as it can."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress


@contextmanager
def taking_turns() -> Iterator[None]:
    """This thread and its new children, when woken, wait for their waker to block. That halves the switches."""
    with ExitStack() as undo:
        with suppress(OSError):
            if sys.platform == "linux" and os.sched_getscheduler(0) == os.SCHED_OTHER:
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
                undo.callback(os.sched_setscheduler, 0, os.SCHED_OTHER, os.sched_param(0))
        yield
