"""A background process that keeps the practice table up to date, one pairing at a time.

It has a seed of its own, and never reads a night's. It can be cut off at any moment.
"""

import hashlib
import sqlite3
import tempfile
import time
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

from arena.analysis.stored_rounds import sides_of
from arena.league import clock
from arena.league.database import Database
from arena.league.marks.rubrics import practice_rubric
from arena.league.nights.entries import confined, entry_of
from arena.league.nights.store import Night, Nights
from arena.league.people.store import People
from arena.league.practice import marks, ranking, store
from arena.league.practice.ranking import SAMPLE
from arena.league.submissions.versions import Version, Versions
from arena.records import Confinement, Entrant, Rejection
from arena.referee.fixture import play_fixture
from arena.referee.sharing_trial import SLOW_MATCH
from arena.schedules.interface import pairing
from arena.schedules.tally import outcomes_of
from arena.tournament.entry_check import why_absent
from arena.tournament.ladder import installed_bot
from arena.tournament.placing import check_one
from arena.tournament.running import fixture_of
from arena.tournament.workers import Workers

MOST_MATCHES = 5
_SECONDS_A_PAIRING = 3
"""Slow bots play fewer matches, to stay within about this."""
_OPPONENTS_BEFORE_MARKS = 30
_IDLE = 0.5


def practise_forever(database: Database, confinement: Confinement) -> None:
    """Keep the current night's table. It begins again if the settings change, or if its file is damaged.

    The supervisor stops it while a student is being erased.
    """
    with Workers(1) as workers, store.lock_of(database.folder):
        while not People(database).policy.erasing:
            night = Nights(database).current()
            path = store.file_of(night)
            try:
                with closing(Practice(database, night, workers, confinement)) as practice:
                    while store.file_of(Nights(database).current()) == path:
                        # Students who are waiting for a check get the machine first.
                        if Versions(database).waiting() or not practice.step():
                            time.sleep(_IDLE)
            except sqlite3.DatabaseError as error:
                if isinstance(error, sqlite3.OperationalError) or not path.exists():
                    raise
                store.remove_files(path.parent.glob(f"{path.name}*"))


@dataclass
class _Bot:
    identity: str
    """It changes with each new version."""
    version: Version | None
    """None for a house bot."""
    checked: Entrant | None = None
    """It is read and checked when it first plays."""
    met: set[str] = field(default_factory=set)
    advised_at: int = 0
    """How many opponents it had met when its advice was written."""
    marked_by: str | None = None
    """The rubric by which its marks are known to be stored."""

    @property
    def seconds(self) -> float:
        """What a match cost it in its check."""
        return self.version.seconds if self.version else 0


