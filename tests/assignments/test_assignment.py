import json
import os
import runpy
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from traces import HANG_SECONDS

from arena.assignments.last_written import edits_not_handed_out
from arena.cli.assignment import assignment
from arena.errors import InputError
from arena.records import Confinement
from arena.sandbox.backends import NativeSandbox
from arena.tournament.bot_check import events_only
from arena.tournament.settings import Settings
from arena.tournament.settings_files import read_tournament

ROOT = Path(__file__).parents[2]
COMMENT = (ROOT / "arena/assignments/templates/instructions.md").read_text(encoding="utf-8")
FOREST = "Bear mauls ninja\nNinja disarms big <b>hunter\nBig <b>hunter shoots bear\n"
SECRET = "def move(view, WHICH_ONE=0):\n    return view.gestures[WHICH_ONE]  # SECRET_SOURCE\n"
SOLUTION = (
    "def move(view):  # REFERENCE_SOURCE\n    return view.counters(view.theirs[-1])[0] if view.round else 'bear'\n"
)
RUBRIC = """
credit = "smooth"
matches = 2
reference = "solution.py"
opponents = ["puzzle-moody", "constant"]
[by_hand]
report = 10
[[opponent]]
bot = "secret.py"
params = { WHICH_ONE = 2 }
marks = 10
hidden = true
[[opponent]]
bot = "open.py"
marks = 10
full = 900
"""


@pytest.fixture
def course(write):
    """A teacher's files with everything in them, for a game of the teacher's own."""
    settings = 'game = "forest.txt"\nrubric = "rubric.toml"\nseed = "SECRET_SEED"\nrepetitions = 1'
    files = {"assignment.toml": settings, "rubric.toml": RUBRIC, "forest.txt": FOREST}
    files |= {"secret.py": SECRET, "solution.py": SOLUTION, "open.py": "def move(view):\n    return 'ninja'\n"}
    for name, text in files.items():
        write(f"course/teacher/{name}", text)
    assignment(Path("course"))
    return Path("course")


def text_of(folder):
    return " ".join(path.read_text(encoding="utf-8") for path in folder.rglob("*") if path.is_file())


@pytest.mark.slow
def test_the_students_get_no_secret_and_see_their_marks_in_the_teachers_game(course, command):
    given = text_of(course / "students")
    secrets = ("SECRET_SEED", "SECRET_SOURCE", "REFERENCE_SOURCE", "WHICH_ONE", "solution.py", "secret.py")
    assert [secret for secret in secrets if secret in given] == []
    assert "<b>hunter" not in (course / "students/handout.html").read_text(encoding="utf-8")

    said = " ".join(command("check", course / "students/bot.py").stdout.split())
    assert said.startswith("Using course/students/assignment.toml")
    assert "Against open at forest 10/10" in said
    assert "out of 80. Another 10 marks are for report" in said
    assert "Another 10 marks are against secret, a hidden opponent." in said
    assert "process" not in said


@pytest.mark.slow
def test_a_second_run_keeps_edits_and_withdraws_what_has_become_hidden(course, write, capsys):
    write("course/students/test_bot.py", "# The teacher's own tests")
    write("course/teacher/rubric.toml", RUBRIC + "hidden = true")
    assert edits_not_handed_out(course / "teacher")[0].text.startswith("rubric.toml changed after")
    write("course/students/rubric.toml", "total = 5")
    with pytest.raises(InputError, match="make your change there"):
        assignment(course)
    (course / "students/rubric.toml").unlink()
    assignment(course)
    assert edits_not_handed_out(course / "teacher") == []
    assert not (course / "students/opponents").exists()
    assert (course / "students/test_bot.py").read_text() == "# The teacher's own tests"
    assert "were edited, so they were kept" in capsys.readouterr().out

    (course / "students/bot.py").write_bytes(SOLUTION.replace("\n", "\r\n").encode())
    with pytest.raises(InputError, match=r"bot\.py would give the students the code of the reference bot"):
        assignment(course)
    with pytest.raises(InputError, match="is for forest, not rps"):
        assignment(course, game="rps")


def test_a_hidden_opponent_may_not_play_in_the_tournament_too(write):
    write("course/teacher/secret.py", SECRET)
    write("course/teacher/rubric.toml", 'credit = "smooth"\n[[opponent]]\nbot = "secret.py"\nmarks = 5\nhidden = true')
    write("course/teacher/assignment.toml", 'game = "rps"\nseed = 1\nrubric = "rubric.toml"\nbots = ["secret.py"]')
    with pytest.raises(InputError, match="replays would show it"):
        assignment(Path("course"))


