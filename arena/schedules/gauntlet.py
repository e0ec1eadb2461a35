"""One bot against each of the others."""

from collections.abc import Iterator

from arena.records import Chart, Event, Stage
from arena.schedules.schedule import Schedule


class Gauntlet(Schedule):
    def fixtures(self, event: Event) -> int:
        return len(event.field) - 1

    def stages(self, event: Event, chart: Chart) -> Iterator[Stage]:
        for other in sorted(set(event.field) - {event.challenger}):
            yield ((event.challenger, other),)
