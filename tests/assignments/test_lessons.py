import runpy
from itertools import pairwise
from pathlib import Path

import pytest
from grading_calls import grade_folder

from arena.entrants import starter
from arena.grading.copying_notices import copy_flags
from arena.grading.rubric import NAMED_RUBRICS
from arena.tournament.planning import find_one_bot

SOLUTIONS = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/lesson_bots.py"))
after_lesson = SOLUTIONS["after_lesson"]
OWN_IDEA = """
    text = "".join(g[:2] for g in view.theirs[-200:])
    size = 24
    while size and text.rfind(text[-size:], 0, len(text) - 2) < 0:
        size -= 2
    found["mine"] = view.gestures[(size + len(set(view.mine[-4:]))) % len(view.gestures)]
    return found
"""


def flags_for(write, one, other):
    return list(copy_flags([find_one_bot(write("ada.py", one)), find_one_bot(write("zoe.py", other))]).values())


@pytest.mark.parametrize("lesson", [1, 3, 6])
def test_two_students_who_only_followed_the_lessons_are_not_flagged(write, lesson):
    assert flags_for(write, after_lesson(lesson), after_lesson(lesson).replace("commonest", "most_often")) == []


def test_a_copy_of_what_a_student_added_to_the_lessons_is_flagged(write):
    original = after_lesson(6).replace("    return found\n", OWN_IDEA)
    (flag,) = flags_for(write, original, original.replace("size", "n"))
    assert "closely match one another" in flag.text


@pytest.mark.slow
def test_each_lesson_adds_marks_and_all_six_earn_nearly_full(run, write):
    """With a fifth of the usual matches, to be quick."""
    bots = [write("step0.py", starter.text("bot"))]
    bots += [write(f"step{lesson}.py", after_lesson(lesson)) for lesson in range(1, 7)]
    folder = run(*bots, rounds=1000, repetitions=1, gauntlet=bots[0]).folder
    book = "\n".join(["ID", *(bot.removesuffix(".py") for bot in bots)])
    marks = grade_folder(folder, book, NAMED_RUBRICS["puzzles"].model_copy(update={"matches": 6})).marks
    grades = [mark.grade for mark in marks]
    assert grades[0] <= 45
    assert min(later - earlier for earlier, later in pairwise(grades)) >= 3
    assert grades[-1] >= 92
    assert [mark.easiest.lesson.title[:8] for mark in marks[:-1]] == [f"Lesson {number}" for number in range(1, 7)]
