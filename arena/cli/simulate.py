"""`arena simulate`."""

from typing import Annotated

from typer import Option

from arena.cli import odds, options


def simulate(
    game: options.Game = None,
    length: options.Length = None,
    scoring: options.Scoring = None,
    first: odds.First = None,
    second: odds.Second = None,
    heads: odds.Heads = None,
    players: odds.Players = None,
    best_of: odds.BestOf = None,
    trials: Annotated[int | None, Option(metavar="N", help="Games to play; 100000 by default.")] = None,
    seed: options.Seed = None,
    chart: Annotated[str | None, Option(metavar="FILE", help="Write a bar chart: .png, .svg or .pdf.")] = None,
    output: odds.Format = "text",
) -> None:
    """Estimate odds by playing many games, beside the exact values."""
    from arena.chances import play_out
    from arena.probability.parsing import ask
    from arena.probability.printing import print_csv, show_simulation
    from arena.report.terminal import say

    given = {
        "game": game, "first": first, "second": second, "length": length, "scoring": scoring, "heads": heads,
        "players": players, "best_of": best_of,
    }  # fmt: skip
    as_csv, question = odds.wants_csv(output), ask(given, simulated=True)
    estimates = play_out(question, trials, seed, chart, progress=True)
    if as_csv:
        print_csv(estimates)
        if seed is None:
            say(f"Seed: {estimates.attrs['seed']}", errors=True)
    else:
        show_simulation(question, estimates)
        if chart:
            say(f"The chart is in {chart}")
