"""A student's marks so far: the grading matches, played on the practice table's seed."""

import shutil
from pathlib import Path

from arena.errors import InputError
from arena.grading import grading_matches, mark_lines
from arena.grading.advice import easiest_marks
from arena.grading.grade_one_bot import marks_given_elsewhere
from arena.grading.reading_scores import read_scores
from arena.league.marks.rubrics import rubric_in
from arena.league.nights.store import Night
from arena.league.practice.store import MarkLine, PracticeMarks
from arena.league.server_log import warn_once
from arena.records import Entrant, Tournament
from arena.tournament.workers import Workers


def marks_of(
    bot: Entrant, tournament: Tournament, night: Night, rubric_text: str, folder: Path, workers: Workers
) -> PracticeMarks:
    """Those that matches can give. `folder` keeps the reference bots' own matches, which every student shares."""
    try:
        rubric = rubric_in(rubric_text, night)
        shared = grading_matches.plan(tournament, [], rubric)
        if any(len(event.field) > len(event.listed) for event in shared.events):
            grading_matches.play(shared, folder, workers)
        matches, _ = grading_matches.play(grading_matches.plan(tournament, [bot], rubric), folder, workers)
        scores = read_scores(matches, rubric)
        lines = mark_lines.for_playing(
            rubric.for_taking_part, scores, bot.name, mark_lines.absences(matches.tournament.events, bot.name)
        )
        shutil.rmtree(matches.folder)
    except InputError as error:
        # The cause may quote a hidden opponent's code, or name the organiser's folders.
        if night.settings.file or night.marking.upload:
            warn_once(f"marks so far can't be worked out: {error}")
            return PracticeMarks(rubric_text, problem="the rubric has a problem, which the server's terminal shows.")
        return PracticeMarks(rubric_text, problem=str(error))
    parts = [part for line in lines for part in line.parts or [line]]
    easiest = easiest_marks(scores, bot.name)
    return PracticeMarks(
        rubric=rubric_text,
        lines=tuple(MarkLine(part.reason, part.detail, part.marks, part.most or 0) for part in parts),
        total=mark_lines.total_of(lines),
        out_of=rubric.total - sum(marks_given_elsewhere(rubric).values()),
        easiest=easiest,
    )
