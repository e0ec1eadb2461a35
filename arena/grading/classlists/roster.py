"""A class list as the people on it."""

from dataclasses import dataclass

from arena.errors import InputError
from arena.grading.classlists.layout import read_class_list
from arena.records import Notice
from arena.text import printable, shorten


@dataclass(frozen=True)
class Person:
    id: str
    name: str
    email: str = ""


@dataclass(frozen=True)
class Roster:
    people: list[Person]
    notes: list[Notice]
    """What was left out, and what may have been misread."""


def read_roster(data: bytes, source: str) -> Roster:
    """Everyone in a roster or gradebook, by the best kind of ID that all of them have."""
    found = read_class_list(data, source)
    if not found.id_columns:
        raise InputError(
            f"{source} has no column of IDs: its headings, on line {found.header.line}, are {found.listed_headings}; "
            'head one column "ID", "Student number", "Username" or "Email"'
        )
    column = found.main_id_column
    if row := next((row for row in found.students if not found.id_of(row, column)), None):
        who = shorten(found.name_of(row), 80) or "this student"
        raise InputError(f'{source}, line {row.line}: {who} has no "{found.header[column]}"; add it or delete the row')
    found.check_ids(column)
    people = []
    for row in found.students:
        student_id = found.id_of(row, column)
        name = found.name_of(row) or student_id
        email = found.cell_of(row, "email")
        people.append(Person(student_id, printable(name), printable(email)))
    return Roster(people, found.notes)
