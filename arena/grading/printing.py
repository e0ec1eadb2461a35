"""What the grading commands print."""

import shlex
from collections.abc import Sequence
from importlib import resources
from pathlib import Path

from arena.grading.assessment import Assessment
from arena.grading.feedback import MAIL_MERGE, MOODLE_ZIP
from arena.grading.grade_a_class import Graded
from arena.grading.holds import Hold, HoldKind
from arena.grading.mark_lines import amount
from arena.report.terminal import say, show_notice, table
from arena.text import count, listed

_WHAT_SETTLES = {
    HoldKind.WHO: 'In an overrides file, write in a column "submission" which one is theirs, or "none" or "leave".',
    HoldKind.TEAMMATE: "Settle that first.",
    HoldKind.CELL: "Mend that line, and give the file again.",
    HoldKind.NO_MARK: "Give a grade in its place.",
    HoldKind.BY_HAND: "Give the mark in a column of that name, in a file for --overrides. It may be 0.",
    HoldKind.LATENESS: 'In a file for --overrides, write "no", "yes" or a number of days in a column "late".',
    HoldKind.OPPONENT: "Mend that bot, and grade again. If the machine was at fault, delete that folder first.",
    HoldKind.MACHINE: "Play and grade it on a machine that can, or give a grade with --overrides.",
    HoldKind.ERASED: "Use the rubric that it met, or give a grade with --overrides.",
    HoldKind.CORRECTED_FILE: "Give the file with --replace ID=FILE, or withdraw it with --replace ID=none.",
}


def show_grades(graded: Graded, out: Path, results: str) -> None:
    filled = graded.filled
    _show_what_is_held(graded)
    if filled.marks:
        rows = [[m.person.id, m.person.name, f"{amount(m.grade)}/{amount(m.out_of)}", m.why] for m in filled.marks]
        table(["ID", "student", "grade", "how it was earned"], rows, words=[0, 1, 3])
    lists = {
        "Missing (in the gradebook, with no bot)": filled.missing,
        "Rejected": filled.rejected,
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
    say(f'Wrote {count(len(filled.marks), "grade")} in column "{filled.heading}" of {out}.', "bold green")
    if filled.held:
        say(f"Held {count(len(filled.held), 'mark')}, listed at the top. Their cells are as they were.", "bold yellow")
    if graded.unplaced:
        say(f"{count(len(graded.unplaced), 'correction')} reached nobody; see the top.", "bold yellow")


def _show_what_is_held(graded: Graded) -> None:
    """Students who are held for the same reason are listed together."""
    students: dict[Hold, list[str]] = {}
    for mark in graded.filled.held:
        for hold in mark.holds:
            students.setdefault(hold, []).append(mark.person.label)
    if students:
        say(f"Held (no mark is written until you settle it): {len(graded.filled.held)}", "bold yellow")
    for hold, labels in students.items():
        say(f"  {'; '.join(labels)}: {hold.reason}.")
        say(f"    {_WHAT_SETTLES[hold.kind]}")
    if graded.unplaced:
        say(f"Corrections for nobody: {len(graded.unplaced)}", "bold yellow")
    for line in graded.unplaced:
        say(f"  {line}. Mend the ID, and give the file again.")
    if not graded.is_settled:
        say()


def show_feedback(pages: int, folder: Path, for_moodle: bool, removed: Sequence[str]) -> None:
    if removed:
        say(f"Removed {count(len(removed), 'file')} that an earlier grading left in {folder}: {listed(removed, 8)}")
    moodle = f" Upload {MOODLE_ZIP} to Moodle as feedback files." if for_moodle else ""
    say(f"Wrote {count(pages, 'feedback page')} and {MAIL_MERGE} in {folder}.{moodle}", "bold green")


def show_assessment(assessment: Assessment, handout: Path | None = None) -> None:
    say()
    if assessment.not_marked:
        for note in assessment.notes:
            show_notice(note)
        say(f"It has no mark, although it broke no rule: {assessment.not_marked}", "bold")
        return
    rows = [[p.name, f"{amount(p.score)}/{amount(p.max_score)}", p.output.split("\n")[0]] for p in assessment.parts]
    table(["rubric", "marks", "why"], rows, words=[0, 2])
    say()
    say(assessment.verdict(for_all_the_matches="add --full"), "bold")
    for note in assessment.notes:
        show_notice(note)
    lesson = assessment.easiest.lesson if assessment.easiest else None
    manual_page = resources.files("arena_docs").joinpath(lesson.page) if lesson else ""
    for sentence in assessment.advice(lessons_are_in=str(handout or manual_page)):
        say(sentence)
