"""Recording a tournament as it is played, so that being killed loses only the fixtures under way."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from arena.errors import ArenaError, InputError, described
from arena.records import Entrant, FixtureResult, Origin, StagePairings, Tournament
from arena.store import provenance
from arena.store.database import choose_journal, empty_log
from arena.store.migrations import DATABASE, RESULTS_FORMAT
from arena.store.serialisation import dump_chart, dump_event, dump_limits, dump_program
from arena.version import __version__


class Writer:
    """The one process that may write to a results folder. The lock goes when the process does."""

    def __init__(self, folder: Path, patience: float = 0) -> None:
        """`patience` is how many seconds to wait for another writer to leave."""
        self.folder = folder
        self._lock = FileLock(folder / ".lock", timeout=patience)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
            self._db = RESULTS_FORMAT.open(folder / DATABASE, write=True)
            choose_journal(self._db, folder)
            self._db.execute("PRAGMA synchronous = NORMAL")
        except Timeout:
            raise InputError(f"another run is using {folder}; wait for it, or choose another --out") from None
        except (OSError, sqlite3.Error, InputError) as error:
            self._lock.release()
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"can't write results to {folder}: {cause}; choose another --out") from None

    def close(self) -> None:
        # While a reader is open, closing syncs nothing. One last commit, made with a full sync, covers all before it.
        with suppress(sqlite3.Error):
            self._db.executescript(f"PRAGMA synchronous = FULL; PRAGMA user_version = {RESULTS_FORMAT.version}")
        # One file with no side logs can be copied, mailed, or read from a read-only disk.
        with suppress(sqlite3.Error):
            self._db.executescript("PRAGMA busy_timeout = 200; PRAGMA journal_mode = DELETE")
        self._db.close()
        self._lock.release()

    def begin(self, tournament: Tournament, request: dict[str, Any]) -> None:
        """Record all that was settled before play, in one transaction."""
        started = datetime.now(UTC).isoformat(timespec="seconds")
        limits = dump_limits(tournament.limits)
        tournament_row = (tournament.name, tournament.seed, limits, json.dumps(request), __version__, started)
        entrants = tournament.entrants
        versions = json.dumps([provenance.current(entrants)])
        with self._transaction():
            RESULTS_FORMAT.create_tables(self._db)
            self._insert("tournament", [(*tournament_row, versions, tournament.marking_seed, tournament.deadline)])
            self._insert("events", [(event.name, dump_event(event)) for event in tournament.events])
            rows: list[tuple[object, ...]]
            rows = [(e.name, e.program.digest, dump_program(e.program), *_origin_row(e.origin)) for e in entrants]
            self._insert("entrants", rows)
            self._insert("sources", [(e.name, *file) for e in entrants for file in e.program.files])
            rows = [(r.name, r.reason, *_origin_row(r.origin), r.machines_fault) for r in tournament.rejections]
            self._insert("rejections", rows)
            self._insert("notices", [(notice.text, notice.bot, notice.kind) for notice in tournament.notices])

    def note_versions(self, entrants: Sequence[Entrant]) -> None:
        """Before more is played: record the versions in use, if they aren't those that last played."""
        now = provenance.current(entrants)
        with self._transaction():
            recorded = json.loads(self._db.execute("SELECT provenance FROM tournament").fetchone()[0])
            if recorded[-1:] != [now]:
                self._db.execute("UPDATE tournament SET provenance = ?", [json.dumps([*recorded, now])])

    def chart(self, event: str, chart: StagePairings) -> None:
        with self._transaction():
            self._db.execute("REPLACE INTO charts VALUES (?, ?)", (event, dump_chart(chart)))

    def set_student_ids(self, ids: Mapping[str, str]) -> None:
        """Correct the IDs of the students behind these bots."""
        with self._transaction():
            for table in ("entrants", "rejections"):
                self._db.executemany(f"UPDATE {table} SET student_id = ? WHERE name = ?", [(ids[b], b) for b in ids])

    def set_deadline(self, deadline: str) -> None:
        with self._transaction():
            self._db.execute("UPDATE tournament SET deadline = ?", [deadline])

    def take_the_place_of(self, original: "Writer") -> None:
        """Put these results in another folder, whole or not at all, and leave no byte of what that held."""
        try:
            began = original._db.execute("SELECT arena_version, started, provenance FROM tournament").fetchone()
            self._db.execute("UPDATE tournament SET arena_version = ?, started = ?, provenance = ?", began)
            self._db.backup(original._db)
            empty_log(original._db, original.folder / DATABASE)
        except sqlite3.OperationalError as error:
            raise ArenaError(f"can't write to {original.folder / DATABASE}: {described(error)}") from None

    def add(self, results: Iterable[FixtureResult]) -> int:
        """Record fixtures in one transaction, and say how many."""
        added = 0
        with self._transaction():
            for result in results:
                self._insert_fixture(result)
                added += 1
        return added

    def _insert_fixture(self, result: FixtureResult) -> None:
        matches = result.matches
        pairing = (result.event, result.bot_a, result.bot_b)
        fixture = self._db.execute("INSERT INTO fixtures VALUES (NULL, ?, ?, ?)", pairing).lastrowid
        rows = [(fixture, m.repetition, m.rounds, m.score, m.verdict, m.a.seconds, m.b.seconds) for m in matches]
        self._db.executemany("INSERT INTO matches VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
        moves = [(fixture, m.repetition, m.moves) for m in matches if m.moves]
        self._db.executemany("INSERT INTO moves VALUES (?, ?, ?)", moves)
        faults = []
        for match in matches:
            for side, fault in (("a", match.a.fault), ("b", match.b.fault)):
                if fault:
                    details = (fault.kind, fault.message, fault.file, fault.line, fault.traceback, fault.round)
                    faults.append((fixture, match.repetition, side, *details))
        self._insert("faults", faults)

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        try:
            with self._db:
                self._db.execute("BEGIN")
                yield
        except sqlite3.OperationalError as error:
            raise ArenaError(f"can't write to {self.folder / DATABASE}: {described(error)}") from None

    def _insert(self, table: str, rows: Iterable[Sequence[object]]) -> None:
        storable = [[_storable(value) for value in row] for row in rows]
        if storable:
            placeholders = ", ".join("?" * len(storable[0]))
            self._db.executemany(f"INSERT INTO {table} VALUES ({placeholders})", storable)


def _storable(value: object) -> object:
    """A path that isn't valid Unicode has characters that SQLite refuses."""
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


def _origin_row(origin: Origin) -> tuple[object, ...]:
    whose = (origin.place, origin.student_id, origin.late, origin.plugin, json.dumps(origin.partners))
    return (
        *whose,
        origin.on_time,
        origin.received,
        origin.sha256,
        json.dumps(dict(origin.partner_names), ensure_ascii=False),
    )
