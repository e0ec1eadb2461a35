"""A score for each pair of programs: how much they share of what is neither handed out nor common in the class."""

from collections import Counter
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from arena import plugins, students_in_results
from arena.accounting import Reason, left_out
from arena.entrants import identical_bots, imported_bots
from arena.entrants.identical_bots import Contents, Identical
from arena.entrants.intake import BotRequest, Intake
from arena.errors import InputError
from arena.records import Entrant, Notice, Rejection
from arena.similarity.authors import authors, with_ids
from arena.similarity.features import Feature, Features
from arena.similarity.handed_out import given_to_everyone, starter_file, unchanged_bots
from arena.similarity.lesson_code import from_the_lessons, scoreboard
from arena.store import Reader
from arena.store.folders import is_league_folder, is_results_folder
from arena.text import shorten

CLOSE_MATCH = 0.5
"""The score from which two bots closely match. In benchmarks/similar.py, independent bots score at most 0.31."""
_SAME_AS_GIVEN = (
    f"Each of these has a match that is {Identical.CODE_BUT_NUMBERS.value}, "
    "but scores 0, since that code is from the starter or the lessons"
)
_LONGEST_REASON = 200
_SMALLEST = 40
"""Sharing fewer pieces than this, about three lines' worth, is weak evidence even if it is all that two bots have."""


@dataclass(frozen=True)
class Pair:
    a: Entrant
    b: Entrant
    similarity: float
    identical: Identical | None = None

    @property
    def names(self) -> frozenset[str]:
        return frozenset([self.a.name, self.b.name])


def closely_matches(pair: Pair) -> bool:
    """Whether two bots are so alike that a person should read them."""
    return bool(pair.identical) or pair.similarity >= CLOSE_MATCH


@dataclass(frozen=True)
class Comparison:
    pairs: list[Pair]
    """Most alike first."""
    features: dict[str, dict[Feature, tuple[str, int]]]
    """By bot, its own pieces with their files and lines."""
    notices: list[Notice]
    """What the pairs can't show."""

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


def submissions(source: Path) -> tuple[list[Entrant], list[Notice]]:
    """The students' bots in a results folder, a folder of bots or a zip, and notices that name all else in it."""
    if not source.exists():
        raise InputError(f'there is no file or folder "{source}"; give a results folder, a folder of bots or a zip')
    if is_results_folder(source) or is_league_folder(source):
        tournament = Reader(students_in_results.results_folder(source)).tournament
        entries: Sequence[students_in_results.Entry] = (*tournament.entrants, *tournament.rejections)
        # The files that the run left out are named only in its notices.
        stored = _without_notices_of_copies(tournament.notices, entries)
        notices = [replace(notice, text=f"from the run: {notice.text}") for notice in stored if not notice.bot]
    else:
        intake = Intake(plugin_bots={})
        intake.add(BotRequest(source))
        entries, notices = intake.name_entries()
        notices = _without_notices_of_copies(notices, entries)
    bots = [bot for bot in entries if isinstance(bot, Entrant) and bot.program.is_submitted]
    bots = [bot for bot in bots if not bot.program.erased]
    if not bots:
        raise InputError(f"{source} holds no student's bot that can be read")
    house_bots = [bot for bot in entries if isinstance(bot, Entrant) and bot.program.is_house]
    given = {entry: with_ids(entry) for entry in entries}
    return bots, notices + left_out(source.resolve().name, "bot", given, {*bots, *house_bots}, _why_not_compared)


def _without_notices_of_copies(notices: Sequence[Notice], entries: Sequence[students_in_results.Entry]) -> list[Notice]:
    """Intake's own check for copies knows nothing of starter code, or of which bots are one student's."""
    entrants = [entry for entry in entries if isinstance(entry, Entrant)]
    of_copies = identical_bots.notices(entrants) + imported_bots.notices(entrants)
    return [notice for notice in notices if notice not in of_copies]


def _why_not_compared(entry: students_in_results.Entry) -> Reason:
    if students_in_results.is_erased(entry):
        return Reason("erased", harmless=True)
    if isinstance(entry, Rejection):
        first_line = entry.reason.partition("\n")[0]
        return Reason(f"rejected, so not compared: {shorten(first_line, _LONGEST_REASON)}")
    return Reason("not submitted as a file, so not compared", harmless=True)


