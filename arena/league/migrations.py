"""The versions of a league's database. Each migration spells out the old format, and is never changed."""

import sqlite3

from arena.store.database import DatabaseFormat, Migration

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


def _to_format_2(database: sqlite3.Connection) -> None:
    for statement in _TO_FORMAT_2.split(";"):
        database.execute(statement)


LEAGUE_FORMAT = DatabaseFormat(
    "a league's database", b"RPSG", "arena.league", (Migration(("league", "students", "nights"), _to_format_2),)
)
