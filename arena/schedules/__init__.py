"""Who meets whom, and how the results rank them. Nothing here reads, writes or plays."""

from collections.abc import Iterable, Iterator

from arena.records import Event, Pairing, StagePairings
from arena.schedules.gauntlet import Gauntlet
from arena.schedules.interface import Schedule
from arena.schedules.knockout import Knockout
from arena.schedules.panel import Panel
from arena.schedules.round_robin import RoundRobin
from arena.schedules.swiss import Swiss

SCHEDULES: dict[str, Schedule] = {
    "round-robin": RoundRobin(),
    "gauntlet": Gauntlet(),
    "panel": Panel(),
    "swiss": Swiss(),
    "knockout": Knockout(),
}


def schedule_of(event: Event) -> Schedule:
    return SCHEDULES[event.schedule]


def fixture_count(events: Iterable[Event]) -> int:
    return sum(schedule_of(event).fixtures(event) for event in events)


def matches_of_one_bot(event: Event, bot: str) -> float:
    """How many matches a bot plays in an event; where that depends on results, on average."""
    if event.challenger:
        return event.repetitions * (len(event.field) - 1 if bot == event.challenger else 1)
    return event.repetitions * 2 * schedule_of(event).fixtures(event) / len(event.field)


def pairings(event: Event, chart: StagePairings) -> Iterator[Pairing]:
    return schedule_of(event).pairings(event, chart)
