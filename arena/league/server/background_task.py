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
from typing import Generic, TypeVar, cast

import psutil
from joblib.externals.loky import ProcessPoolExecutor
from joblib.externals.loky.backend import get_context

from arena.errors import ArenaError, InputError, TooManyFiles, described, is_out_of_files
from arena.sandbox.linux.syscalls import keep_niceness
from arena.sandbox.process import exit_with_parent

T = TypeVar("T")

USUAL_NICENESS = 10
_SECONDS_TO_CLEAR_UP = 3
_STOPPING = threading.Event()


class TaskCrashed(ArenaError):
    """The process was killed, or met an error that it could not explain."""


class BackgroundTask(Generic[T]):
    """A function of ours, called in a new process at a low priority. It ends with the server, even after kill -9."""

    def __init__(self, work: Callable[[], T], niceness: int = USUAL_NICENESS) -> None:
        # The task interrupts itself when this is released. On Windows, a signal from outside would kill it outright.
        self._stop = get_context().Semaphore(0)
        self._pool = ProcessPoolExecutor(
            max_workers=1,
            initializer=_prepare,
            initargs=[os.getpid(), niceness, self._stop],
            env={"PYTHONSAFEPATH": "1"},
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
            raise TaskCrashed("a background process stopped; the server's terminal may say why") from None
        finally:
            self.end()

    def end(self) -> None:
        """Interrupt the work if it is still going, and kill the process if it doesn't clear up in time."""
        if self.alive and self.pid:
            self._stop.release()
        wait([self._work], _SECONDS_TO_CLEAR_UP)
        self._pool.shutdown(kill_workers=self.alive)


def _prepare(server: int, niceness: int, stop: threading.Semaphore) -> None:
    """In the new process: take a low priority, stay out of reach of the terminal's Ctrl-C, and end with the server."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.setsid()
        os.nice(niceness)
        keep_niceness()
    else:
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    exit_with_parent(server, _interrupt)
    threading.Thread(target=_interrupt_when_released, args=[stop], daemon=True).start()


def _interrupt_when_released(stop: threading.Semaphore) -> None:
    stop.acquire()
    _interrupt()


def _interrupt() -> None:
    """Stop the work, and give it time to clear up."""
    _STOPPING.set()
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGINT)
    else:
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
        if _STOPPING.is_set():  # while the interrupt was still being ignored
            raise KeyboardInterrupt
        return work()
    except Exception as error:
        if is_out_of_files(error):
            raise TooManyFiles(described(error)) from None
        if isinstance(error, OSError | sqlite3.Error):
            raise ArenaError(described(error)) from None
        if isinstance(error, RuntimeError) and "start new thread" in str(error):  # Python gives it no class of its own.
            raise ArenaError("this machine has no room for another thread") from None
        if interrupted.is_set():  # A library that is being imported may turn the interrupt into an error.
            raise KeyboardInterrupt from None
        if not isinstance(error, InputError | ArenaError):
            traceback.print_exc()
            raise TaskCrashed("a background process failed; the server's terminal says why") from None
        raise
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
