"""The seed behind marks is never shown, and nothing that is shown comes from it."""

import io
import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from arena_house.puzzles import favourite
from fastapi.testclient import TestClient
from visitors import Organiser, add_students, bearer, play_night
from without_landlock import prying_bot, without_landlock

import arena
from arena import testing
from arena.league.database import Database
from arena.league.league import League
from arena.league.server import tasks
from arena.league.server_options import ServerOptions
from arena.league.web.app import build
from arena.league.web.organiser.night_files import FILES
from arena.records import Event
from arena.schedules.luck import fixture_key, match_seed
from arena.store import Reader

SECRET = "5f0c2e7a9b3d41c68e2a7f90b1d4c3e5"
ASSIGNMENT = f"game = 'rpsls'\nrounds = 300\nrepetitions = 2\nrubric = 'rubric.toml'\nseed = '{SECRET}'\n"
RUBRIC = "credit = 'smooth'\nopponents = 'puzzle-favourite'\nmatches = 6\ntaking_part = 30\n"
COUNTER = """
from collections import Counter
def move(view):
    if view.round < 100:
        return view.rng.choice(view.gestures)
    return view.counters(Counter(view.theirs).most_common(1)[0][0])[0]
"""
TELLTALE = """
def move(view):
    print(view.theirs[-1:])
    if view.round == 280 and view.theirs[-1] != "rock":
        raise ValueError(view.theirs[:12])
    return "rock"
"""
GRADING = ("--gradebook", "book.csv", "--column", "Bot", "--out", "graded.csv")


@pytest.fixture(autouse=True)
def _course(write):
    write("teacher/assignment.toml", ASSIGNMENT)
    write("teacher/rubric.toml", RUBRIC)
    write("class/ada.py", COUNTER)
    write("class/bo.py", "def move(view): return view.rng.choice(view.gestures)")
    write("book.csv", "ID\nada\nbo")


def play(out, **settings):
    return arena.run("teacher/assignment.toml", bots=["class"], out=out, jobs=1, progress=False, **settings)


def autograded(command, bot):
    command("check", bot, "--tournament", "teacher/assignment.toml", "--gradescope", "results.json")
    return json.loads(Path("results.json").read_bytes())


def with_another_secret():
    Path("teacher/assignment.toml").write_text(ASSIGNMENT.replace(SECRET, "another secret"))


def test_an_assignments_run_repeats_on_a_seed_that_is_not_the_secret(command):
    first = play("first")
    assert first.seed != SECRET
    assert play("again").matches.equals(first.matches)
    assert play("other", seed="week 2").seed == "week 2"
    assert play("reused", reuse="other").seed == "week 2"
    assert {Reader(Path(folder)).tournament.marking_seed for folder in ("first", "other", "reused")} == {SECRET}
    assert SECRET not in command("run", "teacher/assignment.toml", "--bot", "class", "--out", "first").stdout


def test_the_seed_that_a_run_shows_is_not_the_one_behind_its_marks(run):
    shown = run("cycle", "constant", rounds=2, seed=None, out="night").seed
    assert len({shown, Reader(Path("night")).tournament.marking_seed}) == 2
    assert run("cycle", "constant", rounds=2, seed=shown, out="night").finished


def test_the_autograder_shows_the_same_errors_whatever_the_secret(write, command):
    def error_shown():
        output = autograded(command, "telltale.py")["tests"][0]["output"]
        return output[output.index("Against") :]

    write("telltale.py", TELLTALE)
    first = error_shown()
    assert "line 4: ValueError: ['" in first
    with_another_secret()
    assert error_shown() == first


def test_feedback_shows_the_same_errors_whatever_the_secret(write, command):
    def error_shown(folder):
        play(folder)
        command("grades", folder, *GRADING[:-1], f"{folder}.csv", "--feedback", f"{folder}-pages")
        page = Path(f"{folder}-pages/bo_feedback.html").read_text()
        return page[page.index("such as in round") : page.index("</pre>")]

    write("class/bo.py", TELLTALE)
    first = error_shown("first")
    with_another_secret()
    assert error_shown("second") == first


def test_an_error_that_only_the_secret_seed_brings_up_is_shown_without_its_text(write, command):
    event = Event("rpsls", None, 1, None, (), schedule="panel")
    own_seed = match_seed(fixture_key(SECRET, event, "", "puzzle-favourite"), 0, "a")
    source = f"""
        import random
        twin = random.Random({own_seed})
        twin.getrandbits(128)
        def move(view):
            if view.rng.random() == twin.random() and view.round == 20:
                raise ValueError(view.theirs)
            return "rock"
    """
    output = autograded(command, write("lucky.py", source))["tests"][0]["output"]
    assert "lucky.py, line 6: crash (the details are not shown" in output
    assert "ValueError" not in output


@pytest.fixture
def league():
    Path("data").mkdir()
    (database := Database(Path("data"))).prepare()
    return League(database, ServerOptions("http://testserver"), Path("teacher/assignment.toml"))


def all_bytes(content):
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return content
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return b"".join(map(archive.read, archive.namelist()))


