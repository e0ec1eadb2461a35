"""A background process that freezes a night's entries or plays them, with the runner behind `arena run`.

Either step can be cut off at any moment and taken again.
"""

import time
from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import replace

from arena.api import tournaments
from arena.errors import ArenaError, InputError, described
from arena.league.database import Database
from arena.league.nights import entries as night_entries
from arena.league.nights.entries import confined
from arena.league.nights.rank_intervals import save_rank_intervals
from arena.league.nights.store import Night, Nights, State
from arena.league.people.store import People
from arena.league.submissions.versions import Versions
from arena.records import Confinement, Entrant, Notice, NoticeKind, Rejection, Tournament
from arena.report import csv_files
from arena.store import Reader, Writer
from arena.text import duration, printable
from arena.tournament import running
from arena.tournament.seeds import new_seed
from arena.tournament.time_estimate import estimate
from arena.tournament.workers import Workers


def advance_night(database: Database, jobs: int, confinement: Confinement = Confinement()) -> None:
    """Freeze or play the current night, whichever its state asks for. A failure goes on the organiser's page."""
    nights = Nights(database)
    night = nights.current()
    try:
        if night.state == State.FREEZING:
            frozen = False
            while not frozen:
                frozen = _freeze(database, nights.current(), jobs, confinement)
        elif night.state == State.RUNNING:
            _play(nights, night, jobs, confinement)
    except (InputError, ArenaError, OSError) as error:
        nights.give_up(night.state, printable(described(error)))


def _freeze(database: Database, night: Night, jobs: int, confinement: Confinement) -> bool:
    """Save the entries in the night's folder, estimate the time, and make the night ready.

    It gives False if the entries changed meanwhile, as when a student with an extension submits.
    """
    versions = Versions(database)
    while versions.unchecked():
        time.sleep(0.1)
    entries, seconds_a_match = _entries(database, night)
    if not any(isinstance(entry, Entrant) for entry in entries):
        raise InputError("No student has a bot that passed its check by the deadline, so there is nothing to freeze.")
    night.clear_folder()
    with Workers(jobs) as workers:
        proposal = confined(night_entries.proposal(night, entries), confinement)
        proposal = _with_an_unseen_secret(proposal, Nights(database))
        with running.open_run(proposal, seeded=False, out=night.folder, workers=workers, progress=False):
            tournament = confined(Reader(night.folder).tournament, confinement)
        seconds, added_by_slow_bots = estimate(tournament, seconds_a_match, workers)
    nights = Nights(database)
    with database.transaction():
        if nights.current().freezes != night.freezes:
            return False
        nights.move((State.FREEZING,), State.READY, _warnings(tournament, added_by_slow_bots), seconds)
    return True


def _with_an_unseen_secret(proposal: Tournament, nights: Nights) -> Tournament:
    """Marks never come from a seed that an earlier night was played on, since that night's page has shown it."""
    for night in nights.all():
        with suppress(InputError):
            if night.state == State.FINISHED and Reader(night.folder).tournament.seed == proposal.marking_seed:
                text = (
                    f"The seed in the tournament's file was shown after {night.name}, so these marks come from a new "
                    "one. Put a new seed in that file before an autograder uses it."
                )
                return replace(proposal, marking_seed=new_seed(), notices=(*proposal.notices, Notice(text)))
    return proposal


def _warnings(tournament: Tournament, added_by_slow_bots: Mapping[str, float]) -> str:
    """What the organiser should read before starting, a line each. No slow bot is named twice."""
    lines = [notice.text for notice in tournament.notices if notice.is_warning]
    already_named = {notice.bot for notice in tournament.notices if notice.kind is NoticeKind.SLOW}
    # A bot may be slow only against a house bot, or late in a match, which the entry check's short trial can miss.
    for bot, seconds in added_by_slow_bots.items():
        if bot not in already_named:
            lines.append(f"{bot} is slow: it adds about {duration(seconds)}")
    return "\n".join(lines)


def _entries(database: Database, night: Night) -> tuple[list[Entrant | Rejection], dict[str, float]]:
    """An entry for each student who submitted in time, and the seconds that a match cost each bot in its check.

    A student with no good version is rejected, unless their only version was carried over by the organiser.
    """
    people = People(database)
    versions = Versions(database)
    playing = versions.playing(night)
    latest = versions.latest(night)
    house_imports = people.policy.house_imports
    entries: list[Entrant | Rejection] = []
    seconds_a_match = {}
    with database.transaction():
        students = people.students()
        people.record_frozen_names([student for student in students if student.number in latest])
    for student in students:
        if version := playing.get(student.number):
            entries.append(night_entries.entry_of(student, version, versions, house_imports))
            seconds_a_match[student.bot] = version.seconds
        elif (version := latest.get(student.number)) and not version.carried:
            origin = night_entries.entry_of(student, version, versions, house_imports).origin
            entries.append(Rejection(student.bot, version.summary, origin))
    return entries, seconds_a_match


def _play(nights: Nights, night: Night, jobs: int, confinement: Confinement) -> None:
    with Workers(jobs) as workers, closing(Writer(night.folder, patience=10)) as writer:
        running.play_remaining(confined(Reader(night.folder).tournament, confinement), writer, workers, progress=False)
        results = tournaments.load(night.folder)
        csv_files.write(results)
        save_rank_intervals(results)
    nights.move((State.RUNNING, State.PAUSED), State.FINISHED)
