"""Telling the teacher which of their earlier decisions a grading used, changed or dropped."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePosixPath

from arena.grading.class_to_mark import ClassToMark
from arena.grading.decisions import Decision, Subject
from arena.records import Notice
from arena.text import listed

_MOST_NAMED = 10
_NOUNS = {Subject.TEAM: "the teams", Subject.FILE: "the corrected file", Subject.ROW: "the submissions chosen"}


def notes_on_decisions(
    before: Sequence[Decision], after: Sequence[Decision], new: Sequence[Decision], to_mark: ClassToMark
) -> Iterator[Notice]:
    """`new` are those that came with this grading."""
    names = {student.key: student.person.label for student in to_mark.everyone}
    now = {decision.cell: decision for decision in after}
    given = {decision.cell for decision in new}
    earlier = [decision for decision in before if decision.subject is not Subject.STATUS]
    outcomes: dict[str, list[Decision]] = {"Kept from before": [], "Replaced": [], "No longer used": []}
    for decision in earlier:
        if decision.cell not in now:
            outcomes["No longer used"].append(decision)
        elif decision.cell not in given:
            outcomes["Kept from before"].append(decision)
        elif now[decision.cell].value != decision.value:
            outcomes["Replaced"].append(decision)
    for outcome, decisions in outcomes.items():
        for what, students in _by_source(decisions, names).items():
            yield Notice.remark(f"{outcome}: {what}, for {listed(students, _MOST_NAMED)}.")
    for student in to_mark.students:
        if bot := to_mark.corrected.get(student.key):
            yield Notice.remark(f"{bot.origin.place} was graded for {student.person.name}.")


def _by_source(decisions: Iterable[Decision], names: dict[str, str]) -> dict[str, list[str]]:
    """Such as "the overrides in marks.csv", with the students whom they are for."""
    students: dict[str, dict[str, None]] = {}
    for decision in decisions:
        noun = _NOUNS.get(decision.subject, "the overrides")
        file = PurePosixPath(decision.source).name
        if decision.subject is Subject.FILE:
            what = f"{noun} {file}".strip()
        else:
            what = f"{noun} in {file or 'the table of marks'}"
        name = decision.person.label if decision.person else names.get(decision.student, decision.student)
        students.setdefault(what, {})[name] = None
    return {what: list(own) for what, own in students.items()}
