import runpy
from itertools import pairwise
from pathlib import Path

import pytest
from grading_calls import grade_folder

from arena.entrants import starter
from arena.grading.rubric import NAMED_RUBRICS

after_lesson = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/lesson_bots.py"))["after_lesson"]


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
