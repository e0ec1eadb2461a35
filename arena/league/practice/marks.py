"""A student's marks so far: the grading matches, played on the practice table's seed."""

import shutil
from pathlib import Path

from arena.errors import InputError
from arena.grading import ladder_matches, marking
from arena.grading.rubric import NAMED_RUBRICS, Rubric, read_rubric
from arena.grading.scores import read_scores
from arena.league.practice.store import MarkLine, PracticeMarks
from arena.records import Entrant, Tournament
from arena.tournament.workers import Workers


def rubric_in(text: str) -> Rubric:
    return NAMED_RUBRICS.get(text) or read_rubric(text.encode(), "the rubric")


def marks_of(bot: Entrant, night: Tournament, rubric_text: str, folder: Path, workers: Workers) -> PracticeMarks:
    """All but the marks for rank. `folder` keeps the house bots' own matches, which every student shares."""
    try:
        rubric = rubric_in(rubric_text)
        if rubric.credit == "smooth":
            ladder_matches.play(ladder_matches.plan(night, [], rubric), folder, workers)
        matches, _ = ladder_matches.play(ladder_matches.plan(night, [bot], rubric), folder, workers)
        absences = marking.absences(matches.tournament.events, bot.name)
        lines = marking.for_playing(rubric, read_scores(matches, rubric), bot.name, absences)
        shutil.rmtree(matches.folder)
    except InputError as error:
        return PracticeMarks(rubric_text, problem=str(error))
    parts = [part for line in lines for part in line.parts or [line]]
    return PracticeMarks(
        rubric=rubric_text,
        lines=tuple(MarkLine(part.reason, part.detail, part.marks, part.most or 0) for part in parts),
        total=marking.total_of(lines),
        out_of=rubric.total - rubric.rank,
    )
