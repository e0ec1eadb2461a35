"""The versions of a results folder's database. Each migration spells out the old format, and is never changed."""

import json
import re
import sqlite3
from typing import Any

from arena.store.database import DatabaseFormat, Migration

DATABASE = "arena.db"
_HOUSE_IN_FORMAT_1 = [
    "beat-last", "champion", "constant", "copycat", "counter-sequence", "cycle", "frequency", "markov",
    "penney-optimal", "random", "win-stay",
]  # fmt: skip
_REQUEST_IN_FORMAT_1 = {
    "limit": "the setting (.*)",
    "events": "the list of events()",
    "game": 'the game of event "(.*)"',
    "length": 'the match length or draw margin of event "(.*)"',
    "repetitions": 'the number of repetitions of event "(.*)"',
    "ranking": 'the ranking of event "(.*)"',
    "schedule": 'the schedule of event "(.*)"',
    "replays": 'the number of replays of event "(.*)"',
    "field": 'the list of bots of event "(.*)"',
    "source": 'the source of "(.*)"',
}


def _to_format_2(database: sqlite3.Connection) -> None:
    """Format 1 told a plugin's bot by the text of its place, and keyed its request by English phrases."""
    for table in ("entrants", "rejections"):
        database.execute(f"ALTER TABLE {table} ADD COLUMN plugin TEXT NOT NULL DEFAULT ''")
        database.execute(f"ALTER TABLE {table} ADD COLUMN partners TEXT NOT NULL DEFAULT '[]'")
        database.execute(
            f"UPDATE {table} SET plugin = substr(place, 9, length(place) - 9) WHERE place GLOB '<plugin *>'"
        )
    (phrases,) = map(json.loads, database.execute("SELECT request FROM tournament").fetchone())
    request: dict[str, Any] = {
        kind: {found[1]: value for phrase, value in phrases.items() if (found := re.fullmatch(pattern, phrase))}
        for kind, pattern in _REQUEST_IN_FORMAT_1.items()
    }
    request["bouts"] = dict.fromkeys(request["schedule"], False)
    shipped = "WHERE plugin IN ('house', 'roshambo')"
    for name, stored in database.execute(f"SELECT name, program FROM entrants {shipped}"):
        program = json.loads(stored)
        request["source"][name] = [re.sub(r"(/__init__)?\.py$", "", program["main"]), program["params"]]
    request["source"] |= {name: None for (name,) in database.execute("SELECT name FROM rejections")}
    database.execute("UPDATE tournament SET request = ?", [json.dumps(request | {"house": _HOUSE_IN_FORMAT_1})])


def _to_format_3(database: sqlite3.Connection) -> None:
    """Format 2's notices had no kind. A remark had a bot, and a warning about a slow bot was known by its words.

    Of the versions that played a folder, it kept only the arena's.
    """
    database.execute("ALTER TABLE tournament ADD COLUMN provenance TEXT NOT NULL DEFAULT '[]'")
    database.execute("UPDATE tournament SET provenance = json_array(json_object('arena', arena_version))")
    database.execute("ALTER TABLE notices ADD COLUMN kind TEXT NOT NULL DEFAULT 'warning'")
    database.execute("UPDATE notices SET kind = 'remark' WHERE bot != ''")
    for (text,) in database.execute("SELECT text FROM notices WHERE kind = 'warning'").fetchall():
        if slow := re.fullmatch(r"(.+) is slow: .+ on one core", text):
            database.execute("UPDATE notices SET kind = 'slow', bot = ? WHERE text = ?", (slow[1], text))


def _to_format_4(database: sqlite3.Connection) -> None:
    """Format 3 had one seed for the tournament and its marks, and no rule about libraries."""
    database.execute("ALTER TABLE tournament ADD COLUMN marking_seed TEXT NOT NULL DEFAULT ''")
    database.execute("UPDATE tournament SET marking_seed = seed")
    database.execute("UPDATE tournament SET limits = json_set(limits, '$.libraries', NULL)")
    database.execute("UPDATE tournament SET request = json_set(request, '$.limit.libraries', 'any')")
    database.execute("UPDATE tournament SET request = json_remove(request, '$.seed')")
    database.execute("ALTER TABLE rejections ADD COLUMN machines_fault INTEGER NOT NULL DEFAULT 0")


RESULTS_FORMAT = DatabaseFormat(
    description="an arena database",
    application_id=b"RPSL",
    package="arena.store",
    migrations=(
        Migration(_to_format_2, tables=("tournament", "entrants", "rejections")),
        Migration(_to_format_3, tables=("tournament", "notices")),
        Migration(_to_format_4, tables=("tournament", "rejections")),
    ),
)