def replaying(seeds):
    """A bot that works out the puzzle's draws from each seed, and answers those that have fitted so far."""
    event = Event("rpsls", None, 1, None, (), schedule="panel")
    keys = [fixture_key(seed, event, "", "puzzle-favourite") for seed in seeds]
    own_seeds = [match_seed(key, repetition, "b") for key in keys for repetition in range(6)]
    known = [testing.play(favourite.__file__, ["rock"] * 300, seed=seed).moves for seed in own_seeds]
    return f"""
KNOWN = {known}
def move(view):
    KNOWN[:] = [moves for moves in KNOWN if not view.round or moves[view.round - 1] == view.theirs[-1]]
    return view.counters(KNOWN[0][view.round])[0] if KNOWN else view.rng.choice(view.gestures)
"""


@pytest.mark.slow
@pytest.mark.usefixtures("blank_pictures")
def test_two_nights_show_seeds_of_their_own_and_give_the_autograders_marks(league, command, write):
    invitations = add_students(league, [("ada", "ada"), ("bo", "bo")])
    for student, _ in invitations:
        league.commands.submit(student.number, "bot.py", Path(f"class/{student.name}.py").read_bytes())
    play_night(league)
    league.commands.open_next(carry_over=True)
    play_night(league)
    token = invitations[0][1]
    with TestClient(build(league)) as site:
        organiser = Organiser(site, f"/o/{league.people.new_organiser()}")
        nights = [site.get(f"/api/v1/nights/{number}").json() for number in (1, 2)]
        paths = ["/", "/projector", "/season", "/practice", "/help", f"/s/{token}", "/api/v1/me", "/api/v1/nights/1"]
        paths += [f"/organiser{page}" for page in ("", "/assignment", "/results", "/nights/2/marks")]
        paths += [f"/organiser/nights/{number}/{name}" for number in (1, 2) for name in FILES]
        answers = [organiser.client.get(path, headers=bearer(token)) for path in paths]
    assert {answer.status_code for answer in answers} == {200}
    pages = tasks.feedback_pages(league.database.folder, league.nights.current(), league.server_options)
    assert SECRET.encode() not in b"".join(map(all_bytes, [pages, *(answer.content for answer in answers)]))
    shown = {night["seed"] for night in nights}
    assert len(shown - {SECRET}) == 2
    assert all(night["seed_sha256"] for night in nights)

    mark = autograded(command, "class/ada.py")["score"]
    play("night")
    command("grades", "night", *GRADING)
    table = tasks.marks_table(league.database.folder, league.nights.current(), league.server_options)
    assert 30 < mark < 100
    assert (table.rows[0].mark, f"ada,{mark:g}") == (mark, Path("graded.csv").read_text().splitlines()[1])
    assert autograded(command, write("replays.py", replaying([*shown, "check"])))["score"] == 30
    assert autograded(command, write("replays.py", replaying([SECRET])))["score"] == 100


def test_a_secret_that_an_older_league_played_on_is_no_longer_shown_or_used_again(write):
    release = Path(__file__).parents[1] / "release"
    shutil.copytree(release / "run-3/teacher", "teacher", dirs_exist_ok=True)
    database = Database(Path(shutil.copytree(release / "league-3", "old")))
    database.prepare()
    database.rows("UPDATE nights SET file = ?", os.path.abspath("teacher/assignment.toml"))
    league = League(database, ServerOptions("http://testserver"))
    secret = Reader(league.nights.numbered(1).folder).tournament.marking_seed
    assert secret not in TestClient(build(league)).get("/api/v1/nights/1").text
    league.commands.discard()
    play_night(league)
    assert Reader(league.nights.current().folder).tournament.marking_seed != secret


@pytest.mark.slow
@pytest.mark.skipif(os.geteuid() != 0, reason="an autograder starts as root")
@pytest.mark.parametrize(
    ("libraries", "library", "has_landlock", "output"),
    [
        ("[]", "numpy", False, "0 out of"),
        ("[]", "math", False, "30 out of"),
        ("['numpy']", "numpy", False, "This is not your mark"),
        ("['numpy']", "os, numpy; assert os.getuid() == 65534", True, "30 out of"),
    ],
)
def test_a_bot_in_the_autograder_reaches_none_of_its_files(command, write, libraries, library, has_landlock, output):
    write("teacher/assignment.toml", f"{ASSIGNMENT}libraries = {libraries}")
    assert command("assignment", ".").returncode == 0
    with zipfile.ZipFile("teacher/autograder.zip") as archive:
        archive.extractall("grader/source")
    assert ("numpy<=" in Path("grader/source/setup.sh").read_text()) == (libraries != "[]")
    results = Path("grader/results").absolute()
    write("grader/results/private", SECRET)
    write("grader/submission/bot.py", prying_bot(results, library))
    Path("grader/env").symlink_to(sys.prefix)
    words = ("bash", "grader/source/run_autograder")
    done = subprocess.run(words, capture_output=True, text=True) if has_landlock else without_landlock(*words)
    written = (results / "results.json").read_text()
    assert json.loads(written)["output"].startswith(output)
    assert SECRET not in written + done.stdout
    assert not (results / "trace").exists()
