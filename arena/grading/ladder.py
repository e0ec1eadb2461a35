"""The rungs that a rubric sets: a house bot in an event, and what it takes to get past it."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt

from arena.errors import InputError
from arena.grading.rubric import Rubric
from arena.records import Entrant, Event, Tournament
from arena.referee import check_entry
from arena.text import suggestion
from arena.tournament.admission import why_absent
from arena.tournament.checkup import LADDER
from arena.tournament.planning import only_bot
from arena.tournament.workers import Workers

DEVIATIONS = 3
"""Random play gets this far ahead against one opponent in about 740."""

_NO_TEST = {("move", "random")}
"""Every bot draws with these in the long run."""
_ONLY_TO_HOLD = {("choose", "counter-sequence"), ("choose", "penney-optimal")}
"""Perfect play is within luck of these, so a draw with them earns the marks."""
_NOT_USUAL = {("choose", "frequency"), ("choose", "penney-optimal")}
"""Good play ends close to the margin of luck against these, which would make their marks a lottery."""


@dataclass(frozen=True)
class Rung:
    """`share` is its part of the marks for opponents."""

    event: Event
    name: str
    opponent: Entrant
    share: float

    @property
    def draw_will_do(self) -> bool:
        return (self.event.rules.game.function, self.name) in _ONLY_TO_HOLD


@dataclass(frozen=True)
class Showing:
    """One bot's matches against a rung, added up."""

    rung: Rung
    matches: int
    rounds: int
    score: int
    faults: int
    first_fault: str = ""

    @property
    def luck(self) -> float:
        """The net score, either way, that chance explains."""
        return DEVIATIONS * sqrt(self.rounds * self.rung.event.rules.game.decisive_share)

    @property
    def passed(self) -> bool:
        if self.rung.draw_will_do:
            return self.score >= -self.luck and not self.faults
        return self.score > self.luck


def graded_events(tournament: Tournament, rubric: Rubric) -> list[Event]:
    """Those that the rubric names, or else all. A knockout turns on the draw, and never counts."""
    events = {event.name: event for event in tournament.events}
    for name in rubric.events:
        if name not in events:
            advice = suggestion(name, events, f"the events are {', '.join(events)}")
            raise InputError(f'there is no event "{name}"{advice}')
        if events[name].schedule == "knockout":
            raise InputError(f'"{name}" is a knockout, which never counts towards grades; choose another event')
    chosen = [e for name, e in events.items() if e.schedule != "knockout" and name in (rubric.events or events)]
    if not chosen:
        raise InputError("every event is a knockout, which never counts towards grades; play another schedule")
    return chosen


def rungs_of(tournament: Tournament, events: Sequence[Event], rubric: Rubric, workers: Workers) -> list[Rung]:
    """The events count equally, and within each the opponents count by their weights."""
    rungs = []
    for event in events:
        function = event.rules.game.function
        usual = {name: 1.0 for name in LADDER[function] if (function, name) not in _NOT_USUAL}
        asked = rubric.opponents or usual
        bots = {name: _opponent(tournament, name) for name in asked if (function, name) not in _NO_TEST}
        able = [name for name, bot in bots.items() if _plays(tournament, event, name, bot, workers)]
        if not able:
            raise InputError(
                f"none of the rubric's opponents can be beaten at {event.name}; add one of "
                f"{', '.join(name for name in usual if (function, name) not in _NO_TEST)}, or leave that event out"
            )
        weight = sum(asked[name] for name in able) * len(events)
        rungs += [Rung(event, name, bots[name], asked[name] / weight) for name in able]
    return rungs


def _opponent(tournament: Tournament, name: str) -> Entrant:
    """The tournament's frozen copy of an installed bot, if it has one. A student's bot of that name is not one."""
    installed = only_bot(name)
    if not isinstance(installed, Entrant):
        raise InputError(f'the opponent "{name}" can\'t play: {installed.reason}')

    def identity(bot: Entrant) -> tuple[object, ...]:
        return bot.origin, bot.program.main, bot.program.entry, bot.program.params

    copies = [bot for bot in tournament.entrants if identity(bot) == identity(installed)]
    return min(copies, key=lambda bot: bot.name != name, default=installed)


def _plays(tournament: Tournament, event: Event, name: str, bot: Entrant, workers: Workers) -> bool:
    if any(name in names for names in LADDER.values()):
        return name in LADDER[event.rules.game.function]
    ((started, conduct),) = workers.map(check_entry, [(bot, tournament.limits)])
    if started is None:
        raise InputError(f'the opponent "{name}" can\'t start: {conduct.fault.summary if conduct.fault else ""}')
    return not why_absent(bot, started, event.rules.game)
