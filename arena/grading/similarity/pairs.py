"""A score for each pair of programs: how much they share of what is neither handed out nor common in the class."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib import resources
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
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
        """The file and number of each of `bot`'s lines on which most of the pieces are in `other` too."""
        shared: Counter[tuple[str, int]] = Counter()
        unshared: Counter[tuple[str, int]] = Counter()
        for feature, place in self.features[bot.name].items():
            if feature in self.features[other.name]:
                shared[place] += 1
            else:
                unshared[place] += 1
        return {place for place in shared if shared[place] > unshared[place]}


def submissions(source: Path) -> tuple[list[Entrant], list[str]]:
    """The students' bots in a results folder, a folder of bots or a zip, and the names of those that can't be read."""
    if not source.exists():
        raise InputError(f'there is no file or folder "{source}"; give a results folder, a folder of bots or a zip')
    if is_results_folder(source) or is_league_folder(source):
        tournament = Reader(students.results_folder(source)).tournament
        entries: Sequence[students.Entry] = (*tournament.entrants, *tournament.rejections)
    else:
        intake = Intake(plugin_bots={})
        intake.add(BotRequest(source))
        entries, _ = intake.name_entries()
    bots = [bot for bot in entries if isinstance(bot, Entrant) and bot.program.is_submitted]
    if not bots:
        raise InputError(f"{source} holds no student's bot that can be read")
    unread = [entry.name for entry in entries if not isinstance(entry, Entrant)]
    return bots, unread


def compare(bots: Sequence[Entrant], starters: Sequence[Path] = ()) -> Comparison:
    """Score every pair of students, and each student with each house bot, ignoring starter code. No code is run."""
    bots = sorted(bots, key=lambda bot: bot.name)
    everyone = [*bots, *_house_bots(taken={bot.name for bot in bots})]
    given_to_all = _handed_out() + [_starter_file(path) for path in starters]
    ignored = {feature for program in given_to_all for feature in program.lines}
    own_features = []
    for bot in everyone:
        lines = Features.of(bot.program).lines
        own_features.append({feature: place for feature, place in lines.items() if feature not in ignored})
    scores = _similarities(own_features)
    pairs = []
    for row, bot in enumerate(bots):
        for column in range(row + 1, len(everyone)):
            similarity = round(float(scores[row, column]), 3)
            pairs.append(Pair(bot, everyone[column], similarity))
    pairs.sort(key=lambda pair: (-pair.similarity, pair.a.name, pair.b.name))
    return Comparison(pairs, {bot.name: features for bot, features in zip(everyone, own_features, strict=True)})


def _similarities(programs: Sequence[Iterable[Feature]]) -> NDArray[np.float64]:
    """A table of how alike each two programs are, from 0 to 1, in which sharing a rare feature counts for most."""
    column_of: dict[Feature, int] = {}
    cells = []
    for row, features in enumerate(programs):
        for feature in features:
            column = column_of.setdefault(feature, len(column_of))
            cells.append((row, column))
    rows, columns = zip(*cells, strict=True)
    # A row for each program and a column for each feature, with 1 where the program has the feature.
    has = sparse.csr_array((np.ones(len(cells)), (rows, columns)), shape=(len(programs), len(column_of)))
    # A feature that only two programs have counts as 1, and one that all have as almost nothing.
    owners = np.maximum(has.sum(axis=0), 2)
    rarity = np.log((len(programs) + 1) / owners) / np.log((len(programs) + 1) / 2)
    shared = (has.multiply(rarity) @ has.T).toarray()
    sizes = shared.diagonal()
    # Divide by a size between the two programs', but nearer the smaller, so that adding code to a copy hides little.
    scale = np.minimum.outer(sizes, sizes) ** 0.7 * np.maximum.outer(sizes, sizes) ** 0.3
    return np.asarray(shared / np.maximum(scale, _SMALLEST))


def _house_bots(taken: set[str]) -> list[Entrant]:
    """The house bots, with "(house)" after any name that a student's bot has taken."""
    intake = Intake(plugins.discover().bots)
    intake.add(BotRequest("house"))
    entries, _ = intake.name_entries()
    bots = []
    for entry in entries:
        if isinstance(entry, Entrant):
            name = f"{entry.name} (house)" if entry.name in taken else entry.name
            bots.append(Entrant(name, entry.program, entry.origin))
    return bots


def _handed_out() -> list[Features]:
    """The features of code that every student is given: the starter, and the examples in the students' manual."""
    texts = [starter.text("bot")]
    for page in resources.files("arena_docs").joinpath("students").iterdir():
        if page.name.endswith(".md"):
            texts += re.findall(r"(?s)```python\n(.*?)```", page.read_text("utf-8"))
    return [Features.of_files([("", text)]) for text in texts]


def _starter_file(path: Path) -> Features:
    """The features of a file given with --starter, and of any files that it writes if it is a notebook."""
    if not path.is_file():
        raise InputError(f'there is no file "{path}"; give --starter a .py or .ipynb file')
    source = sources.read(path.name, file_trees.on_disk(path))
    if source.problem:
        raise InputError(f"--starter {source.problem}")
    # A notebook's bot may itself be one of the files that it writes, and must not be counted twice.
    written = [companion.text for companion in source.companions.values() if companion.text != source.text]
    return Features.of_files([("", text) for text in (source.text, *written)])
