"""What the grading commands print."""

import shlex
from collections.abc import Sequence
from importlib import resources
from pathlib import Path

from arena.grading.feedback import MAIL_MERGE, MOODLE_ZIP
from arena.grading.filled_gradebook import Graded
from arena.grading.grade_one_bot import Assessment
from arena.grading.mark_lines import amount
from arena.report.terminal import say, show_notice, table
from arena.text import count, listed


def show_grades(graded: Graded, out: Path, results: str) -> None:
    if graded.marks:
        rows = [[m.student_id, m.name, f"{amount(m.grade)}/{amount(m.out_of)}", m.why] for m in graded.marks]
        table(["ID", "student", "grade", "how it was earned"], rows, words=[0, 1, 3])
    lists = {
        "Missing (in the gradebook, with no bot)": graded.missing,
        "Rejected": graded.rejected,
        "Unmatched (a bot, with no row in the gradebook)": graded.unmatched,
    }
    for title, people in lists.items():
        if people:
            say()
            say(f"{title}: {len(people)}", "yellow")
            for person in people:
                say(f"  {person}")
    say()
    for note in graded.notes:
        show_notice(note)
    say(f"To look for copying, run: arena similar {shlex.quote(results)}")
    say(f'Wrote {count(len(graded.marks), "grade")} in column "{graded.heading}" of {out}.', "bold green")


def show_feedback(graded: Graded, folder: Path, for_moodle: bool, removed: Sequence[str]) -> None:
    if removed:
        say(f"Removed {count(len(removed), 'file')} that an earlier grading left in {folder}: {listed(removed, 8)}")
    moodle = f" Upload {MOODLE_ZIP} to Moodle as feedback files." if for_moodle else ""
    say(f"Wrote {count(len(graded.marks), 'feedback page')} and {MAIL_MERGE} in {folder}.{moodle}", "bold green")


def show_assessment(assessment: Assessment, handout: Path | None = None) -> None:
    say()
    if assessment.not_marked:
        say("It has no mark, since this machine can't play it.", "bold")
        return
    rows = [[p.name, f"{amount(p.score)}/{amount(p.max_score)}", p.output.split("\n")[0]] for p in assessment.parts]
    table(["rubric", "marks", "why"], rows, words=[0, 2])
    say()
    say(f"It earns {amount(assessment.score)} out of {amount(assessment.out_of)}. {assessment.remark}".strip(), "bold")
    for note in assessment.notes:
        show_notice(note)
    lesson = assessment.easiest.lesson if assessment.easiest else None
    manual_page = resources.files("arena_docs").joinpath(lesson.page) if lesson else ""
    for sentence in assessment.advice(lessons_are_in=str(handout or manual_page)):
        say(sentence)
