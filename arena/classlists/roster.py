"""A class list as the people on it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from arena.classlists.layout import ClassList
from arena.classlists.people import Person
from arena.classlists.reading import read_class_list
from arena.errors import InputError
from arena.records import Notice
from arena.text import count, listed, printable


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


def people_in(found: ClassList, id_columns: Sequence[int] = (), shown_column: int | None = None) -> list[Person]:
    """One for each of the list's students, in order. The columns are the list's usual ones, unless they are given."""
    if shown_column is None:
        shown_column = id_columns[0] if id_columns else found.main_id_column
    id_columns = id_columns or found.id_columns
    if not id_columns:
        raise InputError(
            f"{found.source} has no column of IDs: its headings, on line {found.header.line}, are "
            f'{found.listed_headings}; head one column "ID", "Student number", "Username" or "Email"'
        )
    cells = {row: tuple(found.id_of(row, column) for column in id_columns) for row in found.students}
    different_people = {(found.name_of(row), own) for row, own in cells.items()}
    uses = Counter(cell for _, own in different_people for cell in enumerate(own))
    people = []
    for row, own in cells.items():
        ids = tuple(text if uses[column, text] == 1 else "" for column, text in enumerate(own))
        student_id = found.id_of(row, shown_column)
        name = found.name_of(row) or student_id or next(filter(None, ids), f"line {row.line}")
        people.append(Person(student_id, printable(name), printable(found.cell_of(row, "email")), ids))
    return people
