"""When the arena or the machine fails, no version does."""

import asyncio
import errno
import os
import signal
import socket

import pytest
from visitors import always, bearer
from wasm_cache import overwrite, use_own_cache

from arena.errors import ArenaError
from arena.league.server.event_loop import accept_despite_errors
from arena.league.submissions.checker import Checker
from arena.records import Confinement
from arena.referee.sandboxed_player import SandboxedPlayer
from arena.sandbox.backends import Sandboxes
from arena.sandbox.wasm import building
from arena.tournament.workers import Workers

ROCK = always("rock").encode()


@pytest.fixture
def workers():
    with Workers(1) as workers:
        yield workers


@pytest.fixture
def checker(league, workers):
    return Checker(league.database, workers, Confinement())


def stop_sandboxes(patch, error):
    def launch(sandbox, job):
        raise error

    patch.setattr(Sandboxes, "launch", launch)


def statuses(league, student=1):
    return [version.status for version in league.versions.of(student)]


@pytest.mark.parametrize("error", [ArenaError("/secret is broken"), OSError(errno.EIO, "/secret is broken")], ids=repr)
def test_work_waits_for_the_machine_and_each_page_says_so(site, league, organiser, checker, clock, monkeypatch, error):
    (token,) = organiser.enrol("Ada")
    league.commands.submit(1, "bot.py", ROCK)
    league.commands.try_bot(1, "cycle", "bot.py", ROCK)
    with monkeypatch.context() as patch:
        stop_sandboxes(patch, error)
        assert [checker.step(), checker.step(), checker.step()] == [True, True, False]
        for _ in range(5):
            clock.advance(11)
            assert [checker.step(), checker.step()] == [True, False]
    assert (statuses(league), league.tries.of(1).status) == (["waiting"], "waiting")
    own_page = site.get(f"/s/{token}", follow_redirects=True).text
    assert own_page.count("Waiting: the server has a problem of its own") == 2
    assert "/secret" not in own_page + site.get("/api/v1/versions/1", headers=bearer(token)).text
    league.commands.freeze()
    for expected in ("/secret is broken", "The freeze waits too", "Waiting: <bdi>Ada</bdi>."):
        assert expected in organiser.get("/status").text
    clock.advance(11)
    assert [checker.step(), checker.step(), checker.step()] == [True, True, False]
    assert (statuses(league), league.tries.of(1).status) == (["passed"], "passed")
    assert "Checks are waiting" not in organiser.get("/status").text


@pytest.mark.parametrize("way_out", ["a later version passes", "the student is removed"])
def test_postponed_versions_hold_up_no_new_one_nor_a_freeze_for_ever(league, organiser, checker, monkeypatch, way_out):
    organiser.enrol("Ada", "Bo")
    with monkeypatch.context() as patch:
        stop_sandboxes(patch, ArenaError("broken"))
        for _ in range(7):  # more than may usually wait
            league.commands.submit(1, "bot.py", ROCK)
            checker.step()
    league.commands.submit(2, "bot.py", ROCK)
    checker.step()
    assert (statuses(league, 2), league.versions.unchecked()) == (["passed"], 7)
    if way_out == "the student is removed":
        league.people.remove(1)
    else:
        league.commands.submit(1, "bot.py", ROCK)
        checker.step()
    assert league.versions.unchecked() == 0


def test_a_machine_that_kills_every_bot_fails_none(league, organiser, checker, clock, monkeypatch):
    def kill(player, request, send=SandboxedPlayer.send):
        os.kill(player._child.pid, signal.SIGKILL)
        send(player, request)

    monkeypatch.setattr(SandboxedPlayer, "send", kill)
    organiser.enrol("Ada")
    league.commands.submit(1, "bot.py", ROCK)
    for _ in range(3):
        assert checker.step()
        clock.advance(11)
    assert statuses(league) == ["waiting"]


@pytest.mark.cold_start
def test_a_league_whose_cache_is_damaged_still_passes_a_good_bot(league, organiser, workers, monkeypatch):
    builds = use_own_cache(monkeypatch)
    checker = Checker(league.database, workers, Confinement("wasm"))
    organiser.enrol("Ada")
    for _ in range(2):  # before any check, and then under a host that is running from the file
        overwrite(building.component(), 0.1, 20 << 20)
        league.commands.submit(1, "bot.py", ROCK)
        checker.step()
    assert (statuses(league), len(builds)) == (["passed", "passed"], 3)


def test_accepting_goes_on_after_errors_until_the_listener_is_closed():
    outcomes = [ConnectionResetError(), OSError(errno.ENOBUFS, "No buffer space"), "a visitor", OSError("closed")]

    async def accept(listener):
        if isinstance(outcome := outcomes.pop(0), OSError):
            raise outcome
        return outcome

    with socket.socket() as listener:
        assert asyncio.run(accept_despite_errors(accept, listener)) == "a visitor"
    with pytest.raises(OSError, match="closed"):
        asyncio.run(accept_despite_errors(accept, listener))
