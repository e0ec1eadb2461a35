"""The code that the puzzles' lessons lead every student to write, which is no sign of copying.

The solutions are never installed. lesson_pieces.json has only their pieces' checksums.
To write it again after changing a lesson, run: python -m benchmarks.lesson_pieces
"""

import json
from collections.abc import Set
from functools import cache
from importlib import resources

from arena.lessons import LESSONS_PAGE
from arena.similarity.features import Feature, Features
from arena.similarity.handed_out import examples_in

_ENOUGH_OF_THE_SCOREBOARD = 1 / 3


def scoreboard() -> str:
    """The bot that the lessons print and then add to."""
    return examples_in(resources.files("arena_docs").joinpath(LESSONS_PAGE))[0]


def from_the_lessons(features: Set[Feature]) -> set[Feature]:
    """Those of a bot's features that the lessons explain. A bot that isn't built on their scoreboard has none."""
    printed, solved = _features()
    if len(printed.intersection(features)) < _ENOUGH_OF_THE_SCOREBOARD * len(printed):
        return set()
    return (printed | solved).intersection(features)


@cache
def _features() -> tuple[set[Feature], set[Feature]]:
    printed = set(Features.of_files([("", scoreboard())]).lines)
    solved = json.loads(resources.files(__package__).joinpath("lesson_pieces.json").read_bytes())
    return printed, {(piece, occurrence) for piece, occurrence in solved}
