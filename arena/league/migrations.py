"""The versions of a league's database. Each migration spells out the old format, and is never changed."""

import sqlite3

from arena.store.database import DatabaseFormat, Migration


def _to_format_2(database: sqlite3.Connection) -> None:
    for statement in ("ALTER TABLE league ADD COLUMN house_imports INTEGER NOT NULL DEFAULT 0",):
        database.execute(statement)


LEAGUE_FORMAT = DatabaseFormat("a league's database", b"RPSG", "arena.league", (Migration(("league",), _to_format_2),))
