"""Everything that students have submitted, and the queue in which it waits to be checked."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from arena.league import clock
from arena.league.database import Database
from arena.league.nights.store import Night, Nights, State
from arena.league.refusals import NotFound, Refusal, TooMany
from arena.league.submissions.handed_in import HandedIn
from arena.league.submissions.postponing import IS_POSTPONED, OF_A_CURRENT_STUDENT, QUEUE_ORDER
from arena.league.submissions.uploads import checked_upload

MOST_WAITING = 5
MOST_VERSIONS = 1000
MOST_BYTES = 32 << 20
"""These three are for each student."""
_ATTEMPTS = 3
_NOT_WITHDRAWN = "night NOT IN (SELECT number FROM nights WHERE withdrawn)"
_COLUMNS = (
    "id, student, number, night, received, filename, carried, status, checker, summary, seconds, downloaded != '', "
    "faulty_line"
)


class Status(StrEnum):
    WAITING = "waiting"
    CHECKING = "checking"
    PASSED = "passed"
    FAILED = "failed"


@dataclass(frozen=True)
class Version:
    id: int
    student: int
    number: int
    night: int
    received: float
    filename: str
    carried: bool
    """Whether the organiser carried it over from the night before."""
    status: str
    checker: int | None
    """The ID of the process that took it to check."""
    summary: str
    seconds: float
    """The CPU time of one match, in its check."""
    is_downloaded: bool = False
    """Whether the organiser loaded it from a platform's download. Its student may have no way to send another."""
    faulty_line: int | None = None

    @property
    def pending(self) -> bool:
        return self.status in (Status.WAITING, Status.CHECKING)

    def is_late_for(self, night: Night) -> bool:
        return not (self.carried or self.is_downloaded) and self.received >= night.closes_for(self.student)


