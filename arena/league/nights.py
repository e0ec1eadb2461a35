"""The league's nights, and the steps from one that is open to one that is finished."""

import json
import time
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

from arena.league.database import Database, Refusal

_NIGHT = "SELECT number, name, state, deadline, settings, file, estimate, note FROM nights"


class State(StrEnum):
    OPEN = "open"
    FREEZING = "freezing"
    READY = "ready"
    RUNNING = "running"
    PAUSED = "paused"
    FINISHED = "finished"


@dataclass(frozen=True)
class Night:
    number: int
    name: str
    state: State
    deadline: float | None
    settings: dict[str, Any]
    file: str
    estimate: float | None
    note: str
    """For the organiser: why a step failed, or which bots are slow."""
    folder: Path
    """Its results folder, which exists from the freeze on."""

    @property
    def accepting(self) -> bool:
        return self.state == State.OPEN and (self.deadline is None or time.time() <= self.deadline)

    @property
    def frozen(self) -> bool:
        return self.state not in (State.OPEN, State.FREEZING)


class Nights:
    def __init__(self, database: Database) -> None:
        self._db = database

    def all(self) -> list[Night]:
        return [self._night(row) for row in self._db.rows(_NIGHT)]

    def current(self) -> Night:
        return self._night(self._db.rows(f"{_NIGHT} ORDER BY number DESC LIMIT 1")[0])

    def numbered(self, number: int) -> Night:
        for row in self._db.rows(f"{_NIGHT} WHERE number = ?", number):
            return self._night(row)
        raise Refusal("There is no such night.", 404)

    def open(self, settings: dict[str, Any], file: str) -> Night:
        with self._db.transaction():
            if self._db.value("SELECT 1 FROM nights WHERE state != ?", State.FINISHED):
                raise Refusal("Finish this night before opening the next.")
            number = self._db.value("SELECT count(*) + 1 FROM nights")
            values = number, f"Night {number}", State.OPEN, json.dumps(settings), file
            self._db.rows("INSERT INTO nights (number, name, state, settings, file) VALUES (?, ?, ?, ?, ?)", *values)
            return self.current()

    def arrange(self, name: str, deadline: float | None, settings: dict[str, Any], file: str) -> None:
        query = "UPDATE nights SET name = ?, deadline = ?, settings = ?, file = ? WHERE state = ? RETURNING 1"
        if not self._db.rows(query, name, deadline, json.dumps(settings), file, State.OPEN):
            raise Refusal("A night can be changed only while it is open.")

    def move(self, sources: tuple[State, ...], target: State, note: str = "", estimate: float | None = None) -> None:
        """Take the current night a step on, if it is where that step begins."""
        with self._db.transaction():
            if (night := self.current()).state not in sources:
                raise Refusal(f"That can't be done now: {night.name} is {night.state}.")
            query = "UPDATE nights SET state = ?, note = ?, estimate = coalesce(?, estimate) WHERE number = ?"
            self._db.rows(query, target, note, estimate, night.number)

    def give_up(self, state: State, why: str) -> None:
        """Go back from a step that failed to where the organiser can try it again."""
        back = State.OPEN if state == State.FREEZING else State.PAUSED
        self._db.rows("UPDATE nights SET state = ?, note = ? WHERE state = ?", back, why, state)

    def _night(self, row: tuple[Any, ...]) -> Night:
        number, name, state, deadline, settings, file, estimate, note = row
        folder = self._db.folder / "nights" / f"night-{number}"
        return Night(number, name, State(state), deadline, json.loads(settings), file, estimate, note, folder)
