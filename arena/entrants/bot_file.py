"""Telling the file that holds one student's bot from their helpers, old versions and tests."""

import math
import posixpath
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from arena.entrants import starter
from arena.entrants.file_sets import HELPER_NAME, FileSet, confidence_of
from arena.entrants.sources import Source, stem
from arena.formats import own_interface
from arena.formats.convention import Confidence

_VERSION = re.compile(
    r"(?i)(?:\s*\((\d+)\)|[-_ ]v(?:ersion)?[-_ ]?(\d+)|-(\d+)|[-_ ]+(?:(old|backup|bak)|(copy)|(final|new|latest)))$"
)
_OLD = -math.inf
SET_ASIDE = re.compile(r"(?i)(^|/)(old|backups?|archived?|opponents|challenges)/|(^|/)example\.py$")
"""Bots that play only if a student has no other. An assignment hands out the last two folders, and the example."""


@dataclass(frozen=True)
class UploadOrder:
    """When each of a student's files was uploaded. Where the platform doesn't tell, they all came at once."""

    numbers: Mapping[str, int]
    """By the place of the uploaded file, as `Submission.uploads` has them by its path."""

    def number(self, place: str) -> int:
        """That of the upload which brought a file, by itself or inside an archive."""
        return next((number for upload, number in self.numbers.items() if f"{place}/".startswith(f"{upload}/")), 0)

    def is_clearly_later(self, place: str, than: str) -> bool:
        """Canvas numbers the files of one submission in turn, so a small gap may mean that they came together."""
        return self.number(place) - self.number(than) >= max(len(self.numbers), 1)

    def latest(self, files: list[Source]) -> list[Source]:
        """Those of the last upload among them. A name such as bot_old.py is believed, whenever it came."""
        current = [source for source in files if _version(source.path) != _OLD] or files
        last = max((self.number(source.place) for source in current), default=0)
        return [source for source in current if self.number(source.place) == last]

    def not_replaced(self, files: list[Source]) -> list[Source]:
        """Those that came with the latest of them, or may have."""
        latest = self.latest(files)
        return [source for source in files if not self.is_clearly_later(latest[0].place, than=source.place)]


def mains(file_set: FileSet, order: UploadOrder) -> list[Source]:
    """The files that a student may mean to be played or, failing that, the one that best explains why none can."""
    versions: dict[str, list[Source]] = {}
    for source in _candidates(file_set, order):
        versions.setdefault(_family(source), []).append(source)
    latest = [source for alike in versions.values() for source in _latest_versions(alike, order)]
    files = _distinct(_without_helpers(file_set, latest), order)
    playable = [source for source in files if source.fit or source.problem]
    if not playable:
        return ([source for source in files if holds_a_strategy(source)] or files)[:1]
    recent = order.not_replaced(playable)
    last = order.latest(recent)
    if all(source.problem for source in last):
        return last[:1]
    likeliest = _likeliest([source for source in recent if source.fit or source in last])
    chosen = order.latest(likeliest)
    # Two versions of one file are left only if their names and their uploads disagree. Neither can then be chosen.
    rivals = [s for s in likeliest if _family(s) == _family(chosen[0]) and s not in chosen]
    return rivals + chosen if chosen[0].fit else chosen[:1]


def holds_a_strategy(source: Source) -> bool:
    """Whether a file holds a bot, may hold one that can't be read, or holds what was plainly meant as one."""
    return bool(source.fit or source.problem or own_interface.strategy_in(source.outline()))


def _candidates(file_set: FileSet, order: UploadOrder) -> list[Source]:
    """The source files, without those that give way to any other: the ones set aside, and an untouched starter."""
    found = file_set.candidates(list(file_set.tree), with_exported=True)
    current = [source for source in found if not SET_ASIDE.search(source.path)]
    if any(source.fit or source.problem for source in current):
        found = current
    if len(found) > 1:
        own = [source for source in found if not (source.fit and starter.is_untouched(source.text))]
        if len(own) < len(found) and any(map(holds_a_strategy, _without_scripts_for(own, found, file_set))):
            found = own
    by_path = {source.path: source for source in found}
    return [source for source in found if not _has_been_exported(source, by_path, order)]


