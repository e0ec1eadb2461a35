"""Students who handed in one bot together on a course platform. One has the version, and all are in one team."""

from arena.grading.decisions import Decision, Subject, with_later
from arena.grading.teams import PARTNERS
from arena.league.database import Database
from arena.league.marks.decisions import NightDecisions, key_of
from arena.league.people.store import People
from arena.league.people.students import Student


def partners_of(database: Database, student: int, night: int) -> list[Student]:
    """Those who have not been erased."""
    teams = {each.student: each.value for each in _partnerships(database, night)}
    team = teams.pop(key_of(student), None)
    if team is None:
        return []
    everyone = People(database).everyone()
    return [each for each in everyone if teams.get(key_of(each.number)) == team and not each.neutral_name]


def carry_partners_over(database: Database, earlier: int, night: int, carried: set[int]) -> None:
    """For the students whose bots are `carried` over. Anyone who has a team tonight keeps it."""
    partnerships = _partnerships(database, earlier)
    teams = {each.value for each in partnerships if each.student in map(key_of, carried)}
    members = [each for each in partnerships if each.value in teams]
    if members:
        NightDecisions(database).change(night, lambda tonight: with_later(members, tonight))


def undo_carrying_partners(database: Database, night: int) -> None:
    """Once the carried bots have gone, only those whose bot was loaded for this night are still partners."""
    query = "SELECT student FROM versions WHERE night = ? AND downloaded != ''"
    loaded = {key_of(student) for (student,) in database.rows(query, night)}
    partnerships = _partnerships(database, night)
    teams = {each.value for each in partnerships if each.student in loaded}
    if carried := [each for each in partnerships if each.value not in teams]:
        NightDecisions(database).change(night, lambda tonight: [each for each in tonight if each not in carried])


def leave_shared_versions_to_partners(database: Database, student: int) -> None:
    """Before a student is erased, since the code is a partner's work too."""
    query = "SELECT night, max(id) FROM versions WHERE student = ? AND downloaded != '' GROUP BY night ORDER BY night"
    for night, version in database.rows(query, student):
        for partner in partners_of(database, student, night)[:1]:
            number = database.value(
                "SELECT coalesce(max(number), 0) + 1 FROM versions WHERE student = ?", partner.number
            )
            database.rows(
                "UPDATE versions SET (student, number) = (?, ?) WHERE id = ?", partner.number, number, version
            )


def _partnerships(database: Database, night: int) -> list[Decision]:
    decisions = NightDecisions(database).of(night)
    return [each for each in decisions if each.subject is Subject.TEAM and each.value.startswith(PARTNERS)]
