"""Giving each copy of a bot its own helper modules, where several copies or bots share a process."""

import posixpath
import sys
from collections.abc import Callable, Set
from types import ModuleType
from typing import TypeVar

from arena.records import Program

R = TypeVar("R")


def helper_names(program: Program) -> set[str]:
    """The top-level names under which a bot's own files can be imported."""
    if program.package or len(program.files) == 1:
        return set()
    main_folder = posixpath.join(posixpath.dirname(program.main), "")
    paths = [path for path, _ in program.files if path.endswith(".py")]
    # Imports look both in the top folder and beside the main file.
    paths += [path.removeprefix(main_folder) for path in paths]
    names = {path.partition("/")[0].removesuffix(".py") for path in paths}
    libraries = {name.partition(".")[0] for name in program.libraries}
    return names - sys.stdlib_module_names - libraries - {"arena"}


class OwnModules:
    """What one copy has imported under these top-level names. It is in `sys.modules` only while that copy runs."""

    def __init__(self, names: Set[str]) -> None:
        self._names = names
        self._others = list(self._present())
        self._own: dict[str, ModuleType] = {}

    def run(self, step: Callable[..., R], *arguments: object) -> R:
        modules = sys.modules
        hidden = {name: modules.pop(name) for name in self._others if name in modules}
        modules.update(self._own)
        size = len(modules)
        try:
            return step(*arguments)
        finally:
            if len(modules) != size:
                self._own = self._present()
            for name in self._own:
                modules.pop(name, None)
            modules.update(hidden)

    def _present(self) -> dict[str, ModuleType]:
        return {name: module for name, module in sys.modules.copy().items() if name.partition(".")[0] in self._names}
