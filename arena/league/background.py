"""Keeping slow work, and all reading of students' code, out of the server's own process."""

import pickle
import sqlite3
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar, cast

from arena.errors import ArenaError
from arena.league import errands
from arena.league.database import Database, Refusal
from arena.league.nights import Nights, State
from arena.league.versions import Versions

T = TypeVar("T")

_PACE = 0.2
_MOST_CHECKERS = 4
_ATTEMPTS = 3


class Errand(Generic[T]):
    """A function of ours, called in a new process at a low priority."""

    def __init__(self, work: Callable[[], T]) -> None:
        pipes = subprocess.PIPE
        command = [sys.executable, "-P", "-m", "arena.league"]
        self._process = subprocess.Popen(command, stdin=pipes, stdout=pipes, start_new_session=True)
        self.pid = self._process.pid
        assert self._process.stdin
        with suppress(BrokenPipeError):
            pickle.dump(work, self._process.stdin)
            self._process.stdin.flush()

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def result(self) -> T:
        """Wait for it, and raise here any error that it explained."""
        assert self._process.stdout
        try:
            answer = pickle.load(self._process.stdout)
            self._process.wait()
        except (EOFError, pickle.UnpicklingError):
            raise ArenaError("a background process stopped; the server's terminal may say why") from None
        finally:
            self.end()
        if isinstance(answer, Exception):
            raise answer
        return cast(T, answer)

    def end(self) -> None:
        """Hanging up tells it to stop."""
        with suppress(BrokenPipeError):
            self._process.__exit__(None, None, None)


class Crew:
    """A thread that keeps the right processes running for whatever the database says is to be done."""

    def __init__(self, database: Database, jobs: int) -> None:
        self._database, self._jobs = database, jobs
        self._checkers: list[Errand[None]] = []
        self._conductor: tuple[State, Errand[None]] | None = None
        self._failures = 0
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="arena-crew")

    def __enter__(self) -> "Crew":
        Versions(self._database).requeue()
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
                    self._mind_checkers(folder)
                    self._mind_night(folder)
                except (OSError, sqlite3.Error, Refusal) as error:
                    print(f"arena: {error}; trying again", file=sys.stderr)
                    self._stopping.wait(2)
        finally:
            for errand in (*self._checkers, *(self._conductor[1:] if self._conductor else ())):
                errand.end()

    def _mind_checkers(self, folder: Path) -> None:
        for dead in [checker for checker in self._checkers if not checker.alive]:
            dead.end()
            Versions(self._database).release(dead.pid)
            self._checkers.remove(dead)
        # Two even on one core, so that a bot which hangs doesn't keep the class waiting.
        if len(self._checkers) < min(max(self._jobs, 2), _MOST_CHECKERS):
            self._checkers.append(Errand(partial(errands.check, folder)))

    def _mind_night(self, folder: Path) -> None:
        nights = Nights(self._database)
        if self._conductor:
            state, errand = self._conductor
            alive, night = errand.alive, nights.current()
            if alive and night.state == state:
                return
            errand.end()
            self._conductor = None
            self._failures = self._failures + 1 if night.state == state else 0
            if self._failures == _ATTEMPTS:
                self._failures = 0
                nights.give_up(state, f"Its process stopped {_ATTEMPTS} times; the server's terminal may say why.")
        if (state := nights.current().state) in (State.FREEZING, State.RUNNING):
            self._conductor = state, Errand(partial(errands.conduct, folder, self._jobs))
