"""Importing a plugin's modules as they were frozen, where the installed ones have changed since, or gone."""

import os
import sys
from contextlib import ExitStack, suppress
from importlib.abc import MetaPathFinder, SourceLoader
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_loader
from pathlib import Path
from typing import Any

from arena.records import Program
from arena.seat.loading import import_libraries


def use_frozen_package(program: Program, undo: ExitStack) -> None:
    """Until `undo` is closed. House bots need none of this, since each copy runs its own frozen modules."""
    if not program.package or program.is_house:
        return
    top = program.package.partition(".")[0]
    import_libraries((top,))
    homes = list(getattr(sys.modules.get(top), "__path__", ()))
    root = os.path.dirname(homes[0]) if homes else os.curdir
    files = {os.path.join(root, *path.split("/")): source for path, source in program.modules}
    if all(_is_on_disk(path, source) for path, source in files.items()):
        return
    # A relative import freezes no `__init__.py`, and a package that has gone needs one.
    for folder in {os.path.dirname(path) for path in files}:
        if not os.path.isdir(folder):
            files.setdefault(os.path.join(folder, "__init__.py"), b"")
    finder = _FrozenModules(root, top, files)
    undo.callback(sys.modules.update, _take_out(top))
    undo.callback(_take_out, top)
    sys.meta_path.insert(0, finder)
    undo.callback(sys.meta_path.remove, finder)
    import_libraries((top,))


def _is_on_disk(path: str, source: bytes) -> bool:
    with suppress(OSError):
        return Path(path).read_bytes().splitlines() == source.splitlines()
    return False


def _take_out(top: str) -> dict[str, Any]:
    names = [name for name in sys.modules if name.partition(".")[0] == top]
    return {name: sys.modules.pop(name) for name in names}


class _FrozenModules(MetaPathFinder, SourceLoader):  # type: ignore[misc]  # the two loaders' stubs disagree
    """Each keeps the installed one's path, so that it finds the package's data files."""

    def __init__(self, root: str, top: str, files: dict[str, bytes]) -> None:
        self._root = root
        self._top = top
        self._files = files

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        is_frozen = name.partition(".")[0] == self._top and self.get_filename(name) in self._files
        return spec_from_loader(name, self) if is_frozen else None

    def get_filename(self, name: str) -> str:
        base = os.path.join(self._root, *name.split("."))
        return f"{base}.py" if f"{base}.py" in self._files else os.path.join(base, "__init__.py")

    def get_data(self, path: str) -> bytes:
        return self._files[path] if path in self._files else Path(path).read_bytes()
