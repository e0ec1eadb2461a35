"""Finding which of a league's students each person on a roster or in a download is, or asking the organiser."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from arena.classlists.matching import Likeness, match_people
from arena.classlists.people import Person
from arena.errors import InputError
from arena.league.people.students import Student
from arena.text import listed

NEW = "new"
LEAVE_OUT = "leave-out"
"""An answer is one of these two, or a student's number."""


@dataclass(frozen=True)
class Found:
    person: Person
    student: Student | None = None
    candidates: tuple[tuple[Student, Likeness], ...] = ()
    """If there are any, the organiser must answer."""

    @property
    def answer(self) -> str:
        """The one that the evidence gives; nothing if it is in doubt."""
        if self.candidates:
            return ""
        return str(self.student.number) if self.student else NEW


def find_students(people: Sequence[Person], everyone: Sequence[Student]) -> list[Found]:
    """One for each person, in order. Someone who was removed is only ever a candidate, and someone erased is nobody."""
    current = [student for student in everyone if not student.removed]
    removed = [student for student in everyone if student.removed and not student.neutral_name]
    among_current = match_people(people, [student.person for student in current])
    among_removed = match_people(people, [student.person for student in removed])
    found = []
    for person, match, earlier in zip(people, among_current, among_removed, strict=True):
        if match.position is not None:
            found.append(Found(person, current[match.position]))
            continue
        candidates = [(current[each.position], each.likeness) for each in match.candidates]
        candidates += [(removed[each.position], each.likeness) for each in earlier.candidates]
        if earlier.position is not None:
            candidates.append((removed[earlier.position], Likeness.SAME_ID))
        found.append(Found(person, None, tuple(candidates)))
    return found


def settled(shown: Sequence[Found], answers: Mapping[int, str], everyone: Sequence[Student]) -> list[Student | str]:
    """Each person's student, or NEW or LEAVE_OUT. `answers` are by position, to the question as it was `shown`."""
    students = {str(student.number): student for student in everyone if not student.neutral_name}
    now = find_students([each.person for each in shown], everyone)
    chosen: list[Student | str] = []
    unanswered = []
    for at, found in enumerate(now):
        answer = answers.get(at) or found.answer
        # Another tab may have added this person since.
        if answer == NEW and found.answer != shown[at].answer:
            answer = found.answer
        if answer not in (NEW, LEAVE_OUT, *students):
            unanswered.append(found.person.label)
        chosen.append(students.get(answer, answer))
    if unanswered:
        raise InputError(f"Nothing was changed. Say who these are, or leave them out: {listed(unanswered, 20)}.")
    _check_nobody_is_chosen_twice(now, chosen)
    return chosen


def _check_nobody_is_chosen_twice(found: Sequence[Found], chosen: Sequence[Student | str]) -> None:
    first: dict[int, Person] = {}
    for each, student in zip(found, chosen, strict=True):
        if not isinstance(student, Student):
            continue
        if student.number in first:
            both = f"{first[student.number].label} and {each.person.label}"
            raise InputError(f"Nothing was changed. Both {both} are said to be {student.name}; choose again for one.")
        first[student.number] = each.person
