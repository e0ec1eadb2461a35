"""The `arena` command. Each command imports what it needs when it runs, so that `--help` is quick."""

import io
import sqlite3
import sys
import warnings
from typing import Annotated

import typer

from arena.cli import analyse, bots, check, compare, grades, new, odds, play, replay, report, run, season, serve
from arena.cli.assignment import assignment
from arena.cli.erase import erase
from arena.cli.repeated_flags import OneValueCommand
from arena.cli.reproduce import reproduce
from arena.cli.similar import similar
from arena.cli.submit import submit
from arena.cli.sweep import sweep
from arena.errors import ArenaError, InputError, described
from arena.text import printable
from arena.version import __version__

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (
    run.run, bots.bots, new.new, check.check, replay.replay, analyse.analyse, analyse.profile, compare.compare,
    sweep, report.report, odds.odds, odds.simulate, play.play, serve.serve, submit, season.season, grades.grades,
    similar, assignment, erase, reproduce,
):  # fmt: skip
    app.command(cls=OneValueCommand)(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"arena {__version__}")
        raise typer.Exit


@app.callback()
def _arena(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Bot tournaments for Rock-Paper-Scissors-Lizard-Spock and Penney's game."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    warnings.formatwarning = lambda message, *where, **more: f"Warning: {printable(str(message))}\n"
    try:
        app(prog_name="arena", windows_expand_args=False)
    except (InputError, ArenaError) as error:
        print(f"arena: {printable(str(error))}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
    except (OSError, sqlite3.Error) as error:
        print(f"arena: {printable(described(error))}", file=sys.stderr)
        sys.exit(1)
