"""Telling the bot in one student's files from its helpers, old versions and tests."""

import math
import posixpath
import re
from dataclasses import replace

from arena.entrants import archives, file_trees, sources
from arena.entrants.course_platforms.downloads import Submission
from arena.entrants.file_sets import HELPER_NAME, FileSet, FoundBot, confidence_of, found_in
from arena.entrants.file_trees import Listing, Tree, Unreadable
from arena.entrants.sources import Source, stem
from arena.formats.convention import Confidence
from arena.records import Origin
from arena.text import listed

_VERSION = re.compile(
    r"(?i)(?:\s*\((\d+)\)|[-_ ]v(?:ersion)?[-_ ]?(\d+)|-(\d+)|[-_ ]+(?:(old|backup|bak|copy)|(final|new|latest)))$"
)
SET_ASIDE = re.compile(r"(?i)(^|/)(old|backups?|archived?|opponents)/")
"""Folders whose bots play only if a student has no other. An assignment hands out its `opponents`."""


def bots_of_student(student: Submission, place: str, several: bool) -> list[FoundBot]:
    """The latest version of a student's bot. With `several`, unrelated bots are all entered."""
    names: tuple[str, ...] = (student.name,)
    if student.student_id:
        names += (f"{student.name} ({student.student_id})",)
    places = [file.place for file in student.files.values() if file.size]
    origin = Origin(
        place=place if several or not places else places[0],
        student_id=student.student_id,
        late=student.late,
        partners=student.partners,
    )
    try:
        listing = archives.with_archives_opened(Listing(student.files), archives.is_zip)
        if not any(map(sources.is_source, listing.tree)):
            # Beside source files, a tar is more likely the bot's data. An archive may also hold just another.
            listing = archives.with_archives_opened(listing, archives.is_archive)
    except Unreadable as error:
        return [FoundBot(names, origin, reason=str(error), used=file_trees.places(student.files))]

    file_set = FileSet(listing.tree)
    mains = _mains(file_set, student.uploads)
    if len(mains) == 1:
        bot = file_set.freeze(mains[0], names, replace(origin, place=mains[0].place), own=True)
        found = [replace(bot, uploaded_later=_later_bots(file_set, mains[0], student.uploads))]
    elif mains and several:
        found = [file_set.freeze(m, _names_within(student.name, m.path), Origin(m.place), own=True) for m in mains]
    else:
        paths = ", ".join(main.path for main in mains)
        too_many = f"several files hold a bot ({paths}); submit only the one to play"
        reason = too_many if mains else _why_there_is_no_bot(listing.tree)
        found = [FoundBot(names, origin, reason=reason, used=file_trees.places(listing.tree))]
    return found_in(listing, found)


def _later_bots(file_set: FileSet, main: Source, uploads: dict[str, int]) -> frozenset[str]:
    """Files sent together are numbered in turn too, so a later number is only a reason for the teacher to look."""
    later = [path for path in file_set.tree if _upload_number(path, uploads) > _upload_number(main.path, uploads)]
    bots = [source.place for source in file_set.candidates(later) if source.fit or source.problem]
    unopened = [file_set.tree[path].place for path in later if archives.is_archive(path)]
    return frozenset(bots + unopened)


def _why_there_is_no_bot(files: Tree) -> str:
    held = [path for path in files if not path.endswith("/")]
    for path in held:
        if not archives.is_archive(path) and (why := sources.why_not_python(path)):
            return f"{path} {why}"
    what = f"only {listed(held, 3)}" if held else "nothing"
    return f"no bot in a .py or .ipynb file was submitted; there is {what}"


def _names_within(folder: str, path: str) -> tuple[str, ...]:
    return (
        f"{folder}/{stem(path)}",
        f"{folder}/{posixpath.join(posixpath.dirname(path), stem(path))}",
        f"{folder}/{path}",
    )


def _mains(file_set: FileSet, uploads: dict[str, int]) -> list[Source]:
    """The files that a student means to be played or, failing that, the one that best explains why none can."""
    candidates = file_set.candidates(list(file_set.tree))
    current = [source for source in candidates if not SET_ASIDE.search(source.path)]
    if not any(source.fit or source.problem for source in current):
        current = candidates
    latest = {_unversioned(source.path): source for source in sorted(current, key=_version)}
    # Of several files with the same text, the first is kept.
    distinct = {(source.text or source.path): source for source in reversed(latest.values())}
    files = list(reversed(distinct.values()))
    imports = {source.path: {helper.path for helper in file_set.helpers(source)} for source in files if source.fit}
    sure = {source.path for source in files if confidence_of(source) == Confidence.SURE}
    # A script that imports the bot to try it out can look a little like a bot itself.
    helpers = {h for path, used in imports.items() for h in used if path in sure or h not in sure}
    unused = [source for source in files if source.path not in helpers] or files
    best = max(map(confidence_of, unused), default=0)
    bots = [source for source in unused if best and confidence_of(source) == best]
    broken = [source for source in unused if source.problem]
    if broken:
        # A broken file's imports can't be read, so its base class would otherwise play in its place.
        bots = [source for source in bots if not HELPER_NAME.fullmatch(stem(source.path))]
    if uploads and (bots or broken):
        return [max(bots + broken, key=lambda source: _upload_number(source.path, uploads))]
    if bots and best == Confidence.SURE:
        return bots
    if broken:
        return broken[:1]
    return bots or unused[:1]


def _upload_number(path: str, uploads: dict[str, int]) -> int:
    """The number of the upload that brought a file, by itself or inside an archive."""
    top_folder = path.split("/")[0]
    archive = next(
        (name for name in uploads if name.rpartition(".")[0] == top_folder and archives.is_archive(name)), ""
    )
    return uploads.get(path, uploads.get(archive, 0))


def _unversioned(path: str) -> str:
    return posixpath.join(posixpath.dirname(path), _VERSION.sub("", stem(path)).lower())


def _version(source: Source) -> float:
    """A number that sorts a file's versions from oldest to newest, by endings such as "_old", "_v2" and "_final"."""
    if (match := _VERSION.search(stem(source.path))) is None:
        return 0
    *numbers, older, newest = match.groups()
    if older:
        return -1
    if newest:
        return math.inf
    return float(next(number for number in numbers if number))
