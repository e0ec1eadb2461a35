"""Corrected files, which are graded in place of what their students entered in the tournament."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from arena.errors import InputError
from arena.grading.grading_matches import FOLDER
from arena.records import Notice, Origin, Rejection
from arena.store import Reader
from arena.store.serialisation import dump_entry
from arena.tournament.planning import take_in_one

_ENDING = " (corrected)"
"""After the student's ID, it names the bot in the grading matches. Stored folders have it, so never reword it."""


def parse_replacements(options: Sequence[str]) -> dict[str, Path | None]:
    """The file for each ID, from options such as `1002=fixed.py`. `1002=none` withdraws one."""
    files: dict[str, Path | None] = {}
    for option in options:
        student, _, file = (part.strip() for part in option.partition("="))
        if not (student and file):
            raise InputError(f'--replace takes a student\'s ID and a file, as in 1002=fixed.py, and not "{option}"')
        if student in files:
            raise InputError(f'--replace has two files for "{student}"')
        files[student] = None if file.lower() == "none" else Path(file).expanduser()
    return files


def corrected_file(file: Path, student: str) -> tuple[str, list[Notice]]:
    """The bot with its files, as a decision's value, and what the teacher should know of it."""
    found, notices = take_in_one(file)
    if isinstance(found, Rejection):
        raise InputError(f"{file} can't be graded for {student}: {found.reason}")
    if not found.program.is_submitted:
        raise InputError(f'there is no file "{file}" to grade for {student}')
    return dump_entry(replace(found, origin=Origin(str(file), sha256=found.origin.sha256))), notices


def corrected_name(student_id: str) -> str:
    """The name under which a student's corrected file plays."""
    return student_id + _ENDING


def earlier_corrections(results: Path) -> dict[str, str]:
    """By student's ID, the place of each corrected file that has been graded."""
    earlier: dict[str, str] = {}
    for folder in sorted(results.glob(f"{FOLDER}*")):
        with suppress(InputError):
            for bot in Reader(folder).tournament.entrants:
                if bot.name == corrected_name(bot.origin.student_id):
                    earlier[bot.origin.student_id] = bot.origin.place
    return earlier
