"""A gradebook that is ready to be filled: who is on each row, the column for the grades, and what it is out of."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from arena.classlists import headings
from arena.classlists.columns import Column, find_column
from arena.classlists.ids import loose
from arena.classlists.layout import ClassList
from arena.classlists.people import Person
from arena.classlists.roster import people_in
from arena.csv_rows import Row
from arena.errors import InputError
from arena.grading.rubric import MOST_MARKS
from arena.text import shorten


@dataclass(frozen=True)
class Gradebook:
    book: ClassList
    id_heading: str
    """The column of IDs that the teacher named, if they named one."""
    people: Mapping[Row, Person]
    column: Column
    full_marks: Mapping[Row, float]

    @cached_property
    def has_hashes_before_ids(self) -> bool:
        return any(row[column].startswith("#") for row in self.book.students for column in self.book.id_columns)

    @property
    def may_list_brightspaces_numbers(self) -> bool:
        """Brightspace heads no column "ID", so one in its gradebook is the teacher's own."""
        return not self.book.is_brightspace or "id" in map(headings.plain, self.book.headings)

    def row_with_id(self, text: str) -> Row | None:
        """By the column of IDs that is shown, or else by any other."""
        people = self.people.items()
        for rows in (
            [row for row, person in people if person.id == text],
            [row for row, person in people if loose(text) in map(loose, person.all_ids)],
        ):
            if len(rows) == 1:
                return rows[0]
        return None

    def id_columns_in(self, other: ClassList) -> Sequence[int]:
        """The columns to match another list on; none for its usual ones."""
        if self.id_heading and headings.plain(self.id_heading) in map(headings.plain, other.headings):
            return [other.column_headed(self.id_heading)]
        return ()


def read_gradebook(
    book: ClassList, column: str, id_heading: str, out_of: float | None, total: float, known_ids: Collection[str]
) -> Gradebook:
    """`known_ids` are the students' own. Full marks are `out_of`, or else the gradebook's, or else the `total`."""
    if out_of is not None and not 0 < out_of <= MOST_MARKS:
        raise InputError(f"--out-of should be above 0 and at most {MOST_MARKS:,}, not {out_of:g}")
    id_columns = [book.column_headed(id_heading)] if id_heading else book.id_columns
    if not id_columns:
        raise InputError(no_match_message(book, id_heading, known_ids))
    found = {at: _ids_found(book, at, known_ids) for at in id_columns}
    best = max(id_columns, key=lambda at: (found[at], at == book.main_id_column))
    finds_most = 2 * found[best] > min(len(known_ids), len(book.students))
    if found[best] < len(known_ids):
        # A spreadsheet may have rounded the missing IDs. If one column finds most of the class, only it matters.
        for suspect in [best] if finds_most else id_columns:
            book.check_digits(suspect)
    book.check_ids(best)
    shown = best if finds_most or id_heading else book.main_id_column
    people = people_in(book, id_columns, shown)
    to_fill = find_column(book, column, shown)
    return Gradebook(
        book=book,
        id_heading=id_heading,
        people=dict(zip(book.students, people, strict=True)),
        column=to_fill,
        full_marks={row: out_of or to_fill.out_of(row) or total for row in book.students},
    )


def _ids_found(book: ClassList, column: int, known_ids: Collection[str]) -> int:
    in_column = {loose(book.id_of(row, column)) for row in book.students}
    return len(in_column.intersection(map(loose, known_ids)) - {""})


def unfamiliar_id_column(book: ClassList, id_heading: str, known_ids: Collection[str]) -> str:
    """The heading of a column that was not tried, and that holds most of the students' IDs."""
    tried = [book.column_headed(id_heading)] if id_heading else book.id_columns
    for at, heading in enumerate(book.headings[:200]):
        if at not in tried and not headings.name_part(heading) and 2 * _ids_found(book, at, known_ids) > len(known_ids):
            return heading
    return ""


def no_match_message(book: ClassList, id_heading: str, known_ids: Collection[str]) -> str:
    """The error for a gradebook that has none of the students."""
    examples = ", ".join(f'"{shorten(text, 60)}"' for text in sorted(known_ids)[:3])
    start = f"{book.source} has no column of IDs that holds the students' own, such as {examples}"
    if heading := unfamiliar_id_column(book, id_heading, known_ids):
        return f'{start}; if "{heading}" is one, head it "ID" or pass --id-column "{heading}"'
    if all(re.search(r"(?i)group|team", text) for text in known_ids):
        return f"{start}; if those are groups, say who is in each with --teams"
    if book.is_brightspace and not book.name_columns:
        return f"{start}; export it again with its Last Name and First Name columns"
    tried = [book.column_headed(id_heading)] if id_heading else book.id_columns
    contents = ", ".join(f'"{book.header[at]}" has "{shorten(book.students[0][at], 60)}"' for at in tried[:5])
    contents = contents or f"its headings are {book.listed_headings}"
    advice = 'use the gradebook of the course that the bots came from, or add a column "ID" with these IDs'
    return f"{start}: {contents}; {advice}"
