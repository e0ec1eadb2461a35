"""Starting and ending bots' processes: forked from a warm template on Linux, started afresh elsewhere."""

import ctypes
import os
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import psutil

from arena.errors import ArenaError
from arena.seat import scratch, template

_PASSED_ON = ("SYSTEMROOT", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PYTHONHOME", "OPENBLAS_CORETYPE")
_ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "MALLOC_ARENA_MAX")
_ADDR_NO_RANDOMIZE = 0x0040000
_MOST_TEMPLATES = 6


@dataclass(frozen=True)
class Child:
    """A running seat. `end` kills it if need be, and gives its exit code and CPU seconds."""

    pid: int
    scratch: str
    end: Callable[[], tuple[int, float]]


class Launcher:
    """Starts seats for one thread. Their scratch folders are made under `root`."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._forks = sys.platform == "linux" and not os.environ.get("ARENA_NO_FORK")
        self._templates: dict[tuple[str, ...], _Template] = {}

    def launch(self, libraries: tuple[str, ...], requests: int, replies: int, log: int) -> Child:
        """Start a seat on these descriptors, which stay the caller's to close."""
        if not self._forks:
            return _spawn(self._new_folder(), requests, replies, log)
        warm = self._templates.pop(libraries, None) or _Template(self._new_folder(), libraries)
        self._templates[libraries] = warm
        if len(self._templates) > _MOST_TEMPLATES:
            self._templates.pop(next(iter(self._templates))).close()
        return warm.fork([requests, replies, log])

    def close(self) -> None:
        """End the templates. The launcher can be used again, and will start new ones."""
        while self._templates:
            self._templates.popitem()[1].close()

    def _new_folder(self) -> str:
        os.makedirs(self._root, 0o700, exist_ok=True)
        return tempfile.mkdtemp(dir=self._root)


class _Template:
    def __init__(self, home: str, libraries: tuple[str, ...]) -> None:
        self._home = home
        self._control, theirs = socket.socketpair()
        with theirs:
            streams = {"stdin": theirs, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            self._process = _start_python(["template", home, *libraries], streams)

    def fork(self, descriptors: list[int]) -> Child:
        pid, _ = self._order(0, descriptors)
        return Child(pid, template.scratch_of(self._home, pid), lambda: self._order(pid, []))

    def close(self) -> None:
        self._control.close()
        self._process.wait()
        scratch.remove(self._home)

    def _order(self, pid: int, descriptors: list[int]) -> tuple[int, float]:
        with suppress(OSError):
            socket.send_fds(self._control, [template.ORDER.pack(pid)], descriptors)
            if answer := self._control.recv(template.ANSWER.size):
                number, seconds = template.ANSWER.unpack(answer)
                return number, seconds
        raise ArenaError("the process that bots are started from has stopped")


def _spawn(folder: str, requests: int, replies: int, log: int) -> Child:
    process = _start_python(["seat", folder], {"stdin": requests, "stdout": replies, "stderr": log})

    def end() -> tuple[int, float]:
        seconds = 0.0
        with suppress(psutil.Error):
            seconds = sum(psutil.Process(process.pid).cpu_times()[:2])
        kill(process.pid)
        code = process.wait()
        scratch.remove(folder)
        return code, seconds

    return Child(process.pid, folder, end)


def kill(pid: int) -> None:
    """Kill a seat, and anything it started where no sandbox stopped it."""
    with suppress(psutil.Error, OSError):
        if sys.platform == "win32":
            seat = psutil.Process(pid)
            for process in (*seat.children(recursive=True), seat):
                process.kill()
        else:
            os.killpg(pid, signal.SIGKILL)


def _start_python(arguments: list[str], streams: dict[str, Any]) -> "subprocess.Popen[bytes]":
    """Start `arena.seat` with none of the organiser's environment, and out of reach of the terminal."""
    python, environment = sys.executable, _environment()
    options: dict[str, Any] = {"start_new_session": True}
    if sys.platform == "win32":
        # A virtual environment's python.exe only launches the real one, whose clock is the one to watch.
        python = getattr(sys, "_base_executable", python)
        environment["__PYVENV_LAUNCHER__"] = sys.executable
        options = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    with _fixed_addresses():
        command = [python, "-P", "-m", "arena.seat", *arguments]
        return subprocess.Popen(command, env=environment, cwd=os.path.abspath(os.sep), **streams, **options)


def _environment() -> dict[str, str]:
    here = {os.getcwd(), os.path.dirname(os.path.abspath(sys.argv[0]))}
    home_of_arena = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    path = [entry for entry in map(os.path.abspath, sys.path) if entry not in here or entry == home_of_arena]
    return {
        **{name: os.environ[name] for name in _PASSED_ON if name in os.environ},
        **dict.fromkeys(_ONE_THREAD, "1"),
        "PYTHONPATH": os.pathsep.join(path),
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "PYTHONDONTWRITEBYTECODE": "1",
        "JOBLIB_MULTIPROCESSING": "0",
        "LOKY_MAX_CPU_COUNT": "1",
        "MPLBACKEND": "agg",
    }


@contextmanager
def _fixed_addresses() -> Iterator[None]:
    """Python 3.11 hashes None and classes by address, so set order repeats only if addresses do."""
    if sys.platform != "linux":
        yield
        return
    personality = ctypes.CDLL(None).personality
    before = personality(ctypes.c_ulong(0xFFFFFFFF))
    personality(ctypes.c_ulong(before | _ADDR_NO_RANDOMIZE))
    try:
        yield
    finally:
        personality(ctypes.c_ulong(before))
