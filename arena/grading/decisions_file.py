"""The file in which a results folder that belongs to no league keeps the teacher's decisions."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path, PurePath

from filelock import FileLock

from arena.classlists.people import Person
from arena.errors import InputError, described
from arena.files import read_bytes, write_atomically
from arena.grading.corrections import earlier_corrections
from arena.grading.decisions import FOR_MARKS, Decision, Subject, dump_decisions, load_decisions, with_changes
from arena.records import Entrant
from arena.store import Reader
from arena.students_in_results import ERASED, entries_by_student

FILE = "decisions.json"
_LARGEST = 1 << 30
_SECONDS_TO_WAIT = 30


def read(folder: Path) -> list[Decision]:
    path = folder / FILE
    if not path.exists():
        return _before_they_were_kept(folder)
    try:
        return load_decisions(read_bytes(path, _LARGEST).decode())
    except ValueError:
        advice = "restore it from a copy, or delete it and give the corrections again"
        raise InputError(f"{path} is damaged; {advice}") from None


def keep(folder: Path, before: Sequence[Decision], after: Sequence[Decision]) -> None:
    # With no file yet, `read` would take the corrected file that has just been played for an earlier one.
    change(folder, lambda current: with_changes(current if (folder / FILE).exists() else before, before, after))


def change(folder: Path, changed: Callable[[list[Decision]], list[Decision]]) -> None:
    """Two markers may grade one folder at once."""
    try:
        with FileLock(folder / f".{FILE}-lock", timeout=_SECONDS_TO_WAIT):
            write_atomically(folder / FILE, dump_decisions(changed(read(folder))).encode(errors="replace"))
    except OSError as error:
        raise InputError(f"the corrections can't be kept in {folder}: {described(error)}") from None


def _before_they_were_kept(folder: Path) -> list[Decision]:
    """The migration for a folder from before format 4, where only its grading matches show a corrected file.

    They don't show whether the teacher went on giving it, or which of several.
    """
    decisions = []
    for student_id, place in earlier_corrections(folder).items():
        person = Person(student_id, student_id)
        problem = f"an earlier grading used the corrected file {place} for them, and did not record whether it stands"
        decisions.append(Decision(person.key, Subject.FILE, "", problem=problem, person=person))
    return decisions


def carry_over(earlier: Path, folder: Path) -> int:
    """Give a run the decisions of the one that it reused, unless it has its own. Says how many there were."""
    decisions = read(earlier)
    if not decisions or (folder / FILE).exists():
        return 0
    before, now = (_handed_in(each) for each in (earlier, folder))
    changed = {student for student in now if now[student] != before.get(student)}
    carried = []
    for decision in decisions:
        if decision.source and decision.source != ERASED:
            decision = replace(decision, source=source_for(earlier / decision.source, folder))
        ids = {decision.student, *(decision.person.all_ids if decision.person else ())}
        if decision.subject in FOR_MARKS and ids & changed:
            what = decision.line or decision.subject
            decision = replace(
                decision, problem=f"the {what} was given before they handed in the bot that they have now"
            )
        carried.append(decision)
    change(folder, lambda _: carried)
    return sum(decision.is_the_teachers for decision in carried)


def source_for(file: str | Path, results: Path) -> str:
    """How the decisions that a file gave name it."""
    try:
        return PurePath(os.path.relpath(os.path.realpath(file), os.path.realpath(results))).as_posix()
    except ValueError:  # On Windows, the two may be on different drives.
        return os.path.realpath(file)


def _handed_in(folder: Path) -> dict[str, list[object]]:
    """By student's ID, a value that is equal for the same submissions."""
    students = entries_by_student(Reader(folder).tournament)
    return {key: [each.program.content for each in own if isinstance(each, Entrant)] for key, own in students.items()}
