"""The answer to "which of these two is better?"."""

from dataclasses import dataclass

import pandas as pd

from arena.text import count


@dataclass(frozen=True, repr=False)
class Comparison:
    """`difference` is how much more `a` scores in a match than `b`, with its 95% interval `low` to `high`."""

    a: str
    b: str
    winner: str | None
    difference: float
    low: float
    high: float
    matches: int
    forfeits: int
    seed: str
    trials: pd.DataFrame
    """Each trial's opponent and difference."""
    first_fault: str = ""
    """Whose it was, where and why, if there was any."""

    def __repr__(self) -> str:
        opponents = self.trials["opponent"].nunique()
        head_to_head = self.matches == len(self.trials)
        where = "head to head" if head_to_head else f"against the same {count(opponents, 'opponent')}"
        played = count(self.matches, "match", "matches")
        if self.winner is None:
            said = (
                f"After {played} {where}, neither is shown to be better: {self.a} is {self.difference:+.1f} a match "
                f"on {self.b} (95% interval {self.low:+.1f} to {self.high:+.1f})."
            )
        else:
            loser, sign = (self.b, 1) if self.winner == self.a else (self.a, -1)
            low, high = sorted((sign * self.low, sign * self.high))
            said = (
                f"{self.winner} is better than {loser} {where}, by {sign * self.difference:.1f} a match "
                f"(95% interval {low:.1f} to {high:.1f}, after {played})."
            )
        if self.forfeits:
            said += f" Forfeits decided {self.forfeits} of them; the first was {self.first_fault}"
        return said
