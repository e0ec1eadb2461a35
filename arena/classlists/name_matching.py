"""Finding a gradebook's rows for submissions that carry none of its IDs: Brightspace's and GitHub Classroom's."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from arena.classlists import headings
from arena.classlists.layout import ClassList
from arena.csv_rows import Row
from arena.errors import InputError
from arena.records import Notice
from arena.text import count


@dataclass(frozen=True)
class NameJoin:
    """The rows found for each student, by the ID that the student has in the results."""

    rows: Mapping[str, list[Row]] = field(default_factory=dict)
    notes: tuple[Notice, ...] = ()


def by_unique_name(book: ClassList, names: Mapping[str, str]) -> NameJoin:
    """Match Brightspace's students, whose `names` are given by its own numbers for them.

    A name counts only if one submission and one row have it, or if the row has the number too, in a column "ID".
    """
    rows_of_name: dict[tuple[str, ...], list[Row]] = {}
    for row in book.students:
        rows_of_name.setdefault(_words(book.name_of(row)), []).append(row)
    submissions = Counter(map(_words, names.values()))
    # Brightspace heads no column so. Its own columns could hold a namesake's number by chance.
    added_by_teacher = [at for at in book.id_columns if headings.plain(book.header[at]) == "id"]
    found = {}
    shared = []
    for number, name in names.items():
        rows = rows_of_name.get(_words(name), [])
        with_number = [row for row in rows if number in (book.id_of(row, at) for at in added_by_teacher)]
        if len(with_number) == 1:
            found[number] = with_number
        elif len(rows) == 1 and submissions[_words(name)] == 1:
            found[number] = rows
        elif rows:
            shared.append(f"{name} ({number})")
    notes = []
    if found:
        matched = count(len(found), "student")
        notes.append(Notice.remark(f"Brightspace's download has none of the usual IDs, so names matched {matched}."))
    if shared:
        advice = 'add a column "ID" to the gradebook with these numbers, or give their grades as overrides'
        notes.append(Notice(f"not matched, since two students have the name: {', '.join(shared)}; {advice}."))
    return NameJoin(found, tuple(notes))


def _words(name: str) -> tuple[str, ...]:
    """In any order, since a site may put the last name first, and without what a file's name may have lost."""
    plain = re.sub("[\"'\N{RIGHT SINGLE QUOTATION MARK}.]", "", unicodedata.normalize("NFKC", name).casefold())
    return tuple(sorted(re.findall(r"[^\s,_-]+", plain)))


def by_repository(book: ClassList, folders: Mapping[str, Collection[str]]) -> NameJoin:
    """Match GitHub Classroom's clones, which are named `{assignment}-{username}` or `{assignment}-{group}`.

    `folders` has the names that could be each student's clone. Both parts may hold hyphens, so the assignment is taken
    to be the start that leaves the most usernames.
    """
    usernames = book.column_of("github")
    if usernames is None:
        return NameJoin()
    readings = _readings(book, usernames, folders)
    if (groups := book.column_of("team")) is not None:
        readings += _readings(book, groups, folders)
    if not readings:
        return NameJoin()
    best = max(readings, key=lambda reading: reading.fit)
    for other in readings:
        if other.fit == best.fit and other.column == best.column and other.assignment != best.assignment:
            raise InputError(
                f'{book.source} has different students for the folders if the assignment is "{best.assignment}" and if '
                f'it is "{other.assignment}"; name each folder by its username alone, and play the tournament again'
            )
    heading = book.header[best.column]
    note = Notice.remark(f'Folders were matched on column "{heading}", by what follows "{best.assignment}-".')
    return NameJoin(best.rows, (note,))


@dataclass(frozen=True)
class _Reading:
    """Whose the folders are, if the assignment has this name and the rest of a folder's name is in this column."""

    assignment: str
    column: int
    rows: Mapping[str, list[Row]]
    fit: tuple[int, int]
    """How many owners it finds, and then how many folders start with the assignment's name."""


def _readings(book: ClassList, column: int, folders: Mapping[str, Collection[str]]) -> list[_Reading]:
    rows_of_owner: dict[str, list[Row]] = {}
    for row in book.students:
        if owner := _as_in_a_repository_name(book.id_of(row, column)):
            rows_of_owner.setdefault(owner, []).append(row)
    owners_by_assignment: dict[str, dict[str, str]] = {}
    folders_by_assignment: Counter[str] = Counter()
    for student, names in folders.items():
        for name in map(str.lower, names):
            for hyphen in re.finditer("-", name):
                assignment = name[: hyphen.start()]
                owner = name[hyphen.end() :]
                folders_by_assignment[assignment] += 1
                if owner in rows_of_owner:
                    owners_by_assignment.setdefault(assignment, {})[student] = owner
    readings = []
    for assignment, owners in owners_by_assignment.items():
        rows = {student: rows_of_owner[owner] for student, owner in owners.items()}
        fit = len(set(owners.values())), folders_by_assignment[assignment]
        readings.append(_Reading(assignment, column, rows, fit))
    return readings


def _as_in_a_repository_name(owner: str) -> str:
    return re.sub(r"[^\w-]+", "-", owner.lower()).strip("-")
