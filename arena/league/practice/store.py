"""The practice matches and standings of one night under one set of rules.

They are in a file of their own, apart from all that matters. If it is lost or damaged, practice begins again.
"""

import hashlib
import json
import secrets
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from contextlib import closing, suppress
from dataclasses import asdict, astuple, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from filelock import FileLock
from pydantic import TypeAdapter

from arena.grading.advice import EasiestMarks
from arena.league.nights.store import Night
from arena.league.people.store import Policy
from arena.records import BotReport, Fault, FaultExample, FixtureResult, Match
from arena.schedules.tally import Outcomes, outcomes_of
from arena.store.database import choose_journal, empty_log, sqlite_address

_SCHEMA = """
    CREATE TABLE IF NOT EXISTS luck (seed TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS bots (name TEXT PRIMARY KEY, identity TEXT NOT NULL, advice TEXT, marks TEXT);
    CREATE TABLE IF NOT EXISTS matches (
        a TEXT, b TEXT, repetition INTEGER, rounds INTEGER, score INTEGER, verdict INTEGER, fault_a TEXT, fault_b TEXT,
        moves BLOB, UNIQUE (a, b, repetition)
    );
    CREATE INDEX IF NOT EXISTS second_bots ON matches (b);
    CREATE TABLE IF NOT EXISTS standings (
        bot TEXT, version INTEGER, rank INTEGER, rank_low INTEGER, rank_high INTEGER, ranked INTEGER, points REAL,
        mean_score REAL, opponents INTEGER, settled INTEGER, current INTEGER, PRIMARY KEY (bot, version)
    );
"""


@dataclass(frozen=True)
class Standing:
    """Where one version stands, or stood when the next replaced it. A house bot's version is 0."""

    bot: str
    version: int
    rank: int
    rank_low: int
    rank_high: int
    ranked: int
    """How many bots have a rank."""
    points: float
    mean_score: float
    """These two are for one match, and allow for the opponents not yet met."""
    opponents: int
    settled: bool
    """Whether it has met every other bot."""


@dataclass(frozen=True)
class MarkLine:
    reason: str
    detail: str
    marks: float
    most: float


@dataclass(frozen=True)
class PracticeMarks:
    """A bot's marks so far, or the problem that kept them from being worked out."""

    rubric: str
    """The name or the TOML of the rubric that they are by."""
    lines: tuple[MarkLine, ...] = ()
    total: float = 0
    out_of: float = 0
    problem: str = ""
    easiest: EasiestMarks | None = None
    is_earlier: bool = False
    """Whether they are an earlier version's, and stand only until the new one's are worked out."""
    before: dict[str, float] = field(default_factory=dict)
    """The earlier version's marks, by each line's reason."""


_MARKS = TypeAdapter(PracticeMarks)
_STANDING = f"SELECT {', '.join(each.name for each in fields(Standing))} FROM standings"


def file_of(night: Night) -> Path:
    """The night's practice file. Its name changes with the settings, or the tables, so that practice begins again."""
    made_for = [json.loads(night.settings.stored), night.settings.file, _SCHEMA]
    key = hashlib.sha256(json.dumps(made_for, sort_keys=True).encode()).hexdigest()
    return night.folder.parent.with_name("practice") / f"night-{night.number}-{key[:12]}.db"


def lock_of(league: Path, patience: float = -1) -> FileLock:
    """Whoever writes to the league's practice files holds this."""
    return FileLock(league / ".practice-lock", timeout=patience)


