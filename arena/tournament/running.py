"""Playing a tournament into a results folder, from its start or from where it stopped."""

import hashlib
import json
import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from tqdm import tqdm

from arena.errors import InputError
from arena.records import Entrant, Event, Fixture, Limits, Tournament
from arena.referee import Launcher, check_entry, play_fixture
from arena.store import Reader, Writer
from arena.tournament.admission import Check, admit
from arena.tournament.planning import request_of
from arena.tournament.schedules import pairings
from arena.tournament.workers import WorkerLost, Workers

_ATTEMPTS = 3

Announce = Callable[[Tournament, Path, int], None]
"""Told the tournament, its folder and how many fixtures were already played, as play begins."""


def fixture_of(tournament: Tournament, event: Event, a: Entrant, b: Entrant) -> Fixture:
    """Its key depends on the seed, the event's name and the two bots' names, and on nothing else."""
    secret = hashlib.blake2b(tournament.seed.encode(errors="replace")).digest()
    key = hashlib.blake2b(json.dumps([event.name, a.name, b.name]).encode(), key=secret, digest_size=32).digest()
    return Fixture(event.name, a, b, event.rules, range(event.repetitions), key, tournament.limits)


def unplayed(tournament: Tournament, reader: Reader) -> list[tuple[Event, str, str]]:
    played = reader.pairings()
    return [(e, a, b) for e in tournament.events for a, b in pairings(e) if (e.name, a, b) not in played]


@contextmanager
def played(
    proposal: Tournament, seeded: bool, out: Path | None, jobs: int, progress: bool, announce: Announce
) -> Iterator[Path]:
    """Play to the end and give the folder, which stays locked while the caller adds its own files."""
    request = json.loads(json.dumps(request_of(proposal, seeded)))
    with Workers(jobs) as workers:
        # Bad input is refused before a folder is made or touched.
        resumed = out is not None and _resumable(out, request)
        fresh = None if resumed else admit(proposal, check_entries(proposal, workers, progress and os.isatty(2)))
        folder = out or _new_folder(proposal.name)
        with closing(Writer(folder)) as writer:
            if fresh and not _resumable(folder, request):
                writer.begin(fresh, request)
            reader = Reader(folder)
            tournament = replace(reader.tournament, limits=proposal.limits)
            announce(tournament, folder, len(reader.pairings()))
            _play_out(tournament, reader, writer, workers, progress)
            yield folder


def check_entries(proposal: Tournament, workers: Workers, progress: bool) -> dict[str, Check]:
    checks = workers.map(_named_check, ((entrant, proposal.limits) for entrant in proposal.entrants))
    with closing(checks):
        return dict(
            tqdm(checks, "Checking bots", len(proposal.entrants), False, unit=" bots", delay=2, disable=not progress)
        )


def _named_check(entrant: Entrant, limits: Limits, launcher: Launcher) -> tuple[str, Check]:
    return entrant.name, check_entry(entrant, limits, launcher)


def _play_out(tournament: Tournament, reader: Reader, writer: Writer, workers: Workers, progress: bool) -> None:
    entrants = {entrant.name: entrant for entrant in tournament.entrants}
    waiting, done = unplayed(tournament, reader), len(reader.pairings())
    shape = "{l_bar}{bar}| {n}/{total} fixtures, {elapsed} gone, {remaining} left"
    pace = 0.1 if os.isatty(2) else 10
    with tqdm(
        desc="Playing", total=done + len(waiting), initial=done, bar_format=shape, smoothing=0.05,
        mininterval=pace, disable=not (progress and waiting),
    ) as bar:  # fmt: skip
        for attempt in count(1):
            fixtures = ((fixture_of(tournament, event, entrants[a], entrants[b]),) for event, a, b in waiting)
            try:
                with closing(workers.map(play_fixture, fixtures)) as results:
                    for result in results:
                        writer.add(result)
                        bar.update()
                return
            except WorkerLost:
                if attempt == _ATTEMPTS:
                    raise
                waiting = unplayed(tournament, reader)


def _resumable(folder: Path, request: dict[str, Any]) -> bool:
    """Whether the folder holds this same tournament. Raises `InputError` if it holds anything in the way."""
    if not Reader.finds_tournament(folder):
        if os.path.exists(folder) and not os.path.isdir(folder):
            raise InputError(f"{folder} is a file, not a folder; choose another --out")
        return False
    reader = Reader(folder)
    stored = reader.request() | {"the seed": reader.tournament.seed}
    for what, value in request.items():
        if value is not None and stored.get(what) != value:
            raise InputError(f"{folder} holds a different tournament ({what} is not the same); choose another --out")
    return True


def _new_folder(name: str) -> Path:
    label = f"{time.strftime('%Y-%m-%d-%H%M%S')}-{re.sub(r'[^0-9A-Za-z]+', '-', name).strip('-')[:40]}".rstrip("-")
    for number in count(1):
        folder = Path("results", label + f"-{number}" * (number > 1))
        try:
            folder.parent.mkdir(exist_ok=True)
        except OSError as error:
            raise InputError(f"can't make a results folder here: {error.strerror}; choose one with --out") from None
        try:
            folder.mkdir()
            break
        except FileExistsError:
            continue
        except OSError as error:
            raise InputError(f"can't write results to {folder}: {error.strerror}; choose another --out") from None
    return folder
