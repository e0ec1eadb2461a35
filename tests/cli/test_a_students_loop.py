"""What `arena check`, `arena replay` and a profile tell a student about their bot."""

import re

import pytest

from arena.entrants import starter
from arena.report.replays import worst_stretch

PRINTS = """
def move(view):
    print(f"in {view.round}:", "." * (100_000 if view.round == 901 else 40))
    return "paper"
"""
COUNTS_PAIRS_OF_ROUNDS = """
from collections import Counter, defaultdict
seen = defaultdict(Counter)
def move(view):
    if view.round > 2:
        seen[(*view.mine[-3:-1], *view.theirs[-3:-1])][view.theirs[-1]] += 1
    counts = seen[(*view.mine[-2:], *view.theirs[-2:])]
    return view.rng.choice(view.counters(max(counts, key=counts.get)) if counts else view.gestures)
"""
BEATS_THE_LAST = "def move(view):\n    return view.counters(view.theirs[-1])[0] if view.round else 'rock'\n"
RUBRIC = 'credit = "smooth"\nmatches = 20\nopponents = ["puzzle-moody", "puzzle-habit", "puzzle-song"]'


def test_each_print_stands_beside_its_round_and_what_is_cut_says_so(run, write, command):
    folder = run(write("ada.py", PRINTS), "constant", rounds=1000, repetitions=1).folder
    lines = command("replay", folder, "ada", "constant", "--rerun", "--rounds", "900-902").stdout.splitlines()
    assert [line.split()[0] for line in lines[2:8:2]] == ["900", "901", "902"]
    assert [line.split()[3] for line in lines[3:8:2]] == ["900:", "901:", "902:"]
    assert [line.endswith("[the rest was cut]") for line in lines[3:8:2]] == [False, True, False]


def test_the_worst_stretch_is_where_the_score_falls_furthest():
    assert worst_stretch([1] * 100 + [-1] * 5 + [1] * 100 + [-1, -1, 1] + [-1] * 7 + [0] * 9) == (range(205, 215), 8)
    assert worst_stretch([1, 0, 1]) == (range(0), 0)


@pytest.mark.parametrize(
    ("bot", "opponent", "rule"),
    [
        (BEATS_THE_LAST, "markov", "look at the opponent's last throw, and expect what it did the last time"),
        (
            COUNTS_PAIRS_OF_ROUNDS,
            "ensemble",
            "look at the last two rounds, and expect it to beat the opponent's commonest",
        ),
    ],
    ids=["a habit", "a counter"],
)
def test_a_profile_names_the_rule_that_guesses_the_bot_where_it_is_beaten(run, write, bot, opponent, rule):
    results = run(write("ada.py", bot), opponent, "random", "cycle", rounds=1000, trusted=True)
    assert any(text.startswith(opponent) and rule in text for text in results.profile("ada").advice)


def test_an_illegal_move_is_blamed_on_the_line_that_returned_it(write, command):
    text = starter.text("bot").replace("(guess)[0]", "(guess)")
    line = 1 + next(at for at, code in enumerate(text.splitlines()) if code.endswith("(guess)"))
    assert f"bot.py, line {line}: returned (" in command("check", write("bot.py", text), "--game", "rpsls").stdout


def test_a_check_estimates_the_marks_and_full_plays_them_all(write, command):
    words = "check", write("bot.py", BEATS_THE_LAST), "--game", "rpsls", "--rubric", write("rubric.toml", RUBRIC)
    quick, full = (command(*words, *more).stdout for more in ([], ["--full"]))
    estimate, margin = map(float, re.search(r"earns about ([\d.]+) .* off by ([\d.]+); .* add --full", quick).groups())
    assert ("No faults in 24 matches" in quick, "No faults in 60 matches" in full) == (True, True)
    assert abs(float(re.search(r"earns ([\d.]+) out of 100", full)[1]) - estimate) <= margin < 8


def test_against_plays_only_the_opponents_that_are_chosen(write, command):
    words = "check", write("bot.py", BEATS_THE_LAST), "--game", "rpsls", "--rubric", write("rubric.toml", RUBRIC)
    shown = command(*words, "--against", "puzzle-moody", "--against", write("friend.py", PRINTS)).stdout
    assert re.findall(r"Against (\S+) at", shown) == ["puzzle-moody"]
    assert re.search(r"friend +win", shown)


def test_against_an_opponent_of_the_rubric_shows_the_prints_against_that_one(write, command):
    write("course/own.py", BEATS_THE_LAST)
    rubric = write("course/rubric.toml", f'{RUBRIC}\n[[opponent]]\nbot = "own.py"\nmarks = 5\nfull = 100')
    for name in ("own", "puzzle-moody"):
        done = command("check", write("bot.py", PRINTS), "--game", "rpsls", "--rubric", rubric, "--against", name)
        assert f"It printed this against {name}" in done.stdout
