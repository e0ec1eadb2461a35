"""One bot against each of the others."""

from collections.abc import Iterator

from arena.records import Event, Stage, StagePairings
from arena.schedules.interface import Schedule


class Gauntlet(Schedule):
    def fixtures(self, event: Event) -> int:
        return len(event.field) - 1

    def explain(self, event: Event) -> str:
        return f"A gauntlet: only {event.challenger} played everyone, so the rest can't be ranked."

    def stages(self, event: Event, chart: StagePairings) -> Iterator[Stage]:
        for other in sorted(set(event.field) - {event.challenger}):
            yield ((event.challenger, other),)