class Versions:
    def __init__(self, database: Database) -> None:
        self._db = database

    def submit(self, student: int, filename: str, content: bytes) -> Version:
        """Keep a new version for the current night. Once this returns, no crash can lose it."""
        filename, content = checked_upload(filename, content)
        with self._db.transaction():
            night = Nights(self._db).current()
            if not night.accepts(student):
                why = "its deadline has passed" if night.state == State.OPEN else "its entries are frozen"
                raise Refusal(
                    f"Entries are closed; {self.outlook(night, student)}. {night.name} takes no more bots: {why}."
                )
            queued = f"status IN (?, ?) AND NOT {IS_POSTPONED}"
            query = f"SELECT count(*), total(length(content)), total({queued}) FROM versions WHERE student = ?"
            ((kept, size, waiting),) = self._db.rows(query, Status.WAITING, Status.CHECKING, student)
            if waiting >= MOST_WAITING:
                raise TooMany(f"You have {MOST_WAITING} versions waiting. Try again when one has been checked.")
            if kept >= MOST_VERSIONS or size + len(content) > MOST_BYTES:
                raise Refusal(f"You have reached the limit of {MOST_VERSIONS:,} versions or {MOST_BYTES >> 20} MB.")
            Nights(self._db).freeze_again()
            return self._insert(student, night, filename, content, carried=False)

    def add_from_a_download(self, student: int, night: Night, handed_in: HandedIn) -> bool:
        """False if it is the student's last version already. A late one is taken too, and may lose marks."""
        query = "SELECT downloaded FROM versions WHERE (student, night) = (?, ?) ORDER BY id DESC"
        if self._db.value(query, student, night.number) == handed_in.entry:
            return False
        self._insert(student, night, handed_in.filename, handed_in.content, carried=False, downloaded=handed_in.entry)
        return True

    def left_behind(self, earlier: Night, night: Night) -> list[Version]:
        """The earlier night's versions that could be carried over: their students have no entry tonight.

        A version that failed its check is no entry, unless it is one that was carried over already.
        """
        entered = {v.student for v in self._in_time(night) if v.status != Status.FAILED or v.carried}
        return [version for student, version in self.playing(earlier).items() if student not in entered]

    def carry_over(self, earlier: Night, night: Night) -> None:
        """Enter a copy of each version that was left behind, to be checked under the new night's rules."""
        for version in self.left_behind(earlier, night):
            content = self.content(version)
            self._insert(version.student, night, version.filename, content, True, self.downloaded(version))

    def undo_carrying(self, night: Night) -> None:
        """Delete the versions that were carried over to a night. Nothing is lost, since each is a copy."""
        self._db.rows("DELETE FROM versions WHERE night = ? AND carried", night.number)

    def of(self, student: int) -> list[Version]:
        """Newest first."""
        return self._select("WHERE student = ? ORDER BY number DESC", student)

    def numbered(self, student: int, number: int) -> Version:
        for version in self._select("WHERE student = ? AND number = ?", student, number):
            return version
        raise NotFound("There is no such version.")

    def content(self, version: Version) -> bytes:
        return bytes(self._db.value("SELECT content FROM versions WHERE id = ?", version.id))

    def downloaded(self, version: Version) -> str:
        """The entry that intake made of it, as JSON, if it came in a platform's download."""
        return str(self._db.value("SELECT downloaded FROM versions WHERE id = ?", version.id))

    def report(self, version: Version) -> str:
        """What its student may read of its check."""
        return str(self._db.value(f"SELECT report FROM versions WHERE id = ? AND NOT {IS_POSTPONED}", version.id) or "")

    def latest(self, night: Night) -> dict[int, Version]:
        """Each student's last version before the deadline, good or not."""
        return {version.student: version for version in self._in_time(night)}

    def playing(self, night: Night, student: int | None = None) -> dict[int, Version]:
        """Each student's last good version before the deadline, or just one student's."""
        return {v.student: v for v in self._in_time(night, student) if v.status == Status.PASSED}

    def outlook(self, night: Night, student: int) -> str:
        """Which of a student's versions will play if they send no more, as a phrase."""
        not_failed = [version for version in self._in_time(night, student) if version.status != Status.FAILED]
        if not not_failed:
            return "no bot is entered"
        last = not_failed[-1]
        if last.pending:
            return f"version {last.number} arrived in time, and plays if it passes its check"
        return f"version {last.number} plays"

    def late(self, night: Night) -> set[int]:
        """The students who sent something after the deadline, which can only be if it was then moved."""
        sent_here = "NOT carried AND downloaded = ''"
        query = f"SELECT student, received FROM versions WHERE night = ? AND received > ? AND {sent_here}"
        rows = self._db.rows(query, night.number, night.deadline)
        return {student for student, received in rows if received >= night.closes_for(student)}

    def unchecked(self) -> int:
        """How many versions a freeze must wait for. A postponed one counts only while it could come to play."""
        replaced = (
            "EXISTS (SELECT 1 FROM versions AS later WHERE later.status = ? AND NOT later.carried "
            "AND (later.student, later.night) = (versions.student, versions.night) AND later.id > versions.id)"
        )
        matters = f"(NOT {IS_POSTPONED} OR ({OF_A_CURRENT_STUDENT} AND NOT {replaced}))"
        query = f"SELECT count(*) FROM versions WHERE status IN (?, ?) AND {_NOT_WITHDRAWN} AND {matters}"
        return int(self._db.value(query, Status.WAITING, Status.CHECKING, Status.PASSED))

    def waiting(self) -> bool:
        """Whether the checkers are behind."""
        query = f"SELECT 1 FROM versions WHERE status = ? AND {_NOT_WITHDRAWN} AND NOT {IS_POSTPONED}"
        return bool(self._db.value(query, Status.WAITING))

    def claim(self, checker: int, postponed_too: bool = True) -> Version | None:
        """Take the version that has waited longest. A student gets one checker at a time, so can't delay the rest."""
        busy = "SELECT student FROM versions WHERE status = ?"
        only = "" if postponed_too else f"AND NOT {IS_POSTPONED}"
        free = (
            f"WHERE status = ? AND student NOT IN ({busy}) AND {_NOT_WITHDRAWN} {only} ORDER BY {QUEUE_ORDER} LIMIT 1"
        )
        # Checkers ask ten times a second, so look before taking the write lock.
        if not self._select(free, Status.WAITING, Status.CHECKING):
            return None
        with self._db.transaction():
            for version in self._select(free, Status.WAITING, Status.CHECKING):
                self._db.rows(
                    "UPDATE versions SET status = ?, checker = ? WHERE id = ?", Status.CHECKING, checker, version.id
                )
                return self.numbered(version.student, version.number)
        return None

    def record(
        self, version: Version, passed: bool, summary: str, report: str, seconds: float, faulty_line: int | None = None
    ) -> None:
        """Store a check's result, unless the version went back in the queue while it was being checked."""
        status = Status.PASSED if passed else Status.FAILED
        query = (
            "UPDATE versions SET (status, summary, report, seconds, faulty_line) = (?, ?, ?, ?, ?) "
            "WHERE (id, status, checker) = (?, ?, ?)"
        )
        self._db.rows(
            query, status, summary, report, seconds, faulty_line, version.id, Status.CHECKING, version.checker
        )

    def requeue(self) -> None:
        """After a restart, put back in the queue every version that was being checked."""
        self._db.rows("UPDATE versions SET status = ? WHERE status = ?", Status.WAITING, Status.CHECKING)

    def release(self, checker: int) -> bool:
        """A check has crashed. Its version is tried again, unless it has crashed several. False if there was none."""
        with self._db.transaction():
            held = self._select("WHERE status = ? AND checker = ?", Status.CHECKING, checker)
            for version in held:
                query = "UPDATE versions SET attempts = attempts + 1 WHERE id = ? RETURNING attempts"
                if self._db.value(query, version.id) >= _ATTEMPTS:
                    why = f"The arena could not check this file in {_ATTEMPTS} tries. Tell the organiser."
                    self.record(version, False, why, "", 0)
                else:
                    self._db.rows("UPDATE versions SET status = ? WHERE id = ?", Status.WAITING, version.id)
        return bool(held)

    def leave_out_the_removed(self, night: Night) -> None:
        """As a night starts. A student who is brought back later then has no version that plays in it."""
        self._db.rows(f"UPDATE versions SET left_out = NOT ({OF_A_CURRENT_STUDENT}) WHERE night = ?", night.number)

    def check_again(self, night: Night) -> None:
        query = "UPDATE versions SET status = ?, summary = '', report = '', attempts = 0 WHERE night = ?"
        self._db.rows(query, Status.WAITING, night.number)

    def _in_time(self, night: Night, student: int | None = None) -> list[Version]:
        """The versions that met the deadline, oldest first. One that was carried over counts as older than any sent."""
        only = "" if student is None else f"AND student = {student:d}"
        if night.started:
            only += " AND NOT left_out"
        versions = self._select(f"WHERE night = ? {only} ORDER BY carried DESC, id", night.number)
        # No earlier bot stands in for one from a download, as none does in `arena run`.
        last_loaded = {each.student: at for at, each in enumerate(versions) if each.is_downloaded}
        versions = [each for at, each in enumerate(versions) if at >= last_loaded.get(each.student, 0)]
        return [version for version in versions if not version.is_late_for(night)]

    def _insert(
        self, student: int, night: Night, filename: str, content: bytes, carried: bool, downloaded: str = ""
    ) -> Version:
        number = self._db.value("SELECT coalesce(max(number), 0) + 1 FROM versions WHERE student = ?", student)
        query = (
            "INSERT INTO versions (student, number, night, received, filename, carried, status, content, downloaded) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
        )
        row = student, number, night.number, clock.now(), filename, carried, Status.WAITING, content, downloaded
        self._db.rows(query, *row)
        return self.numbered(student, number)

    def _select(self, where: str, *values: Any) -> list[Version]:
        return [Version(*row) for row in self._db.rows(f"SELECT {_COLUMNS} FROM versions {where}", *values)]
