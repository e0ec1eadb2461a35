"""Single elimination, in which the top two of the entry order can meet only in the final."""

from collections.abc import Callable, Sequence

from arena.records import Bout, Event, Stage, StagePairings
from arena.schedules.interface import Schedule, pairing
from arena.schedules.tally import Outcomes, Tally


def stage_name(bouts: int) -> str:
    return {1: "Final", 2: "Semi-finals", 4: "Quarter-finals"}.get(bouts, f"Last {2 * bouts}")


class Knockout(Schedule):
    adaptive = True
    options = ("seeding", "top")

    def fixtures(self, event: Event) -> int:
        return len(event.field[: event.top]) - 1

    def entry_order(self, event: Event, leaders: Sequence[str], lot: Callable[[str], bytes]) -> tuple[str, ...]:
        field = set(event.field)
        return tuple(bot for bot in leaders if bot in field)[: event.top]

    def next_stage(self, event: Event, chart: StagePairings, outcomes: Outcomes) -> Stage:
        if not chart.stages:
            return _first_stage(chart.order)
        seeds = {bot: place for place, bot in enumerate(chart.order)}
        through = [bot for bout in chart.stages[-1] if (bot := self.through(bout, outcomes))]
        facing = (sorted(pair, key=seeds.__getitem__) for pair in zip(through[::2], through[1::2], strict=False))
        return tuple((higher, lower) for higher, lower in facing)

    def through(self, bout: Bout, outcomes: Outcomes) -> str | None:
        """A bout lists the higher seed first, and `max` keeps the first of equals."""
        higher, lower = bout
        if lower is None:
            return higher
        if (records := outcomes.get(pairing(higher, lower))) is None:
            return None
        return max((higher, lower), key=lambda bot: (records[bot].wins, records[bot].score))

    def explain(self, event: Event) -> str:
        return (
            f"A knockout, seeded {f'by {event.seeding}' if event.seeding else 'in the order listed'}. The bot that "
            "wins more matches goes through; then the one with the better score; then the higher seed."
        )

    def _merit(self, event: Event, chart: StagePairings, outcomes: Outcomes) -> Callable[[Tally], tuple[float, ...]]:
        passed = {self.through(bout, outcomes): n for n, stage in enumerate(chart.stages, 1) for bout in stage}
        return lambda line: (passed.get(line.bot, 0),)


def _first_stage(order: Sequence[str]) -> Stage:
    """The bracket is filled out to a power of two, and the top seeds face the gaps."""
    slots = [0]
    while len(slots) < len(order):
        slots = [seed for slot in slots for seed in (slot, 2 * len(slots) - 1 - slot)]
    return tuple((order[a], order[b] if b < len(order) else None) for a, b in zip(slots[::2], slots[1::2], strict=True))
