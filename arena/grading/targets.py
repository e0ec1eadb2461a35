"""What it takes to earn each opponent's marks."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import floor, sqrt

from arena.errors import InputError
from arena.grading.graded_opponent import GradedOpponent
from arena.grading.puzzles import MARKS_BEGIN, Puzzle
from arena.records import Event
from arena.text import count

STARTER = "starter"
REFERENCE = "reference"
"""Two of the bots whose scores say where marks begin and are full."""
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
    squares: int = 0
    """Of the matches' scores."""

    @property
    def mean(self) -> float:
        return self.score / self.matches

    @property
    def deviation(self) -> float:
        """Of one match's score."""
        return sqrt(max(0, self.squares - self.score * self.mean) / max(1, self.matches - 1))

    def plus(self, rounds: int, score: int, has_a_fault: bool) -> "Total":
        """With one more match."""
        return Total(
            matches=self.matches + 1,
            rounds=self.rounds + rounds,
            score=self.score + score,
            faults=self.faults + has_a_fault,
            squares=self.squares + score**2,
        )


@dataclass(frozen=True)
class Target:
    """An opponent at an event, and what it takes to earn its marks."""

    event: Event
    opponent: GradedOpponent
    weight: float
    """What it counts for among the rubric's `opponents`; nothing for an `[[opponent]]`."""
    draw_will_do: bool
    about: str = ""
    """How it plays, in a sentence, unless that is hidden or not known."""
    marks: float = 0
    span: tuple[float, float] | None = None
    """For smooth credit, the mean scores at which its marks begin and are full."""
    matches_in_full: int = 0
    """For an estimate, the number that it stands for."""

    @property
    def goal(self) -> str:
        """The heading of its line in a grade, such as "Beats cycle at rpsls"."""
        if self.span:
            return f"Against {self.opponent.name} at {self.event.name}"
        verb = "Holds" if self.draw_will_do else "Beats"
        return f"{verb} {self.opponent.name} at {self.event.name}"

    def luck(self, total: Total) -> float:
        """The net score, either way, that chance explains."""
        return DEVIATIONS * sqrt(total.rounds * self.event.rules.game.variance)

    def credit(self, total: Total) -> float:
        """The part of this opponent's marks that a bot's matches earn, from 0 to 1."""
        if self.span:
            return self.credit_for(total.mean)
        if self.draw_will_do:
            reached = total.score >= -self.luck(total) and not total.faults
        else:
            reached = total.score > self.luck(total)
        return 1 if reached else 0

    def credit_for(self, mean_score: float) -> float:
        assert self.span
        begin, full = self.span
        return _between_0_and_1((mean_score - begin) / (full - begin))

    def describe(self, total: Total) -> str:
        """What was scored and what was needed, in a sentence."""
        faults = f", with {count(total.faults, 'forfeit')}" if total.faults else ""
        if self.opponent.hidden:
            return f"This opponent is hidden. You played it in {count(total.matches, 'match', 'matches')}{faults}."
        if self.span:
            scored = f"Mean score {total.mean:+z,.1f} in {count(total.matches, 'match', 'matches')}{faults}"
            return f"{scored}; marks begin at {self.span[0]:+z,.1f} and are full at {self.span[1]:+z,.1f}."
        luck = floor(self.luck(total))
        needed = f"{-luck:+,} or more and no faults" if self.draw_will_do else f"{luck + 1:+,} or more"
        return f"Net score {total.score:+,} in {count(total.rounds, 'round')}{faults}; the marks need {needed}."


def with_span(target: Target, scale: Mapping[str, Total]) -> Target:
    """The target with the mean scores at which its marks begin and are full.

    `scale` is how random play, the starter and the reference bots did against this opponent. One against which even
    full marks are little more than luck counts for less, or for nothing.
    """
    puzzle = target.opponent.puzzle
    chance, first_gain, full_gain = _of_a_puzzle(target, puzzle, scale) if puzzle else _measured(target, scale)
    event = target.event
    played = scale.get("random", Total(matches=event.repetitions, rounds=event.repetitions * event.rules.rounds))
    luck_in_the_mean = target.luck(played) / played.matches
    if target.matches_in_full:
        luck_in_the_mean *= sqrt(played.matches / target.matches_in_full)
    if luck_in_the_mean:
        # Nothing where the gain is no more than luck, rising to the whole weight where it is twice luck.
        part_that_counts = _between_0_and_1(full_gain / luck_in_the_mean - 1)
    else:
        part_that_counts = 1 if full_gain > 0 else 0
    if target.opponent.own_marks:
        _check_own_marks_can_be_earned(target, chance, full_gain, part_that_counts)
    return replace(target, weight=target.weight * part_that_counts, span=(chance + first_gain, chance + full_gain))


def _measured(target: Target, scale: Mapping[str, Total]) -> tuple[float, float, float]:
    """Random play's score, and the gains on it at which marks begin and are full.

    Marks begin at the starter's score or at random play's, whichever is higher, unless the starter earns them all.
    """
    chance = scale["random"].mean
    if target.opponent.full is None:
        best = max(total.mean for bot, total in scale.items() if bot != STARTER)
        full_gain = NEAR_ENOUGH * (best - chance)
    else:
        full_gain = target.opponent.full - chance
    starter_gain = scale[STARTER].mean - chance
    first_gain = 0 if starter_gain >= full_gain else max(0, min(starter_gain, _HIGHEST_START * full_gain))
    return chance, first_gain, full_gain


def _of_a_puzzle(target: Target, puzzle: Puzzle, scale: Mapping[str, Total]) -> tuple[float, float, float]:
    """The score for learning nothing, and the gains on it at which marks begin and are full."""
    chance, full = puzzle.scores(target.event.rules)
    if target.opponent.full is not None:
        full_gain = target.opponent.full - chance
    elif REFERENCE in scale and target.opponent.stated is None:
        full_gain = NEAR_ENOUGH * (scale[REFERENCE].mean - chance)
    else:
        full_gain = full - chance
    return chance, MARKS_BEGIN * full_gain, full_gain


def _check_own_marks_can_be_earned(target: Target, chance: float, full_gain: float, part_that_counts: float) -> None:
    """The teacher stated these marks, so they are never handed to the other opponents."""
    rules = target.event.rules
    where = f'"{target.opponent.name}" at {target.event.name}'
    full = target.opponent.full
    highest = rules.rounds * rules.game.highest_payoff
    if isinstance(target.opponent.stated, str) and not part_that_counts:
        raise InputError(
            f"the score for full marks against {where} is within luck; use longer or more matches, or take it out"
        )
    if full is None and not part_that_counts:
        raise InputError(
            f"the reference bot does no better than luck against {where}; give that opponent a score for full marks "
            "with full = ..., or give the rubric a reference that beats it"
        )
    if full is not None and (full_gain <= 0 or full > highest):
        raise InputError(
            f"full = {full:g} can't be the score for full marks against {where}: it should be more than the "
            f"{chance:z,.0f} of a bot that learns nothing, and at most {highest:,}"
        )


def _between_0_and_1(number: float) -> float:
    return max(0, min(number, 1))


def check_within_reach(event: Event, targets: list[Target]) -> None:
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
