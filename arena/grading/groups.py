"""Submissions that a platform collected from groups, and named after them."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import replace

from arena.classlists import headings, ids_in_names, names
from arena.classlists.ids import loose
from arena.classlists.ids_in_names import as_words
from arena.classlists.layout import ClassList
from arena.classlists.names import Agreement
from arena.classlists.people import Person
from arena.csv_rows import Row
from arena.errors import InputError
from arena.grading.gradebook import Gradebook
from arena.grading.student_record import StudentRecord
from arena.grading.teams import comparable
from arena.text import listed


def with_groups_shared(
    submitters: Sequence[StudentRecord], gradebook: Gradebook, teams: Mapping[Row, str]
) -> list[StudentRecord]:
    """In place of each group's record, one for each of its members. `teams` are those that the teacher has given."""
    book = gradebook.book
    if book.is_worksheet and (column := _moodles_column_of_groups(book, submitters)) is not None:
        return _with_moodles_groups(submitters, gradebook, column)
    teams = {row: team for row in book.students if (team := teams.get(row) or book.cell_of(row, "team"))}
    listed_ids = {loose(text) for person in gradebook.people.values() for text in person.all_ids}
    unknown = [each for each in submitters if listed_ids.isdisjoint(map(loose, each.person.all_ids))]
    groups = _named_after_teams(unknown, set(teams.values()))
    members = []
    for row, team in teams.items():
        if entries := [name for group in groups.get(team, ()) for name in group.entries]:
            members.append(_member(gradebook.people[row], entries))
    others = [each for each in submitters if not any(each in own for own in groups.values())]
    return _merged(_without_teams_names(others, gradebook, teams), members)


def _member(person: Person, entries: Sequence[str], group: str = "") -> StudentRecord:
    return StudentRecord(person.key, person, tuple(entries), group=group)


def _merged(individuals: Sequence[StudentRecord], members: Sequence[StudentRecord]) -> list[StudentRecord]:
    """A member who also handed in a bot alone keeps that record, so that whose it is can still be doubted."""
    member_with_id = {loose(text): member for member in members for text in member.person.all_ids}
    records = []
    merged = set()
    for record in individuals:
        if member := next(filter(None, (member_with_id.get(loose(text)) for text in record.person.all_ids)), None):
            record = replace(record, entries=record.entries + member.entries)
            merged.add(member.key)
        records.append(record)
    return records + [member for member in members if member.key not in merged]


def _named_after_teams(submitters: Sequence[StudentRecord], teams: Set[str]) -> dict[str, list[StudentRecord]]:
    """By team. The team "3" may hand in as `Group 3`, or as the clone `cs50-bots-group-3`."""
    spellings: dict[str, set[str]] = {}
    for team in teams:
        bare = re.sub(r"^(group|team)-?", "", as_words(team))
        for spelling in (as_words(team), f"group-{bare}", f"team-{bare}"):
            if re.search(r"[^\W\d_]", spelling):
                spellings.setdefault(spelling, set()).add(team)
    found = {each.key: as_words(each.person.name) for each in submitters if as_words(each.person.name) in spellings}
    found = found or ids_in_names.ids_in({each.key for each in submitters}, spellings.keys())
    groups: dict[str, list[StudentRecord]] = {}
    for submitter in submitters:
        spelling = found.get(submitter.key, "")
        fitting = spellings.get(spelling, set())
        for team in {team for team in fitting if as_words(team) == spelling} or fitting:
            groups.setdefault(team, []).append(submitter)
    return groups


def _without_teams_names(
    submitters: Sequence[StudentRecord], gradebook: Gradebook, teams: Mapping[Row, str]
) -> list[StudentRecord]:
    """Canvas gives a group's file the group's name, and the ID of one member."""
    team_of = {text: team for row, team in teams.items() for text in gradebook.people[row].all_ids}
    records = []
    for record in submitters:
        if names.compare(record.person.real_name, team_of.get(record.key, "")) >= Agreement.PARTLY:
            record = replace(record, person=Person(record.key, record.key))
        records.append(record)
    return records


def _moodles_column_of_groups(book: ClassList, submitters: Sequence[StudentRecord]) -> int | None:
    """The column that holds most of the submitters' names; None if the students' own names match as many."""
    wanted = {comparable(each.person.name) for each in submitters} - {""}
    others = [at for at in range(len(book.headings)) if at not in (*book.id_columns, *book.name_columns)]
    found = {at: len({comparable(row[at]) for row in book.students} & wanted) for at in others}
    best = max(others, key=lambda at: (found[at], headings.means(book.header[at], "team")), default=None)
    found_among_students = len({comparable(book.name_of(row)) for row in book.students} & wanted)
    return best if best is not None and found[best] > found_among_students else None


def _with_moodles_groups(submitters: Sequence[StudentRecord], gradebook: Gradebook, column: int) -> list[StudentRecord]:
    """A group's download has an ID of its own, which may equal some participant's by chance."""
    uses = Counter(comparable(each.person.name) for each in submitters)
    if alike := [each.person.label for each in submitters if uses[comparable(each.person.name)] > 1]:
        raise InputError(f"{gradebook.book.source} can't tell the groups {listed(alike, 3)} apart; rename one")
    by_name = {comparable(each.person.name): each for each in submitters}
    members = []
    for row, person in gradebook.people.items():
        if group := by_name.get(comparable(row[column])):
            members.append(_member(person, group.entries, group=f"{group.person.name}_{group.key}"))
    claimed = {name for member in members for name in member.entries}
    others = [each for each in submitters if claimed.isdisjoint(each.entries)]
    return members + [replace(each, person=replace(each.person, ids=("",))) for each in others]
