"""`arena run`."""

import gc
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from arena.cli import options
from arena.errors import ArenaError
from arena.text import count

if TYPE_CHECKING:
    from arena.records import Tournament

INTERRUPTED = 130
_OBJECTS_BETWEEN_COLLECTIONS_AT_START = 500_000


def run(
    tournament: Annotated[str | None, Argument(help="A TOML file, or the name of a ready-made one.")] = None,
    game: options.Game = None,
    bot: Annotated[
        list[str] | None,
        Option(metavar="SPEC", help="A name, a pattern, a file, file.py:Name, a folder or a zip. Repeat it for more."),
    ] = None,
    gauntlet: Annotated[str | None, Option(metavar="BOT", help="Play only this bot's pairings.")] = None,
    schedule: Annotated[str | None, Option(metavar="KIND", help="round-robin, swiss or knockout.")] = None,
    stages: Annotated[int | None, Option(metavar="N", help="Stages in a Swiss.")] = None,
    rounds: options.Rounds = None,
    best_of: options.BestOf = None,
    length: options.Length = None,
    scoring: options.Scoring = None,
    repetitions: options.Repetitions = None,
    seed: options.Seed = None,
    jobs: options.Jobs = None,
    out: Annotated[str | None, Option(metavar="DIR", help="The results folder. An unfinished one is resumed.")] = None,
    reuse: Annotated[str | None, Option(metavar="DIR", help="Copy this folder's unchanged matches.")] = None,
    replays: Annotated[int | None, Option(metavar="N", help="Keep the moves of N matches a fixture.")] = None,
    move_time: options.MoveTime = None,
    trusted: options.Trusted = False,
    cluster: Annotated[str | None, Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")] = None,
    blind: options.Blind = None,
    heads: options.Heads = None,
    hints: options.Hints = None,
    noise: options.Noise = None,
    sandbox: options.Sandbox = "auto",
    accept_no_sandbox: options.AcceptNoSandbox = False,
    without: options.Without = None,
    allow_imports: Annotated[bool, Option("--allow-imports", help="Let one entrant import another.")] = False,
) -> None:
    """Play a tournament and write its standings."""
    # What loads before play lasts as long as the command, so searching it for garbage, even at exit, only costs time.
    usual_thresholds = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS_AT_START)
    from arena.api import tournaments
    from arena.report.run_opening import opening
    from arena.report.terminal import say
    from arena.sandbox.backends import confinement_of

    begun: Tournament | None = None
    results_folder: Path | None = None

    def announce(settled: "Tournament", folder: Path, already_played: int) -> None:
        nonlocal begun, results_folder
        gc.freeze()
        gc.set_threshold(*usual_thresholds)
        begun = settled
        results_folder = folder
        opening(settled, folder, already_played)

    overrides = {
        "game": game, "bots": bot or None, "gauntlet": gauntlet, "rounds": rounds, "best_of": best_of,
        "length": length, "scoring": scoring, "repetitions": repetitions, "seed": seed, "move_time": move_time,
        "schedule": schedule, "stages": stages, "replays": replays, "without": without or None,
        "blind": blind, "heads": heads, "hints": hints, "noise": noise, "allow_imports": allow_imports or None,
    }  # fmt: skip
    for request_to_stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(request_to_stop, _stop_once)
    run_options = tournaments.RunOptions(
        out=out,
        jobs=jobs,
        trusted=trusted,
        progress=True,
        reuse=reuse,
        cluster=cluster,
        confinement=confinement_of(sandbox, accept_no_sandbox),
    )
    try:
        results, earlier = tournaments.play(tournament, overrides, run_options, announce)
    except KeyboardInterrupt:
        advice = _how_to_resume(results_folder, out) if results_folder else "Nothing had been played."
        say(f"Stopped. {advice}", errors=True)
        raise Exit(INTERRUPTED) from None
    except ArenaError as error:
        advice = _how_to_resume(results_folder, out) if results_folder else ""
        raise ArenaError(f"{error}. {advice}") from None
    finally:
        gc.set_threshold(*usual_thresholds)
    from arena.report import run_output

    assert begun
    run_output.closing(results, begun)
    if earlier:
        topped_up = f", and the first matches of {earlier.topped_up:,} more" if earlier.topped_up else ""
        say(f"Reused {count(earlier.reused, 'fixture')} from {reuse}{topped_up}.")
    if reuse and results_folder:
        _carry_corrections_over(Path(reuse).expanduser(), results_folder)


def _carry_corrections_over(earlier: Path, folder: Path) -> None:
    from arena.grading import decisions_file
    from arena.report.terminal import say

    if carried := decisions_file.carry_over(earlier, folder):
        say(f"Kept the {count(carried, 'correction')} that {earlier} had, for when you grade.")


def _stop_once(number: int, frame: object) -> None:
    """A second Ctrl-C must not cut short the clearing up after the first."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    raise KeyboardInterrupt


def _how_to_resume(folder: Path, out: str | None) -> str:
    words = ["arena", *sys.argv[1:]]
    if not out:
        words += ["--out", str(folder)]
    command = subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
    return f"What was played is kept. To resume, run: {command}"
