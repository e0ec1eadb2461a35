"""The life of a bot's process: read its job, confine itself, load the bot, and answer requests."""

import faulthandler
import io
import os
import pickle
import signal
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from random import Random
from typing import TYPE_CHECKING, NoReturn

from arena.formats import BotError
from arena.records import Fault, FaultKind, Limits, Program
from arena.seat import protocol
from arena.seat.loading import BAD_NAME, LoadedBot, brings_files, import_libraries, lay_out
from arena.seat.own_modules import helper_names
from arena.seat.random_seeding import SEEDED_LIBRARIES, Generators, route_to_copies
from arena.seat.shared_state import SharedState

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

Confine = Callable[[str, str, Limits], None]
"""A back end's way to confine this process, given its scratch folder, the bot's package and the limits."""


class _Prints(io.RawIOBase):
    """Keeps the start of what a bot prints and drops the rest, so that printing every move is harmless."""

    name = "<stdout>"

    def __init__(self) -> None:
        self._room = protocol.MOST_PRINTED

    def write(self, data: "ReadableBuffer", /) -> int:
        view = memoryview(data)
        if self._room > 0:
            self._room -= os.write(1, view[: self._room])
        return view.nbytes

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1


def serve(requests: int, replies: int, scratch: str, confine: Confine) -> NoReturn:
    """Play until the referee hangs up. Standard output and error are already the seat's log."""
    leave = os._exit
    try:
        _serve(requests, replies, scratch, confine, leave)
    except BaseException:
        sys.__excepthook__(*sys.exc_info())
        leave(1)
    leave(0)


def _serve(requests: int, replies: int, scratch: str, confine: Confine, leave: Callable[[int], NoReturn]) -> None:
    read, write = os.read, os.write
    (size,) = protocol.LENGTH.unpack(_read_all(requests, protocol.LENGTH.size))
    job: protocol.SeatJob = pickle.loads(_read_all(requests, size))
    program = job.program
    import_libraries((*program.libraries, *filter(None, [program.package])))
    with suppress(FileExistsError):
        os.mkdir(scratch, 0o700)
    os.chdir(scratch)
    os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), scratch))
    confine(scratch, program.package, job.limits)
    _prepare(job, leave)
    bad_name = _enter_folder(program, scratch)
    bot, shared = _new_bot(job, scratch)
    # From this report on, whatever goes wrong is the bot's doing.
    write(replies, protocol.report(None))
    _read_all(requests, 1)
    try:
        if bad_name:
            raise bad_name
        write(replies, protocol.report(bot.start(shared.note_objects) if shared else bot.start()))
        if job.rules is None:
            return
        side = bot.bot_side
        answer, size = side.answer, side.request_size
        while request := read(requests, size or 4096):
            if len(request) != size:
                request += _read_all(requests, side.size_of(request) - len(request))
            write(replies, answer(request))
        change = shared and shared.change()
        write(replies, protocol.report(Fault(FaultKind.LIMIT, change) if change else None))
    except BaseException as error:
        if isinstance(error, MemoryError):
            _RESERVE.clear()
        write(replies, protocol.report(bot.fault(error)))


_RESERVE = [bytes(4 << 20)]
"""Untouched address space, given back so that a bot that has run out of memory can still be reported."""


def _new_bot(job: protocol.SeatJob, scratch: str) -> tuple[LoadedBot, SharedState | None]:
    """The bot, not yet started, and a watch on what its copies share if there are several."""
    program, libraries = job.program, sys.modules.keys() & SEEDED_LIBRARIES
    path = program.main if job.code else os.path.join(scratch, program.main)
    generators = Generators(job.seeds[0], libraries)
    generators.take_over_process()
    if len(job.seeds) == 1 or job.rules is None:
        return LoadedBot(job, path), None
    route_to_copies(ExitStack())
    bot = LoadedBot(job, path, libraries, helper_names(program))
    if program.is_house:
        return bot, None
    return bot, SharedState(program, {"view": type(job.rules.game.view(0, Random(0)))}, scratch, generators)


def _enter_folder(program: Program, scratch: str) -> OSError | None:
    """Lay out the bot's files. An error in their names is the bot's, and is returned; any other is the machine's."""
    try:
        if brings_files(program):
            sys.path[:0] = folders = lay_out(program, scratch)
            os.chdir(folders[0])
    except OSError as error:
        if error.errno not in BAD_NAME:
            raise
        return error
    return None


def _prepare(job: protocol.SeatJob, leave: Callable[[int], NoReturn]) -> None:
    # A crash, or the referee's signal to stop, writes the bot's current line to the log.
    faulthandler.enable(2, all_threads=False)
    vars(os)["_exit"] = partial(_with_traceback, leave)
    sys.stdout = sys.stderr = io.TextIOWrapper(_Prints(), "utf-8", "replace", write_through=True)
    sys.breakpointhook = _no_debugger
    sys.argv = [job.program.main]
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # The referee takes a kill that leaves no line in the log for the machine's doing.
    for module, name in ((os, "kill"), (os, "killpg"), (signal, "raise_signal")):
        if hasattr(module, name):
            setattr(module, name, partial(_with_traceback, getattr(module, name)))


def _with_traceback(function: Callable[..., object], *arguments: object) -> object:
    faulthandler.dump_traceback(2, all_threads=False)
    return function(*arguments)


def _no_debugger(*arguments: object, **keywords: object) -> NoReturn:
    raise BotError("called breakpoint(), and a debugger works only with `arena run --trusted`")


def _read_all(descriptor: int, size: int) -> bytes:
    data = bytearray()
    while len(data) < size:
        if not (more := os.read(descriptor, size - len(data))):
            raise SystemExit
        data += more
    return bytes(data)
