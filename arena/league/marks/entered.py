"""What the organiser has entered in a night's table of marks: teams, lateness, corrections, notes and lines by hand."""

import json
from dataclasses import dataclass, field

from arena.grading.overrides import Override
from arena.league.database import Database


@dataclass(frozen=True)
class Entered:
    """One student's cells. All marks are in the rubric's own."""

    team: str = ""
    override: Override = field(default_factory=Override)


class EnteredMarks:
    def __init__(self, database: Database) -> None:
        self._db = database

    def of(self, night: int) -> dict[int, Entered]:
        """By the student's number."""
        query = "SELECT student, team, late, grade, adjust, note, by_hand FROM entered_marks WHERE night = ?"
        entered = {}
        for student, team, late, grade, adjust, note, by_hand in self._db.rows(query, night):
            was_late = None if late is None else bool(late)
            entered[student] = Entered(team, Override(grade, adjust, was_late, note, json.loads(by_hand)))
        return entered

    def set(self, night: int, student: int, entered: Entered) -> None:
        override = entered.override
        self._db.rows(
            "REPLACE INTO entered_marks (night, student, team, late, grade, adjust, note, by_hand) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            night,
            student,
            entered.team,
            override.late,
            override.grade,
            override.adjust,
            override.note,
            json.dumps(override.by_hand),
        )
