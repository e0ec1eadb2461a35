"""From results to grades: the rubric, the matches against house bots that it rests on, and where the marks go."""

from arena.grading.gradebooks import Graded, Mark, grade
from arena.grading.rubric import LARGEST_RUBRIC, Rubric, read_rubric

__all__ = ["LARGEST_RUBRIC", "Graded", "Mark", "Rubric", "grade", "read_rubric"]
