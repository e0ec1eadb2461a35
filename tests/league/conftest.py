"""`site` is the application alone, with no background process; `serve` starts the real command."""

import asyncio
import os
import re
import socket
import subprocess
import sys
import threading
import time
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
import uvicorn
from browsing import PROJECTOR
from fastapi.testclient import TestClient
from traces import eventually
from visitors import SHORT, Organiser, Server

from arena.league.database import Database
from arena.league.league import League
from arena.league.server_options import ServerOptions
from arena.league.web.app import build

NOON = time.mktime((2024, 5, 6, 12, 0, 30, 0, 0, -1))


class SetClock:
    """The league's clock. It moves only when a test moves it."""

    def __init__(self):
        self._now = NOON
        self._steady = 1000.0
        self._real_start = None

    def advance(self, seconds):
        self._now += seconds
        self._steady += seconds

    def set(self, moment):
        """Change the date and time, and nothing that measures how long ago something was."""
        self._now = moment

    def let_caches_expire(self):
        """For a browser, which polls until the answer changes. The date and time still stand still."""
        self._real_start = time.monotonic()

    def steady(self):
        return self._steady + (time.monotonic() - self._real_start if self._real_start else 0)

    def now(self):
        """No two readings are equal, so that what was stored later has a later time."""
        self._now += 0.00001
        return self._now


@pytest.fixture
def clock(monkeypatch):
    clock = SetClock()
    monkeypatch.setattr("arena.league.clock.now", clock.now)
    monkeypatch.setattr("arena.league.clock.steady", clock.steady)
    return clock


@pytest.fixture
def league(clock):
    Path("data").mkdir()
    (database := Database(Path("data"))).prepare()
    return League(database, ServerOptions("http://testserver"))


@pytest.fixture
def site(league):
    """A stranger's client."""
    with TestClient(build(league), follow_redirects=False) as client:
        yield client


@pytest.fixture
def organiser(site, league):
    organiser = Organiser(site, f"/o/{league.people.new_organiser()}")
    assert organiser.choose(**SHORT).status_code == 303
    return organiser


@pytest.fixture
def web(league, organiser, clock):
    """The application on a loopback port, for a browser. The answer to a POST comes `web.delay` seconds late."""
    listener, app = socket.create_server(("127.0.0.1", 0)), build(league)
    web = SimpleNamespace(address=f"http://127.0.0.1:{listener.getsockname()[1]}", delay=0, app=app)
    clock.let_caches_expire()
    league.server_options = replace(league.server_options, address=web.address)

    async def slow(scope, receive, send):
        async def late(message):
            if scope["method"] == "POST" and message["type"] == "http.response.start":
                await asyncio.sleep(web.delay)
            await send(message)

        await app(scope, receive, late if scope["type"] == "http" else send)

    server = uvicorn.Server(uvicorn.Config(slow, log_level="critical", timeout_graceful_shutdown=0))
    (thread := threading.Thread(target=server.run, args=[[listener]])).start()
    assert eventually(lambda: server.started)
    yield web
    server.should_exit = True
    thread.join()


@pytest.fixture
def desk(web, league, tab):
    """The organiser's page, in a browser."""
    return tab(f"{web.address}/o/{league.people.new_organiser()}", PROJECTOR)


@pytest.fixture
def serve(tmp_path):
    (tmp_path / "tmp").mkdir()
    started = []

    def serve(*words, practice=False):
        """Practice would keep a core busy, so it is off unless the test is about it."""
        line = [
            sys.executable,
            "-m",
            "arena",
            "serve",
            "--data",
            "data",
            "--port",
            "0",
            "--jobs",
            "1",
            *map(str, words),
        ]
        with open("server.log", "a") as log:
            environment = os.environ | {"TMPDIR": str(tmp_path / "tmp")}
            started.append(subprocess.Popen(line, env=environment, stdout=subprocess.PIPE, stderr=log, text=True))
        link = re.search(r"http://\S+", started[-1].stdout.readline())
        assert link, Path("server.log").read_text()
        server = Server(started[-1], link[0])
        if not practice:
            server.organiser.fill_in("/assignment", "/practice", wanted=None)
        return server

    yield serve
    for process in started:
        process.kill()
        process.communicate()
    assert not started or "Traceback" not in Path("server.log").read_text()
