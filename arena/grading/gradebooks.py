"""Grading a results folder into one column of the organiser's own gradebook."""

from pathlib import Path

from arena.grading.class_to_grade import GradingRequest, prepare
from arena.grading.evidence import PlayOptions, gather
from arena.grading.graded import Graded, summarise
from arena.grading.marks import Marker


def grade(folder: Path, request: GradingRequest, options: PlayOptions) -> Graded:
    """Match the students to their bots, play the grading matches, mark each student, and fill the gradebook."""
    graded_class = prepare(folder, request)
    evidence = gather(graded_class, options)
    marker = Marker(graded_class, evidence.bots)
    return summarise(graded_class, marker, evidence.notes)
