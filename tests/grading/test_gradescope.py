import json
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from typer import Exit

from arena.cli.check import check
from arena.errors import InputError
from arena.grading import gradescope
from arena.grading.assessment import Assessment, Part
from arena.records import CheckResult, Limits, Notice
from arena.tournament.workers import Workers

PAPER = "def move(view):\n    return 'paper'\n"


@pytest.fixture
def autograde(write):
    def autograde(spec, out="results/results.json"):
        rubric = write(
            "rubric.toml", "credit = 'threshold'\ntotal = 10\nrejected = 1\n[opponents]\nconstant = 2\ncycle = 1"
        )
        with suppress(Exit):
            check(spec, game="rpsls", rounds=20, rubric=rubric, gradescope=out)
        return json.loads(Path(out).read_text())

    return autograde


def test_each_line_of_the_rubric_is_a_test(autograde, write):
    write("submission/bot.py", PAPER)
    results = autograde("submission")
    assert [(test["name"], test["score"], test["max_score"]) for test in results["tests"]] == [
        ("Plays without faults", 4, 4),
        ("Beats constant at rpsls", 4, 4),
        ("Beats cycle at rpsls", 0, 2),
    ]
    # Three deviations of 200 rounds, four in five of them decisive, is 37.9.
    assert results["tests"][1]["output"] == "Net score +200 in 200 rounds; the marks need +38 or more."
    assert (results["score"], [entry["value"] for entry in results["leaderboard"]]) == (8, [8, 50])


def test_a_flag_is_printed_for_staff_and_changes_nothing_that_the_student_sees(autograde, write, capsys, monkeypatch):
    copy = write("bot.py", (Path(__file__).parents[2] / "bots/frequency.py").read_text())
    flagged = autograde(copy)
    assert "closely matches the house bot frequency" in " ".join(capsys.readouterr().out.split())
    assert flagged["stdout_visibility"] == "hidden"
    monkeypatch.setattr("arena.grading.gradescope.copy_flags", lambda bots: {})
    assert autograde(copy) == flagged


def test_a_note_for_the_teacher_makes_no_hidden_test_which_would_hide_the_total():
    checkup = CheckResult("bot", Limits())
    plain = Assessment(checkup, [Part("Plays without faults", 4, 4, "")], [])
    noted = replace(plain, notes=(Notice("the rubric's bot forfeited"),))
    assert gradescope.results(noted) == gradescope.results(plain)
    assert not any("visibility" in each for each in (gradescope.results(plain), *gradescope.results(plain)["tests"]))


def test_a_students_text_stays_plain(autograde, write):
    results = autograde(write("bot.py", "raise ValueError('<b>\\x1b[2J</b>')\n" + PAPER))
    assert r"line 1: ValueError: <b>\x1b[2J</b>" in results["tests"][0]["output"]
    assert results["output_format"] == results["test_output_format"] == results["test_name_format"] == "text"


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"essay.txt": "Dear teacher"}, "holds no file with a bot"),
        ({"a.py": PAPER, "b.py": PAPER.replace("paper", "rock")}, "several files hold a bot (a.py, b.py)"),
        ({"bot.py": "def move(view:"}, "SyntaxError"),
        ({}, "submit exactly one bot"),
    ],
)
def test_a_submission_without_one_good_bot_still_gets_its_results(autograde, write, files, cause):
    for name, text in files.items():
        write(f"submission/{name}", text)
    results = autograde("submission")
    assert (results["score"], results["tests"][0]["max_score"], results["leaderboard"]) == (1, 10, [])
    assert cause in results["tests"][0]["output"]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("from arena_house import markov\n" + PAPER, "imports a house bot"),
        ("import no_such_library\n" + PAPER, "no_such_library"),
    ],
)
def test_a_bot_that_may_not_or_cannot_start_earns_the_marks_for_a_rejection(autograde, write, source, cause):
    results = autograde(write("bot.py", source))
    assert results["score"] == 1
    assert cause in results["tests"][0]["output"]


def test_a_fault_is_shown_with_its_line(autograde, write):
    results = autograde(write("bot.py", "def move(view):\n    return ['paper'][view.round]"))
    assert results["tests"][0]["score"] == 0
    assert "bot.py, line 2: IndexError" in results["tests"][0]["output"]


@pytest.mark.parametrize(("share", "played"), [(0.5, "in 100 rounds"), (0.05, "in 10 rounds")])
def test_a_bot_too_slow_for_gradescope_plays_less_and_is_told_so(autograde, write, monkeypatch, share, played):
    monkeypatch.setattr("arena.grading.grade_one_bot._share_there_is_time_for", lambda *_: share)
    results = autograde(write("bot.py", PAPER))
    assert played in results["tests"][1]["output"]
    assert "it played less than usual" in results["output"]


def test_the_autograder_uses_one_worker_however_many_cores_show(autograde, write, monkeypatch):
    monkeypatch.delenv("LOKY_MAX_CPU_COUNT", raising=False)
    monkeypatch.setattr("os.cpu_count", lambda: 8)
    monkeypatch.setattr("os.sched_getaffinity", lambda process: set(range(8)), raising=False)
    jobs = []

    def counted_workers(count):
        jobs.append(count)
        return Workers(1)

    monkeypatch.setattr("arena.grading.grade_one_bot.WorkerThreads", counted_workers)
    autograde(write("bot.py", PAPER))
    assert set(jobs) == {1}
    assert "LOKY_MAX_CPU_COUNT" not in os.environ


def test_a_slip_of_the_arguments_does_not_overwrite_the_bot(autograde, write):
    with pytest.raises(InputError, match=r"not a \.json file"):
        autograde(write("bot.py", "def move(view:"), out="bot.py")
    assert Path("bot.py").read_text() == "def move(view:"


def test_the_score_needed_grows_with_the_stakes(command, write):
    write("bot.py", "def move(view):\n    return 'paper'")
    needed = []
    for stake in (1, 10):
        settings = 'game = "rps"\nrounds = 60\nrepetitions = 1\npayoffs = [[0, -S, S], [S, 0, -S], [-S, S, 0]]'
        write("game.toml", settings.replace("S", str(stake)))
        command("check", "bot.py", "--tournament", "game.toml", "--gradescope", "results.json", "--rubric", "classic")
        needed.append(json.loads(Path("results.json").read_text())["tests"][1]["output"].split()[-3])
    assert needed == ["+19", "+190"]


@pytest.mark.slow
def test_a_rules_file_can_be_graded_unless_its_marks_are_out_of_reach(command, write):
    write("bot.py", "def move(view):\n    return 'paper'")
    table = 'gestures = ["rock", "paper", "scissors"]\npayoffs = [[0, -1, S], [1, 0, -1], [-S, 1, 0]]'
    words = (
        "check",
        "bot.py",
        "--game",
        "stakes.toml",
        "--rounds",
        "50",
        "--rubric",
        "classic",
        "--gradescope",
        "out.json",
    )
    write("stakes.toml", table.replace("S", "2"))
    command(*words)
    assert json.loads(Path("out.json").read_text())["tests"][1]["score"] > 0
    write("stakes.toml", table.replace("S", "1000"))
    assert "can't be graded fairly" in command(*words).stderr
