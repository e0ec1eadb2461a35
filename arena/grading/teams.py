"""Which entries count for each row of a gradebook: the student's own, and their team's."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from arena.errors import InputError
from arena.grading.classlists import headings
from arena.grading.classlists.id_matching import join, rows_by_row
from arena.grading.classlists.layout import ClassList
from arena.grading.classlists.sheet import Row
from arena.grading.students import Entry
from arena.records import Notice
from arena.text import count, listed


@dataclass(frozen=True)
class Assigned:
    id_column: int
    entries: Mapping[Row, list[Entry]]
    notes: tuple[Notice, ...]
    matched_ids: frozenset[str] = frozenset()
    """The IDs from the results that were found in the gradebook."""
    moodle_groups: Mapping[Row, Entry] = field(default_factory=dict)
    """Where Moodle collected the bots by group, the entry that has each row's group's name and ID."""


def assign(book: ClassList, entries: Mapping[str, list[Entry]], id_heading: str, teams: ClassList | None) -> Assigned:
    assigned = _by_moodle_group(book, entries) or _by_id(book, entries, id_heading)
    return assigned if teams is None else _shared(book, assigned, teams)


def _by_id(book: ClassList, entries: Mapping[str, list[Entry]], id_heading: str) -> Assigned:
    joined = join(book, entries, id_heading)
    notes = [Notice.remark(f'Students were matched on column "{book.header[joined.column]}".'), *joined.notes]
    names = [(entries[student][0].name, book.name_of(row)) for student, row in joined.rows.items()]
    if book.is_worksheet and all(theirs and not _words(ours) & _words(theirs) for ours, theirs in names):
        warning = (
            f'no bot has the name on its row ("{names[0][0]}" went to {names[0][1]}). If the bots are '
            "groups' own, these grades are wrong: download the worksheet again, with its Group column."
        )
        notes.append(Notice(warning))
    by_row = {row: entries[student] for student, row in joined.rows.items()}
    return Assigned(joined.column, by_row, tuple(notes), matched_ids=frozenset(joined.rows))


def _by_moodle_group(book: ClassList, entries: Mapping[str, list[Entry]]) -> Assigned | None:
    """A group's download carries the group's name and its own ID, which is no participant's."""
    if not book.is_worksheet:
        return None
    # Moodle drops some characters from a name to make a folder of it.
    named: dict[str, list[Entry]] = {}
    for own in entries.values():
        named.setdefault(_key(own[0].name.removesuffix(f" ({own[0].origin.student_id})")), []).extend(own)
    columns = [at for at in range(len(book.headings)) if at not in (*book.id_columns, *book.name_columns)]
    held = {at: {_key(row[at]) for row in book.students} & named.keys() - {""} for at in columns}
    column = max(columns, key=lambda at: (len(held[at]), headings.means(book.header[at], "team")), default=None)
    people = {_key(book.name_of(row)) for row in book.students} & named.keys()
    if column is None or len(held[column]) <= len(people):
        return None
    if twice := [own for own in named.values() if len({entry.origin.student_id for entry in own}) > 1]:
        raise InputError(
            f"{book.source} can't tell the groups {listed([e.name for e in twice[0]], 3)} apart; rename one"
        )
    rows = {row: named[key] for row in book.students if (key := _key(row[column])) in held[column]}
    note = f'The bots are groups\' own, and were matched on column "{book.header[column]}".'
    return Assigned(
        book.id_columns[0], rows, (Notice.remark(note),), moodle_groups={row: own[0] for row, own in rows.items()}
    )


def _shared(book: ClassList, assigned: Assigned, teams: ClassList) -> Assigned:
    """Each member of a team gets the entries of all its members."""
    if teams.column_of("team") is None:
        raise InputError(
            f'{teams.source} needs a row for each student, with an ID and a column "Team" or "Group"; '
            f"its headings are {teams.listed_headings}"
        )
    rows = rows_by_row(book, teams)
    team_of: dict[Row, str] = {}
    for line, row in rows.items():
        if (team := _key(teams.cell_of(line, "team"))) and team_of.setdefault(row, team) != team:
            raise InputError(f"{teams.source}, line {line.line}: this student is already in the team {team_of[row]}")
    if not team_of:
        raise InputError(f"{teams.source} gives no student of {book.source} a team")
    pooled: dict[str, dict[str, Entry]] = {}
    for row, team in team_of.items():
        pooled.setdefault(team, {}).update({entry.name: entry for entry in assigned.entries.get(row, [])})
    entries = {
        **assigned.entries,
        **{row: list(pooled[team].values()) for row, team in team_of.items() if pooled[team]},
    }
    notes = [Notice.remark(f"{teams.source} puts {count(len(team_of), 'student')} in {count(len(pooled), 'team')}.")]
    if alone := [team for team, members in Counter(team_of.values()).items() if members == 1]:
        notes.append(Notice.remark(f"Check the spelling of the teams that have only one member: {listed(alone, 8)}."))
    return replace(assigned, entries=entries, notes=(*assigned.notes, *notes, *strays(book, teams, rows)))


def strays(book: ClassList, other: ClassList, rows: Mapping[Row, Row]) -> list[Notice]:
    """A warning of the rows of another list that are nobody in the gradebook."""
    lines = [str(row.line) for row in other.students if row not in rows]
    where = f"{'lines' if len(lines) > 1 else 'line'} {listed(lines, 10)}"
    return [Notice(f"{other.source}, {where}: {book.source} has no such ID, so nothing was done.")] if lines else []


def _key(name: str) -> str:
    return re.sub(r"[\s_\"'`&<>|:*?/\\]", "", unicodedata.normalize("NFKC", name).casefold())


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", name.casefold()))
