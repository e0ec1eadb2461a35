"""Which entries count for each row of a gradebook: the student's own, and their team's."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Set
from dataclasses import dataclass, field, replace

from arena.classlists import headings
from arena.classlists.id_matching import ids_held, join, rows_by_row
from arena.classlists.layout import ClassList
from arena.classlists.name_matching import NameJoin, by_repository, by_unique_name
from arena.csv_rows import Row
from arena.entrants.course_platforms import brightspace
from arena.errors import InputError
from arena.records import Notice
from arena.students_in_results import Entry
from arena.text import count, listed


@dataclass(frozen=True)
class Assigned:
    """The entries that count for each row of a gradebook, and the column of IDs by which they were found."""

    id_column: int
    entries: Mapping[Row, list[Entry]]
    notes: tuple[Notice, ...]
    matched_ids: frozenset[str] = frozenset()
    """The IDs from the results that were found in the gradebook."""
    moodle_groups: Mapping[Row, Entry] = field(default_factory=dict)
    """Where Moodle collected the bots by group, the entry that has each row's group's name and ID."""


def assign(book: ClassList, entries: Mapping[str, list[Entry]], id_heading: str) -> Assigned:
    """Find each row's entries, which `entries` has by student ID."""
    return (
        _by_moodle_group(book, entries)
        or _by_brightspace_name(book, entries, id_heading)
        or _by_classroom_folder(book, entries, id_heading)
        or _by_id(book, entries, id_heading)
    )


def _by_id(book: ClassList, entries: Mapping[str, list[Entry]], id_heading: str) -> Assigned:
    joined = join(book, entries, id_heading)
    notes = [Notice.remark(f'Students were matched on column "{book.header[joined.column]}".'), *joined.notes]
    # A Moodle group's number can equal some participant's by chance, and then only the names show the mistake.
    names = [(entries[student][0].name, book.name_of(row)) for student, row in joined.rows.items()]
    has_names = book.is_worksheet and book.name_columns
    if has_names and all(person and not _share_a_word(bot, person) for bot, person in names):
        bot, person = names[0]
        warning = (
            f'no bot has the name on its row ("{bot}" went to {person}). If the bots are '
            "groups' own, these grades are wrong: download the worksheet again, with its Group column."
        )
        notes.append(Notice(warning))
    by_row = {row: entries[student] for student, row in joined.rows.items()}
    return Assigned(joined.column, by_row, tuple(notes), matched_ids=frozenset(joined.rows))


def _by_brightspace_name(book: ClassList, entries: Mapping[str, list[Entry]], id_heading: str) -> Assigned | None:
    """Match on names, if the bots are from Brightspace and the teacher named no column of IDs; otherwise None."""
    names = {student: brightspace.student_name(own[0].origin.place, student) for student, own in entries.items()}
    names = {student: name for student, name in names.items() if name}
    if not names or id_heading or not book.id_columns:
        return None
    found = by_unique_name(book, names)
    if found.notes:
        # Brightspace's number could equal another student's ID by chance, so it is never matched by itself.
        return _with_others_by_id(book, entries, found, others=entries.keys() - names.keys())
    if not book.is_brightspace and ids_held(book, names):
        return None
    raise InputError(
        f"Brightspace's download can be matched only on names, and {book.source} has none of them, such as "
        f'"{next(iter(names.values()))}"; export this course\'s gradebook with its Last Name and First Name columns'
    )


def _by_classroom_folder(book: ClassList, entries: Mapping[str, list[Entry]], id_heading: str) -> Assigned | None:
    """Match on GitHub usernames, if the bots' folders are GitHub Classroom's clones; otherwise None."""
    if book.column_of("github") is None or (id_heading and not headings.means(id_heading, "github")):
        return None
    known = ids_held(book, entries)
    unknown = [student for student, own in entries.items() if not (own[0].origin.student_id or student in known)]
    # A folder with several bots gives names such as `rps-ada/first`.
    folders = {student: [student.partition("/")[0]] for student in unknown}
    if len(entries) == 1:
        # The bot in a lone folder is named after its file.
        folders = {student: re.split(r"[/\\]", entries[student][0].origin.place) for student in folders}
    found = by_repository(book, folders)
    if not found.rows:
        return None
    return _with_others_by_id(book, entries, found, others=entries.keys() - found.rows.keys())


def _with_others_by_id(
    book: ClassList, entries: Mapping[str, list[Entry]], found: NameJoin, others: Set[str]
) -> Assigned:
    """The entries that were `found` by name, and any of the `others` that have an ID, such as a file sent by email."""
    with_ids = {student: own for student, own in entries.items() if student in others}
    by_id = _by_id(book, with_ids, "") if ids_held(book, with_ids) else Assigned(book.main_id_column, {}, ())
    by_row = dict(by_id.entries)
    for student, rows in found.rows.items():
        for row in rows:
            by_row[row] = [*by_row.get(row, []), *entries[student]]
    notes = (*found.notes, *by_id.notes)
    return Assigned(book.main_id_column, by_row, notes, matched_ids=by_id.matched_ids.union(found.rows))


