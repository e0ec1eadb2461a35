"""The teacher's grades and adjustments, which are in the marks of the student's own gradebook."""

from collections.abc import Sequence
from dataclasses import replace

from arena.errors import InputError
from arena.grading.decisions import RIVALS, Decision, Subject
from arena.grading.gradebook import Gradebook


def check_no_grade_is_adjusted(earlier: Sequence[Decision], new: Sequence[Decision]) -> None:
    """An adjustment after a grade could be meant to replace that grade, or to be added to it."""
    graded = {each.student: each for each in earlier if each.subject is Subject.GRADE and not each.problem}
    for decision in new:
        if decision.subject is Subject.ADJUST and decision.person and decision.student in graded:
            source = graded[decision.student].source or "the table of marks"
            raise InputError(
                f"{decision.person.label} has a grade from {source}, and {decision.source} gives an adjustment too; "
                "give a new grade in its place, or empty that grade first"
            )


def with_full_marks(decisions: Sequence[Decision], earlier: Sequence[Decision], gradebook: Gradebook) -> list[Decision]:
    """One that was given beside another section's gradebook takes the maximum of the first that has its student."""
    by_person = {person.key: gradebook.full_marks[row] for row, person in gradebook.people.items()}
    as_before = {(each.cell, each.value, each.source): each.out_of for each in earlier}
    settled = []
    for decision in decisions:
        if decision.subject in RIVALS and decision.person and decision.out_of is None:
            out_of = by_person.get(decision.person.key) or as_before.get(
                (decision.cell, decision.value, decision.source)
            )
            decision = replace(decision, out_of=out_of)
        settled.append(decision)
    return settled
