"""Making fresh copies of a bot from its frozen source."""

import builtins
import json
import linecache
import marshal
import os
import sys
from functools import cached_property
from importlib import import_module
from random import Random
from types import CodeType, ModuleType
from typing import Any

from arena.formats import CONVENTIONS, Bot, Copy
from arena.records import Program
from arena.seat.generators import private_random
from arena.seat.wire import Seating

MODULE = "__bot__"


def import_libraries(names: tuple[str, ...]) -> None:
    """Load what a bot will import. If one is missing, the bot's own import says so, with its line."""
    for name in names:
        try:
            import_module(name)
        except Exception:
            continue


def brings_files(program: Program) -> bool:
    """Whether the bot needs its files laid out in a folder."""
    return len(program.files) > 1 and not program.package


def lay_out(program: Program, folder: str) -> list[str]:
    """Write a bot's files into a folder, and return where imports should look, its own folder first."""
    for path, content in program.files:
        target = os.path.join(folder, path)
        os.makedirs(os.path.dirname(target), exist_ok=True)
        with open(target, "wb") as file:
            file.write(content)
    return list(dict.fromkeys([os.path.dirname(os.path.join(folder, program.main)), folder]))


class Loader:
    """Starts a copy of one bot for each match. `path` is the name under which its main file runs."""

    def __init__(self, seating: Seating, path: str) -> None:
        self._seating = seating
        self._path = path

    def start(self, seed: int) -> tuple[Bot, Random]:
        """A fresh copy, and the generator for its view."""
        program, rules = self._seating.program, self._seating.rules
        rng = Random(seed)
        module = sys.modules[MODULE] = ModuleType(MODULE)
        module.__file__ = self._path
        if program.package:
            module.__name__ = f"{program.package}.{MODULE}"
            sys.modules[module.__name__] = module
            module.__package__ = program.package
        vars(module)["__builtins__"] = _builtins_with(rng.getrandbits(128))
        copy = Copy(
            source=program.source,
            compile=self._compiled,
            namespace=vars(module),
            entry=program.entry,
            params={} if program.params == "{}" else json.loads(program.params),
            game=rules.game if rules else None,
            rounds=rules.rounds if rules else 0,
            move_time=self._seating.limits.move_time,
        )
        return CONVENTIONS[program.convention].start(copy), rng

    def _compiled(self) -> CodeType:
        """Python tunes code to the globals that it last ran with, so each copy gets code of its own."""
        code: CodeType = marshal.loads(self._marshalled)
        return code

    @cached_property
    def _marshalled(self) -> bytes:
        text = (source := self._seating.program.source).decode()
        # With no modification time, tracebacks and debuggers take these lines over any file's.
        linecache.cache[self._path] = (len(text), None, text.splitlines(keepends=True), self._path)
        return self._seating.code or compiled(source, self._path)


def compiled(source: bytes, path: str) -> bytes:
    return marshal.dumps(compile(source.decode(), path, "exec", dont_inherit=True))


def _builtins_with(seed: int) -> dict[str, Any]:
    """The built-in names, with an `import random` that gives this copy a generator of its own."""
    own: list[ModuleType] = []

    def importer(name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        if name != "random" or level:
            return __import__(name, globals, locals, fromlist, level)
        if not own:
            own.append(private_random(seed))
        return own[0]

    return vars(builtins) | {"__import__": importer}
