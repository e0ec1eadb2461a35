"""A tournament's rule about libraries, which gives a bot the same answer whatever this machine has installed.

It is a rule and not a guard: a bot that gets round it is still in its sandbox.
"""

import builtins
import importlib
import sys
import threading
from collections.abc import Mapping, Sequence, Set
from types import ModuleType
from typing import Any, NoReturn

PACKAGES = {"sklearn": "scikit-learn", "cv2": "opencv-python", "pil": "pillow", "yaml": "PyYAML"}
"""The packages that are installed under another name than they are imported by."""

NOT_ON_EVERY_SYSTEM = """
    _bootsubprocess _bz2 _compression _crypt _ctypes _curses _curses_panel _dbm _gdbm _hashlib _lzma _msi
    _multiprocessing _overlapped _posixshmem _posixsubprocess _scproxy _sha256 _sha512 _ssl _tkinter _uuid _winapi
    _zstd aifc annotationlib asynchat asyncore audioop bz2 cgi cgitb chunk compression crypt ctypes curses distutils
    ensurepip fcntl grp idlelib imghdr imp lib2to3 lzma mailcap mmap msilib msvcrt nis nntplib nt ossaudiodev pipes
    profiling pty pwd pydoc_data readline resource smtpd sndhdr spwd ssl sunau syslog telnetlib termios tkinter tty
    turtle turtledemo uu winreg winsound xdrlib
"""
"""The parts of Python's own library that the WebAssembly sandbox lacks, or that only some versions of Python have."""

_ARENAS_OWN = ("arena", "arena_house", "kaggle_environments")
_ARENA_FOR_BOTS = ("", "errors", "games", "plugins")


class LibraryRefused(ModuleNotFoundError):
    """A bot that can do without the library catches this as it would any missing module."""


def rule_in_words(libraries: Sequence[str]) -> str:
    """What a bot may import, to follow "may import"."""
    if libraries:
        return f"only Python's own modules and {', '.join(libraries)}"
    return "only Python's own modules, such as random, and no library such as numpy"


def allow_only(libraries: Sequence[str], own_modules: Set[str]) -> None:
    """From now on, the bot's code can import only Python's library, these libraries and its own modules.

    With no libraries, it is held to what WebAssembly has, so that it can be confined on any system.
    """
    rule = _Rule(libraries, own_modules)
    real_import = builtins.__import__
    real_import_module = importlib.import_module

    def checked_import(name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        if not level:
            rule.check(name, importer=sys._getframe(1).f_globals)
        return real_import(name, globals, locals, fromlist, level)

    def checked_import_module(name: str, package: str | None = None) -> ModuleType:
        if not name.startswith("."):
            rule.check(name, importer=sys._getframe(1).f_globals)
        return real_import_module(name, package)

    vars(builtins)["__import__"] = checked_import
    vars(importlib)["import_module"] = checked_import_module
    if not libraries:
        threading.Thread.start = _refuse_thread  # type: ignore[method-assign]


class _Rule:
    def __init__(self, libraries: Sequence[str], own_modules: Set[str]) -> None:
        self._libraries = libraries
        self._own_modules = own_modules
        self._lacking = set() if libraries else set(NOT_ON_EVERY_SYSTEM.split())
        self._allowed = (sys.stdlib_module_names - self._lacking) | own_modules | set(_ARENAS_OWN)

    def check(self, name: str, importer: Mapping[str, Any]) -> None:
        """`importer` is the globals of the code that asks. A library may import whatever it needs."""
        top = name.partition(".")[0]
        if self._is_allowed(name) or self._is_a_library(str(importer.get("__name__"))):
            return
        if top in self._lacking:
            raise LibraryRefused(f"imports {top}, which is not allowed here, since not every system has it", name=top)
        refused = name if top == "arena" else top
        raise LibraryRefused(f"imports {refused}, but here a bot may import {rule_in_words(self._libraries)}", name=top)

    def _is_allowed(self, name: str) -> bool:
        top, _, rest = name.partition(".")
        if top == "arena":
            return rest.partition(".")[0] in _ARENA_FOR_BOTS
        return top in self._allowed or top.lower() in self._libraries

    def _is_a_library(self, module: str) -> bool:
        """Two parts of the arena import for the bot: its loader, and the package's names that load on first use."""
        top = module.partition(".")[0]
        is_bots_own = top in self._own_modules or top in ("__bot__", "__main__", "arena_house")
        return top in sys.modules and not is_bots_own and module not in ("arena", "arena.seat.loading")


def _refuse_thread(self: threading.Thread) -> NoReturn:
    raise LibraryRefused("starts a thread, which is not allowed here, since not every system has them")
