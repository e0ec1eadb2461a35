"""Freezing a function, class or object that lives in the caller's own session."""

import inspect
import io
import os
import pickle
import random
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

import cloudpickle

from arena.errors import InputError
from arena.records import Program

_GENERATORS = {("random", "Random"), ("numpy.random._generator", "Generator"), ("numpy.random.mtrand", "RandomState")}


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.uses_numpy = False
        self._numbers: dict[int, tuple[int, object]] = {}

    def persistent_id(self, thing: Any) -> object:
        """Leave out a generator's state, which would make every match the same, and a set's chance order."""
        members = []
        if thing is random or thing is random.random.__self__:  # type: ignore[attr-defined]
            kind = "random module" if thing is random else "global Random"
        elif type(thing) in (set, frozenset) and all(isinstance(member, str | tuple) for member in thing):
            kind, members = type(thing).__name__, sorted(thing, key=repr)
        elif (type(thing).__module__, kind := type(thing).__name__) in _GENERATORS:
            self.uses_numpy |= kind != "Random"
        else:
            return None
        # Holding the thing keeps its id from being reused.
        return self._numbers.setdefault(id(thing), (len(self._numbers), thing))[0], kind, members

    def reducer_override(self, thing: object) -> Any:
        module = thing.__name__ if inspect.ismodule(thing) else getattr(thing, "__module__", None)
        self.uses_numpy |= str(module).partition(".")[0] in ("numpy", "pandas", "scipy", "sklearn")
        reduced = super().reducer_override(thing)
        if isinstance(thing, type) and reduced is not NotImplemented and "skeleton" in reduced[0].__name__:
            # cloudpickle tags a class so that loading it twice gives one class. A bot needs a new one each
            # time, and the random tag would change its hash from run to run.
            *definition, _tag, extra = reduced[1]
            return (reduced[0], (*definition, None, extra), *reduced[2:])
        return reduced


def name_of(bot: object) -> str:
    return str(getattr(bot, "__name__", type(bot).__name__)).strip("<>")


def freeze(bot: object) -> Program:
    """The bot with the globals that it uses, as they are now."""
    name = name_of(bot)
    if not callable(bot) and not any(hasattr(bot, method) for method in ("move", "choose")):
        raise InputError(f"{bot!r} is not a bot; give a name, a path, a function or a class")
    pickler = _Pickler(frozen := io.BytesIO())
    try:
        with _by_value(bot):
            pickler.dump(bot)
    except (pickle.PicklingError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{name} can't be sent to its own process ({error}); put it in a file instead") from None
    # Faults are reported under this name: the bot's file or, from a notebook, its own.
    main = os.path.basename(getattr(_module_of(bot), "__file__", None) or name)
    libraries = ("cloudpickle", *(["numpy.random"] if pickler.uses_numpy else []))
    return Program(main, ((main, frozen.getvalue()),), "object", entry=name, libraries=libraries)


def _module_of(bot: object) -> ModuleType | None:
    defined = inspect.isroutine(bot) or inspect.isclass(bot)
    return inspect.getmodule(bot if defined else getattr(bot, "func", type(bot)))


@contextmanager
def _by_value(bot: object) -> Iterator[None]:
    """A bot from the user's own module travels whole, since its process won't be able to import that module."""
    module = _module_of(bot)
    file = getattr(module, "__file__", None)
    installed = tuple(sysconfig.get_paths()[name] for name in ("stdlib", "purelib", "platlib"))
    own = module and file and not file.startswith(installed) and module.__name__ in sys.modules
    if not own or getattr(module, "__name__", "") in cloudpickle.list_registry_pickle_by_value():
        yield
        return
    cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        cloudpickle.unregister_pickle_by_value(module)