def _without_scripts_for(own: list[Source], every: list[Source], file_set: FileSet) -> list[Source]:
    """A script that imports the starter, and is no bot itself, only tries the starter out."""
    starters = {source.path for source in every} - {source.path for source in own}
    return [
        source
        for source in own
        if confidence_of(source) == Confidence.SURE or starters.isdisjoint(h.path for h in file_set.helpers(source))
    ]


def _has_been_exported(notebook: Source, files: Mapping[str, Source], order: UploadOrder) -> bool:
    script = files.get(notebook.path.removesuffix(".ipynb") + ".py")
    return script is not None and not order.is_clearly_later(notebook.place, than=script.place)


def _latest_versions(versions: list[Source], order: UploadOrder) -> list[Source]:
    """The last uploaded, and the latest by name among those that may have come with it. Usually they are one file."""
    last_uploaded = _latest_by_name(order.latest(versions))
    by_name = _latest_by_name(order.not_replaced(versions))
    if _version(by_name[0].path) == _version(last_uploaded[0].path):
        return last_uploaded
    return by_name + last_uploaded


def _latest_by_name(versions: list[Source]) -> list[Source]:
    latest = max(_version(source.path) for source in versions)
    return [source for source in versions if _version(source.path) == latest]


def _without_helpers(file_set: FileSet, files: list[Source]) -> list[Source]:
    imports = {source.path: {helper.path for helper in file_set.helpers(source)} for source in files if source.fit}
    sure = {source.path for source in files if confidence_of(source) == Confidence.SURE}
    # A script that imports the bot to try it out can look a little like a bot itself.
    scripts = {path for path, used in imports.items() if path not in sure and used & sure}
    helpers = {helper for path, used in imports.items() for helper in used if path in sure or helper not in sure}
    return [source for source in files if source.path not in helpers | scripts] or files


def _distinct(files: Iterable[Source], order: UploadOrder) -> list[Source]:
    """Of several files with the same text, the last uploaded is kept, or else the first."""
    kept: dict[str, Source] = {}
    for source in sorted(files, key=lambda source: -order.number(source.place)):
        kept.setdefault(source.text or source.path, source)
    return sorted(kept.values(), key=lambda source: source.path)


def _likeliest(files: list[Source]) -> list[Source]:
    """Of files that each hold a bot or can't be read, those to choose from."""
    best = max(map(confidence_of, files))
    bots = [source for source in files if source.fit and confidence_of(source) == best]
    broken = [source for source in files if source.problem]
    if not broken:
        return bots
    # A broken file's imports can't be read, so its base class would otherwise play in its place.
    bots = [source for source in bots if not HELPER_NAME.fullmatch(stem(source.path))]
    return bots if bots and best == Confidence.SURE else broken


def is_marked_old(path: str) -> bool:
    """Whether its name or its folder says that it is not the one to play."""
    return _version(path) == _OLD or bool(SET_ASIDE.search(path))


def _family(source: Source) -> str:
    return posixpath.join(posixpath.dirname(source.path), unversioned(source.path))


def unversioned(path: str) -> str:
    """What the versions of a file have in common: "bot" for "work/Bot_v2.py"."""
    return _VERSION.sub("", stem(path)).lower()


def _version(path: str) -> float:
    """A number that sorts a file's versions from oldest to newest, by endings such as "_old", "_v2" and "_final"."""
    if (match := _VERSION.search(stem(path))) is None:
        return 0
    *numbers, old, copy, newest = match.groups()
    if old:
        return _OLD
    if copy:
        return -1
    if newest:
        return math.inf
    return float(next(number for number in numbers if number))
