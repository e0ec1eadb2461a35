"""The league's nights, and the steps from one that is open to one that is finished."""

import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock

from arena.errors import InputError
from arena.league import clock
from arena.league.database import Database
from arena.league.marks.choices import Marking
from arena.league.nights.settings import NightSettings
from arena.league.refusals import NotFound, Refusal
from arena.store import Reader
from arena.store.folders import nights_folder

_NIGHT = "SELECT number, name, state, deadline, settings, file, estimate, note, in_season, freezes, marking FROM nights"
_SECONDS_TO_STOP = 6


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
    settings: NightSettings
    estimate: float | None
    note: str
    """For the organiser: why a step failed, or which bots are slow."""
    folder: Path
    """Its results folder, which exists from the freeze on."""
    in_season: bool
    freezes: int
    """How often its folder has been made or rewritten."""
    marking: Marking
    extensions: Mapping[int, float]
    """The later deadlines of some students, by their numbers."""

    def closes_for(self, student: int | None = None) -> float:
        """The first moment that is too late. A deadline of 23:59 lasts through that minute."""
        if self.deadline is None:
            return float("inf")
        return _end_of_minute(max(self.deadline, self.extensions.get(student, 0) if student else 0))

    def accepts(self, student: int | None = None) -> bool:
        """A student with an extension may submit after the freeze too, until play begins."""
        if self.state == State.OPEN:
            return clock.now() < self.closes_for(student)
        return not self.started and student in self.running_extensions

    @property
    def has_its_files_deadline(self) -> bool:
        """Whether the deadline is the one in the organiser's tournament file, which the handout shows."""
        stated = self.settings.values.deadline
        return stated is not None and stated.timestamp() == self.deadline

    @property
    def freeze_key(self) -> tuple[int, int]:
        """It differs for every folder that any night has had, since each freeze makes a new one."""
        return self.number, self.freezes

    @property
    def accepting(self) -> bool:
        return self.accepts()

    @property
    def running_extensions(self) -> dict[int, float]:
        return {student: until for student, until in self.extensions.items() if clock.now() < _end_of_minute(until)}

    @property
    def public_state(self) -> str:
        return "closed" if self.state == State.OPEN and not self.accepting else self.state

    @property
    def started(self) -> bool:
        return self.state in (State.RUNNING, State.PAUSED, State.FINISHED)

    @property
    def frozen(self) -> bool:
        return self.state not in (State.OPEN, State.FREEZING)

    @property
    def rubrics_folder(self) -> Path:
        """Where the league keeps the files that were uploaded with a rubric."""
        return self.folder.parent.with_name("rubrics")

    def clear_folder(self) -> None:
        """Make way for a new freeze. A folder in which anything was played, or may have been, goes to `discarded`."""
        if not self.folder.exists():
            return
        with FileLock(self.folder / ".lock", timeout=_SECONDS_TO_STOP):
            pass  # Whatever was playing the night has stopped.
        with suppress(InputError):
            if not (Reader.finds_tournament(self.folder) and Reader(self.folder).fixture_count()):
                shutil.rmtree(self.folder)
                return
        discarded = self.folder.parent.with_name("discarded")
        discarded.mkdir(exist_ok=True)
        places = (discarded / f"{self.folder.name}-{number}" for number in count(1))
        self.folder.rename(next(place for place in places if not place.exists()))


def _end_of_minute(moment: float) -> float:
    """A time on the minute, as a form gives it, lasts through that minute. One with seconds is exact."""
    return moment if moment % 60 else moment + 60


def _marking_with(settings: NightSettings, night: Night) -> Marking:
    """The night's choices, under new settings. Another rubric's file must state its own credit."""
    is_the_same_file = (settings.file, settings.values.rubric) == (night.settings.file, night.settings.values.rubric)
    return night.marking if is_the_same_file or night.marking.upload else replace(night.marking, credit="")


