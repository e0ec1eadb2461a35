"""Every route is tried by a stranger and by another student."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from visitors import Organiser, add_students, bearer, check_all, practise

from arena.league.database import Database
from arena.league.league import League
from arena.league.nights import runner
from arena.league.nights.settings import NightChoices
from arena.league.server_options import ServerOptions
from arena.league.submissions import checker
from arena.league.web import app
from arena.league.web.play import routes
from arena.tournament.workers import Workers

ADA = """
def move(view):  # secret-source
    print("secret-print")
    if view.theirs[:3] == ["spock"] * 3:
        raise ValueError("secret-error")
    return "paper"
"""
SECRETS = ("secret-source", "secret-print", "secret-error", "secret-file", "Ada Secret", "ID-77")
ROUTES = sorted((method, route.path) for router in app.ROUTERS for route in router.routes for method in route.methods)
OPEN_TO_ALL = {
    ("GET", "/"), ("GET", "/projector"), ("GET", "/projector/board"), ("GET", "/season"), ("GET", "/nights/{number}"),
    ("GET", "/nights/{number}/board"), ("GET", "/nights/{number}/replay"), ("GET", "/api/v1/nights/{number}"),
    ("GET", "/api/v1/nights/{number}/replay"), ("GET", "/help"), ("GET", "/practice"), ("GET", "/practice/replay"),
    ("GET", "/api/v1/practice"), ("GET", "/api/v1/practice/replay"), ("GET", "/forgotten"), ("GET", "/stamp"),
    ("GET", "/codemirror.js"),
}  # fmt: skip
FORM = {
    "name": "x", "code": "AAAA-AAAA", "source": "x = 1", "step": "freeze", "wanted": "false", "column": "c",
    "student_id": "9", "opponent": "constant", "sure": "true",
}  # fmt: skip


class Scene:
    """Night 1 is finished and night 2 is open. Ada is student 1, and Bo is student 2."""

    def __init__(self, folder):
        (database := Database(folder)).prepare()
        self.league = league = League(database, ServerOptions("http://testserver"))
        self.app = app.build(league)
        league.people.set_joining(True)
        league.commands.set_policy(True, None)
        league.commands.arrange("", None, NightChoices("rpsls", 10, 2, "round-robin", 2).settings())
        (_, self.ada), (_, self.bo) = add_students(league, [("ID-77", "Ada Secret"), ("ID-88", "Bo")])
        league.commands.submit(1, "secret-file.py", ADA.encode())
        league.commands.submit(2, "bo.py", b"def move(view):\n    return 'spock'")
        check_all(league)
        for step in (league.commands.freeze, league.commands.start):
            step()
            runner.advance_night(database, 1)
        self.own_page = self.client().get(f"/s/{self.ada}").text
        league.commands.open_next(carry_over=True)
        for student in (1, 2):
            league.tries.ask(student, "constant", "bot.py", league.versions.content(league.versions.of(student)[0]))
        check_all(league)
        self.practice_seed = practise(league)
        self.key = league.people.new_organiser()
        self.organiser = Organiser(self.client(), f"/o/{self.key}")

    def client(self):
        return TestClient(self.app, follow_redirects=False)

    def dump(self):
        with closing(sqlite3.connect(self.league.database.folder / "league.db")) as database:
            return "\n".join(database.iterdump())

    def ask(self, client, method, path, token="t" + "0" * 32, headers=None, **form):
        names = self.league.public.names()
        query = {"event": "league", "a": names["Ada Secret"], "b": names["Bo"]}
        address = path.format(token=token, number=1, version=1, name="entrants.csv")
        body = {"data": FORM | form} if method == "POST" else {}
        if body and path.startswith("/api"):
            body = {"json": {"code": "AAAA-AAAA", "name": "x"} if "join" in path else {"source": "x = 1"}}
        return client.request(method, address, params=query, headers=headers, **body)


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    return Scene(tmp_path_factory.mktemp("league"))


def leaks(response):
    return [secret for secret in SECRETS if secret in response.text + str(response.headers)]


def test_the_secrets_are_there_for_their_owner_and_the_organiser(scene):
    assert all(secret in scene.own_page for secret in ("secret-print", "secret-error", "secret-file", "Ada Secret"))
    assert scene.client().get(f"/s/{scene.ada}/versions/1").text == ADA
    assert scene.organiser.get("/students/1/versions/1").text == ADA
    assert "ID-77" in scene.organiser.get("/nights/1/entrants.csv").text


def test_practice_shows_a_student_their_own_fault_and_knows_no_real_name(scene):
    assert "secret-error" in scene.client().get(f"/s/{scene.ada}/practice").text
    query = {"a": "Ada Secret", "b": "random"}
    assert scene.client().get("/api/v1/practice/replay", params=query).status_code == 404


def test_no_route_is_missed_here(scene):
    """The routes for people's own games have their own tests."""
    served = {(method.upper(), path) for path, methods in scene.app.openapi()["paths"].items() for method in methods}
    assert {route for route in served if not route[1].startswith(routes.router.prefix)} == set(ROUTES) > OPEN_TO_ALL


