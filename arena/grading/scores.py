"""Each bot's scores against a rubric's opponents, with what each opponent's marks take."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from arena.grading.targets import Target, Total
from arena.records import FaultExample, Notice

Totals = Mapping[tuple[str, str, str], Total]
"""By event, bot and the opponent's own name."""


@dataclass(frozen=True)
class Scores:
    """All that a folder of grading matches says about marks."""

    targets: list[Target]
    totals: Totals
    faults: Mapping[str, list[FaultExample]]
    """By student's bot, commonest first. They say nothing of what a hidden opponent did.

    Where the seed is secret, only what `shown_faults` makes of them may be shown.
    """
    notes: tuple[Notice, ...] = ()
    """For the teacher alone."""
    spoiled: Mapping[str, str] = field(default_factory=dict)
    """By student's bot, the fault of a rubric's bot on which its marks would depend. For the teacher alone."""

    def of(self, bot: str) -> list[tuple[Target, Total | None]]:
        """The total is None at an event that the bot did not play."""
        return [(target, self.totals.get((target.event.name, bot, target.opponent.name))) for target in self.targets]
