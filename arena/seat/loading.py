"""Making fresh copies of a bot from its frozen source."""

import ast
import builtins
import errno
import linecache
import marshal
import os
import sys
import warnings
from collections.abc import Callable, Set
from contextlib import suppress
from functools import lru_cache, partial
from importlib import import_module
from importlib.util import resolve_name
from random import Random
from types import CodeType, FunctionType, ModuleType
from typing import Any

from arena.formats import CONVENTIONS, Bot, Copy
from arena.formats.needed_code import NeededCode
from arena.games import IllegalMove
from arena.games.messages import BotSide
from arena.records import Fault, Program
from arena.seat.fault_messages import fault_of
from arena.seat.missing_return import returned_nothing
from arena.seat.own_modules import OwnModules
from arena.seat.protocol import SeatJob, Started
from arena.seat.random_seeding import OWN_GENERATORS, Generators, private_random

MODULE = "__bot__"
BAD_NAME = (errno.ENAMETOOLONG, errno.EEXIST, errno.ENOTDIR, errno.EISDIR, errno.EINVAL, errno.EILSEQ)
"""The errors in laying out a bot's files that come from their names, and not from the machine."""


class _NoShell:
    """What `get_ipython()` gives a notebook's code: every method does nothing."""

    def __getattr__(self, name: str) -> Callable[..., None]:
        return lambda *arguments, **keywords: None


_IPYTHON: dict[str, Any] = {"get_ipython": _NoShell, "display": _NoShell().display}


def main_attribute(name: str) -> Any:
    """A pickle that the bot made when run as a script names its classes in `__main__`."""
    if name.startswith("__") or name not in (names := vars(sys.modules.get(MODULE, builtins))):
        raise AttributeError(f"the bot's file has not defined {name} by this point")
    return names[name]


def import_libraries(names: tuple[str, ...]) -> None:
    """Load what a bot will import. If one is missing, the bot's own import says so, with its line."""
    for name in names:
        with suppress(Exception):
            import_module(name)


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


def _call(step: Callable[[Any], Any], argument: Any) -> Any:
    return step(argument)


