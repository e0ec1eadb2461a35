"""`arena reproduce`."""

import csv
import io
import sys
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit

from arena.cli import options
from arena.text import count, decode

if TYPE_CHECKING:
    from arena.records import Confinement
    from arena.store import Reader
    from arena.tournament.workers import Workers

_MOST_NAMED = 20


def reproduce(
    folder: Annotated[Path, Argument(metavar="DIR", help="A results folder, a folder of them, or a league's.")],
    jobs: options.Jobs = None,
    trusted: options.Trusted = False,
    accept_no_sandbox: options.AcceptNoSandbox = False,
) -> None:
    """Play a folder's matches again from its frozen sources, and name any that differs."""
    from arena.records import Confinement
    from arena.seasons.folders import find_nights
    from arena.store import Reader
    from arena.tournament.workers import Workers, job_count

    readers = [Reader(each) for each in find_nights([folder.expanduser()]).values()]
    confinement = Confinement(accept_no_sandbox=accept_no_sandbox)
    with Workers(job_count(jobs, trusted)) as workers:
        all_the_same = [_reproduce_one(reader, workers, trusted, confinement) for reader in readers]
    if not all(all_the_same):
        raise Exit(1)


def _reproduce_one(reader: "Reader", workers: "Workers", trusted: bool, confinement: "Confinement") -> bool:
    from tqdm import tqdm

    from arena.report.terminal import say
    from arena.schedules import fixture_count
    from arena.tournament.reproduce_a_folder import differences, playable_pairings

    events = reader.tournament.events
    fixtures = {event.name: len(playable_pairings(reader, event)) for event in events}
    played = differences(reader, workers, trusted, confinement)
    bar = tqdm(played, "Playing", sum(fixtures.values()), leave=False, unit=" pairs", disable=not sys.stderr.isatty())
    found = sorted((each for own in bar for each in own), key=lambda each: tuple(vars(each).values()))
    in_the_file = [*_lines_that_differ(reader), *_tables_that_differ(reader)]
    for lines in (list(map(str, found)), in_the_file):
        for line in lines[:_MOST_NAMED]:
            say(line, "red")
        if len(lines) > _MOST_NAMED:
            say(f"... and {len(lines) - _MOST_NAMED:,} more.", "red")
    if erased := reader.fixture_count() - sum(fixtures.values()):
        say(f"Left out {count(erased, 'fixture')} from which a student was erased.", "yellow")
    if unplayed := fixture_count(events) - reader.fixture_count():
        say(f"The run is unfinished, and lacks {count(unplayed, 'fixture')}.", "yellow")
    matches = count(sum(fixtures[event.name] * event.repetitions for event in events), "match", "matches")
    if found:
        say(
            f"{reader.folder}: {len(found):,} of {matches} came out differently. {_what_changed(reader, trusted)}",
            "bold red",
        )
    elif in_the_file:
        say(f"{reader.folder}: {matches} came out the same, but a CSV file has been changed.", "bold red")
    else:
        say(f"{reader.folder}: {matches} came out the same.", "bold green")
    return not (found or in_the_file)


def _what_changed(reader: "Reader", trusted: bool) -> str:
    from arena.store import provenance

    recorded = reader.provenance()
    now = provenance.current(reader.tournament.entrants)
    changes = [change for then in (recorded, *recorded["resumes"]) for change in provenance.changes(then, now)]
    if reader.tournament.limits.trusted and not trusted:
        changes.append("it was played with --trusted, and this was in the sandbox")
    causes = "a bot may read the time or run close to a limit, or the folder may have been altered"
    if not changes:
        return f"No version has changed since, so {causes}."
    unknown = "" if "python" in recorded else " No other versions were recorded."
    return f"Since it was played: {'; '.join(dict.fromkeys(changes))}.{unknown} Or {causes}."


def _lines_that_differ(reader: "Reader") -> Iterator[str]:
    """People read matches.csv and not the database, so it is checked too. Only the columns that it has are compared."""
    from arena.analysis.results import read
    from arena.report.csv_files import to_csv

    path = reader.folder / "matches.csv"
    if not path.is_file():
        return
    written = csv.DictReader(io.StringIO(decode(path.read_bytes(), str(path))))
    stored = csv.DictReader(io.StringIO(to_csv(read(reader).matches)))
    for line, (row, right) in enumerate(zip_longest(written, stored), 2):
        if right is None:
            yield f"matches.csv, line {line}: no such match was played"
        elif row is None or any(row[name] != cell for name, cell in right.items() if name in row):
            match = f"{right['event']}: {right['bot_a']} against {right['bot_b']}, repetition {right['repetition']}"
            yield f"matches.csv, line {line}, is not the match that was played, which is {match}"


def _tables_that_differ(reader: "Reader") -> Iterator[str]:
    """The tables that a paper quotes. Other versions may work out other intervals, and are not held to these."""
    from arena.analysis.results import read
    from arena.report.csv_files import tables_of, to_csv
    from arena.store import provenance

    if any(provenance.changes(reader.provenance(), provenance.current(reader.tournament.entrants))):
        return
    tables = tables_of(read(reader))
    for name in ("standings.csv", "crosstable.csv", "events.csv"):
        if (path := reader.folder / name).is_file():
            pairs = zip_longest(decode(path.read_bytes(), str(path)).splitlines(), to_csv(tables[name]).splitlines())
            if line := next((number for number, (held, right) in enumerate(pairs, 1) if held != right), None):
                yield f"{name}, line {line}, is not what the matches give"
