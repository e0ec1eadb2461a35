"""A night's results while they arrive, read from its folder a little at a time."""

import threading
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from arena.league import clock
from arena.league.nights.rank_intervals import rank_intervals
from arena.records import Event, FaultExample, StagePairings
from arena.schedules import fixture_count, schedule_of
from arena.schedules.interface import pairing, pairings_in
from arena.schedules.knockout import bout_name
from arena.schedules.tally import Outcomes, Record, Tally, outcomes_of
from arena.store import Reader

_SECONDS_BETWEEN_READINGS = 1.0
_READINGS_FOR_THE_PACE = 60


@dataclass(frozen=True)
class Board:
    """One event, counting only its complete stages, so that no bot is ahead merely for having been played first."""

    event: Event
    chart: StagePairings
    outcomes: Outcomes
    lines: list[Tally]
    stages: int
    finished: bool
    ranks: Mapping[str, tuple[int, int]] = field(default_factory=dict)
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
        stage_size, last_bout = bouts[-1]
        decision = schedule_of(self.event).decide(self.event, last_bout, self.outcomes)
        how = {"seed": "on seeding", "score": "on total score"}.get(decision.by or "", "on matches won")
        outcome = "won" if decision.through == bot else "out in"
        return f"{outcome} the {bout_name(stage_size)}, {how}"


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
        self._pace: deque[tuple[float, int]] = deque(maxlen=_READINGS_FOR_THE_PACE)
        """When each recent reading was made, and how many fixtures it found."""
        self._lock = threading.Lock()
        self._ended = False
        self._read_at = 0.0
        self._boards: dict[str, Board] = {}
        self._progress = self._read(already_read=0, ended=False)

    def progress(self, ended: bool) -> Progress:
        """`ended` says that play is over. The answer is then final, so it is worth waiting for."""
        is_old = clock.steady() - self._read_at > _SECONDS_BETWEEN_READINGS
        needs_reading = not self._ended and (ended or is_old)
        if needs_reading and self._lock.acquire(blocking=ended):
            try:
                if not self._ended:
                    self._progress = self._read(self._progress.played, ended)
                    self._ended = ended
            finally:
                self._lock.release()
        return self._progress

    def _read(self, already_read: int, ended: bool) -> Progress:
        """Add the fixtures that have been played since the last reading."""
        reader = Reader(self._folder)
        events = self.tournament.events
        with reader.kept_open():
            played = reader.fixture_count()
            new_fixtures = range(already_read + 1, played + 1)
            for event in events:
                self._outcomes[event.name] |= outcomes_of(reader.verdicts(event.name, new_fixtures))
            boards = [self._board(event, reader.chart(event.name)) for event in events]
            faults = reader.fault_examples() if ended else []
        if ended:
            intervals = rank_intervals(self._folder)
            boards = [replace(board, ranks=intervals.get(board.event.name, {})) for board in boards]
        self._read_at = clock.steady()
        if played > already_read > 0:
            self._pace.append((self._read_at, played))
        fixtures = fixture_count(events)
        return Progress(played, fixtures, self._seconds_to_play(fixtures - played), boards, faults)

    def _board(self, event: Event, chart: StagePairings) -> Board:
        """The event's last board, unless another of its stages is now complete."""
        last = self._boards.get(event.name)
        outcomes = self._outcomes[event.name]
        stages = last.stages if last else 0
        newly_counted: Outcomes = {}
        for stage in islice(schedule_of(event).stages(event, chart), stages, None):
            pairings = list(pairings_in(stage))
            if not all(pair in outcomes for pair in pairings):
                break
            newly_counted |= {pair: outcomes[pair] for pair in pairings}
            stages += 1
        if last is None or stages > last.stages:
            counted = (last.outcomes if last else {}) | newly_counted
            self._boards[event.name] = _new_board(event, chart, counted, stages)
        return self._boards[event.name]

    def _seconds_to_play(self, fixtures: int) -> float | None:
        """At the recent pace; None until there are enough readings to know it."""
        if len(self._pace) < 3:
            return None
        first_time, first_count = self._pace[0]
        last_time, last_count = self._pace[-1]
        return fixtures * (last_time - first_time) / (last_count - first_count)


def _new_board(event: Event, chart: StagePairings, counted: Outcomes, stages: int) -> Board:
    schedule = schedule_of(event)
    chart = StagePairings(chart.order, chart.stages[:stages])
    lines = schedule.table(event, chart, counted)
    finished = len(counted) == schedule.fixtures(event)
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
