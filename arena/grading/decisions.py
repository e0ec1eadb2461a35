"""What the teacher has decided about students. A results folder and a league's night each keep one such record."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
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
    """Which student a gradebook's row is. The value is YES, NO if it is none of them, or LEAVE."""
    STATUS = "status"
    """What a Moodle worksheet last said of the submission."""


YES = "yes"
NO = "no"
LEAVE = "leave"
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
    """The full marks that a grade or an adjustment was given out of. None for whatever the rubric's total is."""
    source: str = ""
    """The file that gave it, by its path from the results folder. Nothing if it was entered on a league's page."""
    problem: str = ""
    """Why it can't be used, if it can't. The mark is then held."""
    person: Person | None = None
    """The row that it was given for, if it came with a gradebook."""

    @property
    def cell(self) -> tuple[str, Subject, str]:
        """A later decision replaces one for the same cell."""
        if self.subject is Subject.ROW and self.person:
            return self.person.key, self.subject, ""
        return self.student, self.subject, self.line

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
    by_cell = {decision.cell: decision for decision in decisions}
    for decision in later:
        by_cell.pop(decision.cell, None)
        if decision.is_empty:
            continue
        if decision.subject in RIVALS and not decision.problem:
            by_cell.pop((decision.student, RIVALS[decision.subject], ""), None)
        by_cell[decision.cell] = decision
    return list(by_cell.values())


def with_changes(current: Sequence[Decision], before: Sequence[Decision], after: Sequence[Decision]) -> list[Decision]:
    """What a grading changed, on top of whatever was entered elsewhere while it ran."""
    earlier = set(before)
    removed = earlier - set(after)
    kept = [decision for decision in current if decision not in removed]
    return with_later(kept, [decision for decision in after if decision not in earlier])


@dataclass
class Decided:
    """All the decisions about one student. Marks are the rubric's."""

    team: str = ""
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
    for decision in decisions:
        own = decided.setdefault(decision.student, Decided())
        if decision.problem:
            own.unusable.append(decision)
        else:
            _add(decision, own, total)
    return decided


def _add(decision: Decision, own: Decided, total: float) -> None:
    value = decision.value
    scale = total / (decision.out_of or total)
    match decision.subject:
        case Subject.TEAM:
            own.team = value
        case Subject.LATE:
            own.late = value
        case Subject.GRADE:
            own.grade = float(value) * scale
        case Subject.ADJUST:
            own.adjust = float(value) * scale
        case Subject.NOTE:
            own.note = value
        case Subject.STATUS:
            own.status = value
        case Subject.BY_HAND:
            own.by_hand[decision.line] = float(value)
        case Subject.FILE:
            entry = load_entry(value)
            own.corrected = entry if isinstance(entry, Entrant) else None
