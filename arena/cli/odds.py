"""`arena odds` and `arena simulate`."""

from typing import Annotated

from typer import Option

from arena.cli import options
from arena.errors import InputError

First = Annotated[
    str | None,
    Option(
        metavar="SIDE",
        help="A gesture, weights such as rock=2,paper=1, equilibrium, a call such as HHT, random, or best (opening).",
    ),
]
_SECOND = "As for --first, but best is the best reply; in Penney games, also counter-sequence."
Second = Annotated[str | None, Option(metavar="SIDE", help=_SECOND)]
Seconds = Annotated[list[str] | None, Option(metavar="SIDE", help=f"{_SECOND} Repeat it to compare several.")]
Games = Annotated[list[str] | None, Option(metavar="G", help="As for arena odds. Repeat it to compare several.")]
Chart = Annotated[str | None, Option(metavar="FILE", help="Write a chart: .png, .svg or .pdf.")]
Players = Annotated[int | None, Option(metavar="N", help="For hand games: N throw at once until one has won.")]
BestOf = Annotated[int | None, Option(metavar="N", help="For hand games: a best-of-N match, with ties replayed.")]
Format = Annotated[str, Option("--format", metavar="F", help="text or csv.")]


def odds(
    game: options.Game = None,
    length: options.Length = None,
    scoring: options.Scoring = None,
    first: First = None,
    second: Second = None,
    blind: options.Blind = None,
    heads: options.Heads = None,
    noise: options.Noise = None,
    expected_length: Annotated[bool, Option("--expected-length", help="For penney: add the average flips.")] = False,
    players: Players = None,
    best_of: BestOf = None,
    chart: Chart = None,
    output: Format = "text",
) -> None:
    """Work out a game's exact odds, best replies and best opening."""
    given = locals()
    as_csv = wants_csv(output)
    from arena.probability import charts
    from arena.probability.parsing import parse_question
    from arena.probability.printing import print_csv, progress_bar, show_odds
    from arena.probability.questions import exact

    question = parse_question(given)
    if chart is not None:
        path = charts.checked_path(chart)
        charts.save(charts.of_odds(question, progress_bar), path)
    if as_csv:
        print_csv(exact(question, progress_bar))
    else:
        show_odds(question)
        _say_where(chart)


def simulate(
    game: Games = None,
    length: options.Length = None,
    scoring: options.Scoring = None,
    first: First = None,
    second: Seconds = None,
    blind: options.Blind = None,
    heads: options.Heads = None,
    noise: options.Noise = None,
    players: Players = None,
    best_of: BestOf = None,
    trials: Annotated[int | None, Option(metavar="N", help="Games to play; 100000 by default.")] = None,
    seed: options.Seed = None,
    chart: Chart = None,
    output: Format = "text",
) -> None:
    """Estimate odds by playing many games, beside the exact values."""
    given = locals()
    from arena.api.odds import TRIALS, simulate_questions
    from arena.probability import comparison
    from arena.probability.printing import print_csv
    from arena.probability.simulation_printing import show_simulations
    from arena.report.terminal import say

    as_csv = wants_csv(output)
    questions = comparison.parse_questions(given, games=game or [], seconds=second or [])
    simulations = simulate_questions(questions, TRIALS if trials is None else trials, seed, chart, progress=True)
    if as_csv:
        print_csv(comparison.as_table(simulations))
        if seed is None:
            say(f"Seed: {simulations[0].seed}", errors=True)
    else:
        show_simulations(simulations)
        _say_where(chart)


def _say_where(chart: str | None) -> None:
    from arena.report.terminal import say

    if chart:
        say(f"The chart is in {chart}")


def wants_csv(output: str) -> bool:
    if output.lower() not in ("text", "csv"):
        raise InputError(f'format should be text or csv, not "{output}"')
    return output.lower() == "csv"
