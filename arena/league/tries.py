"""A student's "Try it": one match against a house bot, which enters nothing. Only the latest is kept."""

from dataclasses import dataclass

from arena.league import clock
from arena.league.database import Database
from arena.league.submissions import Status, checked_upload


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

    @property
    def pending(self) -> bool:
        return self.status in (Status.WAITING, Status.CHECKING)


class Tries:
    def __init__(self, database: Database) -> None:
        self._db = database

    def ask(self, student: int, opponent: str, filename: str, content: bytes) -> None:
        self._db.rows(
            "REPLACE INTO tries (student, received, opponent, filename, content, status) VALUES (?, ?, ?, ?, ?, ?)",
            *(student, clock.now(), opponent, *checked_upload(filename, content), Status.WAITING),
        )

    def of(self, student: int) -> Try | None:
        columns = "id, student, received, opponent, filename, status, summary, report, replay != ''"
        rows = self._db.rows(f"SELECT {columns} FROM tries WHERE student = ?", student)
        return Try(*rows[0]) if rows else None

    def content(self, tried: Try) -> bytes:
        return bytes(self._db.value("SELECT content FROM tries WHERE id = ?", tried.id) or b"")

    def replay(self, student: int) -> str:
        """JSON, or nothing."""
        return str(self._db.value("SELECT replay FROM tries WHERE student = ?", student) or "")

    def waiting(self) -> bool:
        return bool(self._db.value("SELECT 1 FROM tries WHERE status = ?", Status.WAITING))

    def claim(self, checker: int) -> Try | None:
        """The one that has waited longest. One runs at a time, which leaves a checker free for submissions."""
        if not self.waiting():
            return None
        with self._db.transaction():
            student = self._db.value(
                "UPDATE tries SET status = ?1, checker = ?2 WHERE id = (SELECT min(id) FROM tries WHERE status = ?3) "
                "AND NOT EXISTS (SELECT 1 FROM tries WHERE status = ?1) RETURNING student",
                *(Status.CHECKING, checker, Status.WAITING),
            )
            return student and self.of(student)

    def record(self, tried: Try, passed: bool, summary: str, report: str, replay: str) -> None:
        query = "UPDATE tries SET (status, summary, report, replay) = (?, ?, ?, ?) WHERE id = ?"
        self._db.rows(query, Status.PASSED if passed else Status.FAILED, summary, report, replay, tried.id)

    def abandon(self, checker: int | None = None) -> None:
        """A checker has died, or the server has restarted."""
        self._db.rows(
            "UPDATE tries SET status = ?, summary = ? WHERE status = ? AND checker = coalesce(?, checker)",
            *(Status.FAILED, "The match was cut off. Try it again.", Status.CHECKING, checker),
        )