@pytest.mark.parametrize(("method", "path"), ROUTES)
def test_a_stranger_reads_nothing_private_and_changes_nothing(scene, method, path):
    before, response = scene.dump(), scene.ask(scene.client(), method, path)
    assert response.status_code == (200 if (method, path) in OPEN_TO_ALL else 403)
    assert scene.league.people.policy.join_code not in response.text
    assert scene.practice_seed not in response.text
    assert (leaks(response), scene.dump()) == ([], before)


@pytest.mark.parametrize(("method", "path"), ROUTES)
def test_a_student_reads_and_changes_nothing_of_anothers_or_the_organisers(scene, method, path):
    league, client = scene.league, scene.client()
    client.cookies.set(f"organiser-{league.id}", scene.bo)
    client.cookies.set(f"student-{league.id}", scene.bo)
    before = scene.dump(), league.versions.of(1), league.tries.of(1), league.drafts.of(1)
    response = scene.ask(client, method, path, scene.bo, bearer(scene.bo), key=scene.organiser.key)
    assert (leaks(response), league.versions.of(1), league.tries.of(1), league.drafts.of(1)) == ([], *before[1:])
    check_all(league)
    if path.startswith("/o") or "join" in path or (method, path) == ("POST", "/forgotten"):
        assert (response.status_code, scene.dump()) == (403, before[0])
    elif "drafts/" in path:
        assert response.status_code == 404, "draft 1 is Ada's"
    else:
        assert response.status_code < 400


@pytest.mark.parametrize("path", [path for method, path in ROUTES if method == "POST"])
@pytest.mark.parametrize(
    "sign", [{"Origin": "http://testserver:9"}, {"Origin": "null"}, {"Sec-Fetch-Site": "cross-site"}]
)
def test_a_post_from_another_site_does_nothing_whoever_is_signed_in(scene, path, sign):
    before, code = scene.dump(), scene.league.people.policy.join_code
    headers = sign | bearer(scene.ada)
    response = scene.ask(scene.organiser.client, "POST", path, scene.ada, headers, key=scene.organiser.key, code=code)
    assert (response.status_code, "another site" in response.text, scene.dump()) == (403, True, before)


@pytest.mark.parametrize("path", [path for method, path in ROUTES if method == "POST" and "organiser" in path])
def test_the_organisers_cookie_is_not_enough_without_the_forms_key(scene, path):
    before = scene.dump()
    assert (scene.ask(scene.organiser.client, "POST", path).status_code, scene.dump()) == (403, before)


def test_tokens_have_128_random_bits_and_none_is_stored(scene):
    stored = b"".join(path.read_bytes() for path in scene.league.database.folder.rglob("*") if path.is_file())
    assert b"secret-source" in stored
    for token in (scene.ada, scene.bo, scene.key):
        assert re.fullmatch("t[0-9a-f]{32}", token)
        assert token[1:].encode() not in stored


@pytest.mark.parametrize("name", ["arena.db", "..%2F..%2Fleague.db", ".lock"])
def test_only_the_listed_results_can_be_downloaded(scene, name):
    assert scene.organiser.get(f"/nights/1/{name}").status_code == 404


def test_a_replaced_link_a_removed_student_and_a_revoked_organiser_are_shut_out(site, league):
    other = Organiser(TestClient(site.app), f"/o/{league.people.new_organiser()}")
    organiser = Organiser(site, f"/o/{league.people.new_organiser()}")
    ada, bo = organiser.enrol("Ada", "Bo")
    (fresh,) = re.findall(r"/s/(\w+)", organiser.post("/students/1/link").text)
    organiser.post("/students/2/remove")
    organiser.post("/revoke")
    stranger = TestClient(site.app)
    assert [stranger.get(f"/s/{token}").status_code for token in (ada, bo, fresh)] == [403, 403, 200]
    assert (other.get("").status_code, organiser.get("").status_code) == (403, 200)


def test_a_bot_cannot_read_the_leagues_data(league):
    spy = "import os\ndef move(view):\n    print({})\n    return 'rock'"
    add_students(league, [("1", "Spy")])
    folder = Path("data").absolute()
    for attempt in (f"open({str(folder / 'league.db')!r}, 'rb').read()", f"os.listdir({str(folder)!r})"):
        league.commands.submit(1, "spy.py", spy.format(attempt).encode())
        with Workers(1) as workers:
            checker.check(league.database, league.versions.claim(1), workers)
        assert "PermissionError" in league.versions.of(1)[0].summary
