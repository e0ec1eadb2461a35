"""Finding the bots in a folder or zip: loose files, students' own folders, and course platforms' downloads."""

import posixpath
import re
from collections.abc import Iterator, Set
from contextlib import suppress
from dataclasses import replace

from arena.entrants import archives, bot_file, course_platforms, file_trees, freezing, sources, starter
from arena.entrants.bot_file import SET_ASIDE, UploadOrder, holds_a_strategy
from arena.entrants.course_platforms.downloads import Download, Submission, could_be_a_submission
from arena.entrants.file_sets import FileSet, FoundBot, confidence_of, found_in, is_helper
from arena.entrants.file_trees import Listing, Tree, Unreadable
from arena.entrants.programs import ProgramSet
from arena.entrants.sources import Source, stem
from arena.entrants.student_files import bots_of_student, too_many_bots
from arena.records import Origin

_NOT_A_STUDENT = re.compile(r"(?i)tests?|data|docs?|results|models?|assets|images|build|dist|.*\.egg-info")
_DEEPEST_DOWNLOAD = 3
"""How many folders and archives deep a download is looked for."""


def in_tree(tree: Tree, label: str, place: str) -> list[FoundBot]:
    """Every bot in a folder or zip, and every submission in it that has none."""
    while True:
        download = course_platforms.sort_by_student(tree)
        folders = file_trees.top_folders(tree)
        loose = [path for path, file in tree.items() if "/" not in path and could_be_a_submission(path, file)]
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
        found += bots_of_student(student, own_place, several=False)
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
        if "/" not in path and archives.is_archive(file):
            with suppress(Unreadable):
                yield archives.of_archive(file).tree


def _in_inner_download(name: str, files: Tree, place: str) -> list[FoundBot] | None:
    """The bots in a folder or an archive, if it holds a class's download; None if it is one student's."""
    listing = Listing(files)
    if name in files and archives.is_archive(files[name]):
        try:
            listing = archives.of_archive(files[name])
        except Unreadable:
            return None
    if not _download_in(listing.tree):
        return None
    return found_in(listing, in_tree(listing.tree, stem(name), place))


def is_one_project(found: list[FoundBot], tree: Tree, one_student: bool) -> bool:
    """Whether all the files are one program's, whose data may lie above the folder that holds its code."""
    bot, *others = found
    if others or bot.origin.student_id or bot.program is None or bot.program.is_python:
        return False
    return one_student or "src" in file_trees.top_folders(tree)


def as_one_submission(found: list[FoundBot], tree: Tree, label: str, place: str) -> list[FoundBot]:
    """The bot in a folder or zip that should be one student's, given what `in_tree` found there."""
    if sum(bool(bot.origin.student_id) for bot in found) > 1:
        return found
    imported = {each for bot in found for each in bot.borrowed}
    paths = {file.place: path for path, file in tree.items()}
    rivals = []
    for bot in found:
        if bot.program and bot.program.is_python and bot.origin.place not in imported:
            path = paths.get(bot.origin.place, bot.program.main)
            if not SET_ASIDE.search(path) and not starter.is_untouched(bot.program.source.decode()):
                rivals.append(path)
    if len(rivals) > 1:
        return [FoundBot((label,), Origin(place), reason=too_many_bots(rivals), used=file_trees.places(tree))]
    return bots_of_student(Submission(label, "", files=tree), place, several=False)


def _in_plain_folder(tree: Tree, label: str, place: str) -> list[FoundBot]:
    """Each loose file is a bot of its own, and each folder or zip is one student's."""
    file_set = FileSet(tree)
    loose = file_set.candidates([path for path in tree if "/" not in path])
    imported = {helper.path for source in loose if source.fit for helper in file_set.helpers(source)}
    bots = [source for source in loose if not is_helper(source, source.path in imported)]
    packages = {path.partition("/")[0] for path in imported if "/" in path}
    folders = {name: file_trees.below(tree, name) for name in file_trees.top_folders(tree)}
    folders = {name: files for name, files in folders.items() if name not in packages or _has_a_bot(files)}
    folders |= {path: {path: file} for path, file in tree.items() if "/" not in path and archives.is_archive(file)}
    found = []
    for name, files in folders.items():
        if in_download := _in_inner_download(name, files, f"{place}/{name}"):
            found += in_download
            continue
        theirs = bots_of_student(Submission(stem(name), "", files=files), f"{place}/{name}", several=True)
        found += [bot for bot in theirs if bot.program or not _NOT_A_STUDENT.fullmatch(name)]
    is_one_students = not any(bot.program for bot in found)
    programs = _loose_programs(tree, label, is_one_students and not any(map(holds_a_strategy, bots)))
    in_programs = {place for bot in programs for place in bot.used}
    found = programs + [bot for bot in found if bot.program or in_programs.isdisjoint(bot.used)]
    if is_one_students and (main := _only_bot(file_set, bots)):
        # One bot's own folder: its data is its own, and the scripts that drive it are not submissions.
        bots = [source for source in bots if source.path not in _test_scripts(file_set, bots, main)]
        own = [file_set.freeze(s, file_names(s.path, label), Origin(s.place), own=s is main) for s in bots]
        data = {place for bot in own for place in bot.used}
        return own + [bot for bot in found if archives.is_named_zip(bot.origin.place) or bot.origin.place not in data]
    students = {name for name in folders if name in packages}
    shared = FileSet({path: file for path, file in tree.items() if path.partition("/")[0] not in students})
    loose_bots = [shared.freeze(source, file_names(source.path, label), Origin(source.place)) for source in bots]
    return loose_bots + found + _unplayable(tree, label, in_programs)


def _loose_programs(tree: Tree, label: str, may_be_one_students: bool) -> list[FoundBot]:
    """The programs in other languages that start in a loose file. One that is alone has the whole folder."""
    loose = [path for path in tree if "/" not in path]
    programs = ProgramSet(tree, own=False)
    mains = programs.candidates(loose, with_tests=True)
    own = may_be_one_students and len(programs.candidates(loose)) == 1
    if own:
        programs = ProgramSet(tree, own=True)
        mains = bot_file.mains(programs, UploadOrder({}))
    return [programs.freeze(main, file_names(main.path, label), Origin(main.place), own=own) for main in mains]


def _unplayable(tree: Tree, label: str, in_programs: Set[str]) -> list[FoundBot]:
    """A rejection for each loose file that is code and no program's, or is an archive that can't be opened."""
    found = []
    for path, file in tree.items():
        if file.place in in_programs or (in_programs and path.endswith(".class")):
            continue
        if "/" not in path and (why := sources.why_it_cannot_play(path)) and not archives.is_archive(file):
            names = (path.partition(".")[0], f"{label}/{path}")
            found.append(FoundBot(names, Origin(file.place), reason=f"{path} {why}", used=frozenset([file.place])))
    return found


def _only_bot(file_set: FileSet, files: list[Source]) -> Source | None:
    """The one file with a player in it, not counting the sparring partners that it is tried against."""
    players = sorted((source for source in files if source.fit), key=confidence_of)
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
            paths |= {script.path, *(s.path for s in used if s.path != main.path and is_helper(s, imported=True))}
    return paths


def _has_a_bot(files: Tree) -> bool:
    return any(s.fit and not is_helper(s, imported=True) for s in FileSet(files).candidates(list(files)))


def file_names(path: str, folder: str) -> tuple[str, ...]:
    """A file's stem; and for when that is taken, names that tell it from the other."""
    file = posixpath.basename(path)
    with_folder = (f"{folder}/{stem(path)}", f"{folder}/{file}")
    return with_folder if stem(path) == "__init__" else (stem(path), *with_folder)