class LoadedBot:
    """One bot's copies, one for each match. `path` is the name under which its main file runs.

    With `libraries`, the large ones that are loaded, each copy has its own generators and its own `modules`.
    """

    bot_side: BotSide
    """What answers the referee's requests, once the bot has started."""

    def __init__(
        self, job: SeatJob, path: str, libraries: Set[str] | None = None, modules: Set[str] = frozenset()
    ) -> None:
        self._job = job
        self._path = path
        self._libraries, self._own_modules = libraries, modules
        self._entry = ""
        self._code: dict[str, bytes] = {}
        # An installed house bot may have changed since this one was frozen, so its modules come from the frozen files.
        frozen = job.program.files if job.program.is_house else ()
        self._modules = {name.removesuffix(".py").replace("/", "."): name for name, _ in frozen}

    def start(self, after_first: Callable[[], None] = lambda: None) -> Started:
        """Load a copy for each match. Bots' errors pass through."""
        first, _ = (copies := [self._new_copy(self._job.seeds[0])])[0]
        after_first()
        copies += map(self._new_copy, self._job.seeds[1:])
        self._entry = first.entry
        if (rules := self._job.rules) and (function := rules.game.function) in first.functions:
            self.bot_side = self._job.bot_side(rules, [(bot.functions[function], rng) for bot, rng in copies])
        return Started(tuple(first.functions), first.entry)

    def fault(self, error: BaseException) -> Fault:
        """The fault for an error out of `start` or `bot_side`."""
        program, rules = self._job.program, self._job.rules
        fault = fault_of(error, program, self._path, self._entry, rules.game.function if rules else "")
        if isinstance(error, IllegalMove) and error.is_nothing and len(self._job.seeds) == 1:
            function, view, _ = self.bot_side.copies[0]
            return returned_nothing(fault, error.advice, program, self._path, function, view)
        return fault

    def _new_copy(self, seed: int) -> tuple[Bot, Random]:
        """A fresh copy, and the generator for its view."""
        program, rules = self._job.program, self._job.rules
        rng = Random(seed)
        module = sys.modules[MODULE] = ModuleType(MODULE)
        module.__file__ = os.path.abspath(self._path)
        if program.package:
            module.__name__ = f"{program.package}.{MODULE}"
            sys.modules[module.__name__] = module
            module.__package__ = program.package
        names = vars(module)["__builtins__"] = self._builtins(rng.getrandbits(128))
        copy = Copy(
            source=program.source,
            compile=lambda: self._compile(program.main),
            namespace=vars(module),
            entry=program.entry,
            params={} if program.params == "{}" else program.arguments,
            game=rules.game if rules else None,
            rounds=rules.rounds if rules else 0,
            move_time=self._job.limits.move_time,
        )
        start = CONVENTIONS[program.convention].start
        if self._libraries is None:
            return start(copy), rng
        names[OWN_GENERATORS] = Generators(seed, self._libraries)
        # Code from outside the main file is called through this, so that the copy is on the stack while it runs.
        call: Callable[..., Any] = FunctionType(_call.__code__, {"__builtins__": names})
        if self._own_modules:
            call = partial(OwnModules(self._own_modules).run, call)
        bot = call(start, copy)
        plain = [f for f in bot.functions.values() if getattr(f, "__builtins__", 0) is names and not self._own_modules]
        return Bot({name: f if f in plain else partial(call, f) for name, f in bot.functions.items()}, bot.entry), rng

    def _compile(self, name: str) -> CodeType:
        """Python tunes code to the globals that it last ran with, so each copy gets code of its own."""
        program = self._job.program
        path = self._path.removesuffix(program.main) + name if name != program.main else self._path
        if name not in self._code:
            text = (source := dict(program.files)[name]).decode()
            # With no modification time, tracebacks and debuggers take these lines over any file's.
            linecache.cache[path] = (len(text), None, text.splitlines(keepends=True), path)
            is_main = name == program.main
            self._code[name] = (is_main and self._job.code) or compiled(
                source, path, program.players if is_main else ()
            )
        code: CodeType = marshal.loads(self._code[name])
        return code

    def _builtins(self, seed: int) -> dict[str, Any]:
        """The built-in names, with an `import` that gives this copy its own `random` and frozen modules."""
        own: dict[str, ModuleType] = {}

        def importer(name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
            full = resolve_name("." * level + name, globals["__package__"]) if level and self._modules else name
            if name == "random" and not level:
                own[name] = own.get(name) or private_random(seed)
            elif not fromlist or full not in self._modules:
                return __import__(name, globals, locals, fromlist, level)
            elif full not in own:
                own[full] = ModuleType(full)
                vars(own[full]).update(__builtins__=names, __package__=full.rpartition(".")[0])
                exec(self._compile(self._modules[full]), vars(own[full]))
            return own[full]

        in_notebook = self._job.program.players or self._job.program.cells
        names = vars(builtins) | {"__import__": importer} | (_IPYTHON if in_notebook else {})
        return names


def compiled(source: bytes, path: str, players: tuple[str, ...]) -> bytes:
    code = NeededCode(ast.parse(source.decode(), path), players).tree() if players else source.decode()
    return marshal.dumps(compile(code, path, "exec", dont_inherit=True))


def precompiled(program: Program, path: str = "") -> bytes:
    """A small bot compiled once for all its fixtures, since compiling is slow in a process that has just been forked.

    Nothing for a bot with other files in its folder, or whose errors and warnings are for its seat to report.
    """
    small = program.convention != "object" and not brings_files(program) and len(program.source) <= 20_000
    return _compiled_cleanly(program.source, path or program.main, program.players) if small else b""


@lru_cache(512)
def _compiled_cleanly(source: bytes, path: str, players: tuple[str, ...]) -> bytes:
    try:
        with warnings.catch_warnings(action="error"):
            return compiled(source, path, players)
    except (SyntaxError, ValueError, RecursionError, MemoryError, Warning):
        return b""
