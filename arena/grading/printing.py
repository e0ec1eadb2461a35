"""What the grading commands print."""

from pathlib import Path

from arena.grading.gradebooks import Graded
from arena.grading.gradescope import Assessment
from arena.grading.marking import amount
from arena.report.terminal import say, table
from arena.text import count


def show_grades(graded: Graded, out: Path) -> None:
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
        say(note)
    say(f'Wrote {count(len(graded.marks), "grade")} in column "{graded.heading}" of {out}.', "bold green")


def show_assessment(assessment: Assessment) -> None:
    say()
    rows = [[p.name, f"{amount(p.score)}/{amount(p.max_score)}", p.output.split("\n")[0]] for p in assessment.parts]
    table(["rubric", "marks", "why"], rows, words=[0, 2])
    say()
    say(f"It earns {amount(assessment.score)} out of {amount(assessment.out_of)}. {assessment.remark}".strip(), "bold")
