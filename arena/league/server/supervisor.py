"""Starting and watching the background processes, which do slow work and all reading of students' code."""

import sqlite3
import threading
from dataclasses import dataclass
from functools import partial

from arena.errors import ArenaError, InputError, described
from arena.league import clock
from arena.league.database import Database
from arena.league.nights.store import Nights, State
from arena.league.people.store import People
from arena.league.server import tasks
from arena.league.server.background_task import BackgroundTask, TaskCrashed
from arena.league.server_log import warn_of
from arena.league.submissions.postponing import postpone, postpone_waiting
from arena.league.submissions.tries import Tries
from arena.league.submissions.versions import Versions
from arena.records import Confinement
from arena.text import printable

_SECONDS_BETWEEN_LOOKS = 0.2
_SECONDS_AFTER_AN_ERROR = 2
_FEWEST_CHECKERS, _MOST_CHECKERS = 2, 4
"""Two even on one core, so that a bot which hangs doesn't keep the class waiting."""
_SECONDS_AFTER_A_CHECKER_FAILS = 5
_ATTEMPTS = 3
_PRACTICE_NICENESS = 19
_SECONDS_AFTER_PRACTICE_FAILS = 10


@dataclass(frozen=True)
class _NightTask:
    state: State
    """The night's state when the task began: freezing or running."""
    task: BackgroundTask[None]


class Supervisor:
    """A thread that keeps the right processes running for whatever the database says is to be done."""

    def __init__(self, database: Database, jobs: int, confinement: Confinement) -> None:
        self._database = database
        self._jobs = jobs
        self._confinement = confinement
        self._checkers: list[BackgroundTask[None]] = []
        self._no_new_checker_until = 0.0
        self._night: _NightTask | None = None
        self._night_failures = 0
        self._practice: BackgroundTask[None] | None = None
        self._no_practice_until = 0.0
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

    def look(self) -> None:
        """Start and end processes, once, to suit the league as it is now."""
        self._supervise_checkers()
        self._supervise_night()
        self._supervise_practice()

    def _watch(self) -> None:
        try:
            while not self._stopping.wait(_SECONDS_BETWEEN_LOOKS):
                try:
                    self.look()
                except (OSError, sqlite3.Error, InputError) as error:
                    warn_of(error, f"{described(error)}; trying again")
                    self._stopping.wait(_SECONDS_AFTER_AN_ERROR)
        finally:
            self._end_all()

    def _end_all(self) -> None:
        for checker in self._checkers:
            checker.end()
        if self._night:
            self._night.task.end()
        if self._practice:
            self._practice.end()

    def _supervise_checkers(self) -> None:
        """Give back the work of any checker that has died, and start one more if there are too few."""
        for dead in [checker for checker in self._checkers if not checker.alive]:
            self._give_back_work_of(dead)
            self._checkers.remove(dead)
        wanted = min(max(self._jobs, _FEWEST_CHECKERS), _MOST_CHECKERS)
        if len(self._checkers) < wanted and clock.steady() >= self._no_new_checker_until:
            try:
                self._checkers.append(BackgroundTask(partial(tasks.check, self._database.folder, self._confinement)))
            except OSError as error:
                self._report_failed_checker(error)

    def _give_back_work_of(self, dead: BackgroundTask[None]) -> None:
        """Only a crash counts against the file that was being checked."""
        try:
            dead.result()
        except TaskCrashed as error:
            Tries(self._database).abandon(dead.pid)
            if not Versions(self._database).release(dead.pid):
                self._report_failed_checker(error)
        except (ArenaError, InputError) as error:
            postpone(self._database, dead.pid, printable(str(error)))
            self._report_failed_checker(error)

    def _report_failed_checker(self, error: Exception) -> None:
        self._no_new_checker_until = clock.steady() + _SECONDS_AFTER_A_CHECKER_FAILS
        cause = printable(described(error))
        warn_of(error, f"a checker has stopped, and will be started again: {cause}")
        if not any(checker.alive for checker in self._checkers):
            postpone_waiting(self._database, cause)

    def _supervise_night(self) -> None:
        """Keep one process freezing or playing the night, for as long as the night is in that state."""
        nights = Nights(self._database)
        if self._night:
            # A task changes the night's state just before it ends, so ask in this order or success looks like a crash.
            alive = self._night.task.alive
            same_state = nights.current().state == self._night.state
            if alive and same_state:
                return
            self._end_night_task(self._night, crashed=same_state)
        state = nights.current().state
        if state in (State.FREEZING, State.RUNNING) and not People(self._database).policy.erasing:
            work = partial(tasks.advance_night, self._database.folder, self._jobs, self._confinement)
            self._night = _NightTask(state, BackgroundTask(work))

    def _end_night_task(self, ended: _NightTask, crashed: bool) -> None:
        """After several crashes in a row, hand the night back to the organiser."""
        ended.task.end()
        self._night = None
        self._night_failures = self._night_failures + 1 if crashed else 0
        if self._night_failures == _ATTEMPTS:
            self._night_failures = 0
            why = f"Its process stopped {_ATTEMPTS} times; the server's terminal may say why."
            Nights(self._database).give_up(ended.state, why)

    def _supervise_practice(self) -> None:
        """Keep the practice table's process running while the night is open and has an entry."""
        night = Nights(self._database).current()
        policy = People(self._database).policy
        wanted = night.state == State.OPEN and policy.practice and not policy.erasing
        if self._practice is None:
            if wanted and clock.steady() > self._no_practice_until and Versions(self._database).playing(night):
                work = partial(tasks.practise, self._database.folder, self._confinement)
                self._practice = BackgroundTask(work, _PRACTICE_NICENESS)
        elif not self._practice.alive:
            self._report_failed_practice(self._practice)
        elif not wanted:
            self._practice.end()
            self._practice = None

    def _report_failed_practice(self, task: BackgroundTask[None]) -> None:
        self._practice = None
        self._no_practice_until = clock.steady() + _SECONDS_AFTER_PRACTICE_FAILS
        try:
            task.result()
        except (InputError, ArenaError) as error:
            warn_of(error, f"practice has stopped for a while: {error}")
