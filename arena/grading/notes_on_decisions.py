"""Telling the teacher which of their earlier decisions a grading used, changed or dropped."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath

from arena.grading.class_to_mark import ClassToMark
from arena.grading.decisions import Decision, Subject
from arena.grading.gradebook_rows import RowMatch
from arena.grading.student_mark import Mark
from arena.records import Notice
from arena.text import listed

_MOST_NAMED = 10
_NOUNS = {Subject.TEAM: "the teams", Subject.FILE: "the corrected file", Subject.ROW: "the submissions chosen"}


def notes_on_decisions(
    before: Sequence[Decision], after: Sequence[Decision], new: Sequence[Decision], to_mark: ClassToMark
) -> Iterator[Notice]:
    """`new` are those that came with this grading."""
    names = {student.key: student.person.label for student in to_mark.everyone}
    erased = {student.key for student in to_mark.everyone if student.is_erased}
    now = {decision.cell: decision for decision in after}
    given = {decision.cell for decision in new}
    earlier = [decision for decision in before if decision.is_the_teachers and decision.student not in erased]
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


def notes_on_answers(rows: Sequence[RowMatch]) -> Iterator[Notice]:
    """An answer lasts, so one that goes against the evidence is named at every grading."""
    for row in rows:
        if row.overruled and not row.is_left_out:
            whose = f"the mark of {row.student.person.label}" if row.student else "no submission's mark"
            yield Notice(f"the row {row.person.label} gets {whose}, as you chose, although it fits {row.overruled}.")


def notes_on_corrected_files(to_mark: ClassToMark, marks: Mapping[str, Mark]) -> Iterator[Notice]:
    for key, bot in to_mark.corrected.items():
        if marks[key].is_given:
            yield Notice.remark(f"{bot.origin.place} was graded for {marks[key].person.label}.")


def _by_source(decisions: Sequence[Decision], names: dict[str, str]) -> dict[str, list[str]]:
    """Such as "the overrides in marks.csv", with the students whom they are for."""
    students: dict[str, dict[str, None]] = {}
    same_name = Counter(PurePosixPath(source).name for source in {decision.source for decision in decisions})
    for decision in decisions:
        noun = _NOUNS.get(decision.subject, "the overrides")
        file = PurePosixPath(decision.source).name
        if same_name[file] > 1:
            file = f"{PurePosixPath(decision.source).parent.name}/{file}"
        if decision.subject is Subject.FILE:
            what = f"{noun} {file}".strip()
        else:
            what = f"{noun} in {file or 'the table of marks'}"
        name = decision.person.label if decision.person else names.get(decision.student, decision.student)
        students.setdefault(what, {})[name] = None
    return {what: list(own) for what, own in students.items()}
