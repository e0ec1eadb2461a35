"""Choosing which fixtures are played together, as a block. The choice changes the speed, and no result."""

from collections.abc import Iterable, Iterator

from arena.records import BotReport, Event, Fixture, Limits, Tournament
from arena.referee.fixture import BlockResult

MOST_OPPONENTS = 4
"""Of one seat. More gain little, and take more memory and make live standings less even."""
_QUICK_MATCH = 0.03
"""Past these seconds a match, a block saves little, and takes long to reach the results folder."""
_BLOCKS_A_JOB = 4
"""With fewer, a core may be idle for much of the event."""


class Blocks:
    """Each bot's first fixture is played by itself. The bots that prove quick and free of faults then share blocks."""

    def __init__(self, tournament: Tournament, event: Event, jobs: int) -> None:
        limits = tournament.limits
        shareable = {entrant.name for entrant in tournament.entrants if entrant.program.shareable}
        self._shareable = sorted(shareable.intersection(event.field))
        self._opponents = _opponents_of_a_seat(len(self._shareable), event.repetitions, limits, jobs)
        # A seat's copies share one match's time.
        self._most_seconds = min(_QUICK_MATCH, limits.match_time / (2 * self._opponents * event.repetitions))
        self._quick: set[str] = set()
        self._faulty: set[str] = set()

    def of(self, fixtures: Iterable[Fixture]) -> Iterator[list[Fixture]]:
        """Every fixture, in blocks. Each is made when it is asked for, from what has been noted by then."""
        if self._opponents == 1:
            yield from ([fixture] for fixture in fixtures)
            return
        groups = {name: at // self._opponents for at, name in enumerate(self._shareable)}
        seen: set[str] = set()
        # These stay in the order of their first fixtures, so that the stages are completed in turn.
        between_groups: dict[tuple[int | str, int | str], list[Fixture]] = {}
        for fixture in fixtures:
            a, b = fixture.a.name, fixture.b.name
            if a in seen and b in seen:
                key = (groups[a], groups[b]) if a in groups and b in groups else (a, b)
                between_groups.setdefault(key, []).append(fixture)
            else:
                seen |= {a, b}
                yield [fixture]
        for candidates in between_groups.values():
            together = []
            for fixture in candidates:
                if self._may_share(fixture.a.name) and self._may_share(fixture.b.name):
                    together.append(fixture)
                else:
                    yield [fixture]
            if together:
                yield together

    def note(self, played: BlockResult) -> None:
        self._faulty |= played.interrupted_by
        for fixture in played.fixtures:
            self._note_bot(fixture.bot_a, [match.a for match in fixture.matches])
            self._note_bot(fixture.bot_b, [match.b for match in fixture.matches])

    def _note_bot(self, name: str, reports: list[BotReport]) -> None:
        if any(report.fault for report in reports):
            self._faulty.add(name)
        if max(report.seconds for report in reports) <= self._most_seconds:
            self._quick.add(name)
        else:
            self._quick.discard(name)

    def _may_share(self, name: str) -> bool:
        return name in self._quick and name not in self._faulty


def _opponents_of_a_seat(bots: int, repetitions: int, limits: Limits, jobs: int) -> int:
    if limits.trusted:
        return 1  # There are no messages or processes to save.
    opponents = max(1, min(MOST_OPPONENTS, limits.lockstep // repetitions))
    while jobs > 1 and opponents > 1 and (bots / opponents) ** 2 / 2 < _BLOCKS_A_JOB * jobs:
        opponents -= 1
    return opponents
