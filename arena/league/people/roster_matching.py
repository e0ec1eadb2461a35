"""Finding which of a league's students each person on a roster or in a gradebook is."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from arena.classlists import headings
from arena.classlists.ids import loose
from arena.classlists.roster import Person
from arena.league.people.students import Student, tidy


class Likeness(Enum):
    """How a person is like the student who was found for them. Each value can follow that student's name."""

    NONE = ""
    SURE = "has the same ID"
    ID_ONLY = "has the same ID and another name"
    NAME_ONLY = "has the same name, and no ID to compare"
    NAMESAKE = "has the same name and another ID"


@dataclass(frozen=True)
class RosterMatch:
    person: Person
    student_id: str
    """The person's ID of the kind that the league uses, or nothing."""
    student: Student | None
    likeness: Likeness

    @property
    def likely_student(self) -> Student | None:
        """Who the person is, unless the organiser says otherwise."""
        return None if self.likeness is Likeness.NAMESAKE else self.student

    @property
    def needs_an_answer(self) -> bool:
        return self.student is not None and (self.student.removed or self.likeness is not Likeness.SURE)


class _Strength(NamedTuple):
    """How well a student fits a person who shares an ID. An earlier field outweighs all later ones."""

    same_name: bool
    in_the_league: bool
    shared_ids: int
    own_id_as_written: bool


def match_roster(people: Sequence[Person], students: Sequence[Student]) -> list[RosterMatch]:
    """A match for each person, in order. No student is found for two people, and an erased one for none."""
    students = [student for student in students if not student.neutral_name]
    by_id = _found_by_id(people, students)
    by_name = _found_by_name(people, students, by_id)
    column = _column_of_own_ids(people, by_id)
    matches = []
    for at, person in enumerate(people):
        student_id = person.id if column is None else person.ids[column]
        student = by_id.get(at) or by_name.get(at)
        if student is None:
            likeness = Likeness.NONE
        elif at in by_id:
            likeness = Likeness.SURE if _names_agree(person, student) else Likeness.ID_ONLY
        elif column is not None and student_id and student.student_id:
            likeness = Likeness.NAMESAKE
        else:
            likeness = Likeness.NAME_ONLY
        matches.append(RosterMatch(person, tidy(student_id), student, likeness))
    return matches


def ids_of(person: Person) -> set[str]:
    return {tidy(text) for text in (person.id, *person.ids) if text}


def _found_by_id(people: Sequence[Person], students: Sequence[Student]) -> dict[int, Student]:
    """By the person's position. Two kinds of ID can be equal by chance, so the best fits are settled first."""
    holders: dict[str, list[Student]] = defaultdict(list)
    for student in students:
        for known in set(map(loose, student.all_ids)):
            holders[known].append(student)
    candidates = []
    for at, person in enumerate(people):
        ids = ids_of(person)
        shared = Counter(student for text in sorted(set(map(loose, ids))) for student in holders.get(text, ()))
        for student, shared_ids in shared.items():
            strength = _Strength(
                same_name=_words(person.name) == _words(student.name),
                in_the_league=not student.removed,
                shared_ids=shared_ids,
                own_id_as_written=student.student_id in ids,
            )
            candidates.append((strength, at, student))
    found: dict[int, Student] = {}
    taken: set[Student] = set()
    for _, at, student in sorted(candidates, key=lambda candidate: candidate[0], reverse=True):
        if at not in found and student not in taken:
            found[at] = student
            taken.add(student)
    return found


def _found_by_name(
    people: Sequence[Person], students: Sequence[Student], by_id: Mapping[int, Student]
) -> dict[int, Student]:
    """Among those whom no ID matched. Namesakes are paired in order."""
    taken = set(by_id.values())
    waiting: dict[frozenset[str], list[Student]] = defaultdict(list)
    for student in sorted(students, key=lambda student: student.removed):
        if student not in taken:
            waiting[_words(student.name)].append(student)
    found = {}
    for at, person in enumerate(people):
        if at not in by_id and (namesakes := waiting.get(_words(person.name))):
            found[at] = namesakes.pop(0)
    return found


def _column_of_own_ids(people: Sequence[Person], by_id: Mapping[int, Student]) -> int | None:
    """The list's column that holds the IDs which the league shows, if any does."""
    hits: Counter[int] = Counter()
    for at, student in by_id.items():
        for column, text in enumerate(people[at].ids):
            if text and loose(text) == loose(student.student_id):
                hits[column] += 1
    return max(hits, key=lambda column: hits[column], default=None)


def _names_agree(person: Person, student: Student) -> bool:
    """Where a list gives no name, the ID stands in for it, and then there is nothing to disagree."""
    if person.name in ids_of(person) or student.name in student.all_ids:
        return True
    return bool(_words(person.name) & _words(student.name))


def _words(name: str) -> frozenset[str]:
    """So that "Lovelace, Ada" is "Ada Lovelace". A name with no letters is its own one word."""
    return frozenset(filter(None, map(headings.plain, re.split(r"[\s,]+", name)))) or frozenset([name])
