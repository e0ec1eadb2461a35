"""Telling the bots in a set of files from their helpers, old versions and tests."""

import math
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from arena.entrants import archives, course_platforms, file_trees, freezing, sources
from arena.entrants.course_platforms.downloads import Download, Submission, could_be_a_submission
from arena.entrants.file_trees import Listing, Tree, Unreadable
from arena.entrants.shapes import Shape
from arena.entrants.sources import Source, stem
from arena.formats import native
from arena.formats.convention import Confidence
from arena.records import Origin, Program
from arena.text import listed

_NEVER_A_BOT = re.compile(r"(?i)(^|/)(tests?/|test_[^/]*$|[^/]*_tests?\.py$|(tests?|conftest|setup)\.py$)")
_HELPER_NAME = re.compile(
    r"(?i)(\w+_)?(helpers?|utils?)(_\w+)?|utilities|players?|base(_\w+)?|common|lib|tools|constants|__init__"
)
_NOT_A_STUDENT = re.compile(r"(?i)tests?|data|docs?|results|models?|assets|images|build|dist|.*\.egg-info")
_VERSION = re.compile(
    r"(?i)(?:\s*\((\d+)\)|[-_ ]v(?:ersion)?[-_ ]?(\d+)|-(\d+)|[-_ ]+(?:(old|backup|bak|copy)|(final|new|latest)))$"
)
_DEEPEST_DOWNLOAD = 3
"""How many folders and archives deep a download is looked for."""
SET_ASIDE = re.compile(r"(?i)(^|/)(old|backups?|archived?|opponents)/")
"""Folders whose bots play only if a student has no other. An assignment hands out its `opponents`."""


@dataclass(frozen=True)
class FoundBot:
    """A bot, or the reason why a submission has none. `names` are in order of preference."""

    names: tuple[str, ...]
    origin: Origin
    program: Program | None = None
    reason: str = ""
    borrowed: tuple[str, ...] = ()
    """The places of its helper modules."""
    holds_player: bool = False
    """Whether its file is someone's entry even if it is refused, so that nobody else may import it."""
    remark: str = ""
    """What its author should know of how it was read."""
    used: frozenset[str] = frozenset()
    """The places of the files that it is made of or, if it is rejected, that were rejected with it."""
    submitted: frozenset[str] = frozenset()
    """The places of all the files in its author's own submission, with their archives opened."""
    uploaded_later: frozenset[str] = frozenset()
    """The places of those among them that came after the file that plays, and may hold a bot too."""
    opened: frozenset[str] = frozenset()
    passed_over: frozenset[str] = frozenset()
    """These two are the places of what was in the archives that were opened to find it, as a `Listing` has them."""
    superseded: frozenset[str] = frozenset()
    platform_files: frozenset[str] = frozenset()
    """These two are the places of what its platform's download held besides submissions, as a `Download` has them."""
    shapes: dict[str, Shape] = field(default_factory=dict)
    """Of the program's modules, by path, so that the search for copies need not parse them again."""


class FileSet:
    """Files that can see one another, each parsed once."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._read: dict[str, Source] = {}

    def source(self, path: str) -> Source | None:
        if path in self.tree and path not in self._read:
            self._read[path] = sources.read(path, self.tree[path])
        return self._read.get(path)

    def candidates(self, paths: list[str]) -> list[Source]:
        """The source files that could be bots. A notebook gives way to the script exported from it."""
        exported = {path for path in paths if path.endswith(".ipynb") and f"{path.removesuffix('.ipynb')}.py" in paths}
        wanted = [path for path in paths if sources.is_source(path) and path not in exported]
        found = [source for path in wanted if (source := self.source(path))]
        return [s for s in found if not _NEVER_A_BOT.search(s.path) or _is_lone_bot(s)]

    def helpers(self, main: Source) -> list[Source]:
        return freezing.helpers_of(main, self.source)

    def freeze(
        self, main: Source, names: tuple[str, ...], origin: Origin, entry: str = "", own: bool = False
    ) -> FoundBot:
        """`own` says that the files are all one student's, so that the bot may have the data files it names."""
        helpers = self.helpers(main)
        found = FoundBot(
            names,
            origin,
            holds_player=bool(main.fit) and not _is_helper(main, imported=True),
            used=frozenset(source.place for source in (main, *helpers)),
            submitted=file_trees.places(self.tree) if own else frozenset(),
        )
        try:
            program = freezing.freeze(main, entry, helpers, self._data([main, *helpers]) if own else {})
            found = replace(found, remark=freezing.what_is_skipped(main, program))
        except Unreadable as error:
            return replace(found, reason=str(error))
        except RecursionError:
            return replace(found, reason=f"{main.path} is too deeply nested for the arena to read")
        data = {self.tree[path].place for path, _ in program.files if path in self.tree and not sources.is_source(path)}
        borrowed = tuple(helper.place for helper in helpers if helper.place != main.place)
        shapes = {source.path: source.shape for source in (main, *helpers) if source.shape}
        return replace(found, program=program, borrowed=borrowed, used=found.used | data, shapes=shapes)

    def _data(self, modules: list[Source]) -> dict[str, bytes]:
        files = {path: file for path, file in self.tree.items() if not (sources.is_source(path) or path.endswith("/"))}
        strings = {text for module in modules for text in module.outline().strings} if files else set()
        named = {part for text in strings if len(text) < 260 for part in re.split(r"[/\\]", text)} - {""}
        data: dict[str, bytes] = {}
        for path, file in files.items():
            # Past the limit, one file is enough for `freeze` to refuse the bot.
            if named & set(path.split("/")[-2:]) and sum(map(len, data.values())) <= freezing.LARGEST_BOT:
                try:
                    data[path] = file.read()
                except Unreadable as error:
                    raise Unreadable(f"{path} {error}") from None
        return data


