"""`run-2` is a class's results folder, and the gradebooks that the release which played it filled from it.

If a test here fails, a change has moved marks that were already given. Never regenerate the files. Give a better house
bot or starter a new name, and leave the one that the rubrics use as it is.
"""

import shutil
from pathlib import Path

import pytest
from grading_calls import grade_folder

from arena.grading.rubric import Rubric

RELEASED = Path(__file__).with_name("run-2")


@pytest.fixture
def regrade(command):
    """The gradebook as today's command fills it."""
    shutil.copytree(RELEASED / "night", "night")

    def regrade(rubric):
        files = ["--gradebook", RELEASED / "book.csv", "--rubric", rubric, "--out", "graded.csv"]
        done = command("grades", "night", "--column", "Bots", *files)
        assert done.returncode == 0, done.stderr
        return Path("graded.csv").read_bytes()

    return regrade


@pytest.mark.slow
def test_the_classic_rubric_gives_the_marks_that_it_gave(regrade):
    assert regrade("classic") == (RELEASED / "graded-classic.csv").read_bytes()


@pytest.mark.slow
def test_smooth_credit_gives_the_marks_that_it_gave_at_every_kind_of_game(regrade):
    assert regrade(RELEASED / "smooth.toml") == (RELEASED / "graded-smooth.csv").read_bytes()


def test_a_teachers_rubric_gives_the_marks_that_it_gave_from_the_stored_matches(regrade):
    assert regrade(RELEASED / "own.toml") == (RELEASED / "graded-own.csv").read_bytes()
    assert not Path("night/grading-2").exists()


def test_a_teachers_rubric_gives_the_same_marks_when_the_matches_are_played_again(regrade):
    shutil.rmtree("night/grading")
    assert regrade(RELEASED / "own.toml") == (RELEASED / "graded-own.csv").read_bytes()
