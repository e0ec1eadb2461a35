"""Turning a course platform's download into versions, once the organiser has said whose each submission is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from arena.grading.decisions import Decision, Subject, with_later
from arena.grading.teams import PARTNERS
from arena.league.league import League
from arena.league.marks.decisions import key_of
from arena.league.nights.store import State
from arena.league.people.enrolment import Enrolment, enrol
from arena.league.people.finding import Found
from arena.league.people.students import Student
from arena.league.refusals import Refusal
from arena.league.submissions.handed_in import HandedIn


@dataclass(frozen=True)
class Loaded:
    enrolment: Enrolment
    versions: int
    """How many are new. A submission that was loaded before is not added again."""


def load(league: League, handed_in: Sequence[HandedIn], shown: Sequence[Found], answers: Mapping[int, str]) -> Loaded:
    """All of it is loaded, or none. Of partners, the first gets the version, and all are put in one team."""
    league.server_options.require_sandbox()
    with league.database.transaction():
        night = league.nights.current()
        if night.state != State.OPEN:
            raise Refusal(f"{night.name} is {night.state}. A download can be loaded only while a night is open.")
        enrolment = enrol(league, shown, answers)
        authors: dict[str, list[Student]] = {}
        versions = 0
        for each, student in zip(handed_in, enrolment.students, strict=True):
            if student is None:
                continue
            if each.submission not in authors:
                versions += league.versions.add_from_a_download(student.number, night, each)
            authors.setdefault(each.submission, []).append(student)
        teams = []
        for partners in authors.values():
            if len(partners) > 1:
                name = f"{PARTNERS}{partners[0].number}"
                teams += [Decision(key_of(student.number), Subject.TEAM, name) for student in partners]
        league.decisions.change(night.number, lambda current: with_later(current, teams))
    return Loaded(enrolment, versions)
