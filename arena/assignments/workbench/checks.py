"""What the workbench needs to check a bot. It is worked out when the page is written, and pickled into it."""

from dataclasses import dataclass

from arena.games import Game
from arena.grading.targets import Target
from arena.records import Fixture, Limits


@dataclass(frozen=True)
class GradedFixture:
    target: Target
    fixture: Fixture
    """The student's bot is to take the first bot's place."""


@dataclass(frozen=True)
class Checks:
    estimate: list[GradedFixture]
    full: list[GradedFixture]
    limits: Limits
    for_taking_part: float
    for_a_rejected_bot: float
    remark: str
    allow_house_imports: bool
    games_with_tables: list[Game]
    """As house bots get them. Working the tables out takes SciPy."""
    python_version: tuple[int, int]
    """The teacher's."""
