"""A bot in the arena's own process: no clock and no sandbox, but a debugger can stop in it."""

import errno
import os
import shutil
import sys
import tempfile
from bdb import BdbQuit
from collections.abc import Callable
from contextlib import ExitStack, chdir, suppress
from dataclasses import replace
from functools import lru_cache, partial
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from time import perf_counter
from typing import TypeVar

from arena.formats.outline import Outline
from arena.records import BotReport, Fault, Program
from arena.referee.interrupts import uncatchable_interrupts
from arena.seat import protocol
from arena.seat.frozen_package import use_frozen_package
from arena.seat.loading import LoadedBot, brings_files, import_libraries, lay_out, main_attribute, precompiled
from arena.seat.own_modules import helper_names
from arena.seat.random_seeding import Generators, global_generators, route_to_copies

T = TypeVar("T")

_SMALL_PACKAGE = 100
"""The most files in an installed package that is imported afresh for each match."""


class TrustedPlayer:
    """`place` is the bot's file on this machine, if it has one, so that breakpoints in it hold."""

    def __init__(self, job: protocol.SeatJob, place: str = "") -> None:
        program = job.program
        self._main = program.main
        path = os.path.abspath(place if place.endswith(".py") and os.path.isfile(place) else program.main)
        import_libraries(program.libraries)
        with ExitStack() as undo:
            self.folder = _OwnFolder(program, undo) if brings_files(program) else None
            if self.folder:
                path = os.path.join(self.folder.path, program.main)
            use_frozen_package(program, undo)
            modules = helper_names(program)
            if not program.shareable:
                modules |= _small_packages(program)
            self.bot = LoadedBot(job.ready(precompiled(program, path)), path, set(program.libraries), modules)
            if not program.shareable:
                # Some libraries hold on to a global generator, and can't be routed to another.
                for get_state, set_state in global_generators():
                    undo.callback(set_state, get_state())
                Generators(job.seeds[0], program.libraries).seed_globals()
            route_to_copies(undo)
            undo.enter_context(uncatchable_interrupts())
            self._undo = undo.pop_all()
        self._fault: Fault | None = None
        self.seconds = 0.0
        self._request = b""

    def start(self) -> protocol.Started | None:
        try:
            return self.folder.run(self.bot.start) if self.folder else self.bot.start()
        except BaseException as error:
            self.blame(error)
            return None

    def send(self, request: bytes) -> None:
        self._request = request

    def receive(self) -> bytes | None:
        play = self.bot.bot_side.answer
        began = perf_counter()
        try:
            reply = self.folder.run(partial(play, self._request)) if self.folder else play(self._request)
        except BaseException as error:
            self.blame(error)
            return None
        self.seconds += perf_counter() - began
        return reply

    def finish(self) -> str:
        """Nothing is watched here, since playing again singly would be in this same process."""
        return ""

    def accuse(self, fault: Fault) -> None:
        self._fault = replace(fault, file=self._main)

    def leave(self) -> BotReport:
        self._undo.close()
        return BotReport(self._fault, self.seconds)

    def blame(self, error: BaseException) -> None:
        if isinstance(error, KeyboardInterrupt | BdbQuit):
            raise KeyboardInterrupt from None
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EMFILE, errno.ENFILE):
            raise error
        self._fault = self.bot.fault(error)


class _OwnFolder:
    """A bot's files, which are on the import path only while it runs, since its rival's may share their names."""

    def __init__(self, program: Program, undo: ExitStack) -> None:
        self.path = tempfile.mkdtemp(prefix="arena-")
        undo.callback(shutil.rmtree, self.path, ignore_errors=True)
        self._import_path = lay_out(program, self.path)

    def run(self, step: Callable[[], T]) -> T:
        sys.path[:0] = self._import_path
        main = vars(sys.modules["__main__"])
        main.setdefault("__getattr__", main_attribute)
        try:
            with chdir(self._import_path[0]):
                return step()
        finally:
            sys.path[:] = [entry for entry in sys.path if entry not in self._import_path]
            if main.get("__getattr__") is main_attribute:
                del main["__getattr__"]


@lru_cache(64)
def _small_packages(program: Program) -> set[str]:
    """The installed modules that a bot imports and that can safely be imported again: small, and all Python."""
    names = {program.package}
    for _, source in program.modules:
        with suppress(SyntaxError, ValueError):
            names |= Outline(source.decode()).imports
    tops = {name.partition(".")[0] for name in names} - sys.stdlib_module_names - {"", "arena", "arena_house"}
    return set(filter(_is_small, tops))


def _is_small(name: str) -> bool:
    try:
        spec = find_spec(name)
    except (ImportError, ValueError):
        return False
    if spec is None:
        return False
    folders = spec.submodule_search_locations or []
    files = (path for folder in folders for path in Path(folder).rglob("*.*") if path.suffix != ".pyc")
    suffixes = [path.suffix for path in (Path(spec.origin or ""), *islice(files, _SMALL_PACKAGE))]
    return len(suffixes) <= _SMALL_PACKAGE and not {".so", ".pyd"} & set(suffixes)