def _is_lone_bot(source: Source) -> bool:
    """Someone's test_bot.py may be a bot that they were testing with, rather than a test."""
    tests = any(name.lower().startswith("test") for name in source.outline().bound)
    return "/" not in source.path and _confidence(source) == Confidence.SURE and not tests


def _confidence(source: Source) -> int:
    return source.fit[1].confidence if source.fit else 0


def in_tree(tree: Tree, label: str, place: str) -> list[FoundBot]:
    """Every bot in a folder or zip, and every submission in it that has none."""
    while True:
        download = course_platforms.sort_by_student(tree)
        folders = file_trees.top_folders(tree)
        loose = [path for path in tree if "/" not in path and could_be_a_submission(path)]
        if download.students or loose or len(folders) != 1:
            break
        # Everything is inside one folder, so look there instead.
        label = folders[0]
        tree = file_trees.below(tree, label)
        place = f"{place}/{label}"
    return _of_students(download, place) + _in_plain_folder(download.rest, label, place)


def _of_students(download: Download, place: str) -> list[FoundBot]:
    """Each student's bot. The first also records the download's other files, so that they are accounted for."""
    found = []
    for student in download.students:
        own_place = f"{place}/{student.folder}" if student.folder else place
        found += _of_student(student, own_place, several=False)
    if found:
        superseded = file_trees.places(download.superseded)
        found[0] = replace(found[0], superseded=superseded, platform_files=file_trees.places(download.platform_files))
    return found


def _download_in(files: Tree, depth: int = _DEEPEST_DOWNLOAD) -> bool:
    """Whether a course platform's download is among these files, or in a folder or archive below them.

    One student could give a file a name in a platform's style by chance, so it takes two students.
    """
    if len(course_platforms.sort_by_student(files).students) > 1:
        return True
    return depth > 0 and any(_download_in(inner, depth - 1) for inner in _folders_and_archives(files))


def _folders_and_archives(files: Tree) -> Iterator[Tree]:
    for name in file_trees.top_folders(files):
        yield file_trees.below(files, name)
    for path, file in files.items():
        if "/" not in path and archives.is_archive(path):
            with suppress(Unreadable):
                yield archives.of_archive(file).tree


def _in_inner_download(name: str, files: Tree, place: str) -> list[FoundBot] | None:
    """The bots in a folder or an archive, if it holds a class's download; None if it is one student's."""
    listing = Listing(files)
    if name in files and archives.is_archive(name):
        try:
            listing = archives.of_archive(files[name])
        except Unreadable:
            return None
    if not _download_in(listing.tree):
        return None
    return _found_in(listing, in_tree(listing.tree, stem(name), place))


def _found_in(listing: Listing, bots: list[FoundBot]) -> list[FoundBot]:
    """The bots, with a record of what the archives that they came from held, so that all of it is accounted for."""
    first, *rest = bots
    opened = first.opened | file_trees.places(listing.tree)
    return [replace(first, opened=opened, passed_over=first.passed_over.union(listing.passed_over)), *rest]


def as_one_submission(tree: Tree, label: str, place: str) -> FoundBot:
    """The bot in a folder or zip that is known to be one student's."""
    return _of_student(Submission(label, "", files=tree), place, several=False)[0]


