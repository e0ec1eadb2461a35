"""One assignment, as version 0.2.0 played and marked it: in `run-3`, `unfinished-run-3` and `league-3`."""

from arena.league.marks.rubrics import rubric_of
from arena.grading.decisions import Decision, Subject
from arena.league.marks.decisions import key_of
import json
import shutil
import sys
from pathlib import Path

import pytest
from visitors import take

import arena
from arena.league.server import tasks
from arena.league.database import Database
from arena.league.league import League
from arena.league.server_options import ServerOptions

HERE = Path(__file__).parent
COURSE = HERE / "run-3"
NOTEBOOK = """
from arena import HandView

def hunter(view: HandView) -> str:
    return view.counters(view.theirs[-1])[0] if view.theirs else view.rng.choice(view.gestures)
"""


@pytest.fixture(autouse=True)
def _course():
    shutil.copytree(COURSE, ".", dirs_exist_ok=True, ignore=shutil.ignore_patterns("graded-*"))


@pytest.fixture
def league():
    database = Database(Path(shutil.copytree(HERE / "league-3", "league")))
    database.prepare()
    database.rows("UPDATE nights SET file = ?", str(Path("teacher/assignment.toml").absolute()))
    return League(database, ServerOptions(""))


def regraded(command, *flags):
    done = command("grades", "night", "--gradebook", "book.csv", "--column", "Bots", "--out", "graded.csv", *flags)
    assert done.returncode == 0, done.stderr
    return Path("graded.csv").read_bytes()


def marks_in(league, number):
    table = tasks.marks_table(league.database.folder, league.nights.numbered(number), league.server_options)
    return {row.student.name: row.mark for row in table.rows}


@pytest.mark.parametrize("played_again", [False, True])
def test_the_assignments_rubric_gives_the_marks_that_it_gave(command, played_again):
    if played_again:
        shutil.rmtree("night/grading")
    marks = regraded(command, "--rubric", "teacher/rubric.toml", "--overrides", "overrides.csv")
    assert marks == (COURSE / "graded-own.csv").read_bytes()
    assert not Path("night/grading-2").exists()


@pytest.mark.slow
def test_the_puzzles_give_the_marks_that_they_gave(command):
    assert regraded(command, "--rubric", "puzzles") == (COURSE / "graded-puzzles.csv").read_bytes()


def test_the_folder_reproduces(command):
    assert "60 matches came out the same" in command("reproduce", "night", "--jobs", 1).stdout


@pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="the stored function is Python 3.11 bytecode")
@pytest.mark.filterwarnings("ignore:rejected eve")
@pytest.mark.usefixtures("changed_house")
def test_the_unfinished_run_resumes_after_the_house_bots_have_changed():
    shutil.copytree(HERE / "unfinished-run-3", "old", ignore=shutil.ignore_patterns("*.csv"))
    assert not arena.load("old").finished
    exec(NOTEBOOK, notebook := {"__name__": "notebook"})
    arena.run("teacher/assignment.toml", bots=["class", "markov", notebook["hunter"]], out="old", jobs=1, progress=False)
    assert Path("old/matches.csv").read_bytes() == (HERE / "unfinished-run-3/matches.csv").read_bytes()


def test_the_leagues_paused_night_resumes_and_both_nights_keep_their_marks(league):
    take(league, league.commands.start)
    assert Path("league/nights/night-2/matches.csv").read_bytes() == Path("league/matches.csv").read_bytes()
    released = json.loads(Path("league/marks.json").read_bytes())
    assert marks_in(league, 1) == released["1"]

    # That release counted an empty cell as 0, and night 2 has no marks by hand.
    table = tasks.marks_table(league.database.folder, league.nights.numbered(2), league.server_options)
    held = {row.student: hold.reason for row in table.rows for hold in row.holds}
    (line,) = rubric_of(league.nights.numbered(2)).by_hand
    assert {student.name: why for student, why in held.items()} == dict.fromkeys(
        ("Ada", "Di", "Gus"), f'there is no mark for "{line}"'
    )
    league.decisions.change(2, lambda _: [Decision(key_of(s.number), Subject.BY_HAND, "0", line) for s in held])
    assert marks_in(league, 2) == released["2"]
