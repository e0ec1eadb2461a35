"""A class list as the people on it."""

from collections import Counter
from dataclasses import dataclass, field

from arena.classlists.layout import ClassList
from arena.classlists.reading import read_class_list
from arena.errors import InputError
from arena.records import Notice
from arena.text import count, listed, printable


@dataclass(frozen=True)
class Person:
    id: str
    """Of the best kind that most people on the list have. It is empty if this one has none of that kind."""
    name: str
    email: str = ""
    ids: tuple[str, ...] = field(default=(), compare=False)
    """One for each of the list's columns of IDs. It is empty where it is missing, or is on another row too."""


@dataclass(frozen=True)
class Roster:
    people: list[Person]
    notes: list[Notice]
    """What was left out, and what may have been misread."""


def read_roster(data: bytes, source: str) -> Roster:
    """Everyone in a roster or gradebook."""
    found = read_class_list(data, source)
    people = people_in(found)
    found.check_ids(found.main_id_column)
    notes = list(found.notes)
    if without_id := [person.name for person in people if not person.id]:
        heading = found.header[found.main_id_column]
        notes.append(
            Notice(f'{source} has no "{heading}" for {count(len(without_id), "student")}: {listed(without_id, 10)}')
        )
    return Roster(people, notes)


def people_in(found: ClassList) -> list[Person]:
    """One for each of the list's students, in order."""
    if not found.id_columns:
        raise InputError(
            f"{found.source} has no column of IDs: its headings, on line {found.header.line}, are "
            f'{found.listed_headings}; head one column "ID", "Student number", "Username" or "Email"'
        )
    uses = Counter((column, found.id_of(row, column)) for column in found.id_columns for row in found.students)
    people = []
    for row in found.students:
        cells = [(column, found.id_of(row, column)) for column in found.id_columns]
        ids = tuple(text if uses[column, text] == 1 else "" for column, text in cells)
        student_id = found.id_of(row, found.main_id_column)
        name = found.name_of(row) or student_id or next(filter(None, ids), f"line {row.line}")
        people.append(Person(student_id, printable(name), printable(found.cell_of(row, "email")), ids))
    return people
