"""Telling a student which marks to go for next."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from arena import challenges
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
    """Nothing once they are all earned. The opponents are then the harder ones that are left to beat, if any are."""
    opponent: str
    """With the event, if several are graded."""
    about: str = ""
    lesson: Lesson | None = None

    def scaled(self, factor: float) -> "EasiestMarks":
        return replace(self, marks=self.marks * factor)

    def __str__(self) -> str:
        if not self.marks:
            harder = f"the house bots that give no marks: {self.opponent}; and then " if self.opponent else ""
            return f"You have the marks against these opponents. Left to beat are {harder}your classmates."
        about = f" How it plays: {self.about}" if self.about else ""
        return f"The easiest marks left are {amount(round(self.marks, 1))} against {self.opponent}.{about}"


def easiest_marks(scores: Scores, bot: str) -> EasiestMarks | None:
    """The easiest opponent with a good part of its marks left or, failing that, the one with the most left."""
    least = _WORTH_SAYING * sum(target.marks for target in scores.targets)
    left = [(target, target.marks * (1 - target.credit(total) if total else 1)) for target, total in scores.of(bot)]
    left = [(target, marks) for target, marks in left if marks > least]
    if not any(target.marks for target in scores.targets):
        return None
    if not left:
        return EasiestMarks(0, ", ".join(_harder_house_bots(scores.targets)))
    if unbeaten := [(target, marks) for target, marks in left if marks >= _WORTH_A_LESSON * target.marks]:
        target, marks = min(unbeaten, key=lambda each: _difficulty(each[0]))
    else:
        target, marks = max(left, key=lambda each: each[1])

    has_several_events = len({each.event.name for each in scores.targets}) > 1
    name = f"{target.opponent.name} at {target.event.name}" if has_several_events else target.opponent.name
    lesson = None if target.opponent.hidden else lesson_for(target.opponent.bot, target.event.rules.game)
    return EasiestMarks(marks, name, target.about, lesson)


def _harder_house_bots(targets: Sequence[Target]) -> list[str]:
    """Those that can be beaten, are too hard for a first check, and give no marks here."""
    ladders = [rung for target in targets for rung in target.event.rules.game.ladder]
    graded = {target.opponent.bot for target in targets}
    harder = [rung.bot for rung in ladders if rung.goal == "beat" and not rung.in_league_check]
    return [bot for bot in dict.fromkeys(harder) if bot not in graded]


def _difficulty(target: Target) -> int:
    """Puzzles, the easier house bots, challenges, the other house bots, the teacher's own, and last the hidden ones."""
    ladder = target.event.rules.game.ladder
    easier = [rung.bot for rung in ladder if rung.in_league_check]
    known = [*PUZZLES, *easier, *challenges.PATHS, *(rung.bot for rung in ladder)]
    if target.opponent.hidden:
        return len(known) + 1
    return known.index(target.opponent.bot) if target.opponent.bot in known else len(known)
