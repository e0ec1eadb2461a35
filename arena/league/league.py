"""One league's parts, and the organiser's steps that touch several of them."""

import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from arena import plugins
from arena.errors import InputError
from arena.games import GAME_NAMES, MatchRules
from arena.league import night_settings, public_data
from arena.league.database import Database, Refusal
from arena.league.live_results import LiveResults, Progress
from arena.league.nights import Night, Nights, State
from arena.league.people import People
from arena.league.practice.store import PracticeReader, file_of
from arena.league.submissions import Version, Versions
from arena.league.tries import Tries
from arena.store import Reader
from arena.text import printable
from arena.tournament.settings_files import ready_made_tournaments

_FRESH_FOR = 0.5
_SECONDS_BETWEEN_READINGS_OF_DAMAGE = 5


@dataclass(frozen=True)
class ServerOptions:
    """What `arena serve` was told, and found."""

    address: str
    """The start of every link."""
    jobs: int = 1
    hosts: frozenset[str] = frozenset()
    """The only names that the server answers to, if it is limited."""
    tcp_port: int | None = None
    sandbox: str = "native"
    unprotected: list[str] = field(default_factory=list)
    """What bots could do on this machine that the sandbox should stop."""
    accept_unprotected: bool = False

    @property
    def may_run_bots(self) -> bool:
        return not self.unprotected or self.accept_unprotected


