"""A student's "Try it": one match against a house bot, which enters nothing. Only the latest is kept."""

from dataclasses import dataclass

from arena.league import clock
from arena.league.database import Database
from arena.league.submissions.postponing import IS_POSTPONED, QUEUE_ORDER
from arena.league.submissions.uploads import checked_upload
from arena.league.submissions.versions import Status


@dataclass(frozen=True)
class Try:
    id: int
    student: int
    received: float
    opponent: str
    filename: str
    status: str
    summary: str
    report: str
    has_replay: bool
    faulty_line: int | None

    @property
    def pending(self) -> bool:
        return self.status in (Status.WAITING, Status.CHECKING)


class Tries:
    def __init__(self, database: Database) -> None:
        self._db = database

    def ask(self, student: int, opponent: str, filename: str, content: bytes) -> None:
        """Queue a try, in place of the student's last one."""
        filename, content = checked_upload(filename, content)
        query = "REPLACE INTO tries (student, received, opponent, filename, content, status) VALUES (?, ?, ?, ?, ?, ?)"
        self._db.rows(query, student, clock.now(), opponent, filename, content, Status.WAITING)

    def of(self, student: int) -> Try | None:
        columns = "id, student, received, opponent, filename, status, summary, report, replay != '', faulty_line"
        rows = self._db.rows(f"SELECT {columns} FROM tries WHERE student = ?", student)
        return Try(*rows[0]) if rows else None

    def content(self, tried: Try) -> bytes:
        return bytes(self._db.value("SELECT content FROM tries WHERE id = ?", tried.id) or b"")

    def replay(self, student: int) -> str:
        """JSON, or nothing."""
        return str(self._db.value("SELECT replay FROM tries WHERE student = ?", student) or "")

    def claim(self, checker: int, postponed_too: bool = True) -> Try | None:
        """The one that has waited longest. One runs at a time, which leaves a checker free for submissions."""
        only = "" if postponed_too else f"AND NOT {IS_POSTPONED}"
        first = f"SELECT id FROM tries WHERE status = '{Status.WAITING}' {only} ORDER BY {QUEUE_ORDER} LIMIT 1"
        if self._db.value(first) is None:
            return None
        query = (
            f"UPDATE tries SET status = ?1, checker = ?2 WHERE id = ({first}) "
            "AND NOT EXISTS (SELECT 1 FROM tries WHERE status = ?1) RETURNING student"
        )
        with self._db.transaction():
            student = self._db.value(query, Status.CHECKING, checker)
            return None if student is None else self.of(student)

    def record(
        self, tried: Try, passed: bool, summary: str, report: str, replay: str, faulty_line: int | None = None
    ) -> None:
        query = "UPDATE tries SET (status, summary, report, replay, faulty_line) = (?, ?, ?, ?, ?) WHERE id = ?"
        self._db.rows(query, Status.PASSED if passed else Status.FAILED, summary, report, replay, faulty_line, tried.id)

    def abandon(self, checker: int | None = None) -> None:
        """Fail the try that a dead checker held; or, with no checker given, any that a restart cut off."""
        held = "status = ? AND checker = coalesce(?, checker)"
        query = f"UPDATE tries SET (status, summary, report) = (?, ?, '') WHERE {held}"
        self._db.rows(query, Status.FAILED, "The match was cut off. Try it again.", Status.CHECKING, checker)
