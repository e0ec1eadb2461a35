"""Grading a results folder into one column of the organiser's own gradebook."""

from dataclasses import replace
from pathlib import Path

from arena.grading.class_to_grade import ClassToGrade, GradingRequest, prepare
from arena.grading.copying_notices import copy_flags
from arena.grading.evidence import PlayOptions, gather
from arena.grading.filled_gradebook import Graded, summarise
from arena.grading.student_mark import Marker
from arena.records import Notice


def grade(folder: Path, request: GradingRequest, options: PlayOptions) -> Graded:
    """Match the students to their bots, play the grading matches, mark each student, and fill the gradebook."""
    graded_class = prepare(folder, request)
    evidence = gather(graded_class, options)
    graded_class = graded_class.rejecting(evidence.rejected)
    marker = Marker(graded_class, evidence.bots)
    flags = _copies_in(graded_class)
    return replace(summarise(graded_class, marker, [*evidence.notes, *flags.values()]), copy_flags=flags)


def _copies_in(graded_class: ClassToGrade) -> dict[frozenset[str], Notice]:
    """A student's corrected file may match their own first one, and a team's bots one another."""
    teams = set()
    for row in graded_class.book.students:
        rows = [row, *graded_class.teammates(row)]
        entries = [entry for member in rows for entry in graded_class.entries_of(member)]
        teams.add(frozenset(entry.name for entry in (*entries, *graded_class.assigned.entries.get(row, []))))
    bots = [*graded_class.all_bots, *graded_class.corrected.values()]
    return copy_flags(bots, [team for team in teams if len(team) > 1])
