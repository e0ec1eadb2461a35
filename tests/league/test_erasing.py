"""Erasing a student from a league that has everything: nights, gradings, practice, drafts and a discarded night."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from traces import HANG_SECONDS
from visitors import Organiser, add_students, always, check_all, play_night, practise, take

import arena
from arena.grading.decisions import Decision, Subject
from arena.grading.evidence import PlayOptions
from arena.league.database import Database
from arena.league.league import League
from arena.league.marks.choices import Marking
from arena.league.marks.night_course import NightCourse
from arena.league.marks.night_grades import NightGrades
from arena.league.marks.rubrics import keep_upload
from arena.league.nights.settings import NightChoices
from arena.league.practice.store import PracticeReader, file_of
from arena.league.server import tasks
from arena.league.server_options import ServerOptions
from arena.league.web.app import build

pytestmark = pytest.mark.slow

HERS = """
def move(view):  # secret-source
    print("secret-print")
    if view.theirs[:3] == ["spock"] * 3:
        raise ValueError("secret-error")
    return "paper"
"""
SECRETS = ("secret-", "Quill", "Zinnia", "ID-7741", "ID-9052", "canvas-5150", "aq@example")
RUBRIC = b'credit = "threshold"\nmatches = 2\nrank = 20\nopponents = "constant"'


def opened(folder):
    (database := Database(Path(folder))).prepare()
    return League(database, ServerOptions("http://testserver"))


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """Abe Quill, later Zinnia Quill, is student 1. Dee sent nothing, and has her marks as a teammate."""
    league = opened(tmp_path_factory.mktemp("course"))
    league.commands.arrange("", None, NightChoices("rpsls", 100, 2, "round-robin", 2, None, 2).settings())
    upload = keep_upload(league.nights.current(), {"r.toml": RUBRIC})
    league.nights.set_marking(1, Marking(upload, upload))
    add_students(league, [("ID-7741", "Abe Quill"), ("2", "Bo"), ("3", "Cy"), ("4", "Dee"), ("5", "Zed")])
    league.people.note_ids(1, ["canvas-5150"])
    league.people.set_email(1, "aq@example.org")
    league.commands.submit(1, "secret-file.py", HERS.encode())
    for student, gesture in ((2, "spock"), (3, "rock"), (5, "lizard")):
        league.commands.submit(student, "bot.py", always(gesture).encode())
    play_night(league)
    league.commands.discard()
    play_night(league)
    entered = [
        Decision("student 1", Subject.TEAM, "Team Quill"),
        Decision("student 1", Subject.ADJUST, "1"),
        Decision("student 1", Subject.NOTE, "secret-note"),
        Decision("student 4", Subject.TEAM, "team quill"),
        Decision("student 4", Subject.NOTE, "Worked with Quill, Abe"),
    ]
    league.decisions.change(1, lambda _: entered)
    for make in (tasks.report, tasks.similar):
        make(league.nights.current().folder)
    league.commands.open_next(carry_over=True)
    league.commands.amend(1, "Zinnia Quill", "ID-9052")
    play_night(league)
    league.commands.open_next(carry_over=True)
    league.commands.try_bot(1, "constant", "secret-try.py", HERS.encode())
    check_all(league)
    practise(league)
    take(league, league.commands.freeze)
    before = what_others_have(league)
    league.database.checkpoint()
    return league.database.folder, before


def what_others_have(league):
    others = ["Bo", "Cy", "Dee", "Zed", "markov", "random"]
    finished = league.nights.all()[:2]
    tables = [arena.load(night.folder).standings for night in finished]
    marks = NightGrades(NightCourse(league.database, finished[0]), PlayOptions()).table().rows
    numbers = {name: student.number for student in league.people.everyone() for name in student.bot_names}
    season = tasks.season({str(night.number): night.folder for night in finished}, None, numbers)
    return {
        "standings": [
            t[t["bot"].isin(others)].drop(columns="tied_with").set_index(["event", "bot"]).sort_index().to_csv()
            for t in tables
        ],
        "marks": {row.student.name: row.mark for row in marks if row.student.name in others},
        "season": {row.bot: (row.rank, row.points) for row in season if row.bot in others},
        "practice": PracticeReader(file_of(league.nights.current())).history("Bo"),
    }


def traces_in(folder, secrets=SECRETS):
    files = [path for path in Path(folder).rglob("*") if path.is_file()]
    return {
        (secret, str(path))
        for path in files
        for secret in secrets
        if secret.lower().encode() in path.read_bytes().lower()
    }


def test_the_button_leaves_no_byte_of_her_and_changes_nobody_elses_rank_or_mark(course):
    folder, before = course
    league = opened(shutil.copytree(folder, "copy"))
    assert {secret for secret, _ in traces_in("copy")} == set(SECRETS)
    assert before["marks"]["Dee"] > 40
    organiser = Organiser(TestClient(build(league), follow_redirects=False), f"/o/{league.people.new_organiser()}")
    assert "Zinnia" in organiser.client.get("/nights/1").text
    assert organiser.post("/students/1/erase").status_code == 400

    assert "has been erased" in organiser.post("/students/1/erase", sure="true").text
    assert traces_in("copy") == set()
    assert what_others_have(league) == before
    assert sorted(path.name for path in Path("copy/nights/night-1").glob("grading*")) == ["grading"]
    pages = [organiser.client.get(page).text for page in ("/nights/1", "/season", "/organiser/nights/2/report.html")]
    assert [("erased-" in page, "Quill" in page) for page in pages] == [(True, False)] * 3
    take(league, lambda: None)
    assert league.nights.current().state == "ready"


def test_all_leaves_an_archive_with_every_score_and_nobody_in_it(course, command):
    shutil.copytree(course[0], "copy")
    before = arena.load("copy/nights/night-1").standings
    assert command("erase", "copy", "--all", input="no\n").returncode == 1
    done = command("erase", "copy", "--all", input="yes\n")
    assert ("can't be undone" in done.stdout, "downloaded" in done.stdout, done.returncode) == (True, True, 0)
    assert traces_in("copy", (*SECRETS, "return 'lizard'")) == set()
    after = arena.load("copy/nights/night-1").standings
    assert not {"Bo", "Cy", "Zed"} & {*after["bot"], *(student.name for student in opened("copy").people.everyone())}
    assert after[["rank", "points"]].equals(before[["rank", "points"]])


KILLER = """
import contextlib, itertools, os, shutil, signal, sys
from arena.errors import InputError
from arena.cli.erase import erase
import arena.league.erasing_command, arena.report.terminal, scipy.special
from pathlib import Path

