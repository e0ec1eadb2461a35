"""A few stages, in each of which a bot meets its nearest neighbour in the table that it hasn't met yet."""

from collections.abc import Callable, Sequence

from arena.records import Event, Stage, StagePairings
from arena.schedules.interface import Schedule, pairing
from arena.schedules.tally import Outcomes, Tally
from arena.text import count


def stage_count(event: Event) -> int:
    """Two more than it takes to leave one bot unbeaten, unless set; and never more than half the field."""
    size = len(event.field)
    return min(event.stages or (size - 1).bit_length() + 2, size // 2)


class Swiss(Schedule):
    adaptive = True
    options = ("stages",)

    def fixtures(self, event: Event) -> int:
        return stage_count(event) * (len(event.field) // 2)

    def entry_order(self, event: Event, leaders: Sequence[str], lot: Callable[[str], bytes]) -> tuple[str, ...]:
        return tuple(sorted(event.field, key=lot))

    def next_stage(self, event: Event, chart: StagePairings, outcomes: Outcomes) -> Stage:
        if len(chart.stages) == stage_count(event):
            return ()
        lines = {line.bot: line for line in self.table(event, chart, outcomes)}
        order = sorted(chart.order, key=lambda bot: lines[bot].rank)
        resting = [next(bot for bot in reversed(order) if not lines[bot].byes)] if len(order) % 2 else []
        pairs = _paired([bot for bot in order if bot not in resting], lambda a, b: pairing(a, b) not in outcomes)
        return (*pairs, *((bot, None) for bot in resting))

    def explain(self, event: Event) -> str:
        first, last = ("points", "mean score") if event.ranking.by == "points" else ("mean score", "points")
        byes = " A bye scores as a drawn fixture." if len(event.field) % 2 else ""
        return (
            f"A Swiss of {count(stage_count(event), 'stage')}. Rank goes by {first}, then the "
            f"opponents' points, then {last}. The first stage is paired by lot, and so are bots that are level.{byes}"
        )

    def _bye_points(self, event: Event) -> float:
        """Draws are common here, so a bye worth a win would lift the weakest bots, who get the byes, to the top."""
        return event.ranking.draw * event.repetitions

    def _merit(self, event: Event, chart: StagePairings, outcomes: Outcomes) -> Callable[[Tally], tuple[float, ...]]:
        if event.ranking.by == "points":
            return lambda line: (line.points, line.opponents_points, line.mean_score)
        return lambda line: (line.mean_score, line.opponents_points, line.points)


def _paired(order: list[str], fresh: Callable[[str, str], bool]) -> list[tuple[str, str]]:
    """Pair from the top. Two who are left over, and have met, split the lowest pair that can take them.

    While each bot has met fewer than half of the rest, there is always such a pair, as in Dirac's theorem.
    """
    waiting = order[::-1]
    pairs: list[tuple[str, str]] = []
    while waiting:
        bot = waiting.pop()
        at = next((at for at in reversed(range(len(waiting))) if fresh(bot, waiting[at])), None)
        if at is not None:
            pairs.append((bot, waiting.pop(at)))
            continue
        other = waiting.pop()
        splits = ((at, x, y) for at in reversed(range(len(pairs))) for x, y in (pairs[at], pairs[at][::-1]))
        at, x, y = next((at, x, y) for at, x, y in splits if fresh(x, bot) and fresh(y, other))
        pairs[at : at + 1] = (x, bot), (y, other)
    return pairs
