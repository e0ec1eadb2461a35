"""Erasing students from a league: its database, its practice, and every night's folder, discarded or not.

`Commands.begin_erasing` only marks them. `finish` does the work, and can be cut off at any moment and called again.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from filelock import Timeout

from arena.erasing.decisions import erased_decisions
from arena.erasing.leftovers import leftovers
from arena.erasing.plan import ErasedPerson, Plan
from arena.erasing.results_folder import erase_from
from arena.errors import ArenaError
from arena.grading.corrections import corrected_name
from arena.league.database import Database
from arena.league.marks.decisions import NightDecisions, key_of
from arena.league.nights.store import Nights
from arena.league.people import tokens
from arena.league.people.store import People
from arena.league.people.students import Student
from arena.league.practice import store
from arena.league.submissions.partners import leave_shared_versions_to_partners
from arena.records import Notice, Rejection
from arena.store.folders import nights_folder
from arena.store.serialisation import dump_entry, load_entry
from arena.text import listed

_SECONDS_FOR_PRACTICE_TO_STOP = 60
_TABLES_WITH_CODE = ("versions", "drafts", "tries")
_TABLES_OF_THEIR_OWN = (*_TABLES_WITH_CODE, "extensions", "other_ids", "frozen_names")
_TEXTS = {
    "nights": ("name", "note"),
    "versions": ("filename", "summary", "report"),
    "tries": ("filename", "summary", "report"),
    "drafts": ("filename",),
}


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
        bots[corrected_name(key_of(student.number))] = f"{student.neutral_name} (corrected file)"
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
    new_keys = {}
    with database.transaction():
        for student in sorted(students, key=lambda student: student.neutral_name):
            leave_shared_versions_to_partners(database, student.number)
            for table in _TABLES_OF_THEIR_OWN:
                database.rows(f"DELETE FROM {table} WHERE student = ?", student.number)
            database.rows("DELETE FROM students WHERE number = ?", student.number)
            number = database.value(
                "INSERT INTO students (name, bot, pseudonym, neutral_name, student_id, token, removed) "
                "VALUES (?, ?, ?, ?, '', ?, 1) RETURNING number",
                *[student.neutral_name] * 4,
                tokens.hashed(tokens.new_token()),
            )
            new_keys[key_of(student.number)] = [key_of(number)]
        decisions = NightDecisions(database)
        for night in decisions.nights():
            decisions.change(night, partial(erased_decisions, new_keys=new_keys, plan=plan))
        _erase_from_texts(database, plan)
        # Pages read a night's folder again once this has changed.
        database.rows("UPDATE nights SET freezes = freezes + 1 WHERE state = 'finished'")
        database.rows("UPDATE league SET renamings = renamings + 1")
    return _on_classmates_code(database, plan)


def _erase_from_texts(database: Database, plan: Plan) -> None:
    """What the arena wrote about a night or about a classmate's version may name them."""
    for table, columns in _TEXTS.items():
        for column in columns:
            for row, text in database.rows(f"SELECT rowid, {column} FROM {table}"):
                if plan.is_mentioned_in(text):
                    database.rows(f"UPDATE {table} SET {column} = ? WHERE rowid = ?", plan.without_mentions(text), row)
    for row, replay in database.rows("SELECT rowid, replay FROM tries"):
        if plan.is_mentioned_in(replay):
            database.rows("UPDATE tries SET replay = '' WHERE rowid = ?", row)
    for row, stored in database.rows("SELECT rowid, downloaded FROM versions WHERE downloaded != ''"):
        entry = load_entry(stored)
        if isinstance(entry, Rejection) and plan.is_mentioned_in(entry.reason):
            reason = plan.without_mentions(entry.reason)
            query = "UPDATE versions SET downloaded = ?, content = ? WHERE rowid = ?"
            database.rows(query, dump_entry(replace(entry, reason=reason)), reason.encode(errors="replace"), row)


def _on_classmates_code(database: Database, plan: Plan) -> list[Notice]:
    names = set()
    for student in People(database).everyone():
        query = " UNION ALL ".join(f"SELECT content FROM {table} WHERE student = ?" for table in _TABLES_WITH_CODE)
        contents = (content for (content,) in database.rows(query, *[student.number] * len(_TABLES_WITH_CODE)))
        if any(plan.is_mentioned_in(content.decode(errors="ignore")) for content in contents):
            names.add(student.name)
    if not names:
        return []
    return [Notice(f"these students' versions or drafts name them, and were not changed: {listed(sorted(names), 20)}")]