def erase_in_a_child(folder, killed_at):
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    steps = itertools.count(1)
    def count(event, _):
        if event in ("os.rename", "os.remove", "os.rmdir", "sqlite3.connect") and next(steps) == killed_at:
            os.kill(os.getpid(), signal.SIGKILL)
    sys.addaudithook(count)
    # One that was killed as it listed the leftovers had already erased her.
    with contextlib.suppress(InputError):
        erase(Path(folder), student=["ID-9052"], yes=True)
    os._exit(0)

for step in itertools.count(2, int(sys.argv[2])):
    folder = shutil.copytree(sys.argv[1], f"killed-{step}")
    if erase_in_a_child(folder, step) == 0:
        break
    assert erase_in_a_child(folder, 0) == 0
"""


def test_an_erasure_that_is_killed_at_any_step_loses_nothing_else_and_is_finished_by_the_next(course):
    folder, before = course
    subprocess.run([sys.executable, "-c", KILLER, folder, "17"], check=True, timeout=HANG_SECONDS, capture_output=True)
    copies = list(Path().glob("killed-*"))
    assert len(copies) > 5
    for copy in copies:
        assert traces_in(copy) == set()
        league = opened(copy)
        assert not league.people.policy.erasing
        assert what_others_have(league) == before
        assert (copy / "nights/night-1/standings.csv").exists()
        assert len(league.versions.of(2)) == 3
