"""Making fresh copies of a bot from its frozen source."""

import builtins
import errno
import hashlib
import linecache
import marshal
import os
import sys
import warnings
import zlib
from collections.abc import Callable, Set
from contextlib import suppress
from functools import partial
from importlib import import_module
from importlib.util import resolve_name
from random import Random
from types import CodeType, FunctionType, ModuleType
from typing import Any

from arena.formats import CONVENTIONS, Bot, Copy
from arena.formats.large_sources import MOST_TOKENS
from arena.formats.needed_code import NeededCode
from arena.games import IllegalMove
from arena.games.messages import BotSide
from arena.records import WHILE_STARTING, Fault, Program
from arena.seat.fault_messages import fault_of
from arena.seat.missing_return import at_its_return, returned_nothing
from arena.seat.own_modules import OwnModules
from arena.seat.protocol import SeatJob, Started
from arena.seat.random_seeding import OWN_GENERATORS, Generators, private_random

MODULE = "__bot__"
BAD_NAME = (errno.ENAMETOOLONG, errno.EEXIST, errno.ENOTDIR, errno.EISDIR, errno.EINVAL, errno.EILSEQ)
"""The errors in laying out a bot's files that come from their names, and not from the machine."""
_LARGEST_PRECOMPILED = MOST_TOKENS
"""Bytes of source. A token takes at least one, so the syntax tree is no larger than one that intake may make."""
_MOST_BOTS_KEPT = 512
_MOST_BYTES_KEPT = 32 << 20
_kept_code: dict[object, bytes] = {}
"""What `precompiled` has made in this process, compressed."""


class _NoShell:
    """What `get_ipython()` gives a notebook's code: every method does nothing."""

    def __getattr__(self, name: str) -> Callable[..., None]:
        return lambda *arguments, **keywords: None


_IPYTHON: dict[str, Any] = {"get_ipython": _NoShell, "display": _NoShell().display}


def main_attribute(name: str) -> Any:
    """A pickle that the bot made when run as a script names its classes in `__main__`."""
    names = vars(sys.modules.get(MODULE, builtins))
    if name.startswith("__") or name not in names:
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
    own_folder = os.path.dirname(os.path.join(folder, program.main))
    return [folder] if own_folder == folder else [own_folder, folder]


def _call(step: Callable[[Any], Any], argument: Any) -> Any:
    return step(argument)