def earlier_submissions(sources: Sequence[Path], taken: Set[str]) -> tuple[list[Entrant], list[Notice]]:
    """Earlier years' bots, each named after its source too. `taken` are the names in this year's class."""
    bots: dict[str, Entrant] = {}
    notices = []
    for source in {source.resolve(): source for source in sources}.values():
        found, on_the_rest = submissions(source)
        notices += [replace(notice, text=f"{source}: {notice.text}") for notice in on_the_rest]
        for bot in found:
            name = f"{bot.name} (earlier, in {source})"
            while name in taken or name in bots:
                name += " again"
            bots[name] = replace(bot, name=name)
    return list(bots.values()), notices


def compare(bots: Sequence[Entrant], starters: Sequence[Path] = (), earlier: Sequence[Entrant] = ()) -> Comparison:
    """Score each bot with every other student's, each `earlier` bot and each house bot. No code is run."""
    bots = sorted(bots, key=lambda bot: bot.name)
    everyone = [*bots, *earlier, *_house_bots(taken={bot.name for bot in (*bots, *earlier)})]
    handed_out = given_to_everyone() + [starter_file(path) for path in starters]
    features = _own_features(everyone, handed_out)
    scores = _similarities(list(features.values()))
    unchanged = {bot.name for bot in unchanged_bots(everyone, [*chain(*handed_out), scoreboard()])}
    contents = {bot.name: Contents.of(bot.program, known_shapes={}) for bot in everyone}
    authors_of = authors(bots)
    pairs = []
    with_own_bots: set[str] = set()
    same_as_given: set[str] = set()
    for row, bot in enumerate(bots):
        for column, other in enumerate(everyone[row + 1 :], row + 1):
            if authors_of[bot.name].intersection(authors_of.get(other.name, ())):
                with_own_bots |= {bot.name, other.name}
                continue
            similarity = round(float(scores[row, column]), 3)
            identical = contents[bot.name].how_identical(contents[other.name])
            if identical and not bot.program.is_python:
                similarity = 0 if bot.name in unchanged else 1.0
            if identical:
                # Two students may well change the same number in the starter, or follow the same lesson.
                is_by_chance = similarity == 0 and identical is not Identical.FILES
                if is_by_chance or bot.name in unchanged or other.name in unchanged:
                    same_as_given |= {bot.name, other.name}
                    identical = None
            pairs.append(Pair(bot, other, similarity, identical))
    pairs.sort(key=lambda pair: (-pair.similarity, pair.a.name, pair.b.name))

    notices = [Notice(f"{with_ids(bot)} {deed}") for bot in bots if (deed := imported_bots.house_import(bot.program))]
    notices += _remark("Only code that was handed out, which is not copying", bots, unchanged)
    notices += _remark(_SAME_AS_GIVEN, bots, same_as_given - unchanged)
    in_other_languages = {bot.name for bot in bots if not bot.program.is_python} - unchanged
    notices += _remark("Not Python, so only a whole copy of these would be found", bots, in_other_languages)
    notices += _remark("Not paired with the same student's other bots", bots, with_own_bots)
    return Comparison(pairs, features, notices)


def _remark(text: str, bots: Sequence[Entrant], names: set[str]) -> list[Notice]:
    """A remark that lists the bots with these names, if there are any."""
    named = [with_ids(bot) for bot in bots if bot.name in names]
    return [Notice.remark(f"{text}: {', '.join(named)}")] if named else []


def _own_features(
    bots: Sequence[Entrant], handed_out: Sequence[list[str]]
) -> dict[str, dict[Feature, tuple[str, int]]]:
    """By bot, the features that were not handed out. `handed_out` has the text of each file of each program."""
    ignored: set[Feature] = set()
    for texts in handed_out:
        ignored.update(_features_of_texts(tuple(texts)).lines)
    own = {}
    for bot in bots:
        lines = _features_of(bot.program).lines
        explained = ignored | from_the_lessons(lines.keys())
        own[bot.name] = {feature: place for feature, place in lines.items() if feature not in explained}
    return own


# Every comparison reads the same house bots and handed-out code.
_features_of = lru_cache(64)(Features.of)


@lru_cache(128)
def _features_of_texts(texts: tuple[str, ...]) -> Features:
    return Features.of_files([("", text) for text in texts])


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
