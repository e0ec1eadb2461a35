"""`arena.run` and `arena.load`: a tournament from its settings to its tables."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from arena import analysis
from arena.analysis import Results
from arena.errors import InputError
from arena.report import spreadsheets
from arena.store import DATABASE, Reader
from arena.tournament import running
from arena.tournament.admission import warn_of
from arena.tournament.files import read_tournament
from arena.tournament.planning import propose
from arena.tournament.settings import Settings, validated
from arena.tournament.workers import job_count

PathLike = str | os.PathLike[str]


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
    return play(
        tournament,
        settings | {"game": game, "bots": bots},
        out,
        jobs,
        trusted,
        progress,
        lambda settled, *_: warn_of(settled),
    )


def load(folder: PathLike) -> Results:
    """The results in a folder that a run wrote, finished or not."""
    path = Path(folder)
    reader = Reader(path.parent if path.name == DATABASE else path)
    return analysis.read(reader, finished=not running.unplayed(reader.tournament, reader))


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
    workers, folder = job_count(jobs, trusted), None if out is None else Path(out).expanduser()
    if folder:
        spreadsheets.check_room(folder)
    proposal = propose(file, flags, trusted)
    seeded = bool(flags.seed or file.settings.seed)
    with running.played(proposal, seeded, folder, workers, progress, announce) as folder:
        results = load(folder)
        spreadsheets.write(results)
    return results