class LoadedBot:
    """One bot's copies, one for each match. `path` is the name under which its main file runs.

    Where copies share a process, pass `libraries`, the large ones that are loaded, and `modules`, the names of the
    bot's helper modules. Each copy then has its own random generators and its own import of those modules.
    """

    bot_side: BotSide
    """What answers the referee's requests, once the bot has started."""

    def __init__(
        self, job: SeatJob, path: str, libraries: Set[str] | None = None, modules: Set[str] = frozenset()
    ) -> None:
        self._job = job
        self._path = path
        self._libraries = libraries
        self._own_modules = modules
        self._entry = ""
        self._code: dict[str, bytes] = {}
        # An installed house bot may have changed since this one was frozen, so its modules come from the frozen files.
        frozen = job.program.files if job.program.is_house else ()
        self._frozen_modules = {name.removesuffix(".py").replace("/", "."): name for name, _ in frozen}

    def start(self, after_first: Callable[[], None] = lambda: None) -> Started:
        """Load a copy for each match. Bots' errors pass through."""
        first, first_rng = self._new_copy(self._job.seeds[0])
        after_first()
        copies = [(first, first_rng)]
        copies += map(self._new_copy, self._job.seeds[1:])
        self._entry = first.entry
        rules = self._job.rules
        if rules and rules.game.function in first.functions:
            functions_and_rngs = [(bot.functions[rules.game.function], rng) for bot, rng in copies]
            self.bot_side = self._job.bot_side(rules, functions_and_rngs)
        return Started(tuple(first.functions), first.entry)

    @property
    def round(self) -> int:
        """The one that its first copy is in."""
        if not hasattr(self, "bot_side"):
            return WHILE_STARTING
        _, view, _ = self.bot_side.copies[0]
        return view.round

    def fault(self, error: BaseException) -> Fault:
        """The fault for an error out of `start` or `bot_side`."""
        program, rules = self._job.program, self._job.rules
        fault = fault_of(error, program, self._path, self._entry, rules.game.function if rules else "")
        if not (isinstance(error, IllegalMove) and rules and len(self._job.seeds) == 1):
            return fault
        function, view, _ = self.bot_side.copies[0]
        if error.is_nothing:
            return returned_nothing(fault, error.advice, program, self._path, function, view)
        is_at_its_return = "return" in linecache.getline(self._path, fault.line or 0)
        return fault if is_at_its_return else at_its_return(fault, rules.game, program, self._path, function, view)

    def _new_copy(self, seed: int) -> tuple[Bot, Random]:
        """A fresh copy, and the generator for its view."""
        program, rules = self._job.program, self._job.rules
        rng = Random(seed)
        module = ModuleType(MODULE)
        sys.modules[MODULE] = module
        module.__file__ = os.path.abspath(self._path)
        if program.package:
            module.__name__ = f"{program.package}.{MODULE}"
            sys.modules[module.__name__] = module
            module.__package__ = program.package
        own_builtins = self._builtins(rng.getrandbits(128))
        vars(module)["__builtins__"] = own_builtins
        copy = Copy(
            source=program.source,
            compile=lambda: self._compile(program.main),
            namespace=vars(module),
            entry=program.entry,
            players=() if program.set_up_only else program.players,
            params={} if program.params == "{}" else program.arguments,
            game=rules.game if rules else None,
            rounds=rules.rounds if rules else 0,
            move_time=self._job.limits.move_time,
        )
        start = CONVENTIONS[program.convention].start
        if self._libraries is None:
            return start(copy), rng
        own_builtins[OWN_GENERATORS] = Generators(seed, self._libraries)
        # Code from outside the main file is called through this, so that the copy is on the stack while it runs.
        call: Callable[..., Any] = FunctionType(_call.__code__, {"__builtins__": own_builtins})
        if self._own_modules:
            call = partial(OwnModules(self._own_modules).run, call)
        bot = call(start, copy)
        functions = dict(bot.functions)
        for name, function in bot.functions.items():
            has_own_builtins = getattr(function, "__builtins__", None) is own_builtins
            if self._own_modules or not has_own_builtins:
                functions[name] = partial(call, function)
        return Bot(functions, bot.entry), rng

    def _compile(self, name: str) -> CodeType:
        """Python tunes code to the globals that it last ran with, so each copy gets code of its own."""
        if name not in self._code:
            self._code[name] = self._marshalled_code(name)
        code: CodeType = marshal.loads(self._code[name])
        return code

    def _marshalled_code(self, name: str) -> bytes:
        """Compile one of the bot's files, unless the referee has done so, and keep its lines for tracebacks."""
        program = self._job.program
        is_main = name == program.main
        path = self._path if is_main else self._path.removesuffix(program.main) + name
        source = dict(program.files)[name]
        text = source.decode()
        # With no modification time, tracebacks and debuggers take these lines over any file's.
        linecache.cache[path] = (len(text), None, text.splitlines(keepends=True), path)
        if is_main and self._job.code:
            return self._job.code
        return compiled(source, path, program.players if is_main else (), program.set_up_only)

    def _builtins(self, seed: int) -> dict[str, Any]:
        """The built-in names, with an `import` that gives this copy its own `random` and frozen modules."""
        own: dict[str, ModuleType] = {}

        def importer(name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
            full_name = name
            if level and self._frozen_modules:
                full_name = resolve_name("." * level + name, globals["__package__"])
            if name == "random" and not level:
                if name not in own:
                    own[name] = private_random(seed)
            elif not fromlist or full_name not in self._frozen_modules:
                return __import__(name, globals, locals, fromlist, level)
            elif full_name not in own:
                module = ModuleType(full_name)
                own[full_name] = module
                vars(module).update(__builtins__=names, __package__=full_name.rpartition(".")[0])
                exec(self._compile(self._frozen_modules[full_name]), vars(module))
            return own[full_name]

        names: dict[str, Any] = vars(builtins) | {"__import__": importer}
        is_notebook = self._job.program.players or self._job.program.cells
        if is_notebook:
            names |= _IPYTHON
        return names


def compiled(source: bytes, path: str, players: tuple[str, ...], set_up_only: bool) -> bytes:
    """A file's marshalled code. With `players`, it is a notebook, and only the code that they need is compiled."""
    text = source.decode()
    code = NeededCode.of_notebook(text, players, set_up_only, path).tree() if players else text
    return marshal.dumps(compile(code, path, "exec", dont_inherit=True))


def precompiled(program: Program, path: str = "") -> bytes:
    """A bot compiled once for all its fixtures, since compiling is slow, above all in a process just forked.

    Nothing for a huge bot, one with other files in its folder, or one with errors or warnings for its seat to report.
    """
    if program.convention == "object" or brings_files(program) or len(program.source) > _LARGEST_PRECOMPILED:
        return b""
    path = path or program.main
    # A class of large bots would fill the memory if their sources were kept, or their code as it is.
    key = (hashlib.sha256(program.source).digest(), path, program.players, program.set_up_only)
    if kept := _kept_code.get(key):
        return zlib.decompress(kept)
    code = _compiled_cleanly(program.source, path, program.players, program.set_up_only)
    if len(_kept_code) >= _MOST_BOTS_KEPT or sum(map(len, _kept_code.values())) > _MOST_BYTES_KEPT:
        _kept_code.clear()
    _kept_code[key] = zlib.compress(code, level=1)
    return code


def _compiled_cleanly(source: bytes, path: str, players: tuple[str, ...], set_up_only: bool) -> bytes:
    try:
        with warnings.catch_warnings(action="error"):
            return compiled(source, path, players, set_up_only)
    except (SyntaxError, ValueError, RecursionError, MemoryError, Warning):
        return b""
