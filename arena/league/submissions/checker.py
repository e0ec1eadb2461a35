"""A background process that tries each submission against house bots, and plays each "Try it"."""

import io
import os
import sqlite3
import time
from contextlib import redirect_stdout
from dataclasses import replace
from functools import lru_cache
from typing import NoReturn

from pydantic_core import to_json

from arena.entrants.sources import line_of_a_syntax_error
from arena.errors import ArenaError, InputError, described
from arena.games import Rung
from arena.league import clock
from arena.league.database import Database
from arena.league.marks.rubrics import challenges_of
from arena.league.nights import entries
from arena.league.nights.rules import rungs_to_try
from arena.league.nights.settings import NightSettings
from arena.league.nights.store import Nights
from arena.league.people.store import People
from arena.league.server_log import warn_of
from arena.league.submissions.postponing import postpone
from arena.league.submissions.tries import Tries, Try
from arena.league.submissions.versions import Version, Versions
from arena.records import CheckResult, Confinement, Tournament
from arena.report import check_output
from arena.report.replays import own_replay
from arena.text import count, printable
from arena.tournament.bot_check import check_conditions, check_entrant
from arena.tournament.ladder import Opponent, installed_bot
from arena.tournament.seeds import PUBLIC_SEED
from arena.tournament.settings import Settings
from arena.tournament.workers import Workers

_IDLE = 0.1
_SECONDS_BEFORE_TRYING_AGAIN = 10
_NOT_THE_FILES_FAULT = (ArenaError, InputError, OSError, sqlite3.Error)
"""What is wrong with a file comes back as a rejection or a fault, and never as one of these."""


def check_forever(database: Database, confinement: Confinement) -> NoReturn:
    """Take work from the two queues as it arrives."""
    with Workers(1) as workers:
        checker = Checker(database, workers, confinement)
        while True:
            if not checker.step():
                time.sleep(_IDLE)


class Checker:
    """Work that fails through no fault of its file is postponed, and this checker leaves such work for a while."""

    def __init__(self, database: Database, workers: Workers, confinement: Confinement) -> None:
        self._database = database
        self._workers = workers
        self._confinement = confinement
        self._pid = os.getpid()
        self._no_retry_until = 0.0

    def step(self) -> bool:
        """Play one try or check one version, and say whether there was any. A try goes first, since it is quicker."""
        may_retry = clock.steady() >= self._no_retry_until
        # A postponed try comes last, so that one which always fails can't keep versions waiting.
        work: Try | Version | None = Tries(self._database).claim(self._pid, postponed_too=False)
        work = work or Versions(self._database).claim(self._pid, may_retry)
        work = work or Tries(self._database).claim(self._pid, may_retry)
        try:
            if isinstance(work, Try):
                play_try(self._database, work, self._workers, self._confinement)
            elif work:
                check(self._database, work, self._workers, self._confinement)
        except _NOT_THE_FILES_FAULT as error:
            self._postpone(error)
        return work is not None

    def _postpone(self, error: Exception) -> None:
        cause = printable(described(error))
        warn_of(error, f"checks are waiting: {cause}")
        postpone(self._database, self._pid, cause)
        self._no_retry_until = clock.steady() + _SECONDS_BEFORE_TRYING_AGAIN


def check(database: Database, version: Version, workers: Workers, confinement: Confinement = Confinement()) -> None:
    """Play a version against the easier house bots, and record the result."""
    versions = Versions(database)
    ladder, rungs = _ladder(Nights(database).current().settings, confinement)
    easier = [each for each in rungs if each.rung.in_league_check]
    entry, notices = entries.entry_in(version, versions, People(database).policy.house_imports)
    if version.is_downloaded:
        entry = replace(entry, name="What you handed in")
    checkup = check_entrant(entry, replace(ladder, notices=tuple(notices)), workers, only=easier)
    matches = [match for _, _, match in checkup.matches]
    seconds_a_match = sum(match.a.seconds for match in matches) / max(len(matches), 1)
    wins = sum(match.verdict > 0 for match in matches)
    summary = (
        _failure(checkup)
        or f"No faults in its check, and {count(wins, 'win')} in {len(matches)} against the house bots."
    )
    versions.record(
        version,
        _plays(version, checkup),
        printable(summary),
        _report(checkup),
        seconds_a_match,
        _faulty_line(checkup, versions.content(version)),
    )


