"""Bringing a league up to date with a roster. It adds people and IDs, and changes no name."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from arena.classlists.ids import loose
from arena.classlists.people import Person
from arena.league.league import League
from arena.league.people.finding import LEAVE_OUT, Found, settled
from arena.league.people.students import LONGEST_NAME, Invitation, Student, tidy
from arena.text import shorten


@dataclass(frozen=True)
class Enrolment:
    students: list[Student | None] = field(default_factory=list)
    """For each person, in order. None if they were left out."""
    invitations: list[Invitation] = field(default_factory=list)

    @property
    def known(self) -> int:
        """How many were in the league already."""
        return sum(map(bool, self.students)) - len(self.invitations)


def enrol(league: League, shown: Sequence[Found], answers: Mapping[int, str]) -> Enrolment:
    """All are loaded, or none. `answers` are by position."""
    done = Enrolment()
    with league.database.transaction():
        chosen = settled(shown, answers, league.people.everyone())
        own_ids = ids_of_the_leagues_kind(shown)
        taken = {loose(student.student_id) for student in league.people.students()}
        for found, choice, student_id in zip(shown, chosen, own_ids, strict=True):
            if choice == LEAVE_OUT:
                done.students.append(None)
                continue
            student, token = _in_the_league(league, found.person, choice)
            # A list that was numbered afresh may give someone the ID that another student has here.
            if student_id and not student.student_id and loose(student_id) not in taken:
                league.people.amend(student.number, student.name, student_id)
                taken.add(loose(student_id))
            student = _with_details(league, student, found.person, taken)
            done.students.append(student)
            if token:
                done.invitations.append((student, token))
    return done


def ids_of_the_leagues_kind(found: Sequence[Found]) -> list[str]:
    """Each person's ID from the list's column that holds those which the league shows, if any column does."""
    hits: Counter[int] = Counter()
    for each in found:
        for column, text in enumerate(each.person.ids):
            if text and each.student and loose(text) == loose(each.student.student_id):
                hits[column] += 1
    if not hits:
        return [tidy(each.person.id) if each.person.id in each.person.all_ids else "" for each in found]
    ((column, _),) = hits.most_common(1)
    return [tidy("".join(each.person.ids[column : column + 1])) for each in found]


def _in_the_league(league: League, person: Person, choice: Student | str) -> Invitation:
    """The token is empty for a student who keeps their link."""
    if not isinstance(choice, Student):
        return league.people.add(shorten(person.name, LONGEST_NAME), "")
    return league.commands.bring_back(choice.number) if choice.removed else (choice, "")


def _with_details(league: League, student: Student, person: Person, taken: set[str]) -> Student:
    """`taken` are the IDs that the league shows, each of which finds only its own student."""
    if person.email:
        league.people.set_email(student.number, person.email)
    league.people.note_ids(student.number, [tidy(text) for text in person.all_ids if loose(text) not in taken])
    return league.people.student(student.number)
