"""The plain back end: a new Python for each seat, with resource limits but no other confinement."""

import ctypes
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

import psutil

from arena.sandbox import scratch
from arena.sandbox.interface import Sandbox, SeatProcess
from arena.sandbox.pipes import Pipes, new_pipes
from arena.seat.protocol import SeatJob

_PASSED_ON = (
    "SYSTEMROOT",
    "PROCESSOR_ARCHITECTURE",
    "LD_LIBRARY_PATH",
    "DYLD_LIBRARY_PATH",
    "PYTHONHOME",
    "OPENBLAS_CORETYPE",
)
_ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "MALLOC_ARENA_MAX")
_ADDR_NO_RANDOMIZE = 0x0040000
_NANOSECONDS_IN_AN_APPLE_TICK = 125 / 3


class ProcessSandbox(Sandbox):
    def _role(self) -> str:
        return "plain"

    @staticmethod
    def missing_protections() -> list[str]:
        """What a bot can still do in it, on this machine, that a complete sandbox would stop."""
        return ["read and write your files", "use the network", "start or signal processes"]

    def launch(self, job: SeatJob) -> SeatProcess:
        folder = self._new_folder()
        process, pipes = start_seat([self._role(), folder])

        def end(idle: bool) -> tuple[int, float]:
            seconds = cpu_seconds(process.pid)
            kill(process.pid)
            code = process.wait()
            scratch.remove(folder)
            return code, seconds

        return SeatProcess(process.pid, folder, pipes, end, pipes.close)


def cpu_seconds(pid: int) -> float:
    """What a process has used, or 0 if it has gone."""
    with suppress(psutil.Error, OSError):
        if sys.platform == "linux":
            # The id that clock_getcpuclockid(3) gives: exact to the nanosecond, where /proc counts hundredths.
            return time.clock_gettime(~pid << 3 | 2)
        return sum(psutil.Process(pid).cpu_times()[:2]) * _psutil_correction()
    return 0.0


@cache
def _psutil_correction() -> float:
    """Under Rosetta, psutil up to 7.2.2 takes the processor's ticks for nanoseconds (giampaolo/psutil pull 2728).

    That shows in this process's own time, for which Python has a clock that is right.
    """
    if sys.platform != "darwin":
        return 1
    reported = sum(psutil.Process().cpu_times()[:2])
    return _NANOSECONDS_IN_AN_APPLE_TICK if reported < time.process_time() / 10 else 1


def kill(pid: int) -> None:
    """Kill a seat, and anything it started where no sandbox stopped it."""
    with suppress(psutil.Error, OSError):
        if sys.platform == "win32":
            seat = psutil.Process(pid)
            for process in (*seat.children(recursive=True), seat):
                process.kill()
        else:
            os.killpg(pid, signal.SIGKILL)


def start_seat(arguments: list[str]) -> tuple["subprocess.Popen[bytes]", Pipes]:
    """A new Python, with its pipes as its standard streams."""
    with new_pipes() as (pipes, (requests, replies, log)):
        process = start_python(arguments, {"stdin": requests, "stdout": replies, "stderr": log})
        return process, pipes


def start_python(arguments: list[str], streams: dict[str, Any]) -> "subprocess.Popen[bytes]":
    """Start `arena.sandbox` with none of the organiser's environment, and out of reach of the terminal."""
    python = sys.executable
    environment = _environment()
    options: dict[str, Any] = {"start_new_session": True}
    if sys.platform == "win32":
        # A virtual environment's python.exe only launches the real one, whose clock is the one to watch.
        python = getattr(sys, "_base_executable", python)
        environment["__PYVENV_LAUNCHER__"] = sys.executable
        options = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    with _fixed_addresses():
        command = [python, "-P", "-m", "arena.sandbox", *arguments]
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
def _fixed_addresses() -> Iterator[bool]:
    """Python 3.11 hashes None and classes by address, so set order repeats only if addresses do."""
    if sys.platform != "linux":
        yield False
        return
    personality = ctypes.CDLL(None).personality
    before = personality(ctypes.c_ulong(0xFFFFFFFF))
    try:
        yield personality(ctypes.c_ulong(before | _ADDR_NO_RANDOMIZE)) != -1
    finally:
        personality(ctypes.c_ulong(before))


def can_fix_addresses() -> bool:
    """Only Linux can, and Docker's usual profile refuses."""
    with _fixed_addresses() as fixed:
        return fixed


def exit_with_parent(parent: int, clear_up: Callable[[], object] = lambda: None) -> None:
    """End this process when its parent ends, even by being killed outright."""

    def follow() -> None:
        with suppress(psutil.Error):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        clear_up()
        os._exit(1)

    threading.Thread(target=follow, daemon=True).start()
