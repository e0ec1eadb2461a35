"""Erasing students from a league: its database, its practice, and every night's folder, discarded or not.

`Commands.begin_erasing` only marks them. `finish` does the work, and can be cut off at any moment and called again.
"""

import secrets
from collections.abc import Sequence

from filelock import Timeout

from arena.erasing.leftovers import leftovers
from arena.erasing.plan import ErasedPerson, Plan
from arena.erasing.results_folder import erase_from
from arena.errors import ArenaError
from arena.grading.teams import comparable
from arena.league.database import Database
from arena.league.nights.store import Nights
from arena.league.people import tokens
from arena.league.people.store import People
from arena.league.people.students import Student
from arena.league.practice import store
from arena.records import Notice
from arena.store.folders import nights_folder
from arena.text import listed

_SECONDS_FOR_PRACTICE_TO_STOP = 60
_TABLES_OF_THEIR_OWN = ("versions", "drafts", "tries", "extensions", "other_ids", "frozen_names")


def finish(database: Database) -> list[Notice]:
    """Erase the students who are marked, and say what could not be reached."""
    everyone = People(database).everyone()
    students = [student for student in everyone if student.is_being_erased]
    plan = _plan_for(students, everyone)
    notices = []
    if students:
        night = Nights(database).current()
        if not night.started:
            night.clear_folder()
        for folder in (*nights_folder(database.folder).glob("*/"), *(database.folder / "discarded").glob("*/")):
            notices += erase_from(folder, plan)
        _erase_practice(database)
        notices += _erase_rows(database, students, plan)
    database.remove_what_was_deleted()
    database.rows("UPDATE league SET erasing = 0")
    return notices + leftovers(database.folder, plan)


def _plan_for(students: Sequence[Student], everyone: Sequence[Student]) -> Plan:
    """A name or an ID that someone else has too stays theirs."""
    others = [student for student in everyone if not student.neutral_name]
    taken = {text for other in others for text in (other.name, *other.all_ids)}
    people = []
    bots: dict[str, str] = {}
    for student in students:
        names = sorted({form for name in {student.name, *student.bot_names} - taken for form in _forms_of(name)})
        people.append(ErasedPerson(student.neutral_name, sorted(student.all_ids - taken), names))
        bots |= dict.fromkeys(student.bot_names, student.neutral_name)
    return Plan(people, bots, everyone=bool(students) and not others)


def _forms_of(name: str) -> set[str]:
    """A name in either order, as rosters and gradebooks write it."""
    family, comma, given = name.partition(", ")
    if not comma:
        given, _, family = name.rpartition(" ")
    return {name, f"{given} {family}", f"{family}, {given}", f"{family} {given}"} if given else {name}


def _erase_practice(database: Database) -> None:
    try:
        with store.lock_of(database.folder, _SECONDS_FOR_PRACTICE_TO_STOP):
            in_the_league = {student.bot for student in People(database).students()}
            store.keep_only_students(Nights(database).current(), in_the_league)
    except Timeout:
        raise ArenaError("practice has not stopped yet; try again") from None


def _erase_rows(database: Database, students: Sequence[Student], plan: Plan) -> list[Notice]:
    """Each student gets a new row, in the order of the neutral names, since their numbers followed the roster."""
    with database.transaction():
        for student in sorted(students, key=lambda student: student.neutral_name):
            for table in _TABLES_OF_THEIR_OWN:
                database.rows(f"DELETE FROM {table} WHERE student = ?", student.number)
            database.rows("DELETE FROM students WHERE number = ?", student.number)
            number = database.value(
                "INSERT INTO students (name, bot, pseudonym, neutral_name, student_id, token, removed) "
                "VALUES (?, ?, ?, ?, '', ?, 1) RETURNING number",
                *[student.neutral_name] * 4,
                tokens.hashed(tokens.new_token()),
            )
            database.rows("UPDATE entered_marks SET student = ?, note = '' WHERE student = ?", number, student.number)
        _erase_from_the_organisers_words(database, plan)
        # Pages read a night's folder again once this has changed.
        database.rows("UPDATE nights SET freezes = freezes + 1 WHERE state = 'finished'")
        database.rows("UPDATE league SET renamings = renamings + 1")
    return _on_classmates_code(database, plan)


def _erase_from_the_organisers_words(database: Database, plan: Plan) -> None:
    new_teams: dict[str, str] = {}
    neutral_names = {person.neutral_name for person in plan.people}
    erased = {student.number for student in People(database).everyone() if student.neutral_name in neutral_names}
    for row, student, team, note in database.rows("SELECT rowid, student, team, note FROM entered_marks"):
        # Their own team may be called after any part of their name.
        if team and (student in erased or plan.everyone or plan.is_mentioned_in(team)):
            new_teams.setdefault(comparable(team), f"team {secrets.token_hex(3)}")
        database.rows("UPDATE entered_marks SET note = ? WHERE rowid = ?", plan.without_mentions(note), row)
    for row, team in database.rows("SELECT rowid, team FROM entered_marks"):
        database.rows("UPDATE entered_marks SET team = ? WHERE rowid = ?", new_teams.get(comparable(team), team), row)
    for number, note in database.rows("SELECT number, note FROM nights"):
        database.rows("UPDATE nights SET note = ? WHERE number = ?", plan.without_mentions(note), number)


def _on_classmates_code(database: Database, plan: Plan) -> list[Notice]:
    names = set()
    for student in People(database).everyone():
        query = "SELECT content FROM versions WHERE student = ? UNION ALL SELECT content FROM drafts WHERE student = ?"
        contents = (content for (content,) in database.rows(query, student.number, student.number))
        if any(plan.is_mentioned_in(content.decode(errors="ignore")) for content in contents):
            names.add(student.name)
    if not names:
        return []
    return [Notice(f"these students' versions or drafts name them, and were not changed: {listed(sorted(names), 20)}")]
