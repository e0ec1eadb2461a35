"""Deciding whether a results folder holds the tournament that is being asked for.

A request holds all that decides the results, by kind and then by subject, such as `request["game"]["final"]`.
A value of None matches any other. The keys are part of the stored format.
"""

import json
import os
import re
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

from arena import plugins
from arena.entrants.sources import is_source
from arena.errors import InputError
from arena.games import to_record
from arena.records import Entrant, Rejection, Tournament
from arena.schedules import fixture_count
from arena.schedules.luck import OPPONENT_SUFFIX
from arena.store import Reader
from arena.text import listed, printable

Request = dict[str, Any]
_PHRASES = {
    "limit": "the setting {}",
    "events": "the list of events",
    "game": 'the game of event "{}"',
    "length": 'the match length or draw margin of event "{}"',
    "repetitions": 'the number of repetitions of event "{}"',
    "points": 'the ranking of event "{}"',
    "rank_by": 'the ranking of event "{}"',
    "schedule": 'the schedule of event "{}"',
    "bouts": 'beyond_luck in event "{}"',
    "luck": 'whether event "{}" comes from conditions',
    "replays": 'the number of replays of event "{}"',
    "field": 'the list of bots of event "{}"',
    "source": 'the source of "{}"',
    "house_imports": 'whether "{}" may import a house bot',
}


def request_of(proposal: Tournament) -> Request:
    limits, events = proposal.limits, proposal.events
    request = {
        "limit": {
            "move_time": limits.move_time,
            "match_time": limits.match_time,
            "memory": limits.memory,
            "libraries": "any" if limits.libraries is None else limits.libraries,
            "languages": "any" if limits.languages is None else limits.languages,
            "trusted": limits.trusted,
        },
        "events": {"": [event.name for event in events]},
        "game": {e.name: to_record(e.rules.game) for e in events},
        "length": {e.name: [e.rules.rounds, e.rules.best_of, e.rules.draw_margin] for e in events},
        "repetitions": {e.name: e.repetitions for e in events},
        "points": {e.name: [e.ranking.win, e.ranking.draw, e.ranking.loss] for e in events},
        "rank_by": {e.name: e.ranking.by for e in events},
        "schedule": {e.name: [e.schedule, e.challenger, e.stages, e.seeding, e.listed, e.top] for e in events},
        "bouts": {e.name: e.beyond_luck for e in events},
        "luck": {e.name: e.luck_name for e in events},
        "replays": {e.name: e.replays_kept for e in events},
        "field": {e.name: sorted(e.field) for e in events},
        "source": {bot.name: _identity(bot) for bot in proposal.entrants},
        "house_imports": {bot.name: not bot.program.refuse_house_imports for bot in proposal.entrants},
        "house": _house_bots(),
        "rubric": proposal.rubric,
        # The credit of a rubric that sets none, and what follows an opponent's name if a student has that name.
        "marking": {"credit": "", "opponent_suffix": OPPONENT_SUFFIX},
        "keeps_its_entries": False,
    }
    return dict(json.loads(json.dumps(request)))


def holds_request(folder: Path, proposal: Tournament, seeded: bool) -> bool:
    """Whether the folder holds this same tournament. Raises `InputError` if it holds anything in the way."""
    if not Reader.finds_tournament(folder):
        if os.path.exists(folder) and not os.path.isdir(folder):
            raise InputError(f"{folder} is a file, not a folder; choose another --out")
        return False
    reader = Reader(folder)
    stored = reader.request()
    if stored["keeps_its_entries"] and reader.fixture_count() < fixture_count(reader.tournament.events):
        proposal = _with_the_folders_entries(proposal, reader)
    request = request_of(proposal)
    for kind, phrase in _PHRASES.items():
        for subject, asked in request[kind].items():
            if stored[kind].get(subject, "") not in (asked, None):
                what = phrase.format(subject)
                more = f", and keep what is played with --reuse {folder}" if kind == "repetitions" else ""
                raise InputError(
                    f"{folder} holds a different tournament ({what} is not the same); choose another --out{more}"
                )
    if seeded and not _has_the_seeds(reader.tournament, proposal):
        raise InputError(f"{folder} holds a different tournament (the seed is not the same); choose another --out")
    wanted = proposal.limits.confinement.sandbox
    submitted = [bot.program for bot in reader.tournament.entrants if bot.program.is_submitted]
    differs = any((program.sandbox == "wasm") != (wanted == "wasm") for program in submitted)
    if wanted != "auto" and not proposal.limits.trusted and differs:
        raise InputError(f"{folder} was not begun with --sandbox {wanted}; leave that out, or choose another --out")
    return True


def _has_the_seeds(stored: Tournament, proposal: Tournament) -> bool:
    """A user gives one seed, which may be either of a folder's two."""
    if proposal.seed == proposal.marking_seed or stored.seed == stored.marking_seed:
        return stored.seed == proposal.marking_seed
    return (stored.seed, stored.marking_seed) == (proposal.seed, proposal.marking_seed)


def _with_the_folders_entries(proposal: Tournament, reader: Reader) -> Tournament:
    """Where intake chooses a student's bot from among files, the folder's choice stands. A warning names the change."""
    then = _chosen_by_intake(reader.tournament)
    now = _chosen_by_intake(proposal)
    changed = {name for name in then.keys() | now.keys() if then.get(name) != now.get(name)}
    if not changed:
        return proposal
    warning = f"{reader.folder} keeps its own entries; to enter {listed(sorted(changed), 8)} as they are now"
    warnings.warn(printable(f"{warning}, choose another --out"), stacklevel=2)
    stored = reader.request()
    events = []
    for event in proposal.events:
        field = stored["field"].get(event.name)
        if field is not None and changed.issuperset(set(field).symmetric_difference(event.field)):
            *_, listed_then, _ = stored["schedule"][event.name]
            event = replace(event, field=tuple(field), listed=tuple(listed_then))
        events.append(event)
    entrants = tuple(bot for bot in proposal.entrants if bot.name not in changed)
    return replace(proposal, events=tuple(events), entrants=entrants)


def _chosen_by_intake(tournament: Tournament) -> dict[str, str]:
    """The hash of each submission that is more than one plain Python file. A rejected one's is empty."""
    entries: list[Entrant | Rejection] = [*tournament.entrants, *tournament.rejections]
    chosen = {}
    for entry in entries:
        origin = entry.origin
        is_plain_file = is_source(origin.place) and not origin.student_id and entry.name.isprintable()
        is_submitted = entry.program.is_submitted if isinstance(entry, Entrant) else not origin.plugin
        if is_submitted and not is_plain_file:
            chosen[entry.name] = entry.program.digest if isinstance(entry, Entrant) else ""
    return chosen


def newer_house_bots(folder: Path | None) -> set[str]:
    """The house bots added since the folder's tournament began, which "house" did not stand for then."""
    if folder is None or not Reader.finds_tournament(folder):
        return set()
    return set(_house_bots()) - set(Reader(folder).request()["house"])


def _house_bots() -> list[str]:
    return sorted(name for name, bot in plugins.discover().bots.items() if bot.plugin in ("house", "puzzles"))


def _identity(bot: Entrant) -> object:
    """A bot that ships with the arena may change with an upgrade. The folder then plays its frozen source."""
    if bot.origin.plugin in plugins.SHIPPED:
        return [re.sub(r"(/__init__)?\.py$", "", bot.program.main), bot.program.params]
    return bot.program.digest
