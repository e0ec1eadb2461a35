"""Which background processes are wanted when. None is really started."""

import pytest
from visitors import add_students, enter

from arena.errors import ArenaError
from arena.league import server_log
from arena.league.nights.store import State
from arena.league.server import supervisor
from arena.league.server.background_task import TaskCrashed
from arena.league.submissions.postponing import Delay, delays
from arena.records import Confinement


class Task:
    def __init__(self, name, pid):
        self.name, self.pid, self.alive = name, pid, True
        self.error = TaskCrashed("it broke")

    def end(self):
        self.alive = False

    def result(self):
        raise self.error


class Watched:
    """A supervisor, and every task that it has started."""

    def __init__(self, league, jobs=1):
        self.tasks = []
        self._supervisor = supervisor.Supervisor(league.database, jobs, Confinement())

    def start(self, work, niceness=None):
        self.tasks.append(Task(work.func.__name__, pid=len(self.tasks) + 1))
        return self.tasks[-1]

    def running(self, name):
        """The tasks of this name that are alive after the supervisor has had time to act."""
        for _ in range(5):
            self._supervisor.look()
        return [task for task in self.tasks if task.alive and task.name == name]


@pytest.fixture
def watch(league, monkeypatch):
    def watch(jobs=1):
        watched = Watched(league, jobs)
        monkeypatch.setattr(supervisor, "BackgroundTask", watched.start)
        return watched

    return watch


@pytest.mark.parametrize(("jobs", "checkers"), [(1, 2), (3, 3), (16, 4)])
def test_there_are_two_to_four_checkers(watch, jobs, checkers):
    assert len(watch(jobs).running("check")) == checkers


def test_a_dead_checker_is_replaced_and_only_its_own_work_is_given_back(watch, league):
    watched = watch()
    dead, other = watched.running("check")
    add_students(league, [("1", "Ada"), ("2", "Bo")])
    for student, checker in ((1, dead), (2, other)):
        league.commands.submit(student, "bot.py", b"x")
        league.versions.claim(checker.pid)
    league.commands.try_bot(1, "cycle", "bot.py", b"x")
    league.tries.claim(dead.pid)
    dead.alive = False
    assert len(watched.running("check")) == 2
    assert [league.versions.of(student)[0].status for student in (1, 2)] == ["waiting", "checking"]
    assert league.tries.of(1).summary == "The match was cut off. Try it again."


def test_a_checker_that_the_machine_stops_costs_its_version_nothing_and_is_replaced_later(watch, league, clock):
    watched = watch()
    add_students(league, [("1", "Ada")])
    league.commands.submit(1, "bot.py", b"x")
    for _ in range(5):
        dead, _ = watched.running("check")
        league.versions.claim(dead.pid)
        dead.alive, dead.error = False, ArenaError("the disk is full")
        assert len(watched.running("check")) == 1
        clock.advance(6)
    assert league.versions.of(1)[0].status == "waiting"
    assert delays(league.database) == [Delay("the disk is full", {1})]


def test_the_organiser_is_told_when_no_checker_can_start(watch, league, monkeypatch):
    def refuse(work):
        raise BlockingIOError(11, "Resource temporarily unavailable")

    watched = watch()
    monkeypatch.setattr(supervisor, "BackgroundTask", refuse)
    add_students(league, [("1", "Ada")])
    league.commands.submit(1, "bot.py", b"x")
    assert watched.running("check") == []
    assert delays(league.database) == [Delay("Resource temporarily unavailable", {1})]


def test_one_process_freezes_the_night_and_reopening_ends_it(watch, league):
    watched = watch()
    assert watched.running("advance_night") == []
    league.commands.freeze()
    assert len(watched.running("advance_night")) == 1
    league.commands.reopen()
    assert watched.running("advance_night") == []


@pytest.mark.parametrize(("state", "back"), [(State.FREEZING, State.OPEN), (State.RUNNING, State.PAUSED)])
def test_a_night_whose_process_crashes_three_times_goes_back_to_the_organiser(watch, league, state, back):
    watched = watch()
    league.nights.move((State.OPEN,), state)
    for _ in range(3):
        (task,) = watched.running("advance_night")
        task.alive = False
    assert watched.running("advance_night") == []
    night = league.nights.current()
    assert (night.state, "stopped 3 times" in night.note) == (back, True)


def test_crashes_are_counted_afresh_after_a_step_that_worked(watch, league):
    watched = watch()
    for state in (State.FREEZING, State.RUNNING):
        league.nights.move(tuple(State), state)
        for _ in range(2):
            watched.running("advance_night")[0].alive = False
        assert len(watched.running("advance_night")) == 1


def test_practice_runs_only_while_it_is_on_and_an_open_night_has_an_entry(watch, league):
    watched = watch()
    assert watched.running("practise") == []
    enter(league, Ada="rock")
    assert len(watched.running("practise")) == 1
    league.people.set_practice(False, "")
    assert watched.running("practise") == []
    league.people.set_practice(True, "")
    assert len(watched.running("practise")) == 1
    league.commands.freeze()
    assert watched.running("practise") == []


def test_practice_that_fails_is_reported_and_tried_again_ten_seconds_later(watch, league, clock, capsys):
    server_log.warn_once.cache_clear()
    watched = watch()
    enter(league, Ada="rock")
    watched.running("practise")[0].alive = False
    assert watched.running("practise") == []
    assert capsys.readouterr().err == "arena: practice has stopped for a while: it broke\n"
    clock.advance(9)
    assert watched.running("practise") == []
    clock.advance(2)
    assert len(watched.running("practise")) == 1
