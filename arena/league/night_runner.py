"""A background process that freezes a night's entries or plays them, with the runner behind `arena run`.

Either step can be cut off at any moment and taken again.
"""

import time
from contextlib import closing

from arena.api import tournaments
from arena.errors import ArenaError, InputError, described
from arena.league import night_entries
from arena.league.database import Database
from arena.league.night_entries import confined
from arena.league.nights import Night, Nights, State
from arena.league.people import People
from arena.league.rank_intervals import save_rank_intervals
from arena.league.submissions import Versions
from arena.records import Entrant, NoticeKind, Rejection
from arena.report import csv_files
from arena.store import Reader, Writer
from arena.text import duration, printable
from arena.tournament import running
from arena.tournament.time_estimate import estimate
from arena.tournament.workers import Workers


def advance_night(database: Database, jobs: int, sandbox: str = "native") -> None:
    nights = Nights(database)
    night = nights.current()
    try:
        if night.state == State.FREEZING:
            while not _freeze(database, nights.current(), jobs, sandbox):
                pass
        elif night.state == State.RUNNING:
            _play(nights, night, jobs, sandbox)
    except (InputError, ArenaError, OSError) as error:
        nights.give_up(night.state, printable(described(error)))


def _freeze(database: Database, night: Night, jobs: int, sandbox: str) -> bool:
    """False if the entries changed meanwhile, as when a student with an extension submits."""
    versions = Versions(database)
    while versions.unchecked():
        time.sleep(0.1)
    entries, seconds = _entries(database, night)
    if not any(isinstance(entry, Entrant) for entry in entries):
        raise InputError("No student has a bot that passed its check by the deadline, so there is nothing to freeze.")
    night.clear_folder()
    with Workers(jobs) as workers:
        proposal = confined(night_entries.proposal(night, entries), sandbox)
        with running.open_run(proposal, False, night.folder, workers, progress=False):
            tournament = confined(Reader(night.folder).tournament, sandbox)
        total, slow = estimate(tournament, seconds, workers)
    notes = [notice.text for notice in tournament.notices if notice.is_warning]
    named = {notice.bot for notice in tournament.notices if notice.kind is NoticeKind.SLOW}
    # A bot may be slow only against a house bot, or late in a match, which the entry check's short trial can miss.
    notes += [f"{bot} is slow: it adds about {duration(slow[bot])}" for bot in slow if bot not in named]
    with database.transaction():
        if unchanged := Nights(database).current().freezes == night.freezes:
            Nights(database).move((State.FREEZING,), State.READY, "\n".join(notes), total)
    return unchanged


def _entries(database: Database, night: Night) -> tuple[list[Entrant | Rejection], dict[str, float]]:
    """Each student who submitted in time, and what a match cost their bot in its check."""
    versions = Versions(database)
    playing, latest = versions.playing(night), versions.latest(night)
    entries: list[Entrant | Rejection] = []
    seconds, allowed = {}, People(database).policy.house_imports
    for student in People(database).students():
        if version := playing.get(student.number):
            entries.append(night_entries.entry_of(student, version, versions.content(version), allowed))
            seconds[student.bot] = version.seconds
        elif (version := latest.get(student.number)) and not version.carried:
            entries.append(Rejection(student.bot, version.summary, night_entries.origin_of(student, version)))
    return entries, seconds


def _play(nights: Nights, night: Night, jobs: int, sandbox: str) -> None:
    with Workers(jobs) as workers, closing(Writer(night.folder, patience=10)) as writer:
        running.play_remaining(confined(Reader(night.folder).tournament, sandbox), writer, workers, progress=False)
        results = tournaments.load(night.folder)
        csv_files.write(results)
        save_rank_intervals(results)
    nights.move((State.RUNNING, State.PAUSED), State.FINISHED)
