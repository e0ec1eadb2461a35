"""Calling one of our functions in a process of its own, so that the server stays quick and reads no student's code."""

import os
import signal
import sqlite3
import sys
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, wait
from contextlib import suppress
from typing import Generic, TypeVar, cast

import psutil
from joblib.externals.loky import ProcessPoolExecutor

from arena.errors import ArenaError, InputError, TooManyFiles, described, is_out_of_files
from arena.sandbox.linux.syscalls import keep_niceness
from arena.sandbox.process import exit_with_parent

T = TypeVar("T")

USUAL_NICENESS = 10
_SECONDS_TO_CLEAR_UP = 3
_SERVER_GONE = threading.Event()


class BackgroundTask(Generic[T]):
    """A function of ours, called in a new process at a low priority. It ends with the server, even after kill -9."""

    def __init__(self, work: Callable[[], T], niceness: int = USUAL_NICENESS) -> None:
        self._pool = ProcessPoolExecutor(
            max_workers=1, initializer=_prepare, initargs=[os.getpid(), niceness], env={"PYTHONSAFEPATH": "1"}
        )
        self._pid = self._pool.submit(os.getpid)
        self._work = self._pool.submit(_interruptibly, work)

    @property
    def pid(self) -> int:
        """0 if the process never started."""
        return 0 if self._pid.exception() else int(self._pid.result())

    @property
    def alive(self) -> bool:
        return not self._work.done()

    def result(self) -> T:
        """Wait for it, and raise here any error that it explained."""
        try:
            return cast(T, self._work.result())
        except (BrokenExecutor, KeyboardInterrupt):
            raise ArenaError("a background process stopped; the server's terminal may say why") from None
        finally:
            self.end()

    def end(self) -> None:
        """Interrupt the work if it is still going, and kill the process if it doesn't clear up in time."""
        with suppress(OSError):
            if self.alive and self.pid:
                os.kill(self.pid, signal.SIGINT)
        wait([self._work], _SECONDS_TO_CLEAR_UP)
        self._pool.shutdown(kill_workers=self.alive)


def _prepare(server: int, niceness: int) -> None:
    """In the new process: take a low priority, stay out of reach of the terminal's Ctrl-C, and end with the server."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.setsid()
        os.nice(niceness)
        keep_niceness()
    else:
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    exit_with_parent(server, _interrupt)


def _interrupt() -> None:
    """The server has gone: stop the work, and give it time to clear up before the process exits."""
    _SERVER_GONE.set()
    os.kill(os.getpid(), signal.SIGINT)
    time.sleep(_SECONDS_TO_CLEAR_UP)


def _interruptibly(work: Callable[[], T]) -> T:
    """Do the work, letting SIGINT stop it. Any failure comes out as an error that the server can show."""
    interrupted = threading.Event()

    def interrupt(*_: object) -> None:
        interrupted.set()
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    try:
        if _SERVER_GONE.is_set():  # while the interrupt was still being ignored
            raise KeyboardInterrupt
        return work()
    except Exception as error:
        if is_out_of_files(error):
            raise TooManyFiles(described(error)) from None
        if isinstance(error, OSError | sqlite3.Error):
            raise ArenaError(described(error)) from None
        if interrupted.is_set():  # A library that is being imported may turn the interrupt into an error.
            raise KeyboardInterrupt from None
        if not isinstance(error, InputError | ArenaError):
            traceback.print_exc()
            raise ArenaError("a background process failed; the server's terminal says why") from None
        raise
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
