"""Grading from text, in one call."""

from arena.grading.class_to_grade import GradingRequest
from arena.grading.classlists.layout import read_class_list
from arena.grading.evidence import PlayOptions
from arena.grading.gradebooks import grade


def class_list(content, name):
    return read_class_list(content.encode() if isinstance(content, str) else content, name)


def request_for(book, rubric, column="Grade", with_feedback=False, **files):
    """`files` are the text of `teams` and `overrides`."""
    lists = {key: class_list(text, f"{key}.csv") for key, text in files.items()}
    return GradingRequest(class_list(book, "book.csv"), column, rubric, with_feedback=with_feedback, **lists)


def grade_folder(folder, book, rubric, **options):
    return grade(folder, request_for(book, rubric, **options), PlayOptions())
