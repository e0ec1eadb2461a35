"""A score for each pair of programs: how much they share of what is neither handed out nor common in the class."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import resources
from pathlib import Path

import numpy as np
from scipy import sparse

from arena import plugins
from arena.entrants import file_trees, sources, starter
from arena.entrants.intake import BotRequest, Intake
from arena.errors import InputError
from arena.grading import students
from arena.grading.similarity.features import Feature, Features
from arena.records import Entrant
from arena.store import Reader
from arena.store.folders import is_league_folder, is_results_folder

_SMALLEST = 40
"""Sharing fewer pieces than this, about three lines' worth, is weak evidence even if it is all that two bots have."""


@dataclass(frozen=True)
class Pair:
    a: Entrant
    b: Entrant
    similarity: float


@dataclass(frozen=True)
class Comparison:
    pairs: list[Pair]
    """Most alike first."""
    features: dict[str, dict[Feature, tuple[str, int]]]
    """By bot, its own pieces with their files and lines."""

    def shared_lines(self, bot: Entrant, other: Entrant) -> set[tuple[str, int]]:
        """The lines on which most of a bot's own pieces are in the other too."""
        balance: dict[tuple[str, int], int] = {}
        for feature, place in self.features[bot.name].items():
            balance[place] = balance.get(place, 0) + (1 if feature in self.features[other.name] else -1)
        return {place for place, lead in balance.items() if lead > 0}


def submissions(source: Path) -> tuple[list[Entrant], list[str]]:
    """The students' bots in a results folder, a folder of bots or a zip, and the names of those that can't be read."""
    if not source.exists():
        raise InputError(f'there is no file or folder "{source}"; give a results folder, a folder of bots or a zip')
    if is_results_folder(source) or is_league_folder(source):
        tournament = Reader(students.results_folder(source)).tournament
        entries: Sequence[students.Entry] = (*tournament.entrants, *tournament.rejections)
    else:
        (intake := Intake({})).add(BotRequest(source))
        entries, _ = intake.name_entries()
    bots = [bot for bot in entries if isinstance(bot, Entrant) and bot.program.is_submitted]
    if not bots:
        raise InputError(f"{source} holds no student's bot that can be read")
    return bots, [entry.name for entry in entries if not isinstance(entry, Entrant)]


def compare(bots: Sequence[Entrant], starters: Sequence[Path] = ()) -> Comparison:
    """Every pair of students, and each student with each house bot. No code is run."""
    bots = sorted(bots, key=lambda bot: bot.name)
    everyone = [*bots, *_house_bots({bot.name for bot in bots})]
    given = {feature for each in (*_handed_out(), *map(_starter_file, starters)) for feature in each.lines}
    own = [{f: place for f, place in Features.of(bot.program).lines.items() if f not in given} for bot in everyone]
    numbers: dict[Feature, int] = {}
    cells = [(row, numbers.setdefault(f, len(numbers))) for row, features in enumerate(own) for f in features]
    has = sparse.csr_array((np.ones(len(cells)), tuple(zip(*cells, strict=True))), (len(own), len(numbers)))
    # A piece that only two programs have counts as 1, and one that all have as almost nothing.
    rarity = np.log((len(own) + 1) / np.maximum(has.sum(axis=0), 2)) / np.log((len(own) + 1) / 2)
    shared = (has.multiply(rarity) @ has.T).toarray()
    sizes = shared.diagonal()
    # Between the two sizes, but nearer the smaller, so that adding code hides little.
    scale = np.minimum.outer(sizes, sizes) ** 0.7 * np.maximum.outer(sizes, sizes) ** 0.3
    scores = shared / np.maximum(scale, _SMALLEST)
    pairs = [
        Pair(a, b, round(float(scores[row, at]), 3))
        for row, a in enumerate(bots)
        for at, b in enumerate(everyone[row + 1 :], row + 1)
    ]
    pairs.sort(key=lambda pair: (-pair.similarity, pair.a.name, pair.b.name))
    return Comparison(pairs, {bot.name: features for bot, features in zip(everyone, own, strict=True)})


def _house_bots(taken: set[str]) -> list[Entrant]:
    (intake := Intake(plugins.discover().bots)).add(BotRequest("house"))
    found = [bot for bot in intake.name_entries()[0] if isinstance(bot, Entrant)]
    return [Entrant(f"{b.name} (house)" if b.name in taken else b.name, b.program, b.origin) for b in found]


def _handed_out() -> list[Features]:
    """The starter, and every bot in the students' pages of the manual."""
    pages = [
        page.read_text("utf-8")
        for page in resources.files("arena_docs").joinpath("students").iterdir()
        if page.name.endswith(".md")
    ]
    texts = [starter.text("bot"), *(code for page in pages for code in re.findall(r"(?s)```python\n(.*?)```", page))]
    return [Features.of_files([("", text)]) for text in texts]


def _starter_file(path: Path) -> Features:
    if not path.is_file():
        raise InputError(f'there is no file "{path}"; give --starter a .py or .ipynb file')
    if (source := sources.read(path.name, file_trees.on_disk(path))).problem:
        raise InputError(f"--starter {source.problem}")
    return Features.of_files(
        [
            ("", each.text)
            for each in (source, *source.companions.values())
            if each is source or each.text != source.text
        ]
    )
