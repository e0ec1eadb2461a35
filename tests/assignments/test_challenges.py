from importlib import import_module
from pathlib import Path
from random import Random

import pytest
from grading_calls import by_id, grade_folder
from visitors import always

from arena.assignments.new_rubric import new_rubric
from arena.challenges.drawing import draw_challenges
from arena.cli.assignment import assignment
from arena.errors import InputError
from arena.files import write_atomically
from arena.grading.copying_notices import copy_flags
from arena.grading.files import rubric_at
from arena.grading.rubric import read_rubric
from arena.tournament.planning import find_one_bot
from arena.tournament.settings_files import find_game


@pytest.fixture
def solutions(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    return import_module("benchmarks.challenge_bots")


def sources_in(folder):
    return {path.name: path.read_text() for path in Path(folder, "challenges").iterdir()}


def test_a_thousand_assignments_seldom_share_a_challenge():
    drawn = [draw_challenges(Random(number)) for number in range(1000)]
    assert min(len({challenge.source for challenge in kind}) for kind in zip(*drawn, strict=True)) > 900


@pytest.mark.slow
def test_challenges_are_drawn_once_and_copied_for_the_students():
    assignment(Path("course"))
    first = sources_in("course/teacher")
    assignment(Path("course"))
    assignment(Path("other"))
    assert (len(first), sources_in("course/teacher"), sources_in("course/students")) == (3, first, first)
    assert sources_in("other/teacher") != first


@pytest.mark.slow
def test_the_lessons_earn_two_thirds_and_the_rest_takes_this_years_challenges(run, write, solutions):
    for path, content in new_rubric(find_game("rpsls"), Random(1)).items():
        write_atomically(Path("teacher", path), content)
    texts = {f"lesson{number}": solutions.after_lesson(number) for number in (6, 7)}
    texts |= {name: solutions.written_for(draw_challenges(Random(at))) for at, name in enumerate(["last", "this"])}
    bots = [write(f"{name}.py", text) for name, text in texts.items()]
    folder = run(*bots, rounds=1000, repetitions=1, gauntlet=bots[0]).folder
    graded = grade_folder(folder, "\n".join(["ID", *texts]), rubric_at("teacher/rubric.toml"))
    assert by_id(graded) == pytest.approx({"lesson6": 65, "lesson7": 71, "last": 76, "this": 97}, abs=1.5)
    assert [mark.easiest.opponent for mark in graded.marks] == ["markov", "challenge-sum", "challenge-sum", "ensemble"]


def test_two_students_who_each_beat_the_challenges_are_not_flagged(write, solutions):
    one = solutions.written_for(draw_challenges(Random(500)), with_own_idea=False)
    other = one.replace("commonest", "most_often")
    assert copy_flags([find_one_bot(write("ada.py", one)), find_one_bot(write("zoe.py", other))]) == {}


def test_each_opponent_plays_its_own_number_of_matches_and_all_marks_show_what_is_left(run, write):
    rubric = """
    credit = "smooth"
    matches = 3
    opponents = "constant"
    [[opponent]]
    bot = "rock.py"
    marks = 10
    full = "50%"
    matches = 2
    """
    write("rock.py", always("rock"))
    beats_the_last = "def move(view):\n    return view.counters(view.theirs[-1])[0] if view.round else 'rock'"
    folder = run(write("ada.py", beats_the_last), "constant", rounds=200, repetitions=1).folder
    (mark,) = grade_folder(folder, "ID\nada", read_rubric(rubric.encode(), "rubric.toml", Path())).marks
    constant, rock = (line.detail for line in mark.lines[1].parts)
    assert ("in 3 matches" in constant, "in 2 matches; marks begin at +37.7 and are full at +75.5" in rock) == (
        True,
        True,
    )
    assert (mark.grade, "Left to beat" in str(mark.easiest), "champion" in str(mark.easiest)) == (100, True, True)


@pytest.mark.parametrize("full", ["0%", "101%", "a%", "most"])
def test_a_share_for_full_marks_must_be_one(full):
    with pytest.raises(InputError, match="full"):
        read_rubric(f'[[opponent]]\nbot = "markov"\nmarks = 5\nfull = "{full}"'.encode(), "rubric.toml")
