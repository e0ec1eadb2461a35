"""`arena erase` on a results folder."""

import shutil
from pathlib import Path

import pytest

import arena
from arena.cli.erase import erase
from arena.erasing import lone_folder, results_folder
from arena.report.narration import first_callers
from arena.store import Reader

RELEASED = Path(__file__).parents[1] / "release" / "run-2"
CALLER = (
    "import random\ndef choose(view):  # {}\n    return random.choice([c for c in view.calls if c != view.opponent])"
)
THROWER = "import random\ndef move(view):  # {}\n    return random.choice(view.gestures) if view.round < 7 else 1 / 0"


def everything_in(folder):
    return b"".join(path.read_bytes() for path in Path(folder).rglob("*") if path.is_file())


def neutral_name(folder):
    (name,) = Reader(Path(folder)).renamed_bots()
    return name


@pytest.mark.parametrize(
    ("source", "settings"),
    [
        (CALLER, {"game": "penney", "heads": [0.2, 0.8]}),
        (THROWER, {"game": "rps", "noise": 0.3, "schedule": "swiss", "stages": 2}),
    ],
    ids=["penney", "noisy swiss"],
)
def test_every_match_is_the_same_from_the_other_side(run, write, source, settings):
    """Her name comes before Bo's, and her neutral name after it."""
    for student in ("abe_7741_1_", "bo_2_1_", "cy_3_1_", "zed_4_1_"):
        write(f"class/{student}bot.py", source.format(student))
    before = run("class", rounds=9, repetitions=3, out="n", trusted=True, **settings)
    game = before.only_event.rules.game
    opponent = next(b for a, b in Reader(Path("n")).pairings(game.name) if a == "abe" and b != "zed")
    rounds = before.rounds("abe", opponent)
    callers = first_callers(game, Reader(Path("n")).match(game.name, "abe", opponent, 1), False, 9)

    erase(Path("n"), student=["7741"], yes=True)
    after, name = arena.load("n"), neutral_name("n")
    assert b"abe" not in everything_in("n").replace(b"label", b"")
    assert after.rounds(name, opponent).equals(rounds)
    assert first_callers(game, Reader(Path("n")).match(game.name, opponent, name, 1), True, 9) == callers
    columns = ["rank", "points", "mean_score", "forfeits", "score_low", "played_score"]
    assert (
        after.standings.set_index("bot")
        .loc[name, columns]
        .equals(before.standings.set_index("bot").loc["abe", columns])
    )


@pytest.mark.slow
def test_a_released_folder_gives_everyone_else_the_same_grades(command):
    shutil.copytree(RELEASED, "old")
    grading = ("grades", "old/night", "--gradebook", "old/book.csv", "--column", "Bots", "--rubric", "old/own.toml")
    command(*grading, "--out", "before.csv")
    student = arena.load("old/night").entrants.query("student_id != ''").iloc[0]
    assert command("erase", "old/night", "--student", student["student_id"], "--yes").returncode == 0
    assert "The matches were played before" in command(*grading, "--out", "after.csv").stdout
    changed = set(Path("before.csv").read_text().splitlines()) - set(Path("after.csv").read_text().splitlines())
    assert [student["student_id"] in line for line in changed] == [True]
    assert (
        "can't be played again" in command("replay", "old/night", neutral_name("old/night"), "cycle", "--rerun").stderr
    )


@pytest.fixture
def folder(run, write):
    write("class/abe_7741_1_bot.py", "def move(view):\n    return 'rock'")
    write("class/bo_2_1_bot.py", "def move(view):  # with help from abe\n    return 'paper'")
    return run("class", rounds=3, out="n", trusted=True).folder


def test_what_can_not_be_reached_is_named(folder, write, capsys):
    write("n/my notes.txt", "7741 asked for more time")
    erase(folder, student=["07741"], yes=True)
    said = " ".join(capsys.readouterr().out.split())
    assert "was not changed: bo" in said
    assert "read or delete them: my notes.txt" in said


def test_an_erasure_that_was_cut_off_is_finished_under_the_same_name(folder, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(results_folder.csv_files, "write", lambda results: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            erase(folder, student=["7741"], yes=True)
    name = neutral_name(folder)
    erase(folder, student=["7741"], yes=True)
    assert (name in (folder / "standings.csv").read_text(), lone_folder.is_unfinished(folder)) == (True, False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"student": ["2", "999"]}, 'no student "999"'),
        ({}, "either --student ID or --all"),
        ({"student": ["2"], "everyone": True}, "either --student ID or --all"),
    ],
)
def test_a_mistake_changes_nothing(folder, arguments, message):
    before = everything_in(folder)
    with pytest.raises(arena.InputError, match=message):
        erase(folder, yes=True, **arguments)
    assert everything_in(folder) == before
