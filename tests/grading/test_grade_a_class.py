"""Paper beats `constant` in every round, draws with `copycat` after the first, and gets nowhere against `cycle`."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from grading_calls import grade_folder

import arena
from arena.classlists.roster import read_roster
from arena.cli.grades import grades
from arena.errors import InputError
from arena.grading.opponents import graded_events
from arena.grading.rubric import Rubric
from arena.league.database import Database
from arena.store import Reader

PAPER = "def move(view):\n    return 'paper'\n"
DOWNLOAD = {
    "ada_101_1_bot.py": PAPER,
    "zoe_LATE_102_2_bot.py": "def move(view):\n    return 'rock'\n",
    "alan_103_3_bot.py": "def move(view):\n    return 1 / 0 if 'lizard' in view.theirs else 'paper'\n",
    "grace_104_4_bot.py": "def move(view:\n",
    "ken_106_5_bot.py": "def move(view):\n    return 'spock'\n",
    "stranger_999_6_bot.py": "def move(view):\n    return 'lizard'\n",
}
CANVAS = (
    "Student,ID,SIS Login ID,Bot league (12345),Current Score\r\n"
    ",,,Manual Posting,\r\n"
    "    Points Possible,,,20.00,(read only)\r\n"
    '"Lovelace, Ada",101,ada,{},95.00\r\n'
    '"Müller, Zoë",102,zoe,{},72.50\r\n'
    '"Turing, Alan",103,alan,{},80.00\r\n'
    '"Hopper, Grace",104,grace,{},\r\n'
    "Pat,105,pat,{},60.00\r\n"
    "Ken,106,ken,EX,60.00\r\n"
    '"Student, Test",107,f00,,\r\n'
)
BLANK = CANVAS.format("", "", "", "", "3.00").encode("utf-8-sig")
TWO_RUNGS = {"opponents": {"constant": 3, "cycle": 1}}
SMALL = {"game": "rpsls", "rounds": 50, "repetitions": 2, "seed": 1, "jobs": 1, "progress": False, "trusted": True}


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    folder = tmp_path_factory.mktemp("night")
    (folder / "download").mkdir()
    for name, source in DOWNLOAD.items():
        (folder / "download" / name).write_text(source)
    with pytest.warns(UserWarning, match="rejected grace"):
        return arena.run(bots=[folder / "download", "constant", "cycle"], out=folder / "results", **SMALL).folder


def graded(folder, book=BLANK, **rubric):
    return grade_folder(folder, book, Rubric(**TWO_RUNGS | rubric), column="Bot league")


def test_a_canvas_gradebook_gets_its_grades_and_no_other_change(night):
    # Of 20 points, 8 are for taking part and 9 for constant. Alan crashes in the half of his matches with cycle.
    result = graded(night)
    assert result.content == CANVAS.format("17", "8", "13", "0", "3.00").encode("utf-8-sig")
    assert result.marks[2].why == "4 for taking part (faults in 2 of 4 matches); 9 for beating constant"
    assert (result.missing, result.unmatched) == (("Pat (105)",), ("stranger (999)",))
    assert result.rejected[0].startswith("Hopper, Grace (104): bot.py, line 1: SyntaxError")
    assert "Excused, and left so: Ken (106)." in map(str, result.notes)


def test_marks_carry_the_ids_that_the_same_file_gives_as_a_roster(night):
    roster = [person.id for person in read_roster(BLANK, "book.csv").people]
    assert [mark.person.id for mark in graded(night).marks] == roster[:4]


def test_the_rubric_sets_lateness_and_what_the_missing_and_rejected_get(night):
    result = graded(night, total=10, taking_part=2, late_penalty=0.25, missing=1, rejected="leave")
    assert result.content == CANVAS.format("16", "3.5", "14", "", "2").encode("utf-8-sig")
    assert "1 earlier grade replaced: Pat (105) had 3.00." in map(str, result.notes)


def test_rank_is_among_the_students_in_the_gradebook(night):
    # Spock beats only the two rocks, and rock only the lizard.
    result = graded(night, b"ID\n102\n106\n", total=10, taking_part=0, rank=10)
    assert result.content == b"ID,Bot league\n102,0\n106,10\n"


def test_a_moodle_worksheet_saved_by_excel_is_scaled_to_its_maximum(night):
    sheet = "ID;Vollständiger Name;Bot league;Bestwertung\r\nTeilnehmer/in101;Ada;{};10,00\r\n"
    assert graded(night, sheet.format("").encode("cp1252")).content == sheet.format("8,5").encode("cp1252")


def test_a_regrade_plays_nothing_and_another_rubric_only_what_is_new(write, command):
    dice = write("al.py", "def move(view):\n    return view.rng.choice(view.gestures)")
    folder = arena.run(bots=[dice, "cycle"], **SMALL).folder
    before = {path: path.read_bytes() for path in folder.glob("*") if path.suffix in (".db", ".csv")}
    rubrics = (["cycle"], ["cycle"], ["cycle", "markov"], ["cycle"])
    notes = [graded(folder, b"Username\nal\n", opponents=opponents).notes[-1].text for opponents in rubrics]
    assert [note.partition(";")[0].split()[1] for note in notes] == ["1", "matches", "1", "matches"]
    assert [Path(note.split()[-1].rstrip(".")).name for note in notes] == ["grading", "grading", "grading-2", "grading"]
    assert {path: path.read_bytes() for path in before} == before
    assert "every round was the same" in command("replay", folder / "grading-2", "markov", "al", "--rerun").stdout


def test_a_student_cannot_stand_in_for_a_house_bot_by_taking_its_name(write):
    bots = [write("ada.py", PAPER), write("constant.py", "def move(view):\n    return 'scissors'")]
    result = graded(arena.run(bots=bots, **SMALL).folder, b"Login\nada\nconstant\n", opponents=["constant"])
    assert [(mark.person.id, mark.grade) for mark in result.marks] == [("ada", 100), ("constant", 40)]


def test_at_penney_the_best_reply_earns_everything_and_a_guess_only_takes_part(write):
    bots = [
        write(
            "ada.py", "def choose(view):\n    o = view.opponent\n    return view.rules.best_reply(o) if o else 'HTH'"
        ),
        write(
            "zoe.py",
            "def choose(view):\n    return view.rng.choice([c for c in view.rules.calls if c != view.opponent])",
        ),
    ]
    folder = arena.run(bots=[*bots, "random", "counter-sequence"], **SMALL | {"game": "penney", "rounds": 500}).folder
    ada, zoe = grade_folder(folder, "Login\nada\nzoe\n", Rubric()).marks
    assert (ada.grade, zoe.grade) == (100, 40)
    assert ada.why.endswith("60 for beating random and holding counter-sequence")


def test_a_knockout_never_counts(night):
    tournament = Reader(night).tournament
    (league,) = tournament.events
    both = replace(tournament, events=(league, replace(league, name="final", schedule="knockout")))
    assert graded_events(both.events, Rubric()) == [league]
    with pytest.raises(InputError, match='"final" is a knockout'):
        graded_events(both.events, Rubric(events=["final"]))


def test_a_rubric_with_nobody_to_beat_is_refused(night):
    with pytest.raises(InputError, match="none of the rubric's opponents can be beaten at rpsls"):
        graded(night, opponents=["random", "penney-optimal"])


def test_a_leagues_only_night_is_used_and_several_are_listed(night):
    Path("league").mkdir()
    Database(Path("league")).prepare()
    with pytest.raises(InputError, match="no nights yet"):
        graded(Path("league"))
    shutil.copytree(night, "league/nights/1")
    assert graded(Path("league")).marks == graded(night).marks
    shutil.copytree(night, "league/nights/2")
    with pytest.raises(InputError, match=r"2 nights; choose one: league.nights.1, league.nights.2"):
        graded(Path("league"))


def test_the_command_writes_a_new_file_and_says_who_is_left_out(night, command, write):
    Path("book.csv").write_bytes(BLANK.replace(b"Pat", b"Pat\x1b[2J"))
    rubric = write("rubric.toml", "credit = 'threshold'\n[opponents]\nconstant = 3\ncycle = 1")
    words = ["--gradebook", "book.csv", "--column", "bot league", "--rubric", rubric, "--out-of", 40, "--jobs", 1]
    done = command("grades", night, *words, "--out", "new.csv")
    assert done.returncode == 0, done.stderr
    assert b"101,ada,34,95.00" in Path("new.csv").read_bytes()
    for said in ("34/40", r"Pat\x1b[2J (105)", "Hopper, Grace (104): bot.py", "stranger (999)", "Wrote 4 grades"):
        assert said in done.stdout


@pytest.mark.parametrize(
    ("out", "cause"),
    [("./book.csv", "gradebook itself"), ("notes.txt", "already exists"), ("no/x.csv", "no folder"), (".", "a folder")],
)
def test_the_command_overwrites_nothing(night, write, out, cause):
    Path("book.csv").write_bytes(BLANK)
    write("notes.txt", "mine")
    with pytest.raises(InputError, match=cause):
        grades(
            str(night),
            "book.csv",
            "Bot league",
            out,
            write("r.toml", 'credit = "threshold"\nopponents = "constant"'),
            jobs=1,
        )
    assert (Path("book.csv").read_bytes(), Path("notes.txt").read_text()) == (BLANK, "mine")
