import csv
import sqlite3
import subprocess
import sys
import zlib
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["run", "--rounds", "-1"], "rounds should be greater than or equal to 1"),
        (["run", "--jobs", "0"], "jobs should be from 1"),
        (["run", "--bot", "nope.py"], 'no file or folder "nope.py"'),
        (["run", "defualt"], 'did you mean "default"?'),
        (["check", "c*"], "name one at a time"),
        (["replay", "nowhere"], "does not exist"),
        (["new", "random"], "would hide Python's own"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(command, words, complaint):
    done = command(*words)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert complaint in done.stderr
    assert list(Path().iterdir()) == []


def test_bots_lists_the_house_with_their_games(command):
    rows = {line.split()[0]: line for line in command("bots").stdout.splitlines()}
    assert {"random", "frequency", "markov", "counter-sequence", "penney-optimal", "win-stay"} <= rows.keys()
    assert "hand, Penney" in rows["frequency"]


def test_the_starter_passes_its_own_tests_and_is_never_overwritten(command):
    command("new", "mine")
    assert subprocess.run([sys.executable, "-m", "pytest", "-q", "test_mine.py"], capture_output=True).returncode == 0
    Path("mine.py").write_text("my work")
    assert (command("new", "mine").returncode, Path("mine.py").read_text()) == (2, "my work")


def test_check_shows_prints_and_only_the_students_own_lines(command, write):
    source = "import statistics\ndef move(view):\n    print('thinking')\n    return statistics.mode(view.theirs)"
    done = command("check", write("mine.py", source))
    assert done.returncode == 1
    assert "| thinking" in done.stdout
    assert [line for line in done.stdout.splitlines() if "File" in line] == ['  |   File "mine.py", line 4, in move']


def test_check_fails_a_bot_that_the_league_would_reject(command, write):
    done = command("check", write("mine.py", "def move(view)\n"))
    assert done.returncode == 1
    assert "would be rejected: mine.py, line 1: SyntaxError" in done.stdout


def test_check_tries_a_three_gesture_bot_at_rps_and_says_why(command, write):
    done = command("check", write("camp.py", "def player(prev_play):\n    return 'P'"), "--rounds", 20)
    assert done.returncode == 0
    for said in ("read as freeCodeCamp, playing player", "sits out rpsls", "camp at rps,", "ms a move"):
        assert said in done.stdout


def test_replay_tells_each_round_and_reruns_from_the_frozen_source(command, run, write):
    run(write("vulcan.py", "def move(view):\n    return 'spock'"), "constant", rounds=3, out="out")
    Path("vulcan.py").unlink()
    done = command("replay", "out", "vulcan", "--rerun")
    assert done.returncode == 0
    assert "    2  spock     rock         +3  Spock vaporizes rock" in done.stdout
    with sqlite3.connect("out/arena.db") as database:
        database.execute("UPDATE moves SET packed = ?", [zlib.compress(bytes(6))])
    database.close()
    assert command("replay", "out", "--rerun").returncode == 1


def test_hostile_names_and_errors_stay_text_everywhere(command, write):
    nasty = "=cmd()|<script>[bold red]:smile:\x1b[2J\x1b]0;x\x07\u202e;@SUM(1)"
    for name in ("=cmd()", "[bold]\x1b[31m<script>"):
        write(f"class/{name}.py", f"def move(view):\n    print({nasty!r})\n    raise ValueError({nasty!r})")
    write("class/@start.py", f"raise type({nasty!r}, (Exception,), {{}})\ndef move(view): pass")
    shown = [
        command("run", "--game", "rps", "--bot", "class", "--bot", "cycle", "--jobs", 1, "--out", "out"),
        command("replay", "out", "=cmd()", "cycle", "--rerun"),
        command("check", "class/=cmd().py"),
    ]
    for done in shown:
        assert "[bold red]:smile:\\x1b[2J" in done.stdout
        assert not set("\x1b\x07\u202e") & set(done.stdout + done.stderr)
    assert "[bold]\\x1b[31m<script>" in shown[0].stdout
    texts = [path.read_text(encoding="utf-8") for path in Path("out").glob("*.csv")]
    cells = [
        cell for text in texts for mark in ",;" for row in csv.reader(text.splitlines(), delimiter=mark) for cell in row
    ]
    assert "'=cmd()" in cells
    assert [cell for cell in cells if cell.startswith(("=", "@", "+")) or "\x1b" in cell] == []


def test_analyse_and_profile_explain_a_run_and_give_its_tables_as_csv(command, run, write):
    bots = [write(f"{g}.py", f"def move(view): return {g!r}") for g in ("rock", "paper", "scissors")]
    run(*bots, rounds=50, trusted=True, out="out")
    assert "paper > rock > scissors" in command("analyse", "out").stdout
    assert (
        command("analyse", "out", "--csv", "cycles").stdout.splitlines()[1]
        == "rpsls,paper > rock > scissors,50.0,False"
    )
    assert "paper takes 50 a match from it, from the start." in command("profile", "out", "rock").stdout
