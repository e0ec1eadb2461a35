"""Starting and watching the background processes, which do slow work and all reading of students' code."""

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
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar, cast

import psutil
from joblib.externals.loky import ProcessPoolExecutor

from arena.errors import ArenaError, InputError, TooManyFiles, described, is_out_of_files
from arena.league import tasks
from arena.league.database import Database
from arena.league.nights import Nights, State
from arena.league.people import People
from arena.league.server_log import warn_of
from arena.league.submissions import Versions
from arena.league.tries import Tries
from arena.sandbox.linux.syscalls import keep_niceness
from arena.sandbox.process import exit_with_parent

T = TypeVar("T")

_PACE = 0.2
_MOST_CHECKERS = 4
_ATTEMPTS = 3
_NICENESS, _PRACTICE_NICENESS = 10, 19
_SECONDS_BEFORE_MORE_PRACTICE = 10
"""After practice has failed."""
_SECONDS_TO_CLEAR_UP = 3
_SERVER_GONE = threading.Event()


class BackgroundTask(Generic[T]):
    """A function of ours, called in a new process at a low priority. It ends with the server, even after kill -9."""

    def __init__(self, work: Callable[[], T], niceness: int = _NICENESS) -> None:
        setup = [os.getpid(), niceness]
        self._pool = ProcessPoolExecutor(1, initializer=_prepare, initargs=setup, env={"PYTHONSAFEPATH": "1"})
        self._pid, self._work = self._pool.submit(os.getpid), self._pool.submit(_interruptibly, work)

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
        with suppress(OSError):
            if self.alive and self.pid:
                os.kill(self.pid, signal.SIGINT)
        wait([self._work], _SECONDS_TO_CLEAR_UP)
        self._pool.shutdown(kill_workers=self.alive)


def _prepare(server: int, niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.setsid()
        os.nice(niceness)
        keep_niceness()
    else:
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    exit_with_parent(server, _interrupt)


def _interrupt() -> None:
    _SERVER_GONE.set()
    os.kill(os.getpid(), signal.SIGINT)
    time.sleep(_SECONDS_TO_CLEAR_UP)


def _interruptibly(work: Callable[[], T]) -> T:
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


class Supervisor:
    """A thread that keeps the right processes running for whatever the database says is to be done."""

    def __init__(self, database: Database, jobs: int, sandbox: str) -> None:
        self._database, self._jobs, self._sandbox = database, jobs, sandbox
        self._checkers: list[BackgroundTask[None]] = []
        self._night_task: tuple[State, BackgroundTask[None]] | None = None
        self._practice: BackgroundTask[None] | None = None
        self._practice_from = 0.0
        self._failures = 0
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="arena-supervisor")

    def __enter__(self) -> "Supervisor":
        Versions(self._database).requeue()
        Tries(self._database).abandon()
        self._thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._stopping.set()
        self._thread.join()

    def _watch(self) -> None:
        folder = self._database.folder
        try:
            while not self._stopping.wait(_PACE):
                try:
                    self._supervise_checkers(folder)
                    self._supervise_night(folder)
                    self._supervise_practice(folder)
                except (OSError, sqlite3.Error, InputError) as error:
                    warn_of(error, f"{described(error)}; trying again")
                    self._stopping.wait(2)
        finally:
            for task in (*self._checkers, *(self._night_task[1:] if self._night_task else ())):
                task.end()
            if self._practice:
                self._practice.end()

    def _supervise_practice(self, folder: Path) -> None:
        night = Nights(self._database).current()
        wanted = night.state == State.OPEN and People(self._database).policy.practice
        if task := self._practice:
            if wanted and task.alive:
                return
            self._practice = None
            if task.alive:
                task.end()
            else:
                self._practice_from = time.monotonic() + _SECONDS_BEFORE_MORE_PRACTICE
                try:
                    task.result()
                except (InputError, ArenaError) as error:
                    warn_of(error, f"practice has stopped for a while: {error}")
        elif wanted and time.monotonic() > self._practice_from and Versions(self._database).playing(night):
            self._practice = BackgroundTask(partial(tasks.practise, folder, self._sandbox), _PRACTICE_NICENESS)

    def _supervise_checkers(self, folder: Path) -> None:
        for dead in [checker for checker in self._checkers if not checker.alive]:
            dead.end()
            Versions(self._database).release(dead.pid)
            Tries(self._database).abandon(dead.pid)
            self._checkers.remove(dead)
        # Two even on one core, so that a bot which hangs doesn't keep the class waiting.
        if len(self._checkers) < min(max(self._jobs, 2), _MOST_CHECKERS):
            self._checkers.append(BackgroundTask(partial(tasks.check, folder, self._sandbox)))

    def _supervise_night(self, folder: Path) -> None:
        nights = Nights(self._database)
        if self._night_task:
            state, task = self._night_task
            alive, night = task.alive, nights.current()
            if alive and night.state == state:
                return
            task.end()
            self._night_task = None
            self._failures = self._failures + 1 if night.state == state else 0
            if self._failures == _ATTEMPTS:
                self._failures = 0
                nights.give_up(state, f"Its process stopped {_ATTEMPTS} times; the server's terminal may say why.")
        if (state := nights.current().state) in (State.FREEZING, State.RUNNING):
            self._night_task = state, BackgroundTask(partial(tasks.advance_night, folder, self._jobs, self._sandbox))
