"""How a version or a try waits when the arena or the machine could not check it.

A **postponed** row is pending and has a summary, which is for its student. Its report holds the cause, which may name
the server's folders, and so is only for the organiser.
"""

from dataclasses import dataclass

from arena.league.database import Database

SUMMARY = "Waiting: the server has a problem of its own, and will try this again. You needn't send it again."
IS_POSTPONED = "(status IN ('waiting', 'checking') AND summary != '')"
QUEUE_ORDER = f"{IS_POSTPONED}, CASE WHEN {IS_POSTPONED} THEN random() ELSE id END"
"""New work comes first, oldest first. Postponed work is taken at random, so that no one file holds up the rest."""
OF_A_CURRENT_STUDENT = "student NOT IN (SELECT number FROM students WHERE removed)"


@dataclass(frozen=True)
class Delay:
    cause: str
    students: set[int]
    """Those with a version or a try that is waiting because of it."""


def delays(database: Database) -> list[Delay]:
    """What is keeping versions and tries waiting now."""
    students_by_cause: dict[str, set[int]] = {}
    not_withdrawn = "night NOT IN (SELECT number FROM nights WHERE withdrawn)"
    postponed = f"{IS_POSTPONED} AND {OF_A_CURRENT_STUDENT}"
    rows = database.rows(f"SELECT report, student FROM versions WHERE {postponed} AND {not_withdrawn}")
    rows += database.rows(f"SELECT report, student FROM tries WHERE {postponed}")
    for cause, student in rows:
        students_by_cause.setdefault(cause, set()).add(student)
    return [Delay(cause, students) for cause, students in sorted(students_by_cause.items())]


def postpone(database: Database, checker: int, cause: str) -> None:
    """Put back in its queue whatever the checker holds."""
    _postpone(database, cause, "status = 'checking' AND checker = ?", checker)


def postpone_waiting(database: Database, cause: str) -> None:
    """Say why the queues aren't moving, when a checker can't run at all."""
    _postpone(database, cause, "status = 'waiting'")


def _postpone(database: Database, cause: str, where: str, *values: int) -> None:
    with database.transaction():
        for table in ("versions", "tries"):
            query = f"UPDATE {table} SET (status, summary, report) = ('waiting', ?, ?) WHERE {where}"
            database.rows(query, SUMMARY, cause, *values)