class League:
    def __init__(self, database: Database, server_options: ServerOptions, tournament: Path | None = None) -> None:
        """`tournament` is a file for the open night and later ones to play."""
        self.database, self.server_options = database, server_options
        self.people = People(database, set(plugins.discover().bots))
        self.nights, self.versions, self.tries = Nights(database), Versions(database), Tries(database)
        self.id = self.people.policy.id
        self._names: tuple[float, dict[str, str]] = (0, {})
        self._lives: dict[tuple[int, int], LiveResults] = {}
        self._damage: dict[tuple[int, int], tuple[float, str]] = {}
        self._told: dict[int, tuple[float, dict[str, Any]]] = {}
        self._lock = threading.Lock()
        self._given = (night_settings.settings_in(tournament), str(tournament.absolute())) if tournament else None
        if self._given:
            night_settings.without_students(*self._given)
        if not self.nights.all():
            self.nights.open(*self._given or (night_settings.settings_in(ready_made_tournaments()["league"]), ""))
        elif self._given and (night := self.nights.current()).state == State.OPEN:
            self.arrange(night.name, night.deadline, *self._given)

    def submit(self, student: int, filename: str, content: bytes) -> Version:
        self.require_sandbox()
        return self.versions.submit(student, filename, content)

    def arrange(self, name: str, deadline: float | None, settings: dict[str, Any], file: str) -> None:
        """Change the open night. If that changes what a check plays, every version is checked again."""
        night_settings.without_students(settings, file)
        with self.database.transaction():
            night = self.nights.current()
            self.nights.arrange(printable(name.strip())[:80] or night.name, deadline, settings, file)
            if night_settings.conditions(night.settings) != night_settings.conditions(settings):
                self.versions.check_again(night)

    def freeze(self) -> None:
        self.require_sandbox()
        self.nights.move((State.OPEN,), State.FREEZING)

    def reopen(self) -> None:
        self.nights.move((State.FREEZING, State.READY), State.OPEN)

    def start(self) -> None:
        self.require_sandbox()
        self.nights.move((State.READY, State.PAUSED), State.RUNNING)

    def pause(self) -> None:
        self.nights.move((State.RUNNING,), State.PAUSED)

    def discard(self) -> None:
        """Go back to a started night's settings. Its folder is set aside now or, failing that, at the next freeze."""
        with self.database.transaction():
            self.nights.move((State.RUNNING, State.PAUSED, State.FINISHED), State.OPEN)
            self.nights.set_in_season(self.nights.current().number, True)
        with suppress(OSError):
            self.nights.current().clear_folder()

    def extend(self, student: int, deadline: float | None) -> None:
        with self.database.transaction():
            before = self.versions.playing(self.nights.current(), student)
            self.nights.extend(self.people.student(student).number, deadline)
            if self.versions.playing(self.nights.current(), student) != before:
                self.nights.freeze_again()

    def use_the_form(self) -> None:
        """Leave the organiser's own tournament file, for this night and later ones."""
        night = self.nights.current()
        self.arrange(night.name, night.deadline, night_settings.for_the_form(night.settings), "")
        self._given = None

    def undo_next(self) -> None:
        with self.database.transaction():
            self.versions.undo_carrying(self.nights.withdraw())

    def carry_over(self) -> None:
        with self.database.transaction():
            if (night := self.nights.current()).state != State.OPEN or night.number == 1:
                raise Refusal("Bots can be carried over only to an open night after the first.")
            self.versions.carry_over(self.nights.numbered(night.number - 1), night)

    def open_next(self, carry_over: bool) -> None:
        with self.database.transaction():
            last = self.nights.current()
            self.nights.open(*self._given or (night_settings.for_the_next_night(last.settings, last.file), last.file))
            if carry_over:
                self.carry_over()

    def live(self, night: Night) -> LiveResults | None:
        """Nothing until the night is frozen, or if its folder is missing or damaged."""
        key = night.number, night.freezes
        if not night.frozen or time.monotonic() < self._damage.get(key, (0, ""))[0]:
            return None
        with self._lock:
            if key not in self._lives:
                try:
                    self._lives[key] = LiveResults(night.folder)
                except InputError as error:
                    self._note_damage(night, error)
            return self._lives.get(key)

    def progress(self, night: Night) -> Progress | None:
        try:
            return live.progress(ended=night.state == State.FINISHED) if (live := self.live(night)) else None
        except InputError as error:
            self._note_damage(night, error)
            return None

    def damage(self, night: Night) -> str:
        """Why a frozen night's results can't be read, if they can't. It names paths, so it is for the organiser."""
        return self._damage[night.number, night.freezes][1] if night.frozen and not self.progress(night) else ""

    def _note_damage(self, night: Night, error: InputError) -> None:
        self._lives.pop(key := (night.number, night.freezes), None)
        why = str(error) if night.folder.exists() else f"{night.folder} is missing"
        self._damage[key] = time.monotonic() + _SECONDS_BETWEEN_READINGS_OF_DAMAGE, why

    def practice(self, night: Night) -> PracticeReader | None:
        return PracticeReader(file_of(night)) if self.people.policy.practice else None

    def outdated_ids(self, night: Night) -> dict[str, str]:
        """By bot, the IDs that have been corrected since a finished night was frozen."""
        with suppress(InputError):
            stored = Reader(night.folder).student_ids()
            return {
                s.bot: s.student_id for s in self.people.everyone() if stored.get(s.bot, s.student_id) != s.student_id
            }
        return {}

    def own_games(self) -> dict[str, MatchRules]:
        """Tonight's games for the TCP server: by their events' names, and by their own if those aren't built in."""
        events = self.rules_of(self.nights.current()).events
        named = {e.rules.game.name: e.rules for e in reversed(events) if e.rules.game.name.lower() not in GAME_NAMES}
        named |= {event.name: event.rules for event in events if event.name.lower() not in GAME_NAMES}
        return {"league": events[0].rules} | named if events else {}

    def public_night(self, night: Night) -> dict[str, Any]:
        """The night as the public sees it. A room full of viewers shares one copy, for as long as it is true."""
        when, told = self._told.get(night.number, (0.0, {}))
        if (told.get("state"), told.get("accepting")) != (
            night.state,
            night.accepting,
        ) or time.monotonic() - when > _FRESH_FOR:
            last, told = told, public_data.night_of(night, self.live(night), self.progress(night), self.shown_names())
            told["entered"] = len(self.versions.playing(night).keys() & {s.number for s in self.people.students()})
            told = last if told == last else told
            self._told[night.number] = time.monotonic(), told
        return told

    def set_policy(self, pseudonyms: bool, best_nights: int | None, house_imports: bool = False) -> None:
        with self.database.transaction():
            if (
                house_imports != self.people.policy.house_imports
                and (night := self.nights.current()).state == State.OPEN
            ):
                self.versions.check_again(night)
            self.people.set_policy(pseudonyms, best_nights, house_imports)
        self._names = 0, {}
        self._told.clear()

    def shown_names(self) -> dict[str, str]:
        """What public pages call each student's bot, as of a moment ago or the last student to join."""
        when, names = self._names
        if time.monotonic() - when > _FRESH_FOR or len(names) != self.people.count():
            self._names = time.monotonic(), (names := self.people.shown_names())
        return names

    def rules_of(self, night: Night) -> night_settings.NightRules:
        return night_settings.rules_of(json.dumps(night.settings), night.file)

    def require_sandbox(self) -> None:
        if not self.server_options.may_run_bots:
            raise Refusal(
                "This machine can't sandbox bots, so the server takes and runs none. The organiser can start it "
                "with --sandbox wasm, or accept the risk with --accept-no-sandbox.",
                503,
            )
