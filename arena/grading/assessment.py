"""One submission's marks, as its author is shown them by `arena check`, the autograder and the workbench."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil, hypot, sqrt

from arena.grading import mark_lines
from arena.grading.advice import EasiestMarks
from arena.grading.scores import Scores
from arena.grading.targets import Target, Total
from arena.records import CheckResult, Notice

_STANDARD_ERRORS = 2.5
_LEAST_MARGIN = 0.01
"""As a part of all the marks. A few matches may all miss a draw that the bot can't handle."""


@dataclass(frozen=True)
class Part:
    """One line of the marks, which is one test on Gradescope."""

    name: str
    score: float
    max_score: float
    output: str


@dataclass(frozen=True)
class Assessment:
    checkup: CheckResult
    parts: list[Part]
    scores: list[Total]
    remark: str = ""
    easiest: EasiestMarks | None = None
    targets: tuple[Target, ...] = ()
    notes: tuple[Notice, ...] = ()
    """For the teacher alone."""
    not_marked: str = ""
    """Why there is no mark, if there is none although the bot breaks no rule."""
    margin: float = 0
    """If it is an estimate from a few of the matches, how many marks it may be off."""

    def advice(self, lessons_are_in: str) -> list[str]:
        """What to do next for more marks."""
        if any(scored.faults for scored in self.scores):
            return ["Fix the fault first. It loses marks for taking part, and against every opponent that it meets."]
        if not self.passed and self.scores:
            return ["It had a fault against a house bot. That lost no marks, but would lose a tournament's match."]
        if self.easiest is None:
            return []
        lesson = self.easiest.lesson
        return [str(self.easiest), f'Read "{lesson.title}" in {lessons_are_in}.'] if lesson else [str(self.easiest)]

    def verdict(self, for_all_the_matches: str) -> str:
        """`for_all_the_matches` says what to do to play them, as in "add --full"."""
        earned = f"{mark_lines.amount(self.score)} out of {mark_lines.amount(self.out_of)}"
        if not self.margin:
            return f"It earns {earned}. {self.remark}".strip()
        estimate = f"That is an estimate from a few matches, and may be off by {mark_lines.amount(self.margin)}"
        return f"It earns about {earned}. {estimate}; to play them all, {for_all_the_matches}. {self.remark}".strip()

    @property
    def score(self) -> float:
        return round(sum(part.score for part in self.parts), 2)

    @property
    def out_of(self) -> float:
        return round(sum(part.max_score for part in self.parts), 2)

    @property
    def passed(self) -> bool:
        return self.checkup.passed and not self.not_marked and not any(scored.faults for scored in self.scores)


def parts_of(scores: Scores, bot: str, for_taking_part: float, absences: Mapping[str, str]) -> list[Part]:
    """A part for taking part, and one for each opponent at each event."""
    taking_part, *events = mark_lines.for_playing(for_taking_part, scores, bot, absences)
    output = taking_part.detail + _first_fault(scores, bot)
    parts = [Part("Plays without faults", taking_part.marks, for_taking_part, output)]
    parts += [Part(line.reason, line.marks, line.most or 0, line.detail) for event in events for line in event.parts]
    return parts


def _first_fault(scores: Scores, bot: str) -> str:
    if bot not in scores.faults:
        return ""
    example = scores.faults[bot][0]
    when = f", in round {example.fault.round}" if example.has_details and example.fault.round >= 0 else ""
    return f" Against {example.opponent}{when}: {example.fault.summary}\n{example.fault.traceback}".rstrip()


def rejected(checkup: CheckResult, marks: float, most: float) -> Assessment:
    """The assessment of a bot that can't be entered."""
    if checkup.start.fault and checkup.start.fault.machines_fault:
        return Assessment(checkup, [], [], not_marked=checkup.rejection)
    traceback = checkup.start.fault.traceback if checkup.start.fault else ""
    output = f"{checkup.name} would be rejected: {checkup.rejection}\n{traceback}".strip()
    return Assessment(checkup, [Part("Enters one bot that starts", min(marks, most), most, output)], [])


def margin_of(scores: Scores, bot: str, for_taking_part: float) -> float:
    """How far an estimate may be from the marks that all the matches give. Nothing if they were all played."""
    played = [(target, total) for target, total in scores.of(bot) if total]
    if all(total.matches >= target.matches_in_full for target, total in played):
        return 0
    matches = sum(total.matches for _, total in played)
    faulty = sum(total.faults for _, total in played) / matches
    by_faults = for_taking_part * _STANDARD_ERRORS * sqrt(faulty * (1 - faulty) / matches)
    all_marks = for_taking_part + sum(target.marks for target in scores.targets)
    margin = hypot(by_faults, *(_margin_against(*each) for each in played)) + _LEAST_MARGIN * all_marks
    return ceil(2 * margin) / 2


def _margin_against(target: Target, total: Total) -> float:
    assert target.span  # Only smooth marks are estimated.
    by_luck = sqrt(total.rounds / total.matches * target.event.rules.game.variance)
    reach = _STANDARD_ERRORS * max(total.deviation, by_luck) / sqrt(total.matches)
    if target.opponent.puzzle is None:
        reach *= sqrt(2)  # The scores that it is set against are estimates too.
    now = target.credit_for(total.mean)
    return target.marks * max(abs(target.credit_for(total.mean + step) - now) for step in (reach, -reach))
