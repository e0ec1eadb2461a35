"""From one student's files to their bot, or to the reason why they have none."""

import posixpath
from collections.abc import Mapping, Set
from dataclasses import replace

from arena.entrants import archives, bot_file, file_trees, sources, starter
from arena.entrants.bot_file import UploadOrder
from arena.entrants.course_platforms.downloads import TYPED_CODE, Submission
from arena.entrants.file_sets import FileSet, FoundBot, found_in
from arena.entrants.file_trees import Listing, Tree
from arena.entrants.programs import ProgramSet
from arena.entrants.sources import Source, stem
from arena.languages import language_of
from arena.records import Origin
from arena.text import listed

_MOST_FILES_NAMED = 10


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
        on_time=student.on_time,
        received=_time_received(student, file_trees.places(student.files)),
        partners=tuple(student.partners),
        partner_names=tuple((partner, name) for partner, name in student.partners.items() if name),
    )
    listing, unopened = _opened(student.files)
    order = UploadOrder({student.files[path].place: number for path, number in student.uploads.items()})
    file_set, mains = _files_to_play(listing.tree, order)

    def rejected(reason: str) -> list[FoundBot]:
        return found_in(listing, [FoundBot(names, origin, reason=reason, used=file_trees.places(listing.tree))])

    if problem := _archive_in_the_way(unopened, listing.tree, mains, order):
        return rejected(problem)
    if not mains:
        return rejected(_why_there_is_no_bot(listing.tree))
    if len(mains) > 1 and several:
        found = [file_set.freeze(m, _names_within(student.name, m.path), Origin(m.place), own=True) for m in mains]
        return found_in(listing, found)
    if len(mains) > 1:
        return rejected(too_many_bots([main.path for main in mains]))
    (main,) = mains
    bot = file_set.freeze(main, names, replace(origin, place=main.place), own=True)
    if student.no_longer_sent and not (bot.program or main.fit or main.problem):
        earlier = listed(student.no_longer_sent, _MOST_FILES_NAMED)
        return rejected(
            f"{main.path} holds no bot, and this submission replaces the one that had {earlier}; "
            "submit all of the bot's files together"
        )
    if bot.program and (doubt := _later_upload_that_cannot_play(file_set, main, bot, order)):
        return rejected(doubt)
    # A report that came later doesn't make the bot late.
    bot = replace(bot, origin=replace(bot.origin, received=_time_received(student, bot.used)))
    return found_in(listing, [bot])


def _files_to_play(tree: Tree, order: UploadOrder) -> tuple[FileSet, list[Source]]:
    """A Python bot, unless the student's latest work of their own is a program in another language."""
    python = FileSet(tree)
    in_python = bot_file.mains(python, order)
    programs = ProgramSet(tree, own=True)
    in_others = bot_file.mains(programs, order)
    if not in_others:
        return python, in_python
    playable = [source for source in in_python if source.fit or source.problem]
    own_work = [source for source in playable if not _was_handed_out(source)]
    if playable and all(map(_was_handed_out, in_others)):
        return python, in_python
    if any(not order.is_clearly_later(in_others[0].place, than=source.place) for source in own_work):
        return python, in_python
    return programs, in_others


def _was_handed_out(source: Source) -> bool:
    return bool(bot_file.SET_ASIDE.search(source.path) or (source.fit and starter.is_untouched(source.text)))


def _time_received(student: Submission, places: Set[str]) -> str:
    """When the last of the files at these places came, by itself or inside an archive."""
    times = []
    for path, time in student.times.items():
        upload = student.files[path].place
        if any(f"{place}/".startswith(f"{upload}/") for place in places):
            times.append(time)
    return max(times).isoformat() if times else ""


def too_many_bots(paths: list[str]) -> str:
    return f"several files hold a bot ({listed(paths, _MOST_FILES_NAMED)}); submit only the one to play"


def _opened(files: Tree) -> tuple[Listing, dict[str, str]]:
    """As `archives.with_archives_opened`, for the archives that are not a bot's data."""
    listing, unopened = archives.with_archives_opened(Listing(files), _archives_to_open(files))
    if unopened or any(sources.is_source(path) or language_of(path) for path in listing.tree):
        return listing, unopened
    # An archive may hold just another.
    return archives.with_archives_opened(listing, _archives_to_open(listing.tree))


def _archives_to_open(files: Tree) -> list[str]:
    """An archive that the code beside it names, such as a saved model, is data. A .zip is opened even so."""
    found = [path for path, file in files.items() if archives.is_archive(file)]
    if all(map(archives.is_named_zip, found)):
        return found
    code = "\n".join(source.text for source in FileSet(files).candidates(list(files)))
    return [path for path in found if archives.is_named_zip(path) or posixpath.basename(path) not in code]


def _archive_in_the_way(unopened: Mapping[str, str], files: Tree, mains: list[Source], order: UploadOrder) -> str:
    """What is wrong with an archive that may hold the bot. One that a later upload made good is in nobody's way."""
    for path, problem in unopened.items():
        if not any(order.number(main.place) > order.number(files[path].place) for main in mains):
            return problem
    return ""


def _later_upload_that_cannot_play(file_set: FileSet, main: Source, bot: FoundBot, order: UploadOrder) -> str:
    """Why the bot can't be taken for the student's latest work, or nothing if it can."""
    used = {_name_of_versions(path): path for path, file in file_set.tree.items() if file.place in bot.used}
    for path, file in file_set.tree.items():
        if file.place in bot.used or bot_file.is_marked_old(path) or not order.is_clearly_later(file.place, main.place):
            continue
        earlier = used.get(_name_of_versions(path), main.path)
        if earlier != main.path and order.is_clearly_later(file.place, than=file_set.tree[earlier].place):
            return f"{path} was uploaded after {earlier}, which the bot still uses; submit all of its files together"
        if why := _why_it_cannot_replace(main, path, file_set):
            return f"{main.path} is not played, since {path} was uploaded later; {why}"
    return ""


def _why_it_cannot_replace(main: Source, path: str, file_set: FileSet) -> str:
    """Nothing if the file was never meant as a bot."""
    if path == TYPED_CODE:
        return "submit that code as a .py file"
    if "/" not in path and not path.endswith(".class") and (why := sources.why_it_cannot_play(path)):
        return f"{path} {why}"
    for source in file_set.candidates([path]):
        tries_the_bot = any(helper.path == main.path for helper in file_set.helpers(source))
        if not (source.fit or tries_the_bot) and bot_file.holds_a_strategy(source):
            return file_set.freeze(source, (path,), Origin(source.place)).reason
    return ""


def _name_of_versions(path: str) -> str:
    """Such as "brain.py" for "work/brain (1).py"."""
    name, suffix = posixpath.splitext(path)
    return bot_file.unversioned(name) + suffix


def _why_there_is_no_bot(files: Tree) -> str:
    held = [path for path in files if not path.endswith("/")]
    for path in held:
        if (why := sources.why_it_cannot_play(path)) and not archives.is_archive(files[path]):
            return f"{path} {why}"
    what = f"only {listed(held, 3)}" if held else "nothing"
    return f"no bot was submitted; there is {what}"


def _names_within(folder: str, path: str) -> tuple[str, ...]:
    return (
        f"{folder}/{stem(path)}",
        f"{folder}/{posixpath.join(posixpath.dirname(path), stem(path))}",
        f"{folder}/{path}",
    )
