"""Corrected files, which are graded in place of what their students entered in the tournament."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from arena.classlists.id_matching import ids_held, join
from arena.classlists.layout import ClassList
from arena.csv_rows import Row
from arena.errors import InputError
from arena.grading.grading_matches import FOLDER
from arena.grading.teams import Assigned
from arena.records import Entrant, Notice, Origin, Rejection
from arena.store import Reader
from arena.tournament.planning import take_in_one

_ENDING = " (corrected)"
"""After the student's ID, it names the bot in the grading matches. Stored folders have it, so never reword it."""


def parse_replacements(options: Sequence[str]) -> dict[str, Path]:
    """The file for each ID, from options such as `1002=fixed.py`."""
    files = {}
    for option in options:
        student, _, file = (part.strip() for part in option.partition("="))
        if not (student and file):
            raise InputError(f'--replace takes a student\'s ID and a file, as in 1002=fixed.py, and not "{option}"')
        if student in files:
            raise InputError(f'--replace has two files for "{student}"')
        files[student] = Path(file).expanduser()
    return files


def corrected_bots(
    files: Mapping[str, Path], book: ClassList, assigned: Assigned
) -> tuple[dict[Row, Entrant], list[Notice]]:
    """The corrected bot for each student's row, and what the teacher should know. A late student stays late."""
    bots: dict[Row, Entrant] = {}
    notes = []
    for student, file in files.items():
        row = _row_of(student, book, assigned)
        if row in bots:
            raise InputError(f"--replace has two files for the student on line {row.line} of {book.source}")
        found, notices = take_in_one(file)
        if isinstance(found, Rejection):
            raise InputError(f"{file} can't be graded for {student}: {found.reason}")
        student_id = book.id_of(row, assigned.id_column) or student
        was_late = any(entry.origin.late for entry in assigned.entries.get(row, []))
        bots[row] = replace(found, name=corrected_name(student_id), origin=Origin(str(file), student_id, was_late))
        notes += [*notices, Notice.remark(f"{file} was graded for {book.name_of(row) or student_id}.")]
    return bots, notes


def _row_of(student: str, book: ClassList, assigned: Assigned) -> Row:
    """By the column of IDs that the grades show, or else by any other."""
    for row in book.students:
        if book.id_of(row, assigned.id_column) == student:
            return row
    if not ids_held(book, [student]):
        raise InputError(f'--replace names "{student}", but {book.source} has no such ID')
    return join(book, [student]).rows[student]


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
