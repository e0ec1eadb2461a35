"""The standard library and the house bots inside WebAssembly.

Their files can be read only during the build, so they are kept in memory.
"""

import random
import sys
import zlib
from contextlib import suppress
from importlib import import_module
from importlib.abc import MetaPathFinder, SourceLoader
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_loader
from pathlib import Path
from typing import Any

_LOADED = """
    _strptime array bisect cmath collections copy csv datetime decimal encodings.ascii encodings.cp1252
    encodings.idna encodings.latin_1 encodings.utf_8_sig enum fractions hashlib heapq logging pathlib pprint queue
    secrets statistics string struct tempfile textwrap threading time typing warnings
"""
"""Imported once in the build, and so at no cost to a bot."""
_LEFT_OUT = {"test", "idlelib", "turtledemo", "ensurepip", "pydoc_data", "site-packages"}


class _KeptSources(MetaPathFinder, SourceLoader):  # type: ignore[misc]  # the two loaders' stubs disagree
    def __init__(self, root: Path, package: str = "") -> None:
        self._root = root
        paths = [path for path in (root / package).rglob("*.py") if not _LEFT_OUT & set(path.parts)]
        self._sources = {str(path): zlib.compress(path.read_bytes(), 1) for path in paths}

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return spec_from_loader(name, self) if self.get_filename(name) in self._sources else None

    def get_filename(self, name: str) -> str:
        base = str(self._root.joinpath(*name.split(".")))
        return f"{base}.py" if f"{base}.py" in self._sources else f"{base}/__init__.py"

    def get_data(self, path: str) -> bytes:
        if path not in self._sources:
            raise FileNotFoundError(path)
        return zlib.decompress(self._sources[path])


def keep() -> None:
    for name in _LOADED.split():
        with suppress(ImportError):
            import_module(name)
    # Last, so that a bot's own helper can have the name of a module that isn't loaded, as it can natively.
    sys.meta_path.append(_KeptSources(Path(random.__file__).parent))
    sys.meta_path.append(_KeptSources(Path(__file__).parents[3], "arena_house"))
