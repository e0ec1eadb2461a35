"""A background process that tries each submission against the ladder, as `arena check` does."""

import io
import json
import os
import time
from contextlib import redirect_stdout
from dataclasses import replace
from functools import lru_cache
from typing import NoReturn

from arena.league import night_settings
from arena.league.database import Database
from arena.league.nights import Nights
from arena.league.people import People
from arena.league.submissions import Version, Versions
from arena.records import CheckResult, Tournament
from arena.report import check_output
from arena.text import count, printable
from arena.tournament.bot_check import check_conditions, check_entrant
from arena.tournament.settings import Settings
from arena.tournament.workers import Workers

_IDLE = 0.1


def check_forever(database: Database, sandbox: str) -> NoReturn:
    versions = Versions(database)
    with Workers(1) as workers:
        while True:
            if version := versions.claim(os.getpid()):
                check(database, version, workers, sandbox)
            else:
                time.sleep(_IDLE)


def check(database: Database, version: Version, workers: Workers, sandbox: str = "native") -> None:
    versions, night = Versions(database), Nights(database).numbered(version.night)
    student = next(student for student in People(database).everyone() if student.number == version.student)
    allowed = People(database).policy.house_imports
    entry, notices = night_settings.entry_of(student, version, versions.content(version), allowed)
    ladder = _ladder(json.dumps(night.settings), night.file, sandbox)
    checkup = check_entrant(replace(entry, name=version.filename), replace(ladder, notices=tuple(notices)), workers)
    with redirect_stdout(report := io.StringIO()):
        check_output.show(checkup)
    seconds = sum(match.a.seconds for _, _, match in checkup.matches) / max(len(checkup.matches), 1)
    versions.record(version, checkup.passed, printable(_summary(checkup)), report.getvalue().strip("\n"), seconds)


@lru_cache(1)
def _ladder(settings: str, file: str, sandbox: str) -> Tournament:
    """The seed is `arena check`'s own: a check must tell nothing of the night's."""
    return check_conditions(night_settings.file_of(json.loads(settings), file), Settings(seed="check"), sandbox)


def _summary(checkup: CheckResult) -> str:
    if checkup.rejection:
        return checkup.rejection
    for _, opponent, match in checkup.matches:
        if match.a.fault:
            return f"Against {opponent}, in round {match.a.fault.round}: {match.a.fault.summary}"
    wins = sum(match.verdict > 0 for _, _, match in checkup.matches)
    return f"No faults, and {count(wins, 'win')} in {len(checkup.matches)} against the house bots."
