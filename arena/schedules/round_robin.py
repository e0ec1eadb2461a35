"""Everyone against everyone."""

from collections.abc import Iterator

from arena.records import Event, Stage, StagePairings
from arena.schedules.interface import Schedule


class RoundRobin(Schedule):
    def fixtures(self, event: Event) -> int:
        return len(event.field) * (len(event.field) - 1) // 2

    def stages(self, event: Event, chart: StagePairings) -> Iterator[Stage]:
        """The circle method: in each stage every bot plays once, but for one who rests if the field is odd."""
        circle: list[str | None] = [*sorted(event.field)]
        if len(circle) % 2:
            circle.append(None)  # whoever faces this place rests
        for _ in circle[1:]:
            facing = zip(circle[: len(circle) // 2], reversed(circle), strict=False)
            yield tuple((one, other) for one, other in facing if one is not None and other is not None)
            circle.insert(1, circle.pop())
