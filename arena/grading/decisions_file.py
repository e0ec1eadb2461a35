"""The file in which a results folder that belongs to no league keeps the teacher's decisions."""

from collections.abc import Callable, Sequence
from pathlib import Path

from filelock import FileLock

from arena.classlists.people import Person
from arena.errors import InputError, described
from arena.files import read_bytes, write_atomically
from arena.grading.corrections import earlier_corrections
from arena.grading.decisions import Decision, Subject, dump_decisions, load_decisions, with_changes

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
