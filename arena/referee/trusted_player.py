"""A bot in the arena's own process: no clock and no sandbox, but a debugger can stop in it."""

import os
import shutil
import sys
import tempfile
from bdb import BdbQuit
from collections.abc import Callable
from contextlib import chdir
from dataclasses import replace
from functools import partial
from time import perf_counter
from types import ModuleType
from typing import TypeVar

from arena.records import BotReport, Fault
from arena.seat import protocol
from arena.seat.loading import LoadedBot, brings_files, lay_out, precompiled

T = TypeVar("T")


class TrustedPlayer:
    """`place` is the bot's file on this machine, if it has one, so that breakpoints in it hold."""

    def __init__(self, job: protocol.SeatJob, place: str = "") -> None:
        program = job.program
        self._main = program.main
        self._folder = _OwnFolder(job) if brings_files(program) else None
        path = os.path.abspath(place if place.endswith(".py") and os.path.isfile(place) else program.main)
        job = job.ready(precompiled(program, path))
        self.bot = LoadedBot(job, os.path.join(self._folder.path, program.main) if self._folder else path)
        self._fault: Fault | None = None
        self.seconds = 0.0
        self._request = b""

    def start(self) -> protocol.Started | None:
        try:
            return self._folder.run(self.bot.start) if self._folder else self.bot.start()
        except BaseException as error:
            self.blame(error)
            return None

    def send(self, request: bytes) -> None:
        self._request = request

    def receive(self) -> bytes | None:
        play, began = self.bot.bot_side.answer, perf_counter()
        try:
            reply = self._folder.run(partial(play, self._request)) if self._folder else play(self._request)
        except BaseException as error:
            self.blame(error)
            return None
        self.seconds += perf_counter() - began
        return reply

    def accuse(self, fault: Fault) -> None:
        self._fault = replace(fault, file=self._main)

    def leave(self) -> BotReport:
        if self._folder:
            shutil.rmtree(self._folder.path, ignore_errors=True)
        return BotReport(self._fault, self.seconds)

    def blame(self, error: BaseException) -> None:
        if isinstance(error, KeyboardInterrupt | BdbQuit):
            raise KeyboardInterrupt from None
        self._fault = self.bot.fault(error)


class _OwnFolder:
    """A bot's files and helper modules, visible only while it runs, since its rival's may share their names."""

    def __init__(self, job: protocol.SeatJob) -> None:
        self.path = tempfile.mkdtemp(prefix="arena-")
        self._import_path = lay_out(job.program, self.path)
        self._names = {os.path.splitext(name)[0] for folder in self._import_path for name in os.listdir(folder)}
        self._names -= sys.stdlib_module_names
        self._modules: dict[str, ModuleType] = {}

    def run(self, step: Callable[[], T]) -> T:
        hidden = self._swap(self._modules)
        sys.path[:0] = self._import_path
        try:
            with chdir(self._import_path[0]):
                return step()
        finally:
            sys.path[:] = [entry for entry in sys.path if entry not in self._import_path]
            self._modules = self._swap(hidden)

    def _swap(self, incoming: dict[str, ModuleType]) -> dict[str, ModuleType]:
        present = tuple(f"{name}." for name in self._names if hasattr(sys.modules.get(name), "__path__"))
        names = [*self._names, *(name for name in sys.modules if name.startswith(present))] if present else self._names
        outgoing = {name: sys.modules.pop(name) for name in names if name in sys.modules}
        sys.modules.update(incoming)
        return outgoing
