"""Reading a results folder, finished or still being played."""

import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

from arena.errors import InputError
from arena.records import (
    BotReport,
    Entrant,
    Fault,
    FaultExample,
    FaultKind,
    Match,
    Notice,
    NoticeKind,
    Origin,
    Rejection,
    StagePairings,
    Tournament,
)
from arena.store.database import check_whole, is_empty
from arena.store.migrations import DATABASE, RESULTS_FORMAT
from arena.store.serialisation import load_chart, load_event, load_limits, load_program

Row = tuple[Any, ...]


class MatchRow(NamedTuple):
    """A stored match without its moves. It is a named tuple because a large run has hundreds of thousands."""

    event: str
    bot_a: str
    bot_b: str
    repetition: int
    rounds: int
    score: int
    verdict: int
    fault_a: str | None
    fault_b: str | None
    """The kind of each bot's fault, if it had one."""


_WITH_MATCHES = """
    JOIN matches m ON m.fixture = f.id
    LEFT JOIN faults a ON (a.fixture, a.repetition, a.side) = (f.id, m.repetition, 'a')
    LEFT JOIN faults b ON (b.fixture, b.repetition, b.side) = (f.id, m.repetition, 'b')
"""
_MATCHES = f"""
    SELECT event, bot_a, bot_b, m.repetition, rounds, score, verdict, a.kind, b.kind
    FROM fixtures f JOIN events e ON e.name = f.event {_WITH_MATCHES}
    ORDER BY e.rowid, bot_a, bot_b, m.repetition
"""
_VERDICTS = f"""
    SELECT bot_a, bot_b, score, verdict, a.kind, b.kind FROM fixtures f {_WITH_MATCHES}
    WHERE +event = ? AND f.id >= ? AND f.id < ? ORDER BY f.id, m.repetition
"""
FAULT_COLUMNS = ("event", "bot", "opponent", "repetition", "round", "kind", "file", "line", "message", "traceback")
_FAULTS = """
    SELECT event, CASE side WHEN 'a' THEN bot_a ELSE bot_b END AS bot,
        CASE side WHEN 'a' THEN bot_b ELSE bot_a END AS opponent,
        repetition, round, kind, file, line, message, traceback
    FROM faults JOIN fixtures f ON f.id = fixture JOIN events e ON e.name = f.event
    ORDER BY e.rowid, bot, opponent, repetition
"""