class Nights:
    def __init__(self, database: Database) -> None:
        self._db = database

    def all(self) -> list[Night]:
        return [self._night(row) for row in self._db.rows(f"{_NIGHT} WHERE NOT withdrawn")]

    def current(self) -> Night:
        return self._night(self._db.rows(f"{_NIGHT} WHERE NOT withdrawn ORDER BY number DESC LIMIT 1")[0])

    def numbered(self, number: int) -> Night:
        for row in self._db.rows(f"{_NIGHT} WHERE number = ? AND NOT withdrawn", number):
            return self._night(row)
        raise NotFound("There is no such night.")

    def open(self, settings: NightSettings) -> Night:
        """Add the next night. If that night was opened before and withdrawn, it comes back as it was."""
        with self._db.transaction():
            if self._db.value("SELECT 1 FROM nights WHERE state != ? AND NOT withdrawn", State.FINISHED):
                raise Refusal("Finish this night before opening the next.")
            number = self._db.value("SELECT count(*) + 1 FROM nights WHERE NOT withdrawn")
            marking = _marking_with(settings, self.current()) if number > 1 else Marking()
            self._db.rows(
                "INSERT INTO nights (number, name, state, deadline, settings, file, marking) "
                "VALUES (?, ?, ?, ?, ?, ?, ?) "
                "ON CONFLICT DO UPDATE SET withdrawn = 0",
                number,
                f"Night {number}",
                State.OPEN,
                self._deadline_in(settings, number),
                settings.stored,
                settings.file,
                marking.as_json(),
            )
            return self.current()

    def withdraw(self) -> Night:
        """Undo `open`, and give the night that was withdrawn."""
        with self._db.transaction():
            if (night := self.current()).state != State.OPEN or night.number == 1:
                raise Refusal("Only an open night after the first can be taken back.")
            self._db.rows("UPDATE nights SET withdrawn = 1 WHERE number = ?", night.number)
            return night

    def set_in_season(self, number: int, counts: bool) -> None:
        self._db.rows("UPDATE nights SET in_season = ? WHERE number = ?", counts, self.numbered(number).number)

    def extend(self, student: int, deadline: float | None) -> None:
        """Set or remove one student's own deadline for the current night."""
        with self._db.transaction():
            if (night := self.current()).started:
                raise Refusal(f"{night.name} has started. Discard it first, and then it can take one more bot.")
            if deadline is not None and deadline <= (night.deadline or 0):
                raise Refusal("Their own deadline must be after the night's. To take it away, empty it.")
            self._db.rows("DELETE FROM extensions WHERE (night, student) = (?, ?)", night.number, student)
            if deadline is not None:
                self._db.rows("INSERT INTO extensions VALUES (?, ?, ?)", night.number, student, deadline)

    def freeze_again(self) -> None:
        """The entries have changed, so a freeze that is done or under way no longer holds."""
        if self.current().state in (State.FREEZING, State.READY):
            self.move((State.FREEZING, State.READY), State.FREEZING)

    def arrange(self, name: str, deadline: float | None, settings: NightSettings) -> None:
        with self._db.transaction():
            if (night := self.current()).state != State.OPEN:
                raise Refusal("A night can be changed only while it is open.")
            stated = self._deadline_in(settings, night.number)
            if stated and deadline != night.deadline:
                raise Refusal(f"The deadline is the one in {settings.file}, as in the handout. Change it there.")
            if stated or (night.has_its_files_deadline and settings.file):
                deadline = stated
            query = "UPDATE nights SET name = ?, deadline = ?, settings = ?, file = ? WHERE number = ?"
            self._db.rows(query, name, deadline, settings.stored, settings.file, night.number)
            self.set_marking(night.number, _marking_with(settings, night))

    def _deadline_in(self, settings: NightSettings, number: int) -> float | None:
        """A file's deadline is for the first night that is played from it, and not for those after."""
        stated = settings.values.deadline
        earlier = [night.settings.values.deadline for night in self.all() if night.number < number]
        return None if stated is None or stated in earlier else stated.timestamp()

    def set_marking(self, number: int, marking: Marking) -> None:
        self._db.rows("UPDATE nights SET marking = ? WHERE number = ?", marking.as_json(), number)

    def adopt_house_imports(self, number: int, allowed: bool) -> bool:
        """Record the rule by which a night's versions are checked, and say whether it has changed."""
        query = "UPDATE nights SET house_imports = ? WHERE number = ? AND house_imports != ? RETURNING 1"
        return bool(self._db.rows(query, allowed, number, allowed))

    def move(self, sources: tuple[State, ...], target: State, note: str = "", estimate: float | None = None) -> None:
        """Put the current night in the `target` state. It is refused unless the night is in one of the `sources`."""
        with self._db.transaction():
            if (night := self.current()).state not in sources:
                raise Refusal(f"That can't be done now: {night.name} is {night.state}.")
            freezes = night.freezes + 1 if target == State.FREEZING else night.freezes
            query = (
                "UPDATE nights SET state = ?, note = ?, estimate = coalesce(?, estimate), freezes = ? WHERE number = ?"
            )
            self._db.rows(query, target, note, estimate, freezes, night.number)

    def give_up(self, state: State, why: str) -> None:
        """Go back from a step that failed to where the organiser can try it again."""
        back = State.OPEN if state == State.FREEZING else State.PAUSED
        self._db.rows("UPDATE nights SET state = ?, note = ? WHERE state = ?", back, why, state)

    def _night(self, row: tuple[Any, ...]) -> Night:
        number, name, state, deadline, settings, file, estimate, note, in_season, freezes, marking = row
        return Night(
            number=number,
            name=name,
            state=State(state),
            deadline=deadline,
            settings=NightSettings(settings, file),
            estimate=estimate,
            note=note,
            folder=nights_folder(self._db.folder) / f"night-{number}",
            in_season=bool(in_season),
            freezes=freezes,
            marking=Marking.from_json(marking),
            extensions=dict(self._db.rows("SELECT student, deadline FROM extensions WHERE night = ?", number)),
        )
