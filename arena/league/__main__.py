"""Where the server's background processes begin. Each ends when the server does, even if that is killed outright."""

import os
import pickle
import signal
import sys
import threading
import time
from contextlib import suppress

from arena.errors import ArenaError, InputError
from arena.seat.syscalls import keep_niceness

_NICENESS = 10
_SECONDS_TO_CLEAR_UP = 3


def main() -> None:
    """Call the function that the server sends, and send back what it returns or the error that it explains."""
    if sys.platform != "win32":
        os.nice(_NICENESS)
        keep_niceness()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    answers = open(os.dup(1), "wb")  # noqa: SIM115
    os.dup2(2, 1)
    with suppress(KeyboardInterrupt, EOFError, BrokenPipeError):
        work = pickle.load(sys.stdin.buffer)
        threading.Thread(target=_follow, daemon=True).start()
        try:
            answer = work()
        except (InputError, ArenaError) as error:
            answer = error
        with answers:
            pickle.dump(answer, answers)


def _follow() -> None:
    os.read(0, 1)
    os.kill(os.getpid(), signal.SIGINT)
    time.sleep(_SECONDS_TO_CLEAR_UP)
    os._exit(1)


if __name__ == "__main__":
    main()
