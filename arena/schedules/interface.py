"""What every schedule answers."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from arena.records import Bout, Event, Pairing, Stage, StagePairings
from arena.schedules.tally import Outcomes, Tally, tallies


def pairing(one: str, other: str) -> Pairing:
    """A pairing lists its bots in the order of their names, on every schedule but a panel."""
    return (one, other) if one < other else (other, one)


def pairings_in(stage: Stage) -> Iterator[Pairing]:
    return (pairing(one, other) for one, other in stage if other is not None)


class Decision(NamedTuple):
    through: str | None = None
    by: Literal["wins", "score", "seed", "bye"] | None = None


class Schedule(ABC):
    adaptive = False
    """Whether each stage depends on the results before it, and so has to be kept in the event's chart."""
    same_luck = False
    """Whether every first bot meets the same random numbers against a given second bot."""
    options: tuple[str, ...] = ()
    """The settings that only this schedule takes."""

    @abstractmethod
    def fixtures(self, event: Event) -> int:
        """How many fixtures the whole event has."""

    def stages(self, event: Event, chart: StagePairings) -> Iterable[Stage]:
        """The stages that are known so far."""
        return chart.stages

    def pairings(self, event: Event, chart: StagePairings) -> Iterator[Pairing]:
        """Every pairing that is known so far, stage by stage."""
        return (each for stage in self.stages(event, chart) for each in pairings_in(stage))

    def entry_order(self, event: Event, leaders: Sequence[str], lot: Callable[[str], bytes]) -> tuple[str, ...]:
        """The bots that a chart begins with. `leaders` are the seeding event's, and `lot` sorts by chance."""
        return event.field

    def next_stage(self, event: Event, chart: StagePairings, outcomes: Outcomes) -> Stage:
        """What follows the chart's stages, all of which have been played; nothing if the event is over."""
        return ()

    def decide(self, event: Event, bout: Bout, outcomes: Outcomes) -> Decision:
        """The bot that a bout sends on, where the other is out and once that is known."""
        return Decision()

    def explain(self, event: Event) -> str:
        """How rank is decided, in a sentence or two."""
        keys = "points, then mean score" if event.ranking.by == "points" else "mean score, then points"
        return f"Rank goes by {keys}."

    def table(self, event: Event, chart: StagePairings, outcomes: Outcomes) -> list[Tally]:
        """The standings, best first. Bots that are level on everything share a rank."""
        byes = Counter(one for stage in chart.stages for one, other in stage if other is None)
        lines = tallies(chart.order or event.field, outcomes, byes, self._bye_points(event), event.ranking)
        merit = self._merit(event, chart, outcomes)
        ranked = sorted(sorted(lines.values(), key=lambda line: line.bot), key=merit, reverse=True)
        for place, line in enumerate(ranked):
            level = place > 0 and merit(line) == merit(ranked[place - 1])
            line.rank = ranked[place - 1].rank if level else place + 1
        return ranked

    def _bye_points(self, event: Event) -> float:
        return 0

    def _merit(self, event: Event, chart: StagePairings, outcomes: Outcomes) -> Callable[[Tally], tuple[float, ...]]:
        if event.ranking.by == "points":
            return lambda line: (line.points, line.mean_score)
        return lambda line: (line.mean_score, line.points)
