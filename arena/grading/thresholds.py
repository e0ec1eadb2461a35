"""The opponents that a rubric sets, and the score that earns the marks against each."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt

from arena.errors import InputError
from arena.grading.rubric import Rubric
from arena.records import Event, Tournament
from arena.referee.trial import start_bot
from arena.text import suggestion
from arena.tournament.entry_check import why_absent
from arena.tournament.ladder import Opponent, opponents
from arena.tournament.workers import Workers

DEVIATIONS = 3
"""Random play gets this far ahead against one opponent in about 740."""


@dataclass(frozen=True)
class GradedOpponent(Opponent):
    share: float
    """Its part of the marks for opponents."""

    @property
    def name(self) -> str:
        return self.rung.bot

    @property
    def draw_will_do(self) -> bool:
        return self.rung.goal == "draw"


@dataclass(frozen=True)
class OpponentScore:
    """One bot's matches against one opponent, added up."""

    rung: GradedOpponent
    matches: int
    rounds: int
    score: int
    faults: int
    first_fault: str = ""

    @property
    def luck(self) -> float:
        """The net score, either way, that chance explains."""
        return DEVIATIONS * sqrt(self.rounds * self.rung.event.rules.game.variance)

    def check_within_reach(self) -> None:
        """Lopsided stakes or heavy noise can make luck larger than all that knowing the opponent's moves would gain."""
        game = self.rung.event.rules.game
        if game.simultaneous and (game.highest_payoff > 1 or game.has_luck) and not self.rung.draw_will_do:
            most = self.rounds * min(map(max, zip(*game.score_table, strict=True)))
            if most <= self.luck:
                raise InputError(
                    f"{self.rung.event.name} can't be graded fairly: in {self.rounds:,} rounds perfect play may gain "
                    f"only {most:z,.0f}, and luck reaches {self.luck:,.0f}; use more even payoffs or less noise"
                )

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


def graded_opponents(
    tournament: Tournament, events: Sequence[Event], rubric: Rubric, workers: Workers
) -> list[GradedOpponent]:
    """The events count equally, and within each the opponents count by their weights."""
    rungs = []
    for event in events:
        usual = {rung.bot: 1.0 for rung in event.rules.game.ladder if rung.graded_by_default and rung.goal != "none"}
        asked = rubric.opponents or usual
        able = [o for o in opponents(tournament, event, list(asked)) if _is_a_test(tournament, o, workers)]
        if not able:
            raise InputError(
                f"none of the rubric's opponents can be beaten at {event.name}; add one of "
                f"{', '.join(usual)}, or leave that event out"
            )
        weight = sum(asked[o.rung.bot] for o in able) * len(events)
        rungs += [GradedOpponent(event, o.rung, o.entrant, asked[o.rung.bot] / weight) for o in able]
    return rungs


def _is_a_test(tournament: Tournament, opponent: Opponent, workers: Workers) -> bool:
    game, bot = opponent.event.rules.game, opponent.entrant
    if opponent.rung in game.ladder:
        return opponent.rung.goal != "none"
    ((started, report),) = workers.map(start_bot, [(bot, tournament.limits)])
    if started is None:
        raise InputError(f'the opponent "{bot.name}" can\'t start: {report.fault.summary if report.fault else ""}')
    return not why_absent(bot, started, game)