class PracticeReader:
    """A file that is missing or can't be read has no rows."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def standings(self) -> list[Standing]:
        return [Standing(*row) for row in self._rows(f"{_STANDING} WHERE current ORDER BY rank")]

    def history(self, bot: str) -> list[Standing]:
        """Newest first."""
        return [Standing(*row) for row in self._rows(f"{_STANDING} WHERE bot = ? ORDER BY version DESC", bot)]

    def advice(self, bot: str) -> list[str]:
        """Sentences on its habits."""
        rows = self._rows("SELECT advice FROM bots WHERE name = ? AND advice NOT NULL", bot)
        return list(json.loads(rows[0][0])) if rows else []

    def marks(self, bot: str, rubric: str) -> PracticeMarks | None:
        """None unless they have been worked out by this rubric."""
        for (stored,) in self._rows("SELECT marks FROM bots WHERE name = ? AND marks NOT NULL", bot):
            if (marks := _MARKS.validate_python(json.loads(stored))).rubric == rubric:
                return marks
        return None

    def outcomes(self, bot: str | None = None) -> Outcomes:
        query = "SELECT a, b, score, verdict, fault_a, fault_b FROM matches {} ORDER BY repetition"
        rows = self._rows(query.format("WHERE a = ? OR b = ?"), bot, bot) if bot else self._rows(query.format(""))
        return outcomes_of(rows)

    def matches(self, a: str, b: str) -> list[Match]:
        columns = "repetition, rounds, score, verdict, moves, fault_a, fault_b"
        rows = self._rows(f"SELECT {columns} FROM matches WHERE (a, b) = (?, ?) ORDER BY repetition", a, b)
        return [
            Match(at, rounds, score, verdict, moves, BotReport(_fault(fault_a)), BotReport(_fault(fault_b)))
            for at, rounds, score, verdict, moves, fault_a, fault_b in rows
        ]

    def moves(self, bot: str) -> list[tuple[str, str, int, bytes]]:
        return self._rows("SELECT a, b, repetition, moves FROM matches WHERE a = ? OR b = ?", bot, bot)

    def faults(self, bot: str) -> list[FaultExample]:
        """One example for each kind and line, commonest first."""
        query = (
            "SELECT b, repetition, fault_a FROM matches WHERE a = ? AND fault_a NOT NULL UNION ALL "
            "SELECT a, repetition, fault_b FROM matches WHERE b = ? AND fault_b NOT NULL"
        )
        alike = defaultdict(list)
        for opponent, repetition, text in self._rows(query, bot, bot):
            fault = Fault(**json.loads(text))
            alike[fault.kind, fault.file, fault.line].append(
                FaultExample(bot, opponent, "", repetition, fault, times=1)
            )
        return [replace(same[0], times=len(same)) for same in sorted(alike.values(), key=len, reverse=True)]

    def _rows(self, query: str, *values: object) -> list[Any]:
        address = f"{sqlite_address(self.path)}?mode=ro"
        with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as connection:
            return connection.execute(query, values).fetchall()
        return []


def practice_of(night: Night, policy: Policy) -> PracticeReader | None:
    """None if the organiser has switched practice off."""
    return PracticeReader(file_of(night)) if policy.practice else None


def _fault(text: str | None) -> Fault | None:
    return Fault(**json.loads(text)) if text else None


class PracticeWriter(PracticeReader):
    """Each change is whole or absent. Making one removes the files of other nights and settings."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        path.parent.mkdir(exist_ok=True)
        remove_files(other for other in path.parent.glob("night-*") if not other.name.startswith(path.name))
        self._db = sqlite3.connect(path, timeout=30)
        choose_journal(self._db, path.parent)
        self._db.executescript(f"PRAGMA synchronous = NORMAL; {_SCHEMA}")
        with self._db:
            self._db.execute("INSERT INTO luck SELECT ? WHERE NOT EXISTS (SELECT 1 FROM luck)", [secrets.token_hex(16)])
        self.seed: str = self._rows("SELECT seed FROM luck")[0][0]

    def close(self) -> None:
        self._db.close()

    def identities(self) -> dict[str, str]:
        return dict(self._rows("SELECT name, identity FROM bots"))

    def replace(self, bot: str, identity: str | None) -> None:
        """Forget a bot's matches, and enter its next version if it has one. Its marks stay meanwhile."""
        query = "SELECT json_set(marks, '$.is_earlier', json('true')) FROM bots WHERE name = ?"
        marks = next((stored for (stored,) in self._rows(query, bot)), None)
        with self._db:
            self._db.execute("DELETE FROM matches WHERE a = ? OR b = ?", (bot, bot))
            self._db.execute("DELETE FROM bots WHERE name = ?", [bot])
            self._db.execute("UPDATE standings SET current = 0 WHERE bot = ?", [bot])
            if identity:
                self._db.execute("INSERT INTO bots (name, identity, marks) VALUES (?, ?, ?)", (bot, identity, marks))

    def keep_only_students(self, bots: Set[str]) -> None:
        """A student's identity is a version's number and time, and a house bot's is one word."""
        entered = {name for name, identity in self.identities().items() if " " in identity}
        ranked = {bot for (bot,) in self._rows("SELECT bot FROM standings WHERE version")}
        for bot in (entered | ranked) - bots:
            self.replace(bot, None)
            with self._db:
                self._db.execute("DELETE FROM standings WHERE bot = ?", [bot])
        self._db.execute("VACUUM")
        empty_log(self._db, self.path)

    def add(self, result: FixtureResult) -> None:
        with self._db:
            for match in result.matches:
                faults = (side.fault and json.dumps(asdict(side.fault)) for side in (match.a, match.b))
                row = result.bot_a, result.bot_b, match.repetition, match.rounds, match.score, match.verdict
                self._db.execute(
                    "REPLACE INTO matches VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", (*row, *faults, match.moves)
                )

    def publish(self, standings: Sequence[Standing]) -> None:
        with self._db:
            self._db.execute("UPDATE standings SET current = 0")
            places = "?, " * len(fields(Standing))
            self._db.executemany(f"REPLACE INTO standings VALUES ({places}1)", map(astuple, standings))

    def set_advice(self, bot: str, advice: Sequence[str]) -> None:
        with self._db:
            self._db.execute("UPDATE bots SET advice = ? WHERE name = ?", (json.dumps(advice), bot))

    def set_marks(self, bot: str, marks: PracticeMarks) -> None:
        if (earlier := self.marks(bot, marks.rubric)) and earlier.is_earlier:
            marks = replace(marks, before={line.reason: line.marks for line in earlier.lines})
        with self._db:
            self._db.execute("UPDATE bots SET marks = ? WHERE name = ?", (json.dumps(asdict(marks)), bot))

    def _rows(self, query: str, *values: object) -> list[Any]:
        return self._db.execute(query, values).fetchall()


def keep_only_students(night: Night, bots: Set[str]) -> None:
    """Leave no byte of any other student in the practice files. The caller holds the lock."""
    path = file_of(night)
    others = list(path.parent.glob("night-*"))
    # A damaged file is deleted with those of other nights and settings.
    if path.exists():
        with suppress(sqlite3.DatabaseError), closing(PracticeWriter(path)) as writer:
            writer.keep_only_students(bots)
            others = [other for other in others if not other.name.startswith(path.name)]
    for other in others:
        other.unlink(missing_ok=True)


def remove_files(paths: Iterable[Path]) -> None:
    """Delete those that can be. Windows refuses while a page is reading one, which is then left for next time."""
    for path in list(paths):
        with suppress(OSError):
            path.unlink()
