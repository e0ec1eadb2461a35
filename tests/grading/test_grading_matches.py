"""Marks that depend on really playing the grading matches."""

import re
from pathlib import Path

import pytest
from grading_calls import by_id, grade_folder

from arena.entrants import starter
from arena.grading import feedback
from arena.grading.rubric import Rubric

ROOT = Path(__file__).parents[2]
ONE_RUNG = Rubric(opponents=["constant"], late_penalty=10)


@pytest.fixture
def played(run, write):
    def played(files, **settings):
        for name, text in files.items():
            write(f"class/{name}", text)
        return run("class", "constant", "cycle", **{"rounds": 40, "trusted": True} | settings).folder

    return played


def grades(folder, book, rubric=ONE_RUNG, **files):
    return grade_folder(folder, book, rubric, with_feedback=True, **files)


@pytest.mark.slow
def test_the_default_rubric_rewards_each_step_of_the_tutorial(played):
    first, second = re.findall(r"(?s)```python\n(# my_bot.*?)```", (ROOT / "docs/students/tutorial.md").read_text())
    bots = {"a.py": starter.text("bot"), "b.py": first, "c.py": second, "d.py": (ROOT / "bots/markov.py").read_text()}
    folder = played(bots, rounds=1000, repetitions=1)
    a, b, c, d = by_id(grades(folder, "Login\na\nb\nc\nd", Rubric(credit="smooth", matches=4))).values()
    assert 40 < a <= 50
    assert a + 15 <= b < c
    assert d < 90


@pytest.mark.parametrize("game", ["rpsls", "penney"])
def test_identical_files_get_identical_grades_even_if_they_read_the_clock(played, game):
    source = "import time\ndef move(view):\n    return view.gestures[time.time_ns() // 1000 % 5]\n"
    source += "def choose(view):\n    return view.rng.choice([c for c in view.rules.calls if c != view.opponent])"
    folder = played(dict.fromkeys(["aaron.py", "mia.py", "zoe.py"], source), game=game)
    marks = grades(folder, "Login\naaron\nmia\nzoe", Rubric(rank=20)).marks
    assert marks[0].lines == marks[1].lines == marks[2].lines


def test_a_renamed_variable_meets_the_same_luck_and_a_twins_fault_names_its_own_file(played):
    dice = "def move(view):\n    {0} = view.rng.choice(view.gestures)\n    return {0} if view.round < 30 else 1 / 0"
    folder = played({"aaron.py": dice.format("x"), "mia.py": dice.format("x"), "zoe.py": dice.format("y")})
    aaron, mia, zoe = grades(folder, "Login\naaron\nmia\nzoe", Rubric(opponents=["markov", "random", "cycle"])).marks
    assert aaron.lines == zoe.lines
    assert "aaron" not in (page := feedback.page(mia, ONE_RUNG))
    assert "mia.py, line 3: ZeroDivisionError" in page


@pytest.mark.filterwarnings("ignore:.*imports a house bot")
def test_a_bot_that_imports_a_house_bot_is_rejected_unless_that_is_allowed(played):
    folder = played({"a.py": "from arena_house.beat_last import move"}, trusted=False)
    assert "imports a house bot (arena_house.beat_last)" in grades(folder, "Login\na").rejected[0]
    assert by_id(grades(folder, "Login\na", ONE_RUNG.model_copy(update={"allow_house_imports": True}))) == {"a": 100}
