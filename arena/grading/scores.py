"""From the grading matches to each bot's score against each opponent, and the part of the marks that it earns."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import floor, sqrt

from arena.errors import InputError
from arena.grading.ladder_matches import STARTER, weights
from arena.grading.rubric import Rubric
from arena.records import Event, FaultExample
from arena.store import Reader
from arena.store.reading import MatchRow
from arena.text import count

DEVIATIONS = 3
"""Random play gets this far ahead against one opponent in about 740."""
NEAR_ENOUGH = 0.9
"""Full marks are this far along from random play's score to the reference bot's."""
_HIGHEST_START = 0.75


@dataclass(frozen=True)
class Total:
    """One bot's matches against one opponent, added up."""

    matches: int = 0
    rounds: int = 0
    score: int = 0
    faults: int = 0

    @property
    def mean(self) -> float:
        return self.score / self.matches

    def plus(self, match: MatchRow) -> "Total":
        """With one more match, in which the bot is the first."""
        return Total(
            matches=self.matches + 1,
            rounds=self.rounds + match.rounds,
            score=self.score + match.score,
            faults=self.faults + bool(match.fault_a),
        )


@dataclass(frozen=True)
class Target:
    """An opponent at an event, and what it takes to earn its marks."""

    event: Event
    opponent: str
    share: float
    """Its part of the marks for opponents."""
    draw_will_do: bool
    span: tuple[float, float] | None = None
    """For smooth credit, the mean scores at which its marks begin and are full."""

    @property
    def goal(self) -> str:
        verb = "Against" if self.span else "Holds" if self.draw_will_do else "Beats"
        return f"{verb} {self.opponent} at {self.event.name}"

    def luck(self, total: Total) -> float:
        """The net score, either way, that chance explains."""
        return DEVIATIONS * sqrt(total.rounds * self.event.rules.game.variance)

    def credit(self, total: Total) -> float:
        """From 0 to 1."""
        if self.span:
            return max(0, min((total.mean - self.span[0]) / (self.span[1] - self.span[0]), 1))
        if self.draw_will_do:
            return total.score >= -self.luck(total) and not total.faults
        return total.score > self.luck(total)

    def account(self, total: Total) -> str:
        """What was scored and what was needed, in a sentence."""
        faults = f", with {count(total.faults, 'forfeit')}" if total.faults else ""
        if self.span:
            scored = f"Mean score {total.mean:+z,.1f} in {count(total.matches, 'match', 'matches')}{faults}"
            return f"{scored}; marks begin at {self.span[0]:+z,.1f} and are full at {self.span[1]:+z,.1f}."
        luck = floor(self.luck(total))
        needed = f"{-luck:+,} or more and no faults" if self.draw_will_do else f"{luck + 1:+,} or more"
        return f"Net score {total.score:+,} in {count(total.rounds, 'round')}{faults}; the marks need {needed}."


@dataclass(frozen=True)
class Scores:
    """All that a folder of grading matches says about marks."""

    targets: list[Target]
    totals: Mapping[tuple[str, str, str], Total]
    """By event, bot and the opponent's own name."""
    faults: Mapping[str, list[FaultExample]]
    """By bot, commonest first."""

    def of(self, bot: str) -> list[tuple[Target, Total | None]]:
        """The total is None at an event that the bot did not play."""
        return [(target, self.totals.get((target.event.name, bot, target.opponent))) for target in self.targets]


def read_scores(reader: Reader, rubric: Rubric) -> Scores:
    tournament = reader.tournament
    house = {
        bot.name: bot.origin.place for bot in tournament.entrants if bot.origin.plugin and not bot.origin.student_id
    }
    totals: dict[tuple[str, str, str], Total] = defaultdict(Total)
    for match in reader.match_rows():
        key = match.event, match.bot_a, house[match.bot_b]
        totals[key] = totals[key].plus(match)
    faults = defaultdict(list)
    for example in reader.fault_examples():
        faults[example.bot].append(example)
    targets = []
    for event in tournament.events:
        own = _targets(event, rubric, house, dict(totals))
        weight = sum(target.share for target in own) * len(tournament.events)
        targets += [replace(target, share=target.share / weight) for target in own]
    return Scores(targets, dict(totals), dict(faults))


def _targets(
    event: Event, rubric: Rubric, house: Mapping[str, str], totals: Mapping[tuple[str, str, str], Total]
) -> list[Target]:
    """With the rubric's weights for their shares."""
    draws = {rung.bot for rung in event.rules.game.ladder if rung.goal == "draw"}
    playing = {house[bot] for bot in event.listed if bot in event.field}
    targets = [Target(event, bot, w, bot in draws) for bot, w in weights(event, rubric).items() if bot in playing]
    if rubric.credit == "smooth":
        scale = {house[bot]: bot for bot in event.field if bot in house and bot not in event.listed}
        spanned = (_with_span(t, {n: totals[event.name, bot, t.opponent] for n, bot in scale.items()}) for t in targets)
        if targets and not (targets := [target for target in spanned if target.share]):
            raise InputError(
                f"{event.name} can't be graded fairly: no house bot does better than luck against the rubric's "
                "opponents; use longer or more matches, more even payoffs or less noise"
            )
    else:
        _check_within_reach(event, targets)
    if not targets:
        usual = ", ".join(weights(event, Rubric()))
        raise InputError(
            f"none of the rubric's opponents can be beaten at {event.name}; add one of {usual}, or leave that event out"
        )
    return targets


def _with_span(target: Target, scale: dict[str, Total]) -> Target:
    """Marks begin at the starter's score or at random play's, whichever is higher, unless the starter earns them all.

    An opponent against which even the reference gains little more than luck counts for less, or for nothing.
    """
    chance, untouched = scale["random"].mean, scale.pop(STARTER).mean
    gain = NEAR_ENOUGH * (max(total.mean for total in scale.values()) - chance)
    start = 0 if untouched - chance >= gain else max(0, min(untouched - chance, _HIGHEST_START * gain))
    luck = target.luck(scale["random"]) / scale["random"].matches
    clear = max(0, min(gain / luck - 1, 1)) if luck else float(gain > 0)
    return replace(target, share=target.share * clear, span=(chance + start, chance + gain))


def _check_within_reach(event: Event, targets: list[Target]) -> None:
    """Lopsided stakes or heavy noise can make luck larger than all that knowing the opponent's moves would gain."""
    game, rounds = event.rules.game, event.rules.rounds * event.repetitions
    if game.simultaneous and (game.highest_payoff > 1 or game.has_luck):
        most = rounds * min(map(max, zip(*game.score_table, strict=True)))
        for target in targets:
            if not target.draw_will_do and most <= (luck := target.luck(Total(rounds=rounds))):
                raise InputError(
                    f"{event.name} can't be graded fairly: in {rounds:,} rounds perfect play may gain "
                    f"only {most:z,.0f}, and luck reaches {luck:,.0f}; use more even payoffs or less noise"
                )
