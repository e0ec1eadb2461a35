"""Bringing a league up to date with a roster. It adds people and IDs, and changes no name."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from arena.classlists.roster import Person
from arena.league.league import League
from arena.league.people.roster_matching import RosterMatch, ids_of, match_roster
from arena.league.people.students import LONGEST_NAME, Invitation, Student
from arena.text import shorten


class Answer(StrEnum):
    """What to do about a person on the roster."""

    SAME = "same"
    """They are the student who was found, and who is brought back if they were removed."""
    NEW = "new"
    LEAVE_OUT = "leave-out"


@dataclass(frozen=True)
class Enrolment:
    invitations: list[Invitation] = field(default_factory=list)
    known: list[Person] = field(default_factory=list)
    """Those who were in the league already."""
    left_out: list[Person] = field(default_factory=list)


def usual_answer(match: RosterMatch) -> Answer:
    if match.likely_student is None:
        return Answer.NEW
    return Answer.LEAVE_OUT if match.likely_student.removed else Answer.SAME


def load_roster(league: League, people: Sequence[Person], answers: Mapping[tuple[int, int], Answer]) -> Enrolment:
    """All of it is loaded, or none. `answers` are by a person's position and the number of the student found."""
    done = Enrolment()
    with league.database.transaction():
        for at, match in enumerate(match_roster(people, league.people.everyone())):
            answer = usual_answer(match)
            if match.student and match.needs_an_answer:
                answer = answers.get((at, match.student.number), answer)
            if answer is Answer.LEAVE_OUT:
                done.left_out.append(match.person)
            elif answer is Answer.SAME and match.student and not match.student.removed:
                _keep_ids(league, match.student, match)
                done.known.append(match.person)
            else:
                student, token = _invite(league, match, answer)
                done.invitations.append((_keep_ids(league, student, match), token))
    return done


def _invite(league: League, match: RosterMatch, answer: Answer) -> Invitation:
    if answer is Answer.SAME and match.student:
        return league.commands.bring_back(match.student.number)
    return league.people.add(shorten(match.person.name, LONGEST_NAME), match.student_id)


def _keep_ids(league: League, student: Student, match: RosterMatch) -> Student:
    """A student who had no ID gets the roster's."""
    if match.student_id and not student.student_id:
        league.people.amend(student.number, student.name, match.student_id)
    if match.person.email:
        league.people.set_email(student.number, match.person.email)
    league.people.note_ids(student.number, ids_of(match.person))
    return league.people.student(student.number)
