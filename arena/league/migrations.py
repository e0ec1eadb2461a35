"""The versions of a league's database. Each migration spells out the old format, and is never changed.

Version 0.2.0 could leave a later format's new tables in an old league that it only read, so those are dropped first.
"""

import json
import re
import sqlite3
from functools import partial

from arena import plugins
from arena.store.database import DatabaseFormat, Migration
from arena.text import numbered_apart

_TO_FORMAT_2 = """
    ALTER TABLE league ADD COLUMN house_imports INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE league ADD COLUMN practice INTEGER NOT NULL DEFAULT 1;
    ALTER TABLE league ADD COLUMN practice_rubric TEXT NOT NULL DEFAULT '';
    UPDATE league SET practice = 0;
    ALTER TABLE students ADD COLUMN email TEXT NOT NULL DEFAULT '';
    ALTER TABLE students ADD COLUMN roster_id TEXT NOT NULL DEFAULT '';
    ALTER TABLE nights ADD COLUMN in_season INTEGER NOT NULL DEFAULT 1;
    ALTER TABLE nights ADD COLUMN withdrawn INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE nights ADD COLUMN freezes INTEGER NOT NULL DEFAULT 0;
    DROP TABLE IF EXISTS extensions;
    DROP TABLE IF EXISTS tries;
    CREATE TABLE extensions (
        night INTEGER NOT NULL REFERENCES nights, student INTEGER NOT NULL REFERENCES students, deadline REAL NOT NULL,
        PRIMARY KEY (night, student)
    );
    CREATE TABLE tries (
        id INTEGER PRIMARY KEY AUTOINCREMENT, student INTEGER NOT NULL UNIQUE REFERENCES students,
        received REAL NOT NULL, opponent TEXT NOT NULL, filename TEXT NOT NULL, content BLOB NOT NULL,
        status TEXT NOT NULL, checker INTEGER, summary TEXT NOT NULL DEFAULT '', report TEXT NOT NULL DEFAULT '',
        replay TEXT NOT NULL DEFAULT ''
    )
"""

_TO_FORMAT_3 = """
    ALTER TABLE league ADD COLUMN renamings INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE league ADD COLUMN erasing INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE students ADD COLUMN neutral_name TEXT NOT NULL DEFAULT '';
    ALTER TABLE nights ADD COLUMN house_imports INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE nights ADD COLUMN marking TEXT NOT NULL DEFAULT '{}';
    ALTER TABLE versions ADD COLUMN left_out INTEGER NOT NULL DEFAULT 0;
    UPDATE nights SET house_imports = (SELECT house_imports FROM league);
    DROP TABLE IF EXISTS other_ids;
    DROP TABLE IF EXISTS frozen_names;
    DROP TABLE IF EXISTS entered_marks;
    DROP TABLE IF EXISTS drafts;
    CREATE TABLE other_ids (student INTEGER NOT NULL REFERENCES students, id TEXT NOT NULL, PRIMARY KEY (student, id));
    INSERT INTO other_ids SELECT number, roster_id FROM students WHERE roster_id != '';
    ALTER TABLE students DROP COLUMN roster_id;
    CREATE TABLE frozen_names (name TEXT NOT NULL PRIMARY KEY, student INTEGER NOT NULL REFERENCES students);
    INSERT INTO frozen_names SELECT bot, number FROM students;
    CREATE TABLE entered_marks (
        night INTEGER NOT NULL REFERENCES nights, student INTEGER NOT NULL REFERENCES students,
        team TEXT NOT NULL DEFAULT '', late INTEGER, grade REAL, adjust REAL, note TEXT NOT NULL DEFAULT '',
        by_hand TEXT NOT NULL DEFAULT '{}', PRIMARY KEY (night, student)
    );
    CREATE TABLE drafts (
        id INTEGER PRIMARY KEY AUTOINCREMENT, student INTEGER NOT NULL REFERENCES students, place INTEGER NOT NULL,
        saved REAL NOT NULL, filename TEXT NOT NULL, only_typed INTEGER NOT NULL, content BLOB NOT NULL
    );
    CREATE INDEX drafts_of_a_student ON drafts (student, place);
    INSERT INTO drafts (student, place, saved, filename, only_typed, content)
        SELECT student, row_number() OVER (ORDER BY received), received, filename, 0, content FROM (
            SELECT student, received, filename, content FROM tries UNION ALL
            SELECT student, max(received), filename, content FROM versions WHERE NOT carried GROUP BY student
        )
"""


def _run(script: str, database: sqlite3.Connection) -> None:
    """One statement at a time, since `executescript` would end the transaction."""
    for statement in script.split(";"):
        database.execute(statement)