@pytest.mark.slow
def test_the_autograder_gives_the_marks_that_grades_gives_whatever_the_submission_holds(course, command, write):
    with zipfile.ZipFile(course / "teacher/autograder.zip") as archive:
        archive.extractall("source")
    # The wheel alone must be enough, so the autograder's Python finds it before the installed arena.
    (wheel,) = Path("source").glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall("unpacked")
    (course / "students").rename("submission")
    write("submission/bot.py", (ROOT / "bots/frequency.py").read_text())
    write("submission/rubric.toml", "taking_part = 100")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "PYTHONPATH": str(Path("unpacked").absolute())}
    printed = subprocess.check_output(["bash", "source/run_autograder"], env=environment, timeout=HANG_SECONDS)
    results = json.loads(Path("results/results.json").read_text())

    write("class/ada.py", Path("submission/bot.py").read_text())
    write("book.csv", "ID\nada\n")
    command("run", course / "teacher/assignment.toml", "--bot", "class", "--bot", "cycle", "--out", "night")
    by_hand = ["--overrides", write("report.csv", "ID,report\nada,0\n")]
    command("grades", "night", "--gradebook", "book.csv", "--column", "Bot", "--out", "graded.csv", *by_hand)
    assert 40 < results["score"] < 90
    assert Path("graded.csv").read_text().split() == ["ID,Bot", f"ada,{results['score']:g}"]

    assert b"closely matches the house bot frequency" in b" ".join(printed.split())
    assert "frequency" not in json.dumps(results)


@pytest.mark.slow
@pytest.mark.parametrize(("game", "function"), [("blind-penney", "choose"), ("penney", "choose"), ("rps7", "move")])
def test_a_new_assignment_works_as_it_is_written(command, game, function):
    assignment(Path("course"), game=game)
    bot = Path("course/students/bot.py")
    assert [line for line in bot.read_text().splitlines() if line.startswith("def ")] == [f"def {function}(view):"]
    tests = subprocess.run([sys.executable, "-m", "pytest", "course/students"], capture_output=True, text=True)
    assert "1 passed" in tests.stdout


def test_new_writes_a_starter_and_a_test_in_the_games_own_gestures(command, write):
    write("no end.toml", 'gestures = ["a \\"b\\"", "THEIRS", "c"]\npayoffs = [[0, 1, 1], [-1, 0, 1], [-1, -1, 0]]')
    assert command("new", "work/mine", "--game", "no end.toml").returncode == 0
    assert "choose" not in Path("work/mine.py").read_text()
    written = runpy.run_path("work/test_mine.py")
    written["test_it_learns_to_beat_an_opponent_who_never_changes"]()
    assert written["play_against"](['a "b"'] * 3).moves[1:] == ['a "b"'] * 2


@pytest.mark.parametrize("options", [["--game", "rps"], ["--tournament", "league"]])
def test_check_reads_no_assignment_when_it_is_told_what_to_play(command, write, options):
    write("assignment.toml", "this is not TOML")
    write("bot.py", "def move(view):\n    return 'rock'")
    assert "not valid TOML" in command("check", "bot.py").stderr
    assert "is ready" in command("check", "bot.py", "--rounds", 3, *options).stdout


@pytest.mark.slow
def test_a_new_assignment_has_the_leagues_tournament_and_allows_no_library(command, write):
    assignment(Path("new"))
    events = events_only(read_tournament("new/teacher/assignment.toml"), Settings(), Confinement()).events
    shapes = [(event.name, event.repetitions, event.seeding, event.top, event.beyond_luck) for event in events]
    assert shapes == [("rpsls", 10, "", None, False), ("final", 20, "rpsls", 8, True)]
    assert "no library such as numpy." in Path("new/students/handout.html").read_text(encoding="utf-8")
    done = command("check", write("new/students/bot.py", "import numpy\ndef move(view): return 'rock'"))
    assert (done.returncode, "line 1: imports numpy" in done.stdout) == (1, True)


def test_a_teacher_is_told_that_this_machine_cannot_confine_an_allowed_library(write, monkeypatch, capsys):
    monkeypatch.setattr(NativeSandbox, "missing_protections", staticmethod(lambda: ["read and write your files"]))
    settings = "game = 'rps'\nrounds = 300\nseed = 's'\nrubric = 'rubric.toml'\nlibraries = "
    write("new/teacher/rubric.toml", "opponents = 'constant'\nmatches = 1\ncredit = 'threshold'")
    write("new/teacher/assignment.toml", settings + "['numpy']")
    assignment(Path("new"))
    assert "can't confine a bot that imports numpy" in capsys.readouterr().err
    write("new/teacher/assignment.toml", settings + "['numpyy']")
    with pytest.raises(InputError, match='"numpyy", which is not installed here'):
        assignment(Path("new"))


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (
            {"open.py": "def move(view):\n    return 1 / (view.round - 5) and 'bear'"},
            r"open.py, line 2.*ZeroDivisionError",
        ),
        ({"assignment.toml": 'game = "blind-penney"'}, 'set game = "penney", blind = true, hints = false'),
        ({"instructions.md": COMMENT.replace("-->", "Hand in on Moodle.\n-->")}, "move them below"),
    ],
)
def test_a_teachers_slip_is_named_with_the_way_out(course, write, files, message):
    for name, text in files.items():
        write(f"course/teacher/{name}", text)
    with pytest.raises(InputError, match=message):
        assignment(course)
