"""A warm process that bots are forked from. It never holds a seed or a bot's source.

The referee sends it descriptors to start a seat on, or the id of a seat to end. When the referee hangs up,
even by being killed, it ends its seats and removes their folders.
"""

import gc
import os
import signal
import socket
import struct
from contextlib import suppress

from arena.sandbox import scratch
from arena.sandbox.linux import confinement, syscalls
from arena.seat.loading import import_libraries
from arena.seat.serve import Confine, serve

ORDER = struct.Struct("q")
"""The id of the process to end, or 0 to start one."""
ANSWER = struct.Struct("qd")
"""A new process's id; or an ended one's exit code and CPU seconds."""

FOR_COMMANDS = ("--commands",)
"""Given in place of libraries, for a template whose seats run other programs."""

_OFTEN_IMPORTED = ("arena.games.hand.fast_messages", "heapq", "secrets", "statistics", "string")
_REQUESTS, _REPLIES = 3, 4


def scratch_of(home: str, pid: int) -> str:
    return os.path.join(home, str(pid))


def run(home: str, confine: Confine, libraries: tuple[str, ...]) -> None:
    """Take orders on standard input until the referee hangs up."""
    control = socket.socket(fileno=0)
    syscalls.keep_niceness()
    if libraries == FOR_COMMANDS:
        import_libraries(("arena.games.hand.fast_messages",))
        confinement.warm_up_for_commands()
    else:
        import_libraries((*_OFTEN_IMPORTED, *libraries))
    confinement.warm_up()
    # Collections in a child would otherwise touch, and so copy, every page of the template.
    gc.freeze()
    seats: set[int] = set()
    try:
        with suppress(ConnectionError):
            while True:
                order, descriptors, _, _ = socket.recv_fds(control, ORDER.size, 3)
                if not order:
                    break
                (pid,) = ORDER.unpack(order)
                seats.discard(pid)
                if pid:
                    exit_code, seconds = _end(pid, home)
                    control.sendall(ANSWER.pack(exit_code, seconds))
                else:
                    pid = _start(descriptors, home, confine)
                    seats.add(pid)
                    control.sendall(ANSWER.pack(pid, 0))
    finally:
        for pid in seats:
            _end(pid, home)
        scratch.remove(home)
        with suppress(OSError):
            os.rmdir(os.path.dirname(home))


def _start(descriptors: list[int], home: str, confine: Confine) -> int:
    if pid := os.fork():
        with suppress(OSError):
            os.setpgid(pid, pid)
        for descriptor in descriptors:
            os.close(descriptor)
        return pid
    try:
        syscalls.die_with_parent()
        requests, replies, log = descriptors
        # No source is below its target, so none is overwritten before it is copied.
        for source, target in ((log, 1), (log, 2), (requests, _REQUESTS), (replies, _REPLIES)):
            os.set_inheritable(os.dup2(source, target), target < _REQUESTS)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.closerange(_REPLIES + 1, 256)
        serve(_REQUESTS, _REPLIES, scratch_of(home, os.getpid()), confine)
    finally:
        os._exit(1)


def _end(pid: int, home: str) -> tuple[int, float]:
    with suppress(ProcessLookupError):
        os.killpg(pid, signal.SIGKILL)
    _, status, usage = os.wait4(pid, 0)
    scratch.remove(scratch_of(home, pid))
    return os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime
