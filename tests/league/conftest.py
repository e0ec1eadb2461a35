"""`site` is the application alone, with no background process; `serve` starts the real command."""

import asyncio
import os
import re
import socket
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
import uvicorn
from browsing import PROJECTOR, despite_own_reload
from fastapi.testclient import TestClient
from traces import eventually
from visitors import SHORT, Organiser, Server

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
def organiser(site, league):
    organiser = Organiser(site, f"/o/{league.people.new_organiser()}")
    assert organiser.post("/night", **SHORT).status_code == 303
    return organiser


@pytest.fixture
def web(league, organiser):
    """The application on a loopback port, for a browser. The answer to a POST comes `web.delay` seconds late."""
    listener, app = socket.create_server(("127.0.0.1", 0)), build(league)
    web = SimpleNamespace(address=f"http://127.0.0.1:{listener.getsockname()[1]}", delay=0, app=app)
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
def tab(browser):
    """Opens a page in a browser of its own. An error, an alert or a request to another server fails the test.

    Questions are kept in `page.questions`, and answered with `page.answer`.
    """
    complaints, contexts = [], []

    def tab(address, size, context=None):
        contexts.append(context or browser.new_context(viewport=size))
        page = contexts[-1].new_page()
        page.set_default_timeout(30_000)
        page.questions, page.answer = [], True

        def answer(dialog):
            (page.questions if dialog.type == "confirm" else complaints).append(dialog.message)
            (dialog.accept if page.answer else dialog.dismiss)()

        page.on("console", lambda said: re.search("status of 40[0349]", said.text) or complaints.append(said.text))
        page.on("pageerror", lambda error: complaints.append(error.message))
        page.on("dialog", answer)
        page.on("request", lambda request: "://127.0.0.1:" in request.url or complaints.append(request.url))
        page.goto, page.reload = despite_own_reload(page.goto), despite_own_reload(page.reload)
        page.goto(address)
        return page

    yield tab
    for context in set(contexts):
        context.close()
    assert complaints == []


@pytest.fixture
def desk(web, league, tab):
    """The organiser's page, in a browser."""
    return tab(f"{web.address}/o/{league.people.new_organiser()}", PROJECTOR)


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