def play_try(database: Database, tried: Try, workers: Workers, confinement: Confinement = Confinement()) -> None:
    """Play a student's "Try it" against the opponent that they chose, and record the result and its replay."""
    tries = Tries(database)
    night = Nights(database).current()
    ladder, rungs = _ladder(night.settings, confinement)
    blind = [event for event in ladder.events if event.rules.game.simultaneous]
    challenges = [Opponent(event, Rung(bot.name), bot) for bot in challenges_of(night) for event in blind]
    chosen = [each for each in (*rungs, *challenges) if each.rung.bot == tried.opponent]
    entry, notices = entries.take_in(tried.filename, tries.content(tried), People(database).policy.house_imports)
    checkup = check_entrant(entry, replace(ladder, notices=tuple(notices)), workers, only=chosen)
    if checkup.matches:
        rules, opponent, match = checkup.matches[0]
        outcome = {1: "beat", 0: "drew with", -1: "lost to"}[match.verdict]
        summary = f"It {outcome} {opponent}, with a score of {match.score:+,} in {count(match.rounds, 'round')}."
        replay = to_json(own_replay(rules.game, match, opponent)).decode()
    else:
        summary = f"{tried.opponent} plays none of the games that your bot does."
        replay = ""
    tries.record(
        tried,
        checkup.passed,
        printable(_failure(checkup) or summary),
        _report(checkup),
        replay,
        _faulty_line(checkup, tries.content(tried)),
    )


def _plays(version: Version, checkup: CheckResult) -> bool:
    """A student who handed in on a platform can't mend a fault now, so their bot is entered as `arena run` would."""
    if not version.is_downloaded:
        return checkup.passed
    return not checkup.rejection or bool(checkup.start.fault and checkup.start.fault.machines_fault)


@lru_cache(1)
def _ladder(settings: NightSettings, confinement: Confinement) -> tuple[Tournament, list[Opponent]]:
    """The night's games and limits, and the house bots and puzzles that play them.

    The seed is `arena check`'s own, since a check must tell nothing of the night's.
    """
    ladder = check_conditions(settings.as_tournament_file(), Settings(seed=PUBLIC_SEED), confinement)
    rungs = [(event, rung) for event in ladder.events for rung in rungs_to_try(event)]
    return ladder, [Opponent(event, rung, installed_bot(ladder, rung.bot)) for event, rung in rungs]


def _report(checkup: CheckResult) -> str:
    """What `arena check` would print, with a table that fits a phone."""
    report = io.StringIO()
    with redirect_stdout(report):
        check_output.show(checkup, narrow=True)
    return report.getvalue().strip("\n")


def _failure(checkup: CheckResult) -> str:
    """The bot's first fault, or why it was rejected; nothing if it passed."""
    for _, opponent, match in checkup.matches:
        if match.a.fault:
            return f"Against {opponent}, in round {match.a.fault.round}: {match.a.fault.summary}"
    if checkup.rejection and checkup.entrant:
        return f"{checkup.rejection}. The game may have changed; Starter gives a bot for tonight's."
    return checkup.rejection


def _faulty_line(checkup: CheckResult, source: bytes) -> int | None:
    """In the bot's main file."""
    faults = [match.a.fault for _, _, match in checkup.matches if match.a.fault]
    if faults:
        return faults[0].line if checkup.entrant and faults[0].file == checkup.entrant.program.main else None
    if checkup.start.fault:
        return checkup.start.fault.line
    return line_of_a_syntax_error(source) if checkup.rejection else None
