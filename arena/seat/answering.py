"""A bot's side of the protocol, however the bytes arrive: on pipes, or as calls into WebAssembly."""

import os
import sys
from contextlib import ExitStack
from functools import partial
from random import Random
from typing import NoReturn

from arena.formats import BotError
from arena.records import Fault, FaultKind, Program
from arena.seat import prints, protocol
from arena.seat.allowed_libraries import allow_only
from arena.seat.frozen_package import use_frozen_package
from arena.seat.house_imports import refuse_house_imports
from arena.seat.loading import BAD_NAME, LoadedBot, brings_files, lay_out, main_attribute
from arena.seat.own_modules import helper_names
from arena.seat.random_seeding import SEEDED_LIBRARIES, Generators, route_to_copies
from arena.seat.shared_state import SharedState


class Seat:
    """Takes over this interpreter for one job. An error in making it is the arena's; any later one is the bot's."""

    bot: LoadedBot

    def __init__(self, job: protocol.SeatJob, scratch: str) -> None:
        os.chdir(scratch)
        os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), scratch))
        sys.stdout = sys.stderr = prints.stream(partial(os.write, 1), job.printed_rounds, lambda: self.bot.round)
        sys.breakpointhook = no_debugger
        vars(sys.modules["__main__"])["__getattr__"] = main_attribute
        sys.argv = [job.program.main]
        if job.program.refuse_house_imports:
            refuse_house_imports()
        self._file_name_error = _enter_folder(job.program, scratch)
        use_frozen_package(job.program, ExitStack())  # The stack is never closed.
        self.bot, self._shared = _new_bot(job, scratch)
        if job.limits.libraries is not None and job.program.is_submitted:
            allow_only(job.limits.libraries, helper_names(job.program))

    def start(self) -> bytes:
        """Load the bot, and report its functions."""
        if self._file_name_error:
            raise self._file_name_error
        if self._shared is None:
            return protocol.report(self.bot.start())
        return protocol.report(self.bot.start(after_first=self._shared.note_objects))

    def finish(self) -> bytes:
        """Report anything that the copies changed and could all see."""
        if self._shared and (change := self._shared.change()):
            return protocol.report(Fault(FaultKind.LIMIT, change))
        return protocol.report(None)

    def fault(self, error: BaseException) -> Fault:
        if isinstance(error, MemoryError):
            _RESERVE.clear()
        return self.bot.fault(error)


_RESERVE = [bytes(4 << 20)]
"""Untouched address space, given back so that a bot that has run out of memory can still be reported."""


def _new_bot(job: protocol.SeatJob, scratch: str) -> tuple[LoadedBot, SharedState | None]:
    """The bot, not yet started. If it has several copies, also the check on the state that they share."""
    program = job.program
    libraries = sys.modules.keys() & SEEDED_LIBRARIES
    path = program.main if job.code else os.path.join(scratch, program.main)
    generators = Generators(job.seeds[0], libraries)
    generators.take_over_process()
    if len(job.seeds) == 1 or job.rules is None:
        return LoadedBot(job, path), None
    route_to_copies(ExitStack())  # The stack is never closed, so the routing lasts as long as the process.
    bot = LoadedBot(job, path, libraries, helper_names(program))
    if program.is_house:
        return bot, None
    view_class = type(job.rules.game.view(0, Random(0)))
    return bot, SharedState(program, roots={"view": view_class}, folder=scratch, process=generators)


def _enter_folder(program: Program, scratch: str) -> OSError | None:
    """Lay out the bot's files. An error in their names is the bot's, and is returned; any other is the machine's."""
    try:
        if brings_files(program):
            folders = lay_out(program, scratch)
            sys.path[:0] = folders
            os.chdir(folders[0])
    except OSError as error:
        if error.errno not in BAD_NAME:
            raise
        return error
    return None


def no_debugger(*arguments: object, **keywords: object) -> NoReturn:
    raise BotError("called breakpoint(), and a debugger works only with `arena run --trusted`")
