"""What the teacher has decided about students. A results folder and a league's night each keep one such record."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from pydantic import TypeAdapter

from arena.classlists.people import Person
from arena.records import Entrant
from arena.store.serialisation import load_entry


class Subject(StrEnum):
    """The values are stored."""

    TEAM = "team"
    LATE = "late"
    """The value is YES, NO or a number of days."""
    GRADE = "grade"
    ADJUST = "adjust"
    NOTE = "note"
    BY_HAND = "by hand"
    FILE = "corrected file"
    """The value is the whole entry, as JSON."""
    ROW = "submission"
    """Which student a gradebook's row is. The value is YES, NO if it is none of them, LEAVE or BY_NAME."""
    STATUS = "status"
    """What a Moodle worksheet last said of the submission."""


Cell = tuple[str, Subject, str]
YES = "yes"
NO = "no"
LEAVE = "leave"
BY_NAME = "by name"
"""The row was found by its name alone. That is kept, so that a namesake in another gradebook is doubted."""
FOR_MARKS = (Subject.LATE, Subject.GRADE, Subject.ADJUST, Subject.BY_HAND, Subject.FILE)
"""The subjects that change one student's mark and nobody else's."""


@dataclass(frozen=True)
class Decision:
    """One cell, for one student. The fields are the keys of the stored JSON."""

    student: str
    """The key of their record or, if the results don't know them, of their `person`."""
    subject: Subject
    value: str
    line: str = ""
    """The rubric's line, for a mark by hand."""
    out_of: float | None = None
    """The full marks that a grade or an adjustment was given out of. None until a gradebook has the student's row."""
    source: str = ""
    """The file that gave it, by its path from the results folder. Nothing if it was entered on a league's page."""
    problem: str = ""
    """Why it can't be used, if it can't. The mark is then held."""
    person: Person | None = None
    """The row that it was given for, if it came with a gradebook."""

    @property
    def cell(self) -> Cell:
        """A later decision replaces one for the same cell."""
        if self.subject is Subject.ROW and self.person:
            return self.person.key, self.subject, ""
        return self.student, self.subject, self.line

    @property
    def is_the_teachers(self) -> bool:
        """Otherwise it is only something that a gradebook showed."""
        return self.subject is not Subject.STATUS and (self.subject, self.value) != (Subject.ROW, BY_NAME)

    @property
    def is_empty(self) -> bool:
        return not (self.value or self.problem)


_DECISIONS = TypeAdapter(list[Decision])
RIVALS = {Subject.GRADE: Subject.ADJUST, Subject.ADJUST: Subject.GRADE}


def dump_decisions(decisions: Sequence[Decision]) -> str:
    return json.dumps(_DECISIONS.dump_python(list(decisions), mode="json", exclude_defaults=True), ensure_ascii=False)


def load_decisions(text: str) -> list[Decision]:
    return _DECISIONS.validate_python(json.loads(text))


def with_later(decisions: Iterable[Decision], later: Iterable[Decision]) -> list[Decision]:
    """An empty decision clears its cell. A grade and an adjustment replace each other."""
    by_cell: dict[Cell, list[Decision]] = {}
    for decision in decisions:
        by_cell.setdefault(decision.cell, []).append(decision)
    for decision in later:
        by_cell.pop(decision.cell, None)
        if decision.is_empty:
            continue
        if decision.subject in RIVALS and not decision.problem:
            by_cell.pop((decision.student, RIVALS[decision.subject], ""), None)
        by_cell[decision.cell] = [decision]
    return [decision for own in by_cell.values() for decision in own]


def with_changes(current: Sequence[Decision], before: Sequence[Decision], after: Sequence[Decision]) -> list[Decision]:
    """What a grading left, and then whatever was entered or removed elsewhere while it ran."""
    earlier, now = set(before), set(current)
    kept = [decision for decision in after if decision in now or decision not in earlier]
    return with_later(kept, [decision for decision in current if decision not in earlier])


@dataclass
class Decided:
    """All the decisions about one student. Marks are the rubric's."""

    team: str = ""
    team_source: str = ""
    late: str = ""
    grade: float | None = None
    adjust: float | None = None
    note: str = ""
    status: str = ""
    by_hand: dict[str, float] = field(default_factory=dict)
    corrected: Entrant | None = None
    unusable: list[Decision] = field(default_factory=list)

    @property
    def changes_the_mark(self) -> bool:
        return bool(self.late) or self.grade is not None or self.adjust is not None


def by_student(decisions: Iterable[Decision], total: float) -> Mapping[str, Decided]:
    """`total` is the rubric's."""
    decided: dict[str, Decided] = {}
    first_for: dict[Cell, Decision] = {}
    for decision in decisions:
        own = decided.setdefault(decision.student, Decided())
        cell = (decision.student, Subject.GRADE, "") if decision.subject in RIVALS else decision.cell
        problem = decision.problem or _problem_with(decision, first_for.setdefault(cell, decision))
        if problem:
            own.unusable.append(replace(decision, problem=problem))
        else:
            _add(decision, own, total)
    return decided


def _problem_with(decision: Decision, first: Decision) -> str:
    """A student has two decisions for one cell only if a row, with its own, was pointed at them."""
    if decision.subject in RIVALS and decision.source and decision.out_of is None:
        return (
            f"the {decision.subject} in {decision.source} is in the marks of a gradebook that has not been filled yet"
        )
    is_the_same = (first.subject, first.value) == (decision.subject, decision.value)
    if is_the_same or first.problem or decision.subject in (Subject.NOTE, Subject.STATUS):
        return ""
    one, other = (each.source or "the table of marks" for each in (first, decision))
    return f"{one} and {other} give them different values for the {decision.line or decision.subject}"


def _add(decision: Decision, own: Decided, total: float) -> None:
    value = decision.value
    scale = total / (decision.out_of or total)
    match decision.subject:
        case Subject.TEAM:
            own.team, own.team_source = value, decision.source
        case Subject.LATE:
            own.late = value
        case Subject.GRADE:
            own.grade = float(value) * scale
        case Subject.ADJUST:
            own.adjust = float(value) * scale
        case Subject.NOTE:
            own.note = f"{own.note} {value}".strip()
        case Subject.STATUS:
            own.status = value
        case Subject.BY_HAND:
            own.by_hand[decision.line] = float(value)
        case Subject.FILE:
            entry = load_entry(value)
            own.corrected = entry if isinstance(entry, Entrant) else None
