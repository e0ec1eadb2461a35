"""Telling a student which marks to go for next."""

from dataclasses import dataclass, replace

from arena.grading.mark_lines import amount
from arena.grading.puzzles import PUZZLES
from arena.grading.scores import Scores
from arena.grading.targets import Target
from arena.lessons import Lesson, lesson_for

_WORTH_A_LESSON = 0.2
"""With less than this part of its marks left, an opponent is as good as beaten while others have more."""
_WORTH_SAYING = 0.01
"""As a part of all the marks for opponents."""


@dataclass(frozen=True)
class EasiestMarks:
    marks: float
    opponent: str
    """With the event, if several are graded."""
    about: str = ""
    lesson: Lesson | None = None

    def scaled(self, factor: float) -> "EasiestMarks":
        return replace(self, marks=self.marks * factor)

    def __str__(self) -> str:
        about = f" How it plays: {self.about}" if self.about else ""
        return f"The easiest marks left are {amount(round(self.marks, 1))} against {self.opponent}.{about}"


def easiest_marks(scores: Scores, bot: str) -> EasiestMarks | None:
    """The easiest opponent with a good part of its marks left or, failing that, the one with the most left."""
    least = _WORTH_SAYING * sum(target.marks for target in scores.targets)
    left = [(target, target.marks * (1 - target.credit(total) if total else 1)) for target, total in scores.of(bot)]
    left = [(target, marks) for target, marks in left if marks > least]
    if not left:
        return None
    if unbeaten := [(target, marks) for target, marks in left if marks >= _WORTH_A_LESSON * target.marks]:
        target, marks = min(unbeaten, key=lambda each: _difficulty(each[0]))
    else:
        target, marks = max(left, key=lambda each: each[1])

    has_several_events = len({each.event.name for each in scores.targets}) > 1
    name = f"{target.opponent.name} at {target.event.name}" if has_several_events else target.opponent.name
    lesson = None if target.opponent.hidden else lesson_for(target.opponent.bot, target.event.rules.game)
    return EasiestMarks(marks, name, target.about, lesson)


def _difficulty(target: Target) -> int:
    """The puzzles come first, then the house bots, then the teacher's own, and last the hidden ones."""
    known = [*PUZZLES, *(rung.bot for rung in target.event.rules.game.ladder)]
    if target.opponent.hidden:
        return len(known) + 1
    return known.index(target.opponent.bot) if target.opponent.bot in known else len(known)
