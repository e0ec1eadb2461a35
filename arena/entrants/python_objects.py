"""Freezing a function, class or object that lives in the caller's own session."""

import inspect
import io
import os
import pickle
import random
import sys
import sysconfig
from contextlib import ExitStack
from functools import partial
from numbers import Integral
from types import ModuleType
from typing import Any

import cloudpickle

from arena.entrants import freezing
from arena.errors import InputError
from arena.records import Program

_INSTALLED = tuple(sysconfig.get_paths()[name] for name in ("stdlib", "purelib", "platlib"))
_GENERATORS = {("random", "Random"), ("numpy.random._generator", "Generator"), ("numpy.random.mtrand", "RandomState")}


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO, home: ModuleType | None, undo: ExitStack) -> None:
        """`home` is the bot's module, and `undo` takes back what cloudpickle was told for this bot."""
        super().__init__(file)
        self._undo = undo
        self._folders = os.path.join(os.getcwd(), ""), os.path.dirname(_file_of(home)) or os.getcwd()
        self.imports: set[str] = set()
        self._numbers: dict[int, tuple[int, object]] = {}

    def persistent_id(self, thing: Any) -> object:
        """Leave out a generator's state, which would make every match the same, and a set's chance order."""
        members = []
        if thing is random or thing is random.random.__self__:  # type: ignore[attr-defined]
            kind = "random module" if thing is random else "global Random"
        elif type(thing) in (set, frozenset) and all(isinstance(member, str | tuple) for member in thing):
            kind = type(thing).__name__
            members = sorted(thing, key=repr)
        elif (type(thing).__module__, type(thing).__name__) in _GENERATORS:
            kind = type(thing).__name__
            self.imports.add(type(thing).__module__)
        else:
            return None
        # Holding the thing keeps its id from being reused.
        number, _ = self._numbers.setdefault(id(thing), (len(self._numbers), thing))
        return number, kind, members

    def reducer_override(self, thing: object) -> Any:
        module = thing.__name__ if inspect.ismodule(thing) else getattr(thing, "__module__", None)
        self.imports.add("numpy" if module == "arena.learning.observations" else str(module).partition(".")[0])
        self._send_whole_if_own(sys.modules.get(str(module)))
        reduced = super().reducer_override(thing)
        if isinstance(thing, type) and reduced is not NotImplemented and "skeleton" in reduced[0].__name__:
            # cloudpickle tags a class so that loading it twice gives one class. A bot needs a new one each
            # time, and the random tag would change its hash from run to run.
            *definition, _tag, extra = reduced[1]
            return (reduced[0], (*definition, None, extra), *reduced[2:])
        return reduced

    def _send_whole_if_own(self, module: ModuleType | None) -> None:
        """Code from the user's own modules travels whole, since the bot's process won't be able to import them."""
        file = _file_of(module)
        name = getattr(module, "__name__", "")
        own = file.endswith(".py") and file.startswith(self._folders) and not file.startswith(_INSTALLED)
        if own and name.partition(".")[0] != "arena" and name not in cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(module)
            self._undo.callback(cloudpickle.unregister_pickle_by_value, module)


def name_of(bot: object) -> str:
    if isinstance(bot, partial) and not hasattr(bot, "__name__"):
        return name_of(bot.func)
    return str(getattr(bot, "__name__", type(bot).__name__)).strip("<>")


def params_of(bot: object) -> dict[str, object]:
    """The numbers, words and paths that a `functools.partial` sets, which count as the bot's params."""
    keywords = bot.keywords if isinstance(bot, partial) and not hasattr(bot, "__name__") else {}
    return {key: value for key, value in keywords.items() if isinstance(value, str | os.PathLike | Integral | float)}


def freeze(bot: object) -> Program:
    """The bot with the globals that it uses, as they are now."""
    name = name_of(bot)
    if not callable(bot) and not any(hasattr(bot, method) for method in ("move", "choose")):
        raise InputError(f"{bot!r} is not a bot; give a name, a path, a function or a class")
    try:
        with ExitStack() as undo:
            frozen = io.BytesIO()
            pickler = _Pickler(frozen, _module_of(bot), undo)
            pickler.dump(bot)
    except (pickle.PicklingError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{name} can't be sent to its own process ({error}); put it in a file instead") from None
    # Faults are reported under this name: the bot's file or, from a notebook, its own.
    main = os.path.basename(_file_of(_module_of(bot)) or name)
    libraries = ("cloudpickle", *freezing.large_libraries(pickler.imports))
    return Program(main, ((main, frozen.getvalue()),), "object", entry=name, libraries=libraries)


def _module_of(bot: object) -> ModuleType | None:
    defined = inspect.isroutine(bot) or inspect.isclass(bot)
    if not defined and callable(inner := getattr(bot, "func", None)):
        return _module_of(inner)
    return inspect.getmodule(bot if defined else type(bot))


def _file_of(module: ModuleType | None) -> str:
    return str(getattr(module, "__file__", None) or "")