def _by_moodle_group(book: ClassList, entries: Mapping[str, list[Entry]]) -> Assigned | None:
    """Match on the names of groups, if Moodle collected a bot from each group; None if it didn't.

    A group's download carries the group's name, and an ID of its own that is no participant's.
    """
    if not book.is_worksheet:
        return None
    by_name: dict[str, list[Entry]] = {}
    for own in entries.values():
        # Intake puts the ID after a name that two entries share.
        name = own[0].name.removesuffix(f" ({own[0].origin.student_id})")
        by_name.setdefault(comparable(name), []).extend(own)
    by_name.pop("", None)
    column = _column_of_groups(book, by_name.keys())
    if column is None:
        return None
    for own in by_name.values():
        if len({entry.origin.student_id for entry in own}) > 1:
            groups = listed([entry.name for entry in own], 3)
            raise InputError(f"{book.source} can't tell the groups {groups} apart; rename one")
    by_row = {row: by_name[name] for row in book.students if (name := comparable(row[column])) in by_name}
    note = Notice.remark(f'The bots are groups\' own, and were matched on column "{book.header[column]}".')
    return Assigned(book.id_columns[0], by_row, (note,), moodle_groups={row: own[0] for row, own in by_row.items()})


def _column_of_groups(book: ClassList, entry_names: Set[str]) -> int | None:
    """The column that holds most of the entries' names; None if the students' own names match as many."""
    others = [at for at in range(len(book.headings)) if at not in (*book.id_columns, *book.name_columns)]
    found = {at: len({comparable(row[at]) for row in book.students} & entry_names) for at in others}
    best = max(others, key=lambda at: (found[at], headings.means(book.header[at], "team")), default=None)
    found_among_students = len({comparable(book.name_of(row)) for row in book.students} & entry_names)
    return best if best is not None and found[best] > found_among_students else None


def shared_within_teams(book: ClassList, assigned: Assigned, teams: ClassList) -> Assigned:
    """Each member of a team gets the entries of all its members."""
    if teams.column_of("team") is None:
        raise InputError(
            f'{teams.source} needs a row for each student, with an ID and a column "Team" or "Group"; '
            f"its headings are {teams.listed_headings}"
        )
    rows = rows_by_row(book, teams)
    team_of = _team_of_each_row(teams, rows)
    if not team_of:
        raise InputError(f"{teams.source} gives no student of {book.source} a team")
    pooled: dict[str, dict[str, Entry]] = {team: {} for team in team_of.values()}
    for row, team in team_of.items():
        pooled[team] |= {entry.name: entry for entry in assigned.entries.get(row, [])}
    shared = {row: list(pooled[team].values()) for row, team in team_of.items() if pooled[team]}

    notes = [Notice.remark(f"{teams.source} puts {count(len(team_of), 'student')} in {count(len(pooled), 'team')}.")]
    if alone := [team for team, members in Counter(team_of.values()).items() if members == 1]:
        notes.append(Notice.remark(f"Check the spelling of the teams that have only one member: {listed(alone, 8)}."))
    notes += unknown_students(book, teams, rows)
    return replace(assigned, entries={**assigned.entries, **shared}, notes=(*assigned.notes, *notes))


def _team_of_each_row(teams: ClassList, rows: Mapping[Row, Row]) -> dict[Row, str]:
    """By the gradebook's rows. `rows` gives the gradebook's row for each line of `teams`."""
    team_of: dict[Row, str] = {}
    for line, row in rows.items():
        team = comparable(teams.cell_of(line, "team"))
        if not team:
            continue
        if row in team_of and team_of[row] != team:
            raise InputError(f"{teams.source}, line {line.line}: this student is already in the team {team_of[row]}")
        team_of[row] = team
    return team_of


def unknown_students(book: ClassList, other: ClassList, matched: Mapping[Row, Row]) -> list[Notice]:
    """A warning, if some rows of another list are not among those that were `matched` with the gradebook."""
    lines = [str(row.line) for row in other.students if row not in matched]
    if not lines:
        return []
    where = f"{'lines' if len(lines) > 1 else 'line'} {listed(lines, 10)}"
    return [Notice(f"{other.source}, {where}: {book.source} has no such ID, so nothing was done.")]


def comparable(name: str) -> str:
    """A name without letter case, spaces, or the characters that Moodle drops to make a folder's name of it."""
    return re.sub(r"[\s_\"'`&<>|:*?/\\]", "", unicodedata.normalize("NFKC", name).casefold())


def _share_a_word(one: str, other: str) -> bool:
    words, other_words = (set(re.findall(r"[^\W\d_]+", name.casefold())) for name in (one, other))
    return bool(words & other_words)
