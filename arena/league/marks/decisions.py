"""Where a league keeps the organiser's decisions for each night. They outlast a night's folder, if it is discarded."""

from collections.abc import Callable

from arena.grading.decisions import Decision, dump_decisions, load_decisions
from arena.league.database import Database


def key_of(student: int) -> str:
    """What a student's decisions are kept under. It is stored, so never reword it."""
    return f"student {student}"


class NightDecisions:
    def __init__(self, database: Database) -> None:
        self._db = database

    def of(self, night: int) -> list[Decision]:
        return load_decisions(self._db.value("SELECT record FROM decisions WHERE night = ?", night) or "[]")

    def nights(self) -> list[int]:
        """Those that have any, withdrawn or not."""
        return [night for (night,) in self._db.rows("SELECT night FROM decisions")]

    def change(self, night: int, changed: Callable[[list[Decision]], list[Decision]]) -> None:
        with self._db.transaction():
            self._db.rows("REPLACE INTO decisions VALUES (?, ?)", night, dump_decisions(changed(self.of(night))))