def _in_plain_folder(tree: Tree, label: str, place: str) -> list[FoundBot]:
    """Each loose file is a bot of its own, and each folder or zip is one student's."""
    file_set = FileSet(tree)
    loose = file_set.candidates([path for path in tree if "/" not in path])
    imported = {helper.path for source in loose if source.fit for helper in file_set.helpers(source)}
    bots = [source for source in loose if not _is_helper(source, source.path in imported)]
    packages = {path.partition("/")[0] for path in imported if "/" in path}
    folders = {name: file_trees.below(tree, name) for name in file_trees.top_folders(tree)}
    folders = {name: files for name, files in folders.items() if name not in packages or _has_a_bot(files)}
    folders |= {path: {path: file} for path, file in tree.items() if "/" not in path and archives.is_archive(path)}
    found = []
    for name, files in folders.items():
        if in_download := _in_inner_download(name, files, f"{place}/{name}"):
            found += in_download
            continue
        theirs = _of_student(Submission(stem(name), "", files=files), f"{place}/{name}", several=True)
        found += [bot for bot in theirs if bot.program or not _NOT_A_STUDENT.fullmatch(name)]
    if not any(bot.program for bot in found) and (main := _only_bot(file_set, bots)):
        # One bot's own folder: its data is its own, and the scripts that drive it are not submissions.
        bots = [source for source in bots if source.path not in _test_scripts(file_set, bots, main)]
        own = [file_set.freeze(s, file_names(s.path, label), Origin(s.place), own=s is main) for s in bots]
        data = {place for bot in own for place in bot.used}
        return own + [bot for bot in found if archives.is_zip(bot.origin.place) or bot.origin.place not in data]
    students = {name for name in folders if name in packages}
    shared = FileSet({path: file for path, file in tree.items() if path.partition("/")[0] not in students})
    loose_bots = [shared.freeze(source, file_names(source.path, label), Origin(source.place)) for source in bots]
    return loose_bots + found + _not_python(tree, label)


def _not_python(tree: Tree, label: str) -> list[FoundBot]:
    """A rejection for each loose file that is a program in another language, or an archive that can't be opened."""
    found = []
    for path, file in tree.items():
        if "/" not in path and not archives.is_archive(path) and (why := sources.why_not_python(path)):
            names = (path.partition(".")[0], f"{label}/{path}")
            found.append(FoundBot(names, Origin(file.place), reason=f"{path} {why}", used=frozenset([file.place])))
    return found


def _only_bot(file_set: FileSet, files: list[Source]) -> Source | None:
    """The one file with a player in it, not counting the sparring partners that it is tried against."""
    players = sorted((source for source in files if source.fit), key=_confidence)
    if not players:
        return None
    harness = _test_scripts(file_set, files, players[-1])
    return players[-1] if all(source.path in harness for source in players[:-1]) else None


def _test_scripts(file_set: FileSet, files: list[Source], main: Source) -> set[str]:
    """The scripts that import a bot without being one, and the collections of opponents that they import."""
    paths: set[str] = set()
    for script in (source for source in files if not source.fit):
        used = file_set.helpers(script)
        if main.path in [source.path for source in used] and not freezing.inherited(script.outline(), used):
            paths |= {script.path, *(s.path for s in used if s.path != main.path and _is_helper(s, imported=True))}
    return paths


def _has_a_bot(files: Tree) -> bool:
    return any(s.fit and not _is_helper(s, imported=True) for s in FileSet(files).candidates(list(files)))


def _is_helper(source: Source, imported: bool) -> bool:
    """In a shared folder, importing a rival must not make a helper of it."""
    generic = bool(_HELPER_NAME.fullmatch(stem(source.path)))
    if not imported:
        return generic and not source.fit and not source.problem
    if source.problem:
        return generic
    if generic or not source.fit:
        return True
    if _confidence(source) == Confidence.SURE:
        return False
    return source.outline().functions.keys().isdisjoint(native.FUNCTIONS)


def file_names(path: str, folder: str) -> tuple[str, ...]:
    """A file's stem; and for when that is taken, names that tell it from the other."""
    file = posixpath.basename(path)
    with_folder = (f"{folder}/{stem(path)}", f"{folder}/{file}")
    return with_folder if stem(path) == "__init__" else (stem(path), *with_folder)


def _of_student(student: Submission, place: str, several: bool) -> list[FoundBot]:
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
    return _found_in(listing, found)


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
    sure = {source.path for source in files if _confidence(source) == Confidence.SURE}
    # A script that imports the bot to try it out can look a little like a bot itself.
    helpers = {h for path, used in imports.items() for h in used if path in sure or h not in sure}
    unused = [source for source in files if source.path not in helpers] or files
    best = max(map(_confidence, unused), default=0)
    bots = [source for source in unused if best and _confidence(source) == best]
    broken = [source for source in unused if source.problem]
    if broken:
        # A broken file's imports can't be read, so its base class would otherwise play in its place.
        bots = [source for source in bots if not _HELPER_NAME.fullmatch(stem(source.path))]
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