class Practice:
    """The night's first event, as a round robin of the students' latest good versions and its house bots."""

    def __init__(
        self, database: Database, night: Night, workers: Workers, confinement: Confinement = Confinement()
    ) -> None:
        self._database, self._workers = database, workers
        plain = confined(night.settings.without_students(), confinement)
        self._store = store.PracticeWriter(store.file_of(night))
        self._night = replace(plain, seed=self._store.seed, marking_seed=self._store.seed)
        event = replace(plain.events[0], schedule="round-robin", replays=None)
        self._event = event
        # A file of the organiser's own may be meant as a surprise.
        house = [bot for bot in plain.entrants if bot.name in event.field and bot.origin.plugin]
        self._house = house or [installed_bot(plain, event.rules.game.usual_opponent)]
        self._bots: dict[str, _Bot] = {}
        self._unable: set[tuple[str, str]] = set()
        """The name and identity of each bot that turned out not to play this game."""
        self._outcomes = self._store.outcomes()
        self._grading = tempfile.TemporaryDirectory(prefix="arena-")
        self._next_look = 0.0
        self._stale = True
        """Whether the stored standings are behind the matches."""

    def close(self) -> None:
        self._store.close()
        self._grading.cleanup()

    def step(self) -> bool:
        """Do the most urgent piece of work, and say whether there was any."""
        if clock.steady() > self._next_look:
            self._look_at_entries()
        waiting = [name for name, bot in self._bots.items() if len(bot.met) < len(self._bots) - 1]
        name = min(waiting, key=self._urgency, default=None)
        everyone_has_a_rank = name is None or len(self._bots[name].met) >= SAMPLE
        if everyone_has_a_rank and self._mark_one():
            return True
        if name is None:
            self._publish()
            return False
        not_met = self._bots.keys() - self._bots[name].met - {name}
        self._play(name, min(not_met, key=self._place_in_sample))
        return True

    def _look_at_entries(self) -> None:
        """Take in new versions and publish: once a second, or less often if that would take a tenth of the time."""
        began = clock.steady()
        self._take_entries()
        self._publish()
        took = clock.steady() - began
        self._next_look = clock.steady() + max(1, 10 * took)

    def _urgency(self, name: str) -> tuple[bool, bool, int, float]:
        """A key to sort by: first the newest bot without a rank, then whichever has met fewest. Slow bots wait."""
        bot = self._bots[name]
        has_rank = len(bot.met) >= SAMPLE
        is_slow = bot.seconds > SLOW_MATCH
        received = bot.version.received if bot.version else 0
        return has_rank, is_slow, len(bot.met) if has_rank else 0, -received

    def _place_in_sample(self, name: str) -> tuple[bool, bytes]:
        """Every bot meets its opponents in one order, which makes early ranks comparable."""
        return self._bots[name].seconds > SLOW_MATCH, hashlib.sha256(f"{self._store.seed} {name}".encode()).digest()

    def _take_entries(self) -> None:
        """Bring the table's bots up to date, and forget the matches of each one that has changed or gone."""
        entered = self._entered()
        identities = {name: bot.identity for name, bot in entered.items()}
        stored = self._store.identities()
        changed = {name for name in stored | identities if stored.get(name) != identities.get(name)}
        if not changed and self._bots:
            return
        for name in changed:
            self._store.replace(name, identities.get(name))
        self._outcomes = {pair: records for pair, records in self._outcomes.items() if changed.isdisjoint(pair)}
        unchanged = {name: bot for name, bot in self._bots.items() if name not in changed}
        self._bots = {name: unchanged.get(name, bot) for name, bot in entered.items()}
        for bot in self._bots.values():
            bot.met.clear()
        for a, b in self._outcomes:
            self._note_meeting(a, b)
        self._stale = True

    def _entered(self) -> dict[str, _Bot]:
        """The bots that should be in the table now. One whose version is being checked again keeps its place."""
        night = Nights(self._database).current()
        versions = Versions(self._database)
        playing = versions.playing(night)
        latest = versions.latest(night)
        entered = {bot.name: _Bot(bot.program.digest, version=None) for bot in self._house}
        for student in People(self._database).students():
            if version := playing.get(student.number):
                entered[student.bot] = _Bot(f"{version.number} {version.received}", version)
            elif student.number in latest and latest[student.number].pending and student.bot in self._bots:
                entered[student.bot] = self._bots[student.bot]
        return {name: bot for name, bot in entered.items() if (name, bot.identity) not in self._unable}

    def _note_meeting(self, a: str, b: str) -> None:
        self._bots[a].met.add(b)
        self._bots[b].met.add(a)

    def _entrant(self, name: str) -> Entrant | None:
        """The bot, checked and ready to play; or None if it can't play this game, and then it leaves the table."""
        bot = self._bots[name]
        if bot.checked:
            return bot.checked
        if bot.version is None:
            entry: Entrant | Rejection = next(each for each in self._house if each.name == name)
        else:
            people = People(self._database)
            student = people.student(bot.version.student, even_if_removed=True)
            versions = Versions(self._database)
            # The student may have been renamed since the last look at the entries.
            entry = replace(entry_of(student, bot.version, versions, people.policy.house_imports), name=name)
        if isinstance(entry, Entrant):
            check = check_one(entry, replace(self._night, events=(self._event,)), self._workers)
            if check.started and not why_absent(entry, check.started, self._event.rules.game):
                bot.checked = check.entrant
                return bot.checked
        self._unable.add((name, bot.identity))
        self._next_look = 0
        return None

    def _play(self, one: str, other: str) -> None:
        a, b = pairing(one, other)
        if not ((first := self._entrant(a)) and (second := self._entrant(b))):
            return
        affordable = int(_SECONDS_A_PAIRING / max(self._bots[a].seconds + self._bots[b].seconds, 0.01))
        event = replace(self._event, repetitions=max(1, min(MOST_MATCHES, self._event.repetitions, affordable)))
        (result,) = self._workers.map(play_fixture, [(fixture_of(self._night, event, first, second),)])
        self._store.add(result)
        self._outcomes |= outcomes_of((a, b, m.score, m.verdict, m.a.fault, m.b.fault) for m in result.matches)
        self._note_meeting(a, b)
        self._stale = True

    def _publish(self) -> None:
        """Store the standings, and write a student's advice again whenever their opponents have doubled."""
        if not self._stale:
            return
        versions = {name: bot.version.number if bot.version else 0 for name, bot in self._bots.items()}
        standings = ranking.standings(versions, self._outcomes, self._event.ranking, self._event.rules)
        self._store.publish(standings)
        self._stale = False
        for standing in standings:
            bot = self._bots[standing.bot]
            if standing.version and len(bot.met) >= 2 * bot.advised_at:
                self._store.set_advice(standing.bot, self._advice(standing.bot))
                bot.advised_at = len(bot.met)

    def _advice(self, name: str) -> list[str]:
        game = self._event.rules.game
        habits = game.habits()
        for side in sides_of(game, self._store.moves(name)):
            if side.bot == name:
                habits.add(side)
        return habits.advice() or ["These matches show no habit that an opponent could use."]

    def _mark_one(self) -> bool:
        """Work out the marks of the newest version that has none, if they are shown. Say whether there was one."""
        night = Nights(self._database).current()
        rubric = practice_rubric(People(self._database).policy.practice_rubric, night)
        if not rubric:
            return False
        enough = min(_OPPONENTS_BEFORE_MARKS, len(self._bots) - 1)
        ready = [(bot.version.received, n) for n, bot in self._bots.items() if bot.version and len(bot.met) >= enough]
        for _, name in sorted(ready, reverse=True):
            bot = self._bots[name]
            if bot.marked_by != rubric and self._lacks_marks(name, rubric):
                self._mark(name, night, rubric)
                return True
            bot.marked_by = rubric
        return False

    def _lacks_marks(self, name: str, rubric: str) -> bool:
        stored = self._store.marks(name, rubric)
        return stored is None or stored.is_earlier

    def _mark(self, name: str, night: Night, rubric: str) -> None:
        entrant = self._entrant(name)
        if entrant is None:
            return
        events = tuple(replace(event, field=(*event.field, name)) for event in self._night.events)
        tournament = replace(self._night, events=events)
        earned = marks.marks_of(entrant, tournament, night, rubric, Path(self._grading.name), self._workers)
        self._store.set_marks(name, earned)
