"""`arena.run` and `arena.load`: a tournament from its settings to its tables."""

import os
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import joblib

from arena import analysis
from arena.analysis import Results
from arena.errors import InputError
from arena.records import Tournament
from arena.report import spreadsheets
from arena.store import DATABASE, Reader
from arena.text import inert
from arena.tournament import running
from arena.tournament.files import read_tournament
from arena.tournament.planning import propose
from arena.tournament.settings import Settings, validated

PathLike = str | os.PathLike[str]
MOST_JOBS = 256


def run(
    tournament: PathLike | None = None,
    *,
    game: PathLike | None = None,
    bots: Sequence[object] | Mapping[str, object] | None = None,
    out: PathLike | None = None,
    jobs: int | None = None,
    trusted: bool = False,
    progress: bool = True,
    **settings: Any,
) -> Results:
    """Play a tournament, or resume the one in `out`, and return its results.

    A bot is anything that `--bot` takes, or a function or class; a dict gives each a name. `settings` are a
    tournament file's keys, such as `rounds`, `repetitions`, `seed` and `gauntlet`, and override the file's.
    Bad input raises `InputError`. Rejected bots and other notices are given as warnings.
    """
    return play(tournament, settings | {"game": game, "bots": bots}, out, jobs, trusted, progress, _warn)


def load(folder: PathLike) -> Results:
    """The results in a folder that a run wrote, finished or not."""
    path = Path(folder)
    return analysis.read(Reader(path.parent if path.name == DATABASE else path))


def play(
    tournament: PathLike | None,
    overrides: dict[str, Any],
    out: PathLike | None,
    jobs: int | None,
    trusted: bool,
    progress: bool,
    announce: running.Announce,
) -> Results:
    """What `run` and the command share."""
    if "event" in overrides:
        raise InputError("several events need a tournament file")
    flags, file = validated(Settings, overrides), read_tournament(tournament)
    workers, folder = _workers(jobs, trusted), None if out is None else Path(out).expanduser()
    if folder:
        spreadsheets.check_room(folder)
    proposal = propose(file, flags, trusted)
    seeded = bool(flags.seed or file.settings.seed)
    with running.played(proposal, seeded, folder, workers, progress, announce) as folder:
        results = load(folder)
        spreadsheets.write(results)
    return results


def _workers(jobs: int | None, trusted: bool) -> int:
    """Trusted play stays in this process unless told otherwise, where a debugger can reach it."""
    if jobs is None or jobs == -1:
        return 1 if trusted and jobs is None else int(joblib.cpu_count())
    if not isinstance(jobs, int) or not 1 <= jobs <= MOST_JOBS:
        raise InputError(f"jobs should be from 1 to {MOST_JOBS}, or -1 for every core, not {jobs!r}")
    return jobs


def _warn(tournament: Tournament, folder: Path, already_played: int) -> None:
    texts = [notice.text for notice in tournament.notices if not notice.bot]
    for text in (*texts, *(f"rejected {r.name}: {r.reason}" for r in tournament.rejections)):
        warnings.warn(inert(text), stacklevel=6)
