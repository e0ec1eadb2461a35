"""Playing a tournament into a results folder, from its start or from where it stopped."""

import os
import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from tqdm import tqdm

from arena.errors import InputError
from arena.records import Entrant, Event, Fixture, Tournament
from arena.sandbox.linux.confinement import within_reach
from arena.schedules import fixture_count, pairings
from arena.schedules.luck import fixture_key
from arena.store import Reader, Writer
from arena.tournament.dispatching import play_fixtures
from arena.tournament.entry_check import admit
from arena.tournament.next_stage import with_next_stage
from arena.tournament.placing import check_entries
from arena.tournament.resuming import holds_request, request_of
from arena.tournament.reuse_earlier_results import ReusedResults
from arena.tournament.workers import WorkerLost, Workers

_ATTEMPTS = 3


def fixture_of(tournament: Tournament, event: Event, a: Entrant, b: Entrant) -> Fixture:
    return Fixture(
        event=event.name,
        a=a,
        b=b,
        rules=event.rules,
        repetitions=range(event.repetitions),
        key=fixture_key(tournament.seed, event, a.name, b.name),
        limits=tournament.limits,
        replays=event.replays,
    )


def as_begun(reader: Reader, proposal: Tournament) -> Tournament:
    """The folder's tournament, under this command's limits. Code that the proposal has too is no stranger's."""
    own_code = {bot.program.code for bot in proposal.entrants if not bot.program.from_a_folder}
    entrants = tuple(
        replace(bot, program=replace(bot.program, from_a_folder=bot.program.code not in own_code))
        for bot in reader.tournament.entrants
    )
    return replace(reader.tournament, limits=proposal.limits, entrants=entrants)


@contextmanager
def open_run(
    proposal: Tournament, seeded: bool, out: Path | None, workers: Workers, progress: bool
) -> Iterator[Writer]:
    """Check the entries and record the tournament, unless the folder holds it already."""
    # Bad input is refused before a folder is made or touched.
    if not proposal.limits.trusted and within_reach(str(out or "results")):
        raise InputError(f"{out or 'results'} is among Python's own folders, which bots may read; choose another --out")
    resumed = out is not None and holds_request(out, proposal, seeded)
    fresh = None if resumed else admit(proposal, check_entries(proposal, workers, progress and os.isatty(2)))
    with closing(Writer(out or _new_folder(proposal.name))) as writer:
        if fresh and not holds_request(writer.folder, proposal, seeded):
            writer.begin(fresh, request_of(proposal))
        elif Reader(writer.folder).tournament.deadline != proposal.deadline:
            writer.set_deadline(proposal.deadline)
        yield writer


def play_remaining(
    tournament: Tournament, writer: Writer, workers: Workers, progress: bool, earlier: Sequence[ReusedResults] = ()
) -> None:
    """Play every fixture that the folder lacks, an event at a time."""
    reader = Reader(writer.folder)
    total = fixture_count(tournament.events)
    done = reader.fixture_count()
    if done < total:
        writer.note_versions(reader.tournament.entrants)
    shape = "{l_bar}{bar}| {n}/{total} pairs of bots, {elapsed} gone, {remaining} left"
    pace = 0.1 if os.isatty(2) else 10
    with tqdm(
        desc="Playing", total=total, initial=done, bar_format=shape, smoothing=0.05, mininterval=pace,
        disable=not progress or done == total,
    ) as bar:  # fmt: skip
        for event in tournament.events:
            while True:
                for folder in earlier:
                    reused = folder.results(event, _unplayed(tournament, event, reader))
                    bar.update(writer.add(reused))
                _play_known(tournament, event, writer, workers, bar.update, earlier)
                if (chart := with_next_stage(tournament, event, reader)) is None:
                    break
                writer.chart(event.name, chart)


def _play_known(
    tournament: Tournament,
    event: Event,
    writer: Writer,
    workers: Workers,
    tick: Callable[[int], object],
    earlier: Sequence[ReusedResults],
) -> None:
    for attempt in count(1):
        fixtures = _unplayed(tournament, event, Reader(writer.folder))
        try:
            with closing(play_fixtures(tournament, event, fixtures, workers, earlier)) as results:
                for played in results:
                    tick(writer.add(played))
            return
        except WorkerLost:
            if attempt == _ATTEMPTS:
                raise


def _unplayed(tournament: Tournament, event: Event, reader: Reader) -> Iterator[Fixture]:
    entrants = {entrant.name: entrant for entrant in tournament.entrants}
    played = reader.pairings(event.name)
    known = pairings(event, reader.chart(event.name))
    return (fixture_of(tournament, event, entrants[a], entrants[b]) for a, b in known if (a, b) not in played)


def _new_folder(name: str) -> Path:
    safe_name = re.sub(r"[^0-9A-Za-z]+", "-", name).strip("-")[:40]
    label = f"{time.strftime('%Y-%m-%d-%H%M%S')}-{safe_name}".rstrip("-")
    try:
        Path("results").mkdir(exist_ok=True)
        for number in count(1):
            folder = Path("results", label if number == 1 else f"{label}-{number}")
            with suppress(FileExistsError):
                folder.mkdir()
                break
    except OSError as error:
        raise InputError(f"can't make a results folder here: {error.strerror}; choose one with --out") from None
    return folder