def _to_format_4(database: sqlite3.Connection) -> None:
    _rename_bots_after_their_students(database)
    _lengthen_one_match_finals(database)
    _complete_replays_of_tries(database)
    _turn_entered_marks_into_decisions(database)
    _state_the_credit_of_rubrics(database)
    database.execute("ALTER TABLE versions ADD COLUMN downloaded TEXT NOT NULL DEFAULT ''")
    for table in ("versions", "tries"):
        database.execute(f"ALTER TABLE {table} ADD COLUMN faulty_line INTEGER")


def _rename_bots_after_their_students(database: sqlite3.Connection) -> None:
    """Before format 3, a renamed student's bot kept its first name. `frozen_names` still has that one."""
    students = database.execute("SELECT number, name, bot FROM students WHERE neutral_name = ''").fetchall()
    names_of_others = (
        "SELECT bot FROM students WHERE number != ?1 UNION SELECT name FROM frozen_names WHERE student != ?1"
    )
    for number, name, bot in students:
        if bot.partition(" #")[0] == name.partition(" #")[0]:
            continue
        taken = {other for (other,) in database.execute(names_of_others, [number])}
        taken |= set(plugins.discover().bots)
        database.execute("UPDATE students SET bot = ? WHERE number = ?", [numbered_apart(name, taken), number])


def _lengthen_one_match_finals(database: sqlite3.Connection) -> None:
    """In format 1 the form's final had one match to a bout, which was nobody's choice.

    A night that has been frozen is played from its folder, so its own final stays as it was.
    """
    for number, stored in database.execute("SELECT number, settings FROM nights WHERE file = ''").fetchall():
        settings = json.loads(stored)
        for final in settings["event"][1:]:
            if not final.get("beyond_luck"):
                final.pop("draw_margin", None)
                final.update(beyond_luck=True, repetitions=20)
        database.execute("UPDATE nights SET settings = ? WHERE number = ?", [json.dumps(settings), number])


def _complete_replays_of_tries(database: sqlite3.Connection) -> None:
    """A replay that was stored in format 2 lacks the keys that were added later."""
    for try_id, stored in database.execute("SELECT id, replay FROM tries WHERE replay != ''").fetchall():
        replay = json.loads(stored)
        ends_in_a_fault = any(replay["forfeits"]) and not replay["cut"]
        added: dict[str, object] = {
            "brief_stories": [],
            "first_callers": [],
            "chosen": [],
            "payoffs": None,
            "fault_round": len(replay["rounds"]) if ends_in_a_fault else None,
        }
        database.execute("UPDATE tries SET replay = ? WHERE id = ?", [json.dumps(added | replay), try_id])


def _turn_entered_marks_into_decisions(database: sqlite3.Connection) -> None:
    """Format 3 had a row for each student, with a column for each cell."""
    records: dict[int, list[dict[str, str]]] = {}
    query = "SELECT night, student, team, late, grade, adjust, note, by_hand FROM entered_marks"
    for night, student, team, late, grade, adjust, note, by_hand in database.execute(query).fetchall():
        cells = {"team": team, "late": {1: "yes", 0: "no"}.get(late), "grade": grade, "adjust": adjust, "note": note}
        own = [{"subject": name, "value": str(value)} for name, value in cells.items() if value not in (None, "")]
        own += [
            {"subject": "by hand", "line": line, "value": str(marks)} for line, marks in json.loads(by_hand).items()
        ]
        records.setdefault(night, []).extend({"student": f"student {student}", **decision} for decision in own)
    database.execute("DROP TABLE entered_marks")
    database.execute("CREATE TABLE decisions (night INTEGER PRIMARY KEY REFERENCES nights, record TEXT NOT NULL)")
    database.executemany("INSERT INTO decisions VALUES (?, ?)", [(n, json.dumps(own)) for n, own in records.items()])


def _state_the_credit_of_rubrics(database: sqlite3.Connection) -> None:
    """In format 3, a rubric's file that set no credit, and no reference, gave all or nothing."""
    database.execute(
        "UPDATE nights SET marking = json_set(marking, '$.credit', 'threshold') "
        "WHERE json_extract(marking, '$.upload') != '' OR json_extract(settings, '$.rubric') != ''"
    )
    (for_practice,) = database.execute("SELECT practice_rubric FROM league").fetchone()
    if "=" in for_practice and not re.search(r"""(?im)^[ \t"']*(credit|reference)["']?\s*=""", for_practice):
        database.execute("UPDATE league SET practice_rubric = ?", [f'credit = "threshold"\n{for_practice}'])


LEAGUE_FORMAT = DatabaseFormat(
    description="a league's database",
    application_id=b"RPSG",
    package="arena.league",
    migrations=(
        Migration(partial(_run, _TO_FORMAT_2)),
        Migration(partial(_run, _TO_FORMAT_3)),
        Migration(_to_format_4),
    ),
)