class Reader:
    """Holds no connection between calls, so that the folder can be moved or deleted while it is kept."""

    def __init__(self, folder: Path, image: bytes = b"") -> None:
        """With an `image` of the database, the folder is never read."""
        self.folder = folder
        self.image = image
        self._connection: sqlite3.Connection | None = None

    def absolute(self) -> Self:
        """Another reader, which finds the folder after a change of the working folder."""
        other = copy(self)
        other.folder = self.folder.absolute()
        other._connection = None
        return other

    def in_memory(self) -> "Reader":
        """A reader that outlasts the folder."""
        with closing(self._connect()) as connection:
            image = connection.serialize()
        # As SQLite's notes on sqlite3_deserialize advise: these two bytes say that there is no write-ahead log.
        return Reader(self.folder, image[:18] + b"\1\1" + image[20:])

    @staticmethod
    def finds_tournament(folder: Path) -> bool:
        if connection := _open(folder):
            connection.close()
        return connection is not None

    @cached_property
    def tournament(self) -> Tournament:
        """Every reading of a folder begins here, so this is where damage is found."""
        with self.kept_open():
            assert self._connection
            if not self.image:
                check_whole(self._connection, self.folder / DATABASE)
            try:
                tournament = self._tournament()
                digests = [bot.program.digest for bot in tournament.entrants]
                stored_digests = [digest for (digest,) in self._table("entrants", "hash")]
                if digests != stored_digests:
                    raise ValueError
            except (ValueError, KeyError, TypeError):
                raise InputError(f"{self.folder / DATABASE} is damaged: its settings or bots have changed") from None
        return tournament

    def _tournament(self) -> Tournament:
        (settled,) = self._rows("SELECT name, seed, marking_seed, limits, deadline FROM tournament")
        name, seed, marking_seed, limits, deadline = settled
        files: dict[str, list[tuple[str, bytes]]] = {}
        for entrant, path, content in self._table("sources", "entrant, path, content"):
            files.setdefault(entrant, []).append((path, content))
        origin_columns = "place, student_id, late, plugin, partners, on_time, received, sha256, partner_names"
        entrants = self._table("entrants", f"name, program, {origin_columns}")
        rejections = self._table("rejections", f"name, reason, machines_fault, {origin_columns}")
        notices = self._table("notices", "text, bot, kind")
        return Tournament(
            name=name,
            seed=seed,
            marking_seed=marking_seed,
            deadline=deadline,
            limits=load_limits(limits),
            events=tuple(load_event(settings) for (settings,) in self._table("events", "settings")),
            entrants=tuple(
                Entrant(bot, load_program(program, files[bot]), _origin(*origin)) for bot, program, *origin in entrants
            ),
            rejections=tuple(
                Rejection(bot, reason, _origin(*origin), bool(machines_fault))
                for bot, reason, machines_fault, *origin in rejections
            ),
            notices=tuple(Notice(text, bot, NoticeKind(kind)) for text, bot, kind in notices),
        )

    def request(self) -> dict[str, Any]:
        """What the run that began this folder asked for."""
        return dict(json.loads(self._rows("SELECT request FROM tournament")[0][0]))

    def renamed_bots(self) -> set[str]:
        """Those that an erasure has renamed. Luck depends on names, so their matches can't be played again."""
        return set(self.request().get("renamed", ()))

    def student_ids(self) -> dict[str, str]:
        """By bot, for those that were rejected too."""
        return dict(self._table("entrants", "name, student_id") + self._table("rejections", "name, student_id"))

    def provenance(self) -> dict[str, Any]:
        """The versions that began the run; and under "resumes", those of each resume that differed."""
        first, *resumes = json.loads(self._rows("SELECT provenance FROM tournament")[0][0])
        return {**first, "resumes": resumes}

    def started(self) -> str:
        """When the run began, in ISO form."""
        return str(self._rows("SELECT started FROM tournament")[0][0])

    def chart(self, event: str) -> StagePairings:
        """Empty until a Swiss or knockout begins, and for any other event."""
        rows = self._rows("SELECT chart FROM charts WHERE event = ?", (event,))
        return load_chart(rows[0][0]) if rows else StagePairings()

    def fixture_count(self) -> int:
        """How many have been played. They are numbered from 1 in that order."""
        return int(self._rows("SELECT count(*) FROM fixtures")[0][0])

    def pairings(self, event: str) -> set[Row]:
        """The two bots of each fixture played so far."""
        return set(self._stream("SELECT bot_a, bot_b FROM fixtures WHERE event = ?", (event,)))

    def verdicts(self, event: str, fixtures: range = range(1, 1 << 62)) -> Iterator[Row]:
        """Each match's two bots, score, verdict and two kinds of fault, for the fixtures of these numbers."""
        return self._stream(_VERDICTS, (event, fixtures.start, fixtures.stop))

    def match_rows(self) -> list[MatchRow]:
        """Every match, in an order that doesn't depend on when each was played."""
        return list(map(MatchRow._make, self._stream(_MATCHES, ())))

    def fault_rows(self) -> list[Row]:
        """`FAULT_COLUMNS` for every fault."""
        return self._rows(_FAULTS)

    def fault_examples(self, event: str | None = None) -> list[FaultExample]:
        """The earliest fault for each bot, kind and line. Each bot's commonest comes first."""
        # Among equally early ones, the choice must not depend on which match finished first.
        earliest = "min(printf('%08d %s %s %06d', round + 1, opponent, event, repetition))"
        rows = self._rows(
            "SELECT bot, opponent, event, repetition, count(*), kind, message, file, line, traceback, round, "
            f"{earliest} FROM ({_FAULTS}) WHERE event = coalesce(?, event) GROUP BY bot, kind, file, line "
            "ORDER BY bot, 5 DESC, kind, file, line",
            (event,),
        )
        examples = []
        for bot, opponent, event_name, repetition, times, kind, *details, _ in rows:
            fault = Fault(FaultKind(kind), *details)
            examples.append(FaultExample(bot, opponent, event_name, repetition, fault, times))
        return examples

    def match(self, event: str, bot_a: str, bot_b: str, repetition: int) -> Match | None:
        """One match with its moves and faults, if it has been played."""
        found = self.matches(event, bot_a, bot_b, range(repetition, repetition + 1))
        return found[0] if found else None

    def matches(self, event: str, bot_a: str, bot_b: str, repetitions: range) -> list[Match]:
        """Some of a fixture's matches, or none if it hasn't been played."""
        wanted = event, bot_a, bot_b, repetitions.start, repetitions.stop
        where = "WHERE (event, bot_a, bot_b) = (?, ?, ?) AND m.repetition >= ? AND m.repetition < ?"
        with self.kept_open():
            found = self._rows(
                "SELECT m.repetition, rounds, score, verdict, packed, seconds_a, seconds_b FROM fixtures "
                "JOIN matches m ON m.fixture = id LEFT JOIN moves v ON (v.fixture, v.repetition) = (id, m.repetition) "
                f"{where} ORDER BY m.repetition",
                wanted,
            )
            rows = self._rows(f"SELECT m.* FROM fixtures JOIN faults m ON m.fixture = id {where}", wanted)
        faults = {(repetition, side): Fault(FaultKind(kind), *details) for _, repetition, side, kind, *details in rows}
        matches = []
        for repetition, rounds, score, verdict, moves, seconds_a, seconds_b in found:
            a = BotReport(faults.get((repetition, "a")), seconds_a)
            b = BotReport(faults.get((repetition, "b")), seconds_b)
            matches.append(Match(repetition, rounds, score, verdict, moves or b"", a, b))
        return matches

    def moves(self, event: str, bots: Sequence[str], repetitions: int) -> Iterator[Row]:
        """The two bots, repetition and packed moves of the first matches of each fixture that has all of `bots`."""
        if not bots:
            among = ""
        elif len(bots) == 1:
            among = " AND ? IN (bot_a, bot_b)"
        else:
            among = " AND bot_a IN (?3, ?4) AND bot_b IN (?3, ?4)"
        return self._stream(
            "SELECT bot_a, bot_b, repetition, packed FROM fixtures CROSS JOIN moves ON fixture = id "
            f"WHERE event = ? AND repetition < ?{among} ORDER BY bot_a, bot_b, repetition",
            (event, repetitions, *bots),
        )

    def _table(self, name: str, columns: str) -> list[Row]:
        return self._rows(f"SELECT {columns} FROM {name} ORDER BY rowid")

    def _rows(self, query: str, values: Row = ()) -> list[Row]:
        return list(self._stream(query, values))

    @contextmanager
    def kept_open(self) -> Iterator[None]:
        """Read through one connection, which is quicker for many reads, and sees the folder at one moment."""
        if self._connection:
            yield
            return
        with closing(self._connect()) as self._connection:
            try:
                self._connection.execute("BEGIN")
                yield
            finally:
                self._connection = None

    def _connect(self) -> sqlite3.Connection:
        if self.image:
            in_memory = sqlite3.connect(":memory:")
            in_memory.deserialize(self.image)
            return in_memory
        if connection := _open(self.folder):
            return connection
        if os.path.isfile(self.folder):
            what = "is a file; `arena run` plays bots, and makes such a folder"
        elif os.path.isdir(self.folder):
            what = f"has no tournament in an {DATABASE}"
        else:
            what = "does not exist"
        raise InputError(f"{self.folder} is not a results folder: it {what}")

    def _stream(self, query: str, values: Row) -> Iterator[Row]:
        with nullcontext(self._connection) if self._connection else closing(self._connect()) as connection:
            try:
                yield from connection.execute(query, values)
            except sqlite3.DatabaseError as error:
                raise InputError(f"{self.folder / DATABASE} is damaged: {error}") from None


def _open(folder: Path) -> sqlite3.Connection | None:
    """The database, or None if the folder holds no tournament yet."""
    if not os.path.isfile(folder / DATABASE):
        return None
    connection = RESULTS_FORMAT.open(folder / DATABASE, write=False)
    if is_empty(connection):
        connection.close()
        return None
    return connection


def _origin(*row: Any) -> Origin:
    place, student_id, late, plugin, partners, on_time, received, sha256, partner_names = row
    return Origin(
        place=place,
        student_id=student_id,
        late=bool(late),
        plugin=plugin,
        partners=tuple(json.loads(partners)),
        on_time=bool(on_time),
        received=received,
        sha256=sha256,
        partner_names=tuple(json.loads(partner_names).items()),
    )
