"""`arena.run` and `arena.load`: a tournament from its settings to its tables.

pandas and SciPy are most of a small run's time. They load only after the request is checked.
"""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Literal

from arena.errors import InputError, missing_extra
from arena.records import Confinement, Tournament
from arena.report import file_names
from arena.sandbox.backends import confinement_of
from arena.store import DATABASE, Reader
from arena.text import printable
from arena.tournament import running
from arena.tournament.entry_check import warn_of_notices
from arena.tournament.planning import propose
from arena.tournament.resuming import newer_house_bots
from arena.tournament.reuse_earlier_results import ReusedResults
from arena.tournament.seeds import secret_of
from arena.tournament.settings import Settings, validated
from arena.tournament.settings_files import GameLike, TournamentFile, read_tournament
from arena.tournament.workers import Workers, is_tiny, job_count

if TYPE_CHECKING:
    from arena.analysis.results import Results

PathLike = str | os.PathLike[str]
OnStart = Callable[[Tournament, Path, int], None]
"""Told the tournament, its folder and how many fixtures were already played, as play begins."""


@dataclass(frozen=True)
class RunOptions:
    """How and where a tournament is played. No tournament file can set these."""

    out: PathLike | Literal[False] | None
    jobs: int | None
    trusted: bool
    progress: bool
    reuse: PathLike | Results | None
    cluster: str | None
    confinement: Confinement


def run(
    tournament: PathLike | None = None,
    *,
    game: GameLike | Sequence[GameLike] | None = None,
    bots: Sequence[object] | Mapping[str, object] | None = None,
    out: PathLike | Literal[False] | None = None,
    jobs: int | None = None,
    trusted: bool = False,
    progress: bool = True,
    reuse: PathLike | Results | None = None,
    cluster: str | None = None,
    sandbox: str = "auto",
    accept_no_sandbox: bool = False,
    **settings: Any,
) -> Results:
    """Play a tournament, or resume the one in `out`, and return its results.

    A bot is anything that `--bot` takes, or a function or class; a dict gives each a name. `settings` are a
    tournament file's keys, such as `rounds`, `repetitions`, `seed` and `gauntlet`, and override the file's.
    A list of games, or of settings as `event`, makes several events. `out=False` keeps nothing on disk.
    `reuse` is earlier results whose unchanged matches are copied, and `cluster` a Dask scheduler's address.
    `sandbox` is "auto", "native" or "wasm". A submitted bot that this machine can't confine is rejected, unless
    `accept_no_sandbox` is set.
    Bad input raises `InputError`. Rejected bots and other notices are given as warnings.
    """
    overrides = settings | {"game": game, "bots": bots}
    options = RunOptions(
        out=out,
        jobs=jobs,
        trusted=trusted,
        progress=progress,
        reuse=reuse,
        cluster=cluster,
        confinement=confinement_of(sandbox, accept_no_sandbox),
    )
    results, _ = play(tournament, overrides, options, lambda settled, *_: warn_of_notices(settled))
    for bot, faults in results.faults.groupby("bot"):
        matches_played = results.matches[["bot_a", "bot_b"]].eq(str(bot)).sum().sum()
        if len(faults) == matches_played:
            warnings.warn(printable(f"{bot} forfeited every match: {faults['message'].iloc[0]}"), stacklevel=2)
    return results


def load(folder: PathLike) -> Results:
    """The results in a folder that a run wrote, finished or not."""
    from arena.analysis.results import read

    path = Path(folder)
    return read(Reader(path.parent if path.name == DATABASE else path))


def play(
    tournament: PathLike | None, overrides: dict[str, Any], options: RunOptions, on_start: OnStart
) -> tuple[Results, ReusedResults | None]:
    """What `run` and the command share."""
    flags, file = _settings(tournament, overrides)
    folder = _folder(options.out)
    earlier = _reused(options.reuse)
    proposal = propose(file, flags, options.trusted, options.confinement, newer_house_bots(folder))
    if earlier:
        secret = secret_of(file)
        if not flags.seed and (secret or not file.settings.seed):
            proposal = replace(proposal, seed=earlier.seed, marking_seed=secret or earlier.marking_seed)
        earlier.check(proposal)
    with _workers(options, proposal) as workers:
        if options.cluster is None and workers.jobs == 1 and not options.trusted:
            # These start on another core while `play_proposal` loads its libraries. More would only compete with it.
            for bot in proposal.entrants[:2]:
                workers.sandbox.prepare(bot.program, proposal.limits)
        seeded = bool(flags.seed or file.settings.seed or earlier)
        results = play_proposal(proposal, seeded, options, workers, on_start, [earlier] if earlier else [])
    return results, earlier


def play_proposal(
    proposal: Tournament,
    seeded: bool,
    options: RunOptions,
    workers: Workers,
    on_start: OnStart,
    earlier: Sequence[ReusedResults] = (),
) -> Results:
    if workers.jobs == 1 or options.trusted:
        # A trusted bot may change what an import finds, and one job leaves a core for the sandbox to start on.
        import_module("arena.report.csv_files")
    with ExitStack() as stack:
        folder = _folder(options.out)
        if options.out is False:
            folder = Path(stack.enter_context(TemporaryDirectory(prefix="arena-")))
        writer = stack.enter_context(running.open_run(proposal, seeded, folder, workers, options.progress))
        reader = Reader(writer.folder)
        settled = running.as_begun(reader, proposal)
        on_start(settled, writer.folder, reader.fixture_count())
        running.play_remaining(settled, writer, workers, options.progress, earlier)
        # Otherwise pandas loads only now, so that its memory isn't added to that of the workers' seats.
        from arena.analysis.results import read
        from arena.report import csv_files

        if options.out is False:
            return read(reader.in_memory())
        results = load(writer.folder)
        csv_files.write(results)
        return results


def _settings(tournament: PathLike | None, overrides: dict[str, Any]) -> tuple[Settings, TournamentFile]:
    """The flags and the file. With several events, the caller's settings are the file, so that each event's own win."""
    games = overrides.get("game")
    if isinstance(games, list | tuple) and not overrides.get("event"):
        overrides = overrides | {"game": None, "event": [{"game": game} for game in games]}
    flags = validated(Settings, overrides)
    if not flags.event:
        return flags, read_tournament(tournament)
    if tournament is not None:
        raise InputError("give either a tournament file or several events, not both")
    return Settings(), TournamentFile(Path("events"), flags, from_python=True)


def _folder(out: PathLike | Literal[False] | None) -> Path | None:
    if out is None or out is False:
        return None
    if not isinstance(out, str | os.PathLike):
        raise InputError(f"out should be a folder, None for a new one, or False for none, not {out!r}")
    folder = Path(out).expanduser()
    file_names.check_room(folder)
    return folder


def _reused(reuse: PathLike | Results | None) -> ReusedResults | None:
    if reuse is None:
        return None
    from arena.analysis.results import Results

    return ReusedResults(reuse.reader if isinstance(reuse, Results) else Reader(Path(reuse).expanduser()))


def _workers(options: RunOptions, proposal: Tournament) -> Workers:
    if options.cluster is None:
        if options.jobs is None and is_tiny(proposal):
            return Workers(1)
        return Workers(job_count(options.jobs, options.trusted))
    if options.trusted:
        raise InputError("a cluster's workers always sandbox their bots, so --cluster can't go with --trusted")
    if not find_spec("distributed"):
        raise InputError(f"--cluster needs {missing_extra('cluster')}")
    from arena.tournament.cluster import Cluster

    return Cluster(options.cluster)
