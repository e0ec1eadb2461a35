"""`site` is the application alone, with no background process; `serve` starts the real command."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from visitors import Server

from arena.league.database import Database
from arena.league.league import League, ServerOptions
from arena.league.web.app import build


@pytest.fixture
def league():
    Path("data").mkdir()
    (database := Database(Path("data"))).prepare()
    return League(database, ServerOptions("http://testserver"))


@pytest.fixture
def site(league):
    """A stranger's client."""
    with TestClient(build(league), follow_redirects=False) as client:
        yield client


@pytest.fixture
def serve(tmp_path):
    (tmp_path / "tmp").mkdir()
    started = []

    def serve(*words):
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
        return Server(started[-1], link[0])

    yield serve
    for process in started:
        process.kill()
        process.communicate()
    assert not started or "Traceback" not in Path("server.log").read_text()
