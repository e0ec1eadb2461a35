"""Making the students' folder, and bringing it up to date without losing an edit or leaving a secret in it."""

import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from arena.accounting import MOST_NAMED
from arena.assignments import last_written
from arena.assignments.handout import handout
from arena.assignments.portable_copy import portable_copy
from arena.assignments.starting_files import starting_files
from arena.assignments.teachers_files import Assignment, plugins_needed
from arena.assignments.workbench import page
from arena.browser.libraries import NotFetched
from arena.entrants.starter import program_in
from arena.errors import InputError
from arena.files import write_atomically
from arena.grading.opponents import own_bot, reference_bot
from arena.languages import ENDINGS, LANGUAGES
from arena.records import Notice
from arena.text import decode, listed
from arena.tournament.settings_files import ASSIGNMENT, read_tournament

_MAY_BE_EDITED = {"bot.py", "test_bot.py", *(f"bot{ending}" for ending in ENDINGS)}
"""The other files must agree with the teacher's. An old handout could show an opponent that is now hidden."""
_CLUTTER = {"__pycache__", ".pytest_cache", ".DS_Store"}


def students_files(assignment: Assignment, own_starter: bytes | None) -> tuple[dict[str, bytes], list[Notice]]:
    """By their paths in the folder, and why there is no workbench if there is none."""
    files = portable_copy(assignment, with_secrets=False)
    with tempfile.TemporaryDirectory(prefix="arena-") as scratch:
        # The tests must name the rules file where the students will have it.
        for path, content in files.items():
            write_atomically(Path(scratch, path), content)
        bot, tests = starting_files(read_tournament(Path(scratch, ASSIGNMENT)), Path(scratch, "bot.py"))
        notices = []
        if plugins_needed(assignment):
            notices.append(Notice(f"there is no {page.FILE}, since a browser can't run a plugin"))
        else:
            try:
                files[page.FILE] = page.workbench(
                    assignment, Path(scratch), decode(own_starter, "bot.py") if own_starter else bot
                )
            except NotFetched as error:
                notices.append(
                    Notice(f"there is no {page.FILE}, so students must install the arena or use a league: {error}")
                )
    for name in assignment.tournament.limits.languages or ():
        path = f"bot{LANGUAGES[name].endings[0]}"
        files[path] = program_in(LANGUAGES[name], path).encode()
    files["handout.html"] = handout(assignment, has_a_workbench=page.FILE in files)
    return {"bot.py": bot.encode(), "test_bot.py": tests.encode(), **files}, notices


def write_students_folder(assignment: Assignment, folder: Path) -> list[Notice]:
    """Files that were added or edited by hand are kept, and the notices name them."""
    teacher = assignment.file.path.parent
    written_before = last_written.hashes(teacher, "students")
    present = _files_in(folder)
    starter = present.get("bot.py")
    is_edited = starter is not None and last_written.hash_of(starter) != written_before.get("bot.py")
    wanted, notices = students_files(assignment, own_starter=starter if is_edited else None)
    by_hand = {
        path: content
        for path, content in present.items()
        if last_written.hash_of(content) != written_before.get(path) and content != wanted.get(path)
    }
    _check_for_secrets(assignment, folder, wanted | by_hand)
    if must_agree := sorted(by_hand.keys() & (wanted.keys() | written_before.keys()) - _MAY_BE_EDITED):
        raise InputError(
            f"{folder / must_agree[0]} was edited, but it is made from the files in {teacher}; "
            "make your change there, and delete this one"
        )

    for path in present.keys() - wanted.keys() - by_hand.keys():
        (folder / path).unlink()
        for parent in Path(path).parents[:-1]:
            with suppress(OSError):
                (folder / parent).rmdir()
    for path in wanted.keys() - by_hand.keys():
        write_atomically(folder / path, wanted[path])
    last_written.record(teacher, wanted)

    if edited := sorted(by_hand.keys() & wanted.keys()):
        advice = "they will be handed out as they are; delete one to have it written again"
        notices.append(Notice(f"files in {folder} were edited, so they were kept, and {advice}: {', '.join(edited)}"))
    if added := sorted(by_hand.keys() - wanted.keys()):
        notices.append(Notice(f"{folder} also holds files that the students will get: {listed(added, MOST_NAMED)}"))
    return notices


def _files_in(folder: Path) -> dict[str, bytes]:
    paths = [path.relative_to(folder) for path in folder.rglob("*") if path.is_file()]
    return {path.as_posix(): (folder / path).read_bytes() for path in paths if _CLUTTER.isdisjoint(path.parts)}


def _check_for_secrets(assignment: Assignment, folder: Path, files: Mapping[str, bytes]) -> None:
    """A public opponent may import a hidden one, or the teacher may have tried their own bot in this folder."""
    rubric = assignment.rubric
    bots = {
        f'the hidden opponent "{each.shown_name}"': own_bot(each, rubric) for each in rubric.opponent if each.hidden
    }
    if rubric.reference:
        bots["the reference bot"] = reference_bot(rubric)
    secrets = {_words(bot.program.source, what): what for what, bot in bots.items() if bot.program.is_submitted}
    for path, content in files.items():
        if path.endswith(".py") and (what := secrets.get(_words(content, str(folder / path)))):
            raise InputError(
                f"{folder / path} would give the students the code of {what}; "
                "delete that file or, if it belongs to a public opponent, stop that one from using it"
            )


def _words(source: bytes, name: str) -> tuple[str, ...]:
    """The same for a copy with other line ends or another encoding."""
    return tuple(decode(source, name).split())
