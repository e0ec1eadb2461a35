"""The life of a bot's process: read its job, confine itself, load the bot, and answer requests."""

import faulthandler
import os
import pickle
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NoReturn

from arena.seat import protocol
from arena.seat.answering import Seat
from arena.seat.commands import become
from arena.seat.loading import import_libraries

Confine = Callable[[str, protocol.SeatJob], None]
"""A back end's way to confine this process, given its scratch folder."""


def serve(requests: int, replies: int, scratch: str, confine: Confine) -> NoReturn:
    """Play until the referee hangs up. Standard output and error are already the seat's log."""
    leave = os._exit  # Taken now, because `_dump_on_dying` replaces it.
    try:
        _serve(requests, replies, scratch, confine, leave)
    except BaseException:
        sys.__excepthook__(*sys.exc_info())
        leave(1)
    leave(0)


def _serve(requests: int, replies: int, scratch: str, confine: Confine, leave: Callable[[int], NoReturn]) -> None:
    read, write = os.read, os.write
    job: protocol.SeatJob = pickle.loads(protocol.read_job(requests))
    program = job.program
    import_libraries(program.libraries)
    if program.package:
        import_libraries((program.package,))
    with suppress(FileExistsError):
        os.mkdir(scratch, 0o700)
    confine(scratch, job)
    if job.command:
        become(job.command, requests, replies, scratch)
    _dump_on_dying(leave)
    seat = Seat(job, scratch)
    # From this report on, whatever goes wrong is the bot's doing.
    write(replies, protocol.report(None))
    protocol.read_exactly(requests, 1)  # The referee sends a byte once the bot's clock has started.
    try:
        write(replies, seat.start())
        if job.rules is None:
            return
        side = seat.bot.bot_side
        matches = len(job.seeds)
        # The loop runs for every move, so what it needs is looked up once.
        answer = side.answer
        usual_size = side.request_size
        read_size = usual_size or 4096
        while (request := read(requests, read_size)) not in protocol.LAST_REQUESTS:
            if len(request) != usual_size:
                missing = side.size_of(request, matches) - len(request)
                request += protocol.read_exactly(requests, missing)
            write(replies, answer(request))
        write(replies, seat.finish())
    except BaseException as error:
        write(replies, protocol.report(seat.fault(error)))


def _dump_on_dying(leave: Callable[[int], NoReturn]) -> None:
    """A crash, or the referee's signal to stop, writes the bot's current line to the log."""
    faulthandler.enable(2, all_threads=False)
    vars(os)["_exit"] = partial(_with_traceback, leave)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # The referee blames the machine for a kill that leaves no line in the log, so a bot's own kill must leave one.
    for module, name in ((os, "kill"), (os, "killpg"), (signal, "raise_signal")):
        if hasattr(module, name):
            setattr(module, name, partial(_with_traceback, getattr(module, name)))


def _with_traceback(function: Callable[..., object], *arguments: object) -> object:
    faulthandler.dump_traceback(2, all_threads=False)
    return function(*arguments)
