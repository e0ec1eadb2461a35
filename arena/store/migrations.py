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


_PROGRAM_IN_FORMAT_4 = {
    "sandbox": "unknown", "players": [], "cells": [], "refuse_house_imports": False, "erased": False, "twin": "",
    "imported_entrant": "",
}  # fmt: skip
_PICKLES_THAT_NAME_A_VIEW = """
    SELECT entrant FROM entrants JOIN sources ON entrant = name
    WHERE json_extract(program, '$.convention') = 'object' AND instr(content, CAST('arena.seat.views' AS BLOB))
"""
_NAME_OF_A_FILE = re.compile(rb"\w\.[A-Za-z]\w{1,6}['\"\x94]")
"""The end of a quoted name such as "weights.json", in source or in a pickle."""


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
    """Format 3 had one seed for the tournament and its marks, and no rule about libraries.

    It also left out of its JSON the keys that the release which began a folder did not have.
    """
    database.execute("ALTER TABLE tournament ADD COLUMN marking_seed TEXT NOT NULL DEFAULT ''")
    database.execute("UPDATE tournament SET marking_seed = seed, limits = json_set(limits, '$.libraries', NULL)")
    database.execute("ALTER TABLE rejections ADD COLUMN machines_fault INTEGER NOT NULL DEFAULT 0")
    _add_times_of_submissions(database)
    for name, stored in database.execute("SELECT name, program FROM entrants").fetchall():
        program = json.loads(stored)
        # Before format 3, only the code that sets a notebook's bot up was run.
        program = {**_PROGRAM_IN_FORMAT_4, "set_up_only": bool(program.get("players")), **program}
        database.execute("UPDATE entrants SET program = ? WHERE name = ?", (json.dumps(program), name))
    database.execute("UPDATE events SET settings = json_insert(settings, '$.beyond_luck', json('false'))")
    database.execute("UPDATE events SET settings = json_insert(settings, '$.luck_name', '')")
    database.execute("UPDATE tournament SET request = ?", [json.dumps(_request_in_format_4(database))])


def _add_times_of_submissions(database: sqlite3.Connection) -> None:
    """Format 3 kept no times. Only a league and Canvas said that a bot was on time, which its place shows."""
    database.execute("ALTER TABLE tournament ADD COLUMN deadline TEXT NOT NULL DEFAULT ''")
    for table in ("entrants", "rejections"):
        database.execute(f"ALTER TABLE {table} ADD COLUMN on_time INTEGER NOT NULL DEFAULT 0")
        database.execute(f"ALTER TABLE {table} ADD COLUMN received TEXT NOT NULL DEFAULT ''")
        database.execute(f"ALTER TABLE {table} ADD COLUMN sha256 TEXT NOT NULL DEFAULT ''")
        database.execute(f"ALTER TABLE {table} ADD COLUMN partner_names TEXT NOT NULL DEFAULT '{{}}'")
        for name, place, student_id in database.execute(f"SELECT name, place, student_id FROM {table}").fetchall():
            from_canvas = student_id and re.search(rf"_{re.escape(student_id)}_\d+_(?!attempt_)|anon_", place)
            if from_canvas or re.search(r" \(version \d+\)$", place):
                database.execute(f"UPDATE {table} SET on_time = NOT late WHERE name = ?", [name])


def _request_in_format_4(database: sqlite3.Connection) -> dict[str, Any]:
    """What the same command asks for today. Where that can't be worked out, None matches anything."""
    name, stored = database.execute("SELECT name, request FROM tournament").fetchone()
    request: dict[str, Any] = json.loads(stored)
    began_in_format_1 = request.pop("loose_data", None) is None
    request.pop("every_file", None)
    request.pop("seed", None)
    ranking = request.pop("ranking")
    request["points"] = {event: [own["win"], own["draw"], own["loss"]] for event, own in ranking.items()}
    request["rank_by"] = {event: own["by"] for event, own in ranking.items()}
    request["limit"] |= {"libraries": "any", "languages": "any"}
    request["field"] = {event: sorted(field) for event, field in request["field"].items()}
    request.setdefault("luck", dict.fromkeys(request["field"], ""))
    request.setdefault("rubric", "")
    # Its marks stay as they were. A rubric with no credit meant thresholds, and an opponent's suffix changed its luck.
    request["marking"] = {"credit": "threshold", "opponent_suffix": " (house)"}
    # Before format 3 no import was refused as it ran, and the matches that were played then still stand.
    request.setdefault("house_imports", dict.fromkeys(request["source"]))
    # Each release has chosen a little differently among a student's files. A grading is given its bots ready.
    is_a_grading = any(schedule == "panel" for schedule, *_ in request["schedule"].values())
    request["keeps_its_entries"] = not is_a_grading
    # A function's pickle named the views by a module that has gone, so the same function has another hash now.
    for (bot,) in database.execute(_PICKLES_THAT_NAME_A_VIEW):
        request["source"][bot] = None
    if began_in_format_1 and not is_a_grading:
        _allow_for_the_defaults_of_format_1(database, request, name)
    return request


def _allow_for_the_defaults_of_format_1(database: sqlite3.Connection, request: dict[str, Any], name: str) -> None:
    """It ranked Penney games by points, and each bout of its league's final was one match. Lone files had no data."""
    for event, game in request["game"].items():
        if game["kind"] != "hand" and request["rank_by"][event] == "points":
            request["rank_by"][event] = None
    if name == "league" and "final" in request["schedule"]:
        for kind in ("bouts", "length", "repetitions", "replays"):
            request[kind]["final"] = None
    for bot, source in database.execute("SELECT entrant, content FROM sources"):
        if isinstance(request["source"].get(bot), str) and _NAME_OF_A_FILE.search(source):
            request["source"][bot] = None


RESULTS_FORMAT = DatabaseFormat(
    description="an arena database",
    application_id=b"RPSL",
    package="arena.store",
    migrations=(
        Migration(_to_format_2, tables=("tournament", "entrants", "rejections")),
        Migration(_to_format_3, tables=("tournament", "notices")),
        Migration(_to_format_4, tables=("tournament", "rejections", "entrants", "events")),
    ),
)
