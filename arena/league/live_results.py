"""A night's results while they arrive, read from its folder a little at a time."""

import csv
import threading
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice, takewhile
from pathlib import Path

from arena.records import Event, FaultExample, StagePairings
from arena.schedules import fixture_count, schedule_of
from arena.schedules.interface import pairing, pairings_in
from arena.schedules.knockout import bout_name
from arena.schedules.tally import Outcomes, Record, Tally, outcomes_of
from arena.store import Reader

_FRESH_FOR = 1.0


@dataclass(frozen=True)
class Board:
    """One event, counting only its complete stages, so that no bot is ahead merely for having been played first."""

    event: Event
    chart: StagePairings
    outcomes: Outcomes
    lines: list[Tally]
    stages: int
    finished: bool
    ranks: dict[str, tuple[int, int]] = field(default_factory=dict)
    """At the end, the 95% interval of each bot's rank."""

    def records_of(self, line: Tally) -> list[tuple[str, Record]]:
        """One bot's record against each opponent, worst first."""
        records = [(other, self.outcomes[pairing(line.bot, other)][line.bot]) for other in line.opponents]
        ranks = {each.bot: each.rank for each in self.lines}
        return sorted(records, key=lambda each: (each[1].score, ranks[each[0]]))

    def knockout_result(self, bot: str) -> str:
        """How a finished knockout ended for a bot, such as "out in the semi-final, on seeding"."""
        bouts = [(len(stage), bout) for stage in self.chart.stages for bout in stage if bot in bout]
        if not bouts:
            return "did not qualify"
        size, bout = bouts[-1]
        decision = schedule_of(self.event).decide(self.event, bout, self.outcomes)
        how = {"seed": "on seeding", "score": "on total score"}.get(decision.by or "", "on matches won")
        stage = bout_name(size)
        return f"won the {stage}, {how}" if decision.through == bot else f"out in the {stage}, {how}"


@dataclass(frozen=True)
class Progress:
    played: int
    fixtures: int
    seconds_left: float | None
    boards: list[Board]
    faults: list[FaultExample]
    """Empty until the end."""


class LiveResults:
    """Safe to share between threads. While one refreshes it, the rest get the last reading."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.tournament = Reader(folder).tournament
        self._outcomes: dict[str, Outcomes] = {event.name: {} for event in self.tournament.events}
        self._pace: deque[tuple[float, int]] = deque(maxlen=60)
        self._lock = threading.Lock()
        self._ended = False
        self._read_at = 0.0
        self._boards: dict[str, Board] = {}
        self._progress = self._read(0)

    def progress(self, ended: bool) -> Progress:
        stale = not self._ended and (ended or time.monotonic() - self._read_at > _FRESH_FOR)
        if stale and self._lock.acquire(blocking=ended):
            try:
                if not self._ended:
                    self._progress, self._ended = self._read(self._progress.played, ended), ended
            finally:
                self._lock.release()
        return self._progress

    def _read(self, known: int, ended: bool = False) -> Progress:
        reader, events = Reader(self._folder), self.tournament.events
        with reader.kept_open():
            played = reader.fixture_count()
            for event in events:
                self._outcomes[event.name] |= outcomes_of(reader.verdicts(event.name, range(known + 1, played + 1)))
            boards = [self._board(event, reader.chart(event.name)) for event in events]
            faults = reader.fault_examples() if ended else []
        if ended:
            _add_ranks(boards, self._folder / "standings.csv")
        self._read_at = time.monotonic()
        fixtures = fixture_count(events)
        return Progress(played, fixtures, self._seconds_left(played, known, fixtures), boards, faults)

    def _board(self, event: Event, chart: StagePairings) -> Board:
        """The last one, unless another stage is complete."""
        last, outcomes = self._boards.get(event.name), self._outcomes[event.name]
        counted, stages = (last.outcomes, last.stages) if last else ({}, 0)
        later = (list(pairings_in(stage)) for stage in islice(schedule_of(event).stages(event, chart), stages, None))
        complete = list(takewhile(lambda pairings: all(pair in outcomes for pair in pairings), later))
        if last is None or complete:
            counted = counted | {pair: outcomes[pair] for pairings in complete for pair in pairings}
            self._boards[event.name] = _board(event, chart, counted, stages + len(complete))
        return self._boards[event.name]

    def _seconds_left(self, played: int, known: int, fixtures: int) -> float | None:
        if played > known > 0:
            self._pace.append((self._read_at, played))
        if len(self._pace) < 3:
            return None
        (then, before), (now, after) = self._pace[0], self._pace[-1]
        return (fixtures - played) * (now - then) / (after - before)


def _board(event: Event, chart: StagePairings, counted: Outcomes, stages: int) -> Board:
    schedule, chart = schedule_of(event), StagePairings(chart.order, chart.stages[:stages])
    lines, finished = schedule.table(event, chart, counted), len(counted) == schedule.fixtures(event)
    if not (finished or schedule.adaptive) and event.ranking.by == "points":
        _rank_by_points_a_match(lines)
    return Board(event, chart, counted, lines, stages, finished)


def _rank_by_points_a_match(lines: list[Tally]) -> None:
    """In an odd field, those who have had their rest have played one fixture fewer."""
    merits = {line.bot: (line.points / max(line.played, 1), line.mean_score) for line in lines}
    lines.sort(key=lambda line: merits[line.bot], reverse=True)
    ranks: dict[tuple[float, float], int] = {}
    for place, line in enumerate(lines, 1):
        line.rank = ranks.setdefault(merits[line.bot], place)


def _add_ranks(boards: list[Board], standings: Path) -> None:
    """The file's rows are in the boards' order. Its names aren't used, since they are altered for spreadsheets."""
    lines = [(board, line) for board in boards for line in board.lines]
    with suppress(OSError, KeyError, ValueError), standings.open(encoding="utf-8", newline="") as file:
        for (board, line), row in zip(lines, csv.DictReader(file), strict=True):
            if row["rank_low"] and int(row["rank"]) == line.rank:
                board.ranks[line.bot] = int(row["rank_low"]), int(row["rank_high"])
