"""Several candidates against one panel of opponents, and never one another. Grading and sweeps play this."""

from collections.abc import Callable, Iterator

from arena.records import Event, Pairing, StagePairings
from arena.schedules.interface import Schedule
from arena.schedules.tally import Outcomes, Tally


class Panel(Schedule):
    """The panel is the event's `listed` bots, and the candidates are the rest of its field."""

    same_luck = True

    def fixtures(self, event: Event) -> int:
        members = len(set(event.listed) & set(event.field))
        return members * (len(event.field) - members)

    def explain(self, event: Event) -> str:
        return "Each candidate met the same opponents with the same luck. Rank goes by mean score, with those last."

    def pairings(self, event: Event, chart: StagePairings) -> Iterator[Pairing]:
        """The candidate is always the first bot, whatever its name."""
        members = [bot for bot in event.listed if bot in event.field]
        return ((candidate, member) for candidate in event.field if candidate not in members for member in members)

    def _merit(self, event: Event, chart: StagePairings, outcomes: Outcomes) -> Callable[[Tally], tuple[float, ...]]:
        """The candidates come first, so that their ranks are among themselves."""
        return lambda line: (line.bot not in event.listed, line.mean_score)
