"""`arena sweep`."""

import ast
import json
import sys
from contextlib import suppress
from typing import Annotated, Any

from typer import Argument, Option

from arena.cli import options
from arena.errors import InputError


def sweep(
    bot: Annotated[str, Argument(help="A bot, as for --bot.")],
    param: Annotated[
        list[str], Option(metavar="NAME=VALUES", help="A parameter's values, such as order=1,2,3. Repeat it for more.")
    ],
    against: Annotated[
        list[str] | None, Option(metavar="SPEC", help="The opponents; the house bots by default. It repeats.")
    ] = None,
    without: options.Without = None,
    baseline: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="The params to measure from. Repeat it for more.")
    ] = None,
    confirm: Annotated[bool, Option("--confirm", help="Measure the best again, on a fresh seed.")] = False,
    held_out: Annotated[list[str] | None, Option(metavar="SPEC", help="Measure it against these too.")] = None,
    csv: Annotated[bool, Option("--csv", help="Print the table as CSV.")] = False,
    out: Annotated[str | None, Option(metavar="DIR", help="Keep the matches here, or resume them.")] = None,
    game: options.Game = None,
    rounds: options.Rounds = None,
    best_of: options.BestOf = None,
    repetitions: options.Repetitions = None,
    length: options.Length = None,
    scoring: options.Scoring = None,
    blind: options.Blind = None,
    heads: options.Heads = None,
    hints: options.Hints = None,
    noise: options.Noise = None,
    seed: options.Seed = None,
    jobs: options.Jobs = None,
    move_time: options.MoveTime = None,
    trusted: options.Trusted = False,
    sandbox: options.Sandbox = "auto",
    accept_no_sandbox: options.AcceptNoSandbox = False,
) -> None:
    """Play a bot with each combination of parameters, against the same opponents with the same luck."""
    from arena.api import sweeps
    from arena.report import analysis_output, csv_files
    from arena.report.terminal import say

    table = sweeps.sweep(
        bot, _grid(param), against or None, without=without or None, confirm=confirm, held_out=held_out, out=out,
        jobs=jobs, trusted=trusted, progress=sys.stderr.isatty(), sandbox=sandbox, game=game, rounds=rounds,
        best_of=best_of, repetitions=repetitions, length=length, scoring=scoring, seed=seed, move_time=move_time,
        blind=blind, heads=heads, hints=hints, noise=noise, baseline=_baseline(baseline) if baseline else None,
        accept_no_sandbox=accept_no_sandbox,
    )  # fmt: skip
    if csv:
        cells = table.map(lambda value: json.dumps(value) if isinstance(value, list | dict) else value)
        sys.stdout.write(csv_files.to_csv(cells))
    else:
        analysis_output.sweep(table)
    if seed is None:
        say(f"To repeat this, add --seed {table.attrs['seed']}", "dim", errors=True)


def _grid(params: list[str]) -> dict[str, list[Any]]:
    grid: dict[str, list[Any]] = {}
    for param in params:
        name, _, values = (part.strip() for part in param.partition("="))
        if not (name and values):
            raise InputError(f'write --param like order=1,2,3, not "{param}"')
        grid.setdefault(name, []).extend(_values(values))
    return grid


def _baseline(params: list[str]) -> dict[str, Any]:
    grid = _grid(params)
    if several := [name for name, values in grid.items() if len(values) != 1]:
        raise InputError(f'--baseline is one candidate, so give "{several[0]}" one value')
    return {name: values[0] for name, values in grid.items()}


def _values(text: str) -> list[Any]:
    """Numbers, true, false and lists as Python or JSON writes them. Anything else is text."""
    for read in (ast.literal_eval, json.loads):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError):
            return list(read(f"[{text}]"))
    parts = [part.strip() for part in text.split(",")]
    return parts if len(parts) == 1 else [value for part in parts for value in _values(part)]
