"""Freezing a function, class or object that lives in the caller's own session."""

import inspect
import io
import pickle
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import cloudpickle

from arena.errors import InputError
from arena.records import Program


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.uses_numpy = False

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
    main = f"{name}.pickle"
    libraries = ("cloudpickle", *(["numpy.random"] if pickler.uses_numpy else []))
    return Program(main, ((main, frozen.getvalue()),), "object", entry=name, libraries=libraries)


@contextmanager
def _by_value(bot: object) -> Iterator[None]:
    """A bot from the user's own module travels whole, since its process won't be able to import that module."""
    module = inspect.getmodule(
        bot if inspect.isroutine(bot) or inspect.isclass(bot) else getattr(bot, "func", type(bot))
    )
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
