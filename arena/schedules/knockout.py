"""Single elimination, in which the top two of the entry order can meet only in the final."""

from collections.abc import Callable, Sequence
from math import sqrt
from statistics import stdev

from arena.records import Bout, Event, Stage, StagePairings
from arena.schedules.interface import Decision, Schedule, pairing
from arena.schedules.tally import Outcomes, Record, Tally

UPSET_BY_LUCK = 0.025
"""The chance that each test of a bout puts a given one of two equal bots ahead."""


def stage_name(bouts: int) -> str:
    return {1: "Final", 2: "Semi-finals", 4: "Quarter-finals"}.get(bouts, f"Last {2 * bouts}")


def bout_name(bouts: int) -> str:
    """What one bout of a stage with this many is called, to follow "the"."""
    return {1: "final", 2: "semi-final", 4: "quarter-final"}.get(bouts, f"last {2 * bouts}")


class Knockout(Schedule):
    adaptive = True
    options = ("seeding", "top", "beyond_luck")

    def fixtures(self, event: Event) -> int:
        return len(event.field[: event.top]) - 1

    def entry_order(self, event: Event, leaders: Sequence[str], lot: Callable[[str], bytes]) -> tuple[str, ...]:
        field = set(event.field)
        return tuple(bot for bot in leaders if bot in field)[: event.top]

    def next_stage(self, event: Event, chart: StagePairings, outcomes: Outcomes) -> Stage:
        if not chart.stages:
            return _first_stage(chart.order)
        seeds = {bot: place for place, bot in enumerate(chart.order)}
        through = [bot for bout in chart.stages[-1] if (bot := self.decide(event, bout, outcomes).through)]
        facing = (sorted(pair, key=seeds.__getitem__) for pair in zip(through[::2], through[1::2], strict=False))
        return tuple((higher, lower) for higher, lower in facing)

    def decide(self, event: Event, bout: Bout, outcomes: Outcomes) -> Decision:
        """A bout lists the higher seed first."""
        higher, lower = bout
        if lower is None:
            return Decision(higher, "bye")
        if (records := outcomes.get(pairing(higher, lower))) is None:
            return Decision()
        lead = records[higher].wins - records[lower].wins
        score = records[higher].score
        if lead and (not event.beyond_luck or _wins_beyond_luck(records[higher].wins, records[lower].wins)):
            return Decision(higher if lead > 0 else lower, "wins")
        if score and (not event.beyond_luck or _score_beyond_luck(records[higher], event.rules.luck)):
            return Decision(higher if score > 0 else lower, "score")
        return Decision(higher, "seed")

    def explain(self, event: Event) -> str:
        order = f"by {event.seeding}, and by lot where that left bots level" if event.seeding else "in the order listed"
        if event.beyond_luck:
            return (
                f"A knockout, seeded {order}. A bot goes through if it is ahead by more than luck, in matches won or "
                "else in score. Otherwise the higher seed does."
            )
        return (
            f"A knockout, seeded {order}. The bot that wins more matches goes through; then the one with the better "
            "score; then the higher seed."
        )

    def _merit(self, event: Event, chart: StagePairings, outcomes: Outcomes) -> Callable[[Tally], tuple[float, ...]]:
        last_stage_won = {}
        for number, stage in enumerate(chart.stages, 1):
            for bout in stage:
                last_stage_won[self.decide(event, bout, outcomes).through] = number
        return lambda line: (last_stage_won.get(line.bot, 0),)


def _wins_beyond_luck(one: int, other: int) -> bool:
    """A sign test of the matches that had a winner."""
    from scipy import special

    return bool(special.bdtr(min(one, other), one + other, 0.5) <= UPSET_BY_LUCK)


def _score_beyond_luck(record: Record, luck: float) -> bool:
    """A t-test of the mean score, which must also be beyond what random play gives in so many rounds."""
    from scipy import special

    seen = stdev(record.scores) * special.stdtrit(record.played - 1, 1 - UPSET_BY_LUCK) if record.played > 1 else 0
    return bool(abs(record.mean_score) * sqrt(record.played) > max(seen, luck))


def _first_stage(order: Sequence[str]) -> Stage:
    """The bracket is filled out to a power of two, and the top seeds face the gaps."""
    slots = [0]
    while len(slots) < len(order):
        slots = [seed for slot in slots for seed in (slot, 2 * len(slots) - 1 - slot)]
    return tuple((order[a], order[b] if b < len(order) else None) for a, b in zip(slots[::2], slots[1::2], strict=True))
