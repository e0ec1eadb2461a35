import asyncio
import socket
import sysconfig
import threading
from pathlib import Path

import pytest
import uvicorn
from fastapi.testclient import TestClient
from traces import eventually
from visitors import Organiser, add_students, bearer

from arena.league.league import League
from arena.league.server_options import ServerOptions
from arena.league.web import connection_limits, rate_limits
from arena.league.web.app import build
from arena.records import Confinement

REQUEST = b"GET / HTTP/1.1\r\nHost: x\r\n\r\n"
BOT = {"source": "def move(view):\n    return 'rock'"}


@pytest.fixture
def tokens(league):
    return [token for _, token in add_students(league, [("1", "Ada"), ("2", "Bo")])]


def test_an_upload_past_the_limit_is_refused_and_one_at_it_is_kept(site, tokens):
    sizes = (1 << 20, (1 << 20) + 1, 3 << 20)
    answers = [site.post(f"/s/{tokens[0]}/versions", files={"file": ("a.py", b"#" * size)}) for size in sizes]
    assert [answer.status_code for answer in answers] == [303, 413, 413]
    assert all("1 MB" in answer.text for answer in answers[1:])
    assert site.post("/join", data={"name": "x" * 9000}).status_code == 413


def test_only_five_versions_of_one_students_may_wait(site, tokens):
    codes = [
        site.post("/api/v1/versions", json=BOT, headers=bearer(t)).status_code for t in tokens[:1] * 6 + tokens[1:]
    ]
    assert codes == [201] * 5 + [429, 201]


def test_a_flood_shuts_out_neither_a_classmate_at_that_address_nor_the_organiser(league, tokens, monkeypatch):
    monkeypatch.setattr("arena.league.web.request_guards.STRANGERS", (1, 3))
    monkeypatch.setattr("arena.league.web.request_guards.STUDENT", (1, 2))
    app = build(league)
    organiser, site = Organiser(TestClient(app), f"/o/{league.people.new_organiser()}"), TestClient(app)
    assert [site.get("/").status_code for _ in range(3)] == [200, 200, 429]
    assert [site.get(f"/s/{tokens[0]}").status_code for _ in range(3)] == [200, 200, 429]
    assert (site.get(f"/s/{tokens[1]}").status_code, organiser.get("").status_code) == (200, 200)


def test_an_allowance_refills_at_its_rate(clock):
    allowance = rate_limits.RateLimiter(rate=2, burst=2)
    allowed = []
    for seconds_later in (0, 0, 0, 0.25, 0.25, 60, 0, 0):
        clock.advance(seconds_later)
        allowed.append(allowance.spend("a"))
    assert allowed == [True, True, False, False, True, True, True, False]


def test_without_a_sandbox_nothing_is_taken_or_run_unless_the_organiser_accepts_it(league, tokens):
    for accepted, status in ((False, 503), (True, 201)):
        confinement = Confinement(accept_no_sandbox=accepted)
        unsafe = ServerOptions("http://testserver", unprotected=["use the network"], confinement=confinement)
        site = TestClient(build(League(league.database, unsafe)), follow_redirects=False)
        assert site.post("/api/v1/versions", json=BOT, headers=bearer(tokens[0])).status_code == status
        assert len(league.versions.of(1)) == accepted
        organiser = Organiser(site, f"/o/{league.people.new_organiser()}")
        # With no sandbox the page has no such button, but an older tab may.
        assert organiser.post("/step", step="freeze", night=1).status_code == (303 if accepted else 503)


def test_a_loopback_server_answers_to_no_other_name(league):
    site = TestClient(build(League(league.database, ServerOptions("http://localhost", hosts=frozenset({"localhost"})))))
    hosts = ("localhost:8000", "localhost.example", "elsewhere.example")
    assert [site.get("/", headers={"Host": host}).status_code for host in hosts] == [200, 421, 421]


@pytest.fixture
def connect(league, monkeypatch):
    """Opens a connection to a server that has the connection limits, and waits a day for a request's headers."""
    monkeypatch.setattr(connection_limits, "SECONDS_FOR_HEADERS", 86_400)
    server = uvicorn.Server(
        uvicorn.Config(build(league), http=connection_limits.LimitedProtocol, ws="none", log_level="critical")
    )
    with socket.create_server(("127.0.0.1", 0)) as listener:
        (thread := threading.Thread(target=asyncio.run, args=[server.serve([listener])])).start()
        assert eventually(lambda: server.started)
        yield lambda: socket.create_connection(listener.getsockname())
        server.should_exit = True
        thread.join()


def answer_to(request, connection):
    try:
        with connection:
            connection.sendall(request)
            return connection.recv(12)
    except ConnectionError:
        return b""


def test_a_connection_past_the_limit_is_dropped_and_those_within_it_are_answered(connect, monkeypatch):
    monkeypatch.setattr(connection_limits, "MOST_FROM_AN_ADDRESS", 2)
    within = [connect(), connect()]
    assert answer_to(REQUEST, connect()) == b""
    assert [answer_to(REQUEST, connection) for connection in within] == [b"HTTP/1.1 200"] * 2
    assert eventually(lambda: answer_to(REQUEST, connect()) == b"HTTP/1.1 200")


def test_a_connection_that_never_finishes_its_request_is_dropped(connect, monkeypatch):
    monkeypatch.setattr(connection_limits, "SECONDS_FOR_HEADERS", 0.01)
    assert answer_to(b"GET / HT", connect()) == b""


def test_an_endless_address_is_refused(connect):
    assert answer_to(b"GET /" + b"x" * 70_000, connect()) in (b"HTTP/1.1 400", b"HTTP/1.1 431", b"HTTP/1.1 414")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--data", str(Path(sysconfig.get_path("purelib"), "league"))], "which bots may read"),
        (["--data", "notes.txt"], "can't keep a league in notes.txt"),
        (["--port", "70000"], "can't listen on 127.0.0.1, port 70000"),
    ],
)
def test_a_server_that_cannot_start_says_why(command, write, words, cause):
    write("notes.txt", "mine")
    done = command("serve", *words, *([] if "--port" in words else ["--port", 0]))
    assert (done.returncode, cause in done.stderr, "Traceback" in done.stderr) == (2, True, False)
