"""From the grading matches to each bot's score against each opponent, and the part of the marks that it earns."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from math import floor, sqrt

from arena.errors import InputError
from arena.grading.ladder_matches import STARTER, weights
from arena.grading.rubric import Rubric
from arena.records import Event, FaultExample, Tournament
from arena.store import Reader
from arena.store.reading import MatchRow
from arena.text import count

DEVIATIONS = 3
"""Random play gets this far ahead against one opponent in about 740."""
NEAR_ENOUGH = 0.9
"""Full marks are this far along from random play's score to the reference bot's."""
_HIGHEST_START = 0.75
"""Marks begin at most this far along from random play's score to the score for full marks."""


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
        """The heading of its line in a grade, such as "Beats cycle at rpsls"."""
        if self.span:
            return f"Against {self.opponent} at {self.event.name}"
        verb = "Holds" if self.draw_will_do else "Beats"
        return f"{verb} {self.opponent} at {self.event.name}"

    def luck(self, total: Total) -> float:
        """The net score, either way, that chance explains."""
        return DEVIATIONS * sqrt(total.rounds * self.event.rules.game.variance)

    def credit(self, total: Total) -> float:
        """The part of this opponent's marks that a bot's matches earn, from 0 to 1."""
        if self.span:
            begin, full = self.span
            return _between_0_and_1((total.mean - begin) / (full - begin))
        if self.draw_will_do:
            reached = total.score >= -self.luck(total) and not total.faults
        else:
            reached = total.score > self.luck(total)
        return 1 if reached else 0

    def describe(self, total: Total) -> str:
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
    """The scores in a folder of grading matches."""
    return scores_of(reader.tournament, reader.match_rows(), reader.fault_examples(), rubric)


def scores_of(
    grading: Tournament, matches: Iterable[MatchRow], faults: Iterable[FaultExample], rubric: Rubric
) -> Scores:
    """Add up each bot's matches against each opponent, and work out what each opponent's marks take."""
    house = [bot for bot in grading.entrants if bot.origin.plugin and not bot.origin.student_id]
    own_names = {bot.name: bot.origin.place for bot in house}
    totals: dict[tuple[str, str, str], Total] = {}
    for match in matches:
        key = match.event, match.bot_a, own_names[match.bot_b]
        totals[key] = totals.get(key, Total()).plus(match)
    faults_by_bot: dict[str, list[FaultExample]] = {}
    for example in faults:
        faults_by_bot.setdefault(example.bot, []).append(example)
    targets = []
    for event in grading.events:
        at_event = _targets(event, rubric, own_names, totals)
        # Events count equally, whatever their opponents' weights add up to.
        whole = sum(target.share for target in at_event) * len(grading.events)
        targets += [replace(target, share=target.share / whole) for target in at_event]
    return Scores(targets, totals, faults_by_bot)


def _targets(
    event: Event, rubric: Rubric, own_names: Mapping[str, str], totals: Mapping[tuple[str, str, str], Total]
) -> list[Target]:
    """The opponents that count at one event, with the rubric's weights as their shares.

    `own_names` gives each house bot's own name, for the name that it played under.
    """
    draw_will_do = {rung.bot for rung in event.rules.game.ladder if rung.goal == "draw"}
    able_to_play = {own_names[bot] for bot in event.listed if bot in event.field}
    targets = [
        Target(event, opponent, weight, opponent in draw_will_do)
        for opponent, weight in weights(event, rubric).items()
        if opponent in able_to_play
    ]
    if not targets:
        usual = ", ".join(weights(event, Rubric()))
        raise InputError(
            f"none of the rubric's opponents can be beaten at {event.name}; add one of {usual}, or leave that event out"
        )
    if rubric.credit == "threshold":
        _check_within_reach(event, targets)
        return targets

    scale_bots = [bot for bot in event.field if bot in own_names and bot not in event.listed]
    with_spans = []
    for target in targets:
        scale = {own_names[bot]: totals[event.name, bot, target.opponent] for bot in scale_bots}
        with_spans.append(_with_span(target, scale))
    if not any(target.share for target in with_spans):
        raise InputError(
            f"{event.name} can't be graded fairly: no house bot does better than luck against the rubric's "
            "opponents; use longer or more matches, more even payoffs or less noise"
        )
    return [target for target in with_spans if target.share]


def _with_span(target: Target, scale: Mapping[str, Total]) -> Target:
    """The target with the mean scores at which its marks begin and are full.

    `scale` is how random play, the starter and the reference bots did against this opponent. Marks begin at the
    starter's score or at random play's, whichever is higher, unless the starter earns them all. An opponent against
    which even the best reference gains little more than luck counts for less, or for nothing.
    """
    chance = scale["random"].mean
    best = max(total.mean for bot, total in scale.items() if bot != STARTER)
    full_gain = NEAR_ENOUGH * (best - chance)
    starter_gain = scale[STARTER].mean - chance
    first_gain = 0 if starter_gain >= full_gain else max(0, min(starter_gain, _HIGHEST_START * full_gain))

    luck_in_the_mean = target.luck(scale["random"]) / scale["random"].matches
    if luck_in_the_mean:
        # Nothing where the gain is no more than luck, rising to the whole weight where it is twice luck.
        part_that_counts = _between_0_and_1(full_gain / luck_in_the_mean - 1)
    else:
        part_that_counts = 1 if full_gain > 0 else 0
    return replace(target, share=target.share * part_that_counts, span=(chance + first_gain, chance + full_gain))


def _between_0_and_1(number: float) -> float:
    return max(0, min(number, 1))


def _check_within_reach(event: Event, targets: list[Target]) -> None:
    """Refuse thresholds that perfect play might not reach, as with lopsided stakes or heavy noise."""
    game = event.rules.game
    if not (game.simultaneous and (game.highest_payoff > 1 or game.has_luck)):
        return
    rounds = event.rules.rounds * event.repetitions
    best_against_each_move = [max(column) for column in zip(*game.score_table, strict=True)]
    sure_gain = rounds * min(best_against_each_move)
    for target in targets:
        luck = target.luck(Total(rounds=rounds))
        if not target.draw_will_do and sure_gain <= luck:
            raise InputError(
                f"{event.name} can't be graded fairly: in {rounds:,} rounds perfect play may gain "
                f"only {sure_gain:z,.0f}, and luck reaches {luck:,.0f}; use more even payoffs or less noise"
            )
