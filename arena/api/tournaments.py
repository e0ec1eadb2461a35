"""`arena.run` and `arena.load`: a tournament from its settings to its tables."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from arena.analysis.results import Results, read
from arena.errors import InputError
from arena.records import Tournament
from arena.report import csv_files
from arena.store import DATABASE, Reader
from arena.tournament import running
from arena.tournament.entry_check import warn_of_notices
from arena.tournament.planning import propose
from arena.tournament.resuming import newer_house_bots
from arena.tournament.reusing import ReusedResults
from arena.tournament.settings import Settings, validated
from arena.tournament.settings_files import read_tournament
from arena.tournament.workers import Workers, job_count

PathLike = str | os.PathLike[str]
OnStart = Callable[[Tournament, Path, int], None]
"""Told the tournament, its folder and how many fixtures were already played, as play begins."""


@dataclass(frozen=True)
class RunOptions:
    """How and where a tournament is played. No tournament file can set these."""

    out: PathLike | None
    jobs: int | None
    trusted: bool
    progress: bool
    reuse: PathLike | None
    cluster: str | None
    sandbox: str


def run(
    tournament: PathLike | None = None,
    *,
    game: PathLike | None = None,
    bots: Sequence[object] | Mapping[str, object] | None = None,
    out: PathLike | None = None,
    jobs: int | None = None,
    trusted: bool = False,
    progress: bool = True,
    reuse: PathLike | None = None,
    cluster: str | None = None,
    sandbox: str = "auto",
    **settings: Any,
) -> Results:
    """Play a tournament, or resume the one in `out`, and return its results.

    A bot is anything that `--bot` takes, or a function or class; a dict gives each a name. `settings` are a
    tournament file's keys, such as `rounds`, `repetitions`, `seed` and `gauntlet`, and override the file's.
    `reuse` is an earlier folder whose unchanged fixtures are copied, and `cluster` a Dask scheduler's address.
    `sandbox` is "auto", "native" or "wasm".
    Bad input raises `InputError`. Rejected bots and other notices are given as warnings.
    """
    overrides = settings | {"game": game, "bots": bots}
    options = RunOptions(out, jobs, trusted, progress, reuse, cluster, sandbox)
    return play(tournament, overrides, options, lambda settled, *_: warn_of_notices(settled))[0]


def load(folder: PathLike) -> Results:
    """The results in a folder that a run wrote, finished or not."""
    path = Path(folder)
    return read(Reader(path.parent if path.name == DATABASE else path))


def play(
    tournament: PathLike | None, overrides: dict[str, Any], options: RunOptions, on_start: OnStart
) -> tuple[Results, int]:
    """What `run` and the command share: the results, and how many fixtures were reused."""
    if "event" in overrides:
        raise InputError("several events need a tournament file")
    flags, file = validated(Settings, overrides), read_tournament(tournament)
    workers = _workers(options)
    folder = None if options.out is None else Path(options.out).expanduser()
    if folder:
        csv_files.check_room(folder)
    earlier = None if options.reuse is None else ReusedResults(Path(options.reuse).expanduser())
    if earlier and not (flags.seed or file.settings.seed):
        flags = flags.model_copy(update={"seed": earlier.seed})
    proposal = propose(file, flags, options.trusted, options.sandbox, newer_house_bots(folder))
    if earlier:
        earlier.check(proposal)
    seeded = bool(flags.seed or file.settings.seed)
    with workers, running.open_run(proposal, seeded, folder, workers, options.progress) as writer:
        reader = Reader(writer.folder)
        settled = replace(reader.tournament, limits=proposal.limits)
        on_start(settled, writer.folder, reader.fixture_count())
        running.play_remaining(settled, writer, workers, options.progress, [earlier] if earlier else [])
        results = load(writer.folder)
        csv_files.write(results)
    return results, earlier.reused if earlier else 0


def _workers(options: RunOptions) -> Workers:
    if options.cluster is None:
        return Workers(job_count(options.jobs, options.trusted))
    if options.trusted:
        raise InputError("a cluster's workers always sandbox their bots, so --cluster can't go with --trusted")
    if not find_spec("distributed"):
        raise InputError('--cluster needs the cluster extra: in the project\'s folder, run pip install ".[cluster]"')
    from arena.tournament.cluster import Cluster

    return Cluster(options.cluster)
