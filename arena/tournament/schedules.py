"""Who meets whom. A pairing lists its bots in the order of their names, whatever the schedule."""

from collections.abc import Callable, Iterator

from arena.records import Event

Pairing = tuple[str, str]


def round_robin(event: Event) -> Iterator[Pairing]:
    """Everyone against everyone, by the circle method, so that all have played about as often at any moment."""
    circle: list[str | None] = [*sorted(event.field), *[None] * (len(event.field) % 2)]
    for _ in circle[1:]:
        for a, b in zip(circle[: len(circle) // 2], reversed(circle), strict=False):
            if a is not None and b is not None:
                yield min(a, b), max(a, b)
        circle.insert(1, circle.pop())


def gauntlet(event: Event) -> Iterator[Pairing]:
    """One bot against each of the others."""
    for other in sorted(set(event.field) - {event.challenger}):
        yield min(event.challenger, other), max(event.challenger, other)


SCHEDULES: dict[str, Callable[[Event], Iterator[Pairing]]] = {"round-robin": round_robin, "gauntlet": gauntlet}


def pairings(event: Event) -> Iterator[Pairing]:
    return SCHEDULES[event.schedule](event)
