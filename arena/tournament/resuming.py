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
from arena.store import Reader
from arena.text import listed, printable

Request = dict[str, Any]
_PHRASES = {
    "limit": "the setting {}",
    "events": "the list of events",
    "game": 'the game of event "{}"',
    "length": 'the match length or draw margin of event "{}"',
    "repetitions": 'the number of repetitions of event "{}"',
    "ranking": 'the ranking of event "{}"',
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
            "trusted": limits.trusted,
        },
        "events": {"": [event.name for event in events]},
        "game": {e.name: to_record(e.rules.game) for e in events},
        "length": {e.name: [e.rules.rounds, e.rules.best_of, e.rules.draw_margin] for e in events},
        "repetitions": {e.name: e.repetitions for e in events},
        "ranking": {
            e.name: {"win": e.ranking.win, "draw": e.ranking.draw, "loss": e.ranking.loss, "by": e.ranking.by}
            for e in events
        },
        "schedule": {e.name: [e.schedule, e.challenger, e.stages, e.seeding, e.listed, e.top] for e in events},
        "bouts": {e.name: e.beyond_luck for e in events},
        "luck": {e.name: e.luck_name for e in events},
        "replays": {e.name: e.replays_kept for e in events},
        "field": {e.name: sorted(e.field) for e in events},
        "source": {bot.name: _identity(bot) for bot in proposal.entrants},
        "house_imports": {bot.name: not bot.program.refuse_house_imports for bot in proposal.entrants},
        "house": _house_bots(),
        "rubric": proposal.rubric,
        "loose_data": True,
        "every_file": True,
    }
    return dict(json.loads(json.dumps(request)))


def holds_request(folder: Path, proposal: Tournament, seeded: bool) -> bool:
    """Whether the folder holds this same tournament. Raises `InputError` if it holds anything in the way."""
    if not Reader.finds_tournament(folder):
        if os.path.exists(folder) and not os.path.isdir(folder):
            raise InputError(f"{folder} is a file, not a folder; choose another --out")
        return False
    reader = Reader(folder)
    proposal = _as_read_then(proposal, reader)
    stored = reader.request()
    stored.setdefault("luck", {})
    stored["field"] = {event: sorted(field) for event, field in stored["field"].items()}
    # Before format 3 no import was refused as it ran, and the matches that were played then still stand.
    stored.setdefault("house_imports", dict.fromkeys(bot.name for bot in proposal.entrants))
    events_then = tuple(replace(event, **event.former_defaults) for event in proposal.events)
    entrants_then = tuple(map(_without_data, proposal.entrants)) if reader.began_in_format_1() else proposal.entrants
    request = request_of(proposal)
    former = request_of(replace(proposal, events=events_then, entrants=entrants_then))
    for kind, phrase in _PHRASES.items():
        for subject, asked in request[kind].items():
            accepted = (asked, former[kind][subject], None)
            if asked is not None and stored[kind].get(subject, "") not in accepted:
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


def _as_read_then(proposal: Tournament, reader: Reader) -> Tournament:
    """The proposal as the release that began the folder would have made it from the same files.

    Releases before format 3 passed over some students' files, and named others differently. Such a folder goes on with
    the entries that it has, and a warning names the difference.
    """
    if "every_file" in reader.request():
        return proposal
    then, now = _students_entries(reader.tournament), _students_entries(proposal)
    newcomers = [name for name in now if name not in then]
    if not newcomers or not all(_newly_readable(now[name]) for name in newcomers):
        return proposal
    warning = f"{reader.folder} was begun by an earlier release, and keeps its own entries"
    warnings.warn(printable(f"{warning}; to enter {listed(newcomers, 8)}, choose another --out"), stacklevel=2)
    stored = reader.request()
    events = []
    for event in proposal.events:
        field = stored["field"].get(event.name, event.field)
        differing = set(field).symmetric_difference(event.field)
        if event.name in stored["field"] and differing <= then.keys() | now.keys():
            *_, listed_then, _ = stored["schedule"][event.name]
            event = replace(event, field=tuple(field), listed=tuple(listed_then))
        events.append(event)
    entrants = tuple(bot for bot in proposal.entrants if bot.name not in newcomers)
    return replace(proposal, events=tuple(events), entrants=entrants)


def _students_entries(tournament: Tournament) -> dict[str, Entrant | Rejection]:
    entries: list[Entrant | Rejection] = [*tournament.entrants, *tournament.rejections]
    return {entry.name: entry for entry in entries if not entry.origin.plugin}


def _newly_readable(entry: Entrant | Rejection) -> bool:
    """Whether an earlier release may have missed it or named it otherwise. It found any plain Python file as now."""
    place = entry.origin.place
    is_plain_file = os.path.isfile(place) and is_source(place) and not entry.origin.student_id
    is_object = isinstance(entry, Entrant) and not entry.program.is_submitted
    return not (is_plain_file or is_object) or not entry.name.isprintable()


def newer_house_bots(folder: Path | None) -> set[str]:
    """The house bots added since the folder's tournament began, which "house" did not stand for then."""
    if folder is None or not Reader.finds_tournament(folder):
        return set()
    return set(_house_bots()) - set(Reader(folder).request()["house"])


def _without_data(bot: Entrant) -> Entrant:
    """In results format 1, a bot that was given as one file or as an object brought no data files."""
    files = tuple(bot.program.modules) or ((bot.program.main, bot.program.source),)
    return replace(bot, program=replace(bot.program, files=files))


def _house_bots() -> list[str]:
    return sorted(name for name, bot in plugins.discover().bots.items() if bot.plugin in ("house", "puzzles"))


def _identity(bot: Entrant) -> object:
    """A bot that ships with the arena may change with an upgrade. The folder then plays its frozen source."""
    if bot.origin.plugin in plugins.SHIPPED:
        return [re.sub(r"(/__init__)?\.py$", "", bot.program.main), bot.program.params]
    return bot.program.digest
