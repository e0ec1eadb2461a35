"""The two kinds of folder that `arena erase` works on, behind the same few methods."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from arena.classlists.ids import loose
from arena.classlists.people import Person
from arena.erasing import lone_folder
from arena.errors import InputError
from arena.league import erasing
from arena.league.commands import Commands
from arena.league.database import Database, lock_folder
from arena.league.people.store import People
from arena.league.people.students import Student
from arena.league.server_options import ServerOptions
from arena.records import Notice
from arena.store.folders import is_league_folder, is_results_folder


@dataclass(frozen=True)
class Found:
    """One person who can be erased."""

    label: str
    keys: tuple[str, ...]
    """Their IDs in a results folder, or their number in a league."""


class ResultsFolder:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def is_unfinished(self) -> bool:
        return lone_folder.is_unfinished(self._folder)

    def everyone(self) -> list[Found]:
        students = lone_folder.students_of(self._folder)
        return [Found(Person(each, own[0].name if own else each).label, (each,)) for each, own in students.items()]

    def find(self, typed: str) -> Found | None:
        labels = {found.keys[0]: found.label for found in self.everyone()}
        ids = lone_folder.matching(list(labels), typed)
        return Found(" and ".join(labels[each] for each in ids), tuple(ids)) if ids else None

    def begin(self, people: Sequence[Found], everyone: bool) -> list[str]:
        return lone_folder.begin(self._folder, [person.keys for person in people], everyone)

    def finish(self) -> list[Notice]:
        return lone_folder.finish(self._folder)


class StoppedLeague:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._people = People(database)

    def is_unfinished(self) -> bool:
        return self._people.policy.erasing

    def everyone(self) -> list[Found]:
        return [_found([student]) for student in self._students()]

    def find(self, typed: str) -> Found | None:
        """By their own ID, or any other, or else by name. Someone who was removed and joined again has two rows."""
        for fitting in (
            [student for student in self._students() if student.student_id == typed],
            [student for student in self._students() if loose(typed) in map(loose, student.all_ids)],
            [student for student in self._students() if student.bot == typed],
        ):
            if len({student.student_id for student in fitting}) > 1:
                raise InputError(f'"{typed}" could be {_found(fitting).label}; give the ID as the league shows it')
            if fitting and typed:
                return _found(fitting)
        return None

    def begin(self, people: Sequence[Found], everyone: bool) -> list[str]:
        numbers = [int(key) for person in people for key in person.keys]
        commands = Commands(self._database, ServerOptions(""), self._people)
        with self._database.transaction():
            if everyone:
                self._people.set_joining(False)
            return commands.begin_erasing(numbers, server_is_stopped=True)

    def finish(self) -> list[Notice]:
        return erasing.finish(self._database)

    def _students(self) -> list[Student]:
        return [student for student in self._people.everyone() if not student.neutral_name]


def _found(students: Sequence[Student]) -> Found:
    labels = [student.person.label for student in students]
    return Found(" and ".join(labels), tuple(str(student.number) for student in students))


@contextmanager
def open_for_erasing(folder: Path) -> Iterator[ResultsFolder | StoppedLeague]:
    for outer in folder.resolve().parents[:3]:
        is_within = is_league_folder(outer) or (is_results_folder(outer) and outer == folder.resolve().parent)
        if is_within and is_results_folder(folder):
            raise InputError(f"{folder} is part of {outer}, which names the same students; erase them from that")
    if not is_league_folder(folder):
        yield ResultsFolder(folder)
        return
    if (lock := lock_folder(folder)) is None:
        raise InputError(f"a server is using {folder}; stop it, or erase the student on the organiser's page")
    try:
        database = Database(folder)
        database.prepare()
        yield StoppedLeague(database)
    finally:
        lock.release()
