"""One bot against each of the others."""

from collections.abc import Iterator

from arena.records import Event, Stage, StagePairings
from arena.schedules.interface import Schedule


class Gauntlet(Schedule):
    def fixtures(self, event: Event) -> int:
        return len(event.field) - 1

    def stages(self, event: Event, chart: StagePairings) -> Iterator[Stage]:
        for other in sorted(set(event.field) - {event.challenger}):
            yield ((event.challenger, other),)
