"""One opponent that marks are given against."""

from dataclasses import dataclass

from arena.grading.puzzles import PUZZLES, Puzzle, guessed_in


@dataclass(frozen=True)
class GradedOpponent:
    """One of a rubric's `opponents`, which has a weight, or an `[[opponent]]`, which has marks of its own."""

    name: str
    bot: str
    """As the rubric names it: an installed bot or a file."""
    weight: float = 0
    own_marks: float = 0
    hidden: bool = False
    stated: float | str | None = None
    """What earns full marks, if the rubric says: a mean score, or a share of the rounds such as "75%"."""
    matches: int | None = None

    @property
    def full(self) -> float | None:
        """The mean score for full marks, if the rubric states it."""
        return None if isinstance(self.stated, str) else self.stated

    @property
    def puzzle(self) -> Puzzle | None:
        """What its full marks are worked out from, if no bot has to play for them."""
        if isinstance(self.stated, str):
            return guessed_in(float(self.stated.removesuffix("%")) / 100)
        return PUZZLES.get(self.bot)

    def is_smooth(self, credit: str) -> bool:
        """Whether its marks grow with the score, given the rubric's `credit`. Otherwise they are all or nothing."""
        return credit == "smooth" or self.full is not None or self.puzzle is not None
