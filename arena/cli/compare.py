"""`arena compare`."""

import sys
from typing import Annotated

from typer import Argument, Option

from arena.cli import options


def compare(
    a: Annotated[str, Argument(help="A bot, as for --bot.")],
    b: Annotated[str, Argument(help="Another.")],
    against: Annotated[
        list[str] | None, Option(metavar="SPEC", help="Play both against this field, not each other. It repeats.")
    ] = None,
    budget: Annotated[int, Option(metavar="N", help="The most matches to play.")] = 1000,
    game: options.Game = None,
    rounds: options.Rounds = None,
    best_of: options.BestOf = None,
    length: options.Length = None,
    scoring: options.Scoring = None,
    seed: options.Seed = None,
    jobs: options.Jobs = None,
    move_time: options.MoveTime = None,
    trusted: options.Trusted = False,
    blind: options.Blind = None,
    heads: options.Heads = None,
    hints: options.Hints = None,
    noise: options.Noise = None,
    sandbox: options.Sandbox = "auto",
    accept_no_sandbox: options.AcceptNoSandbox = False,
) -> None:
    """Play until it is clear which of two bots is better."""
    from arena.api import comparisons
    from arena.report.terminal import say

    comparison = comparisons.compare(
        a, b, against=against or None, budget=budget, jobs=jobs, trusted=trusted, progress=sys.stderr.isatty(),
        game=game, rounds=rounds, best_of=best_of, length=length, scoring=scoring, seed=seed, move_time=move_time,
        blind=blind, heads=heads, hints=hints, noise=noise, sandbox=sandbox, accept_no_sandbox=accept_no_sandbox,
    )  # fmt: skip
    say(str(comparison))
    if seed is None:
        say(f"To repeat this, add --seed {comparison.seed}", "dim", errors=True)
