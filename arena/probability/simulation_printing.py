"""Simulated odds, beside the exact ones, in the terminal."""

from collections.abc import Sequence

from arena.probability import readings
from arena.probability.comparison import compare
from arena.probability.prose import explain_options, heading, introduce, prose
from arena.probability.questions import HandQuestion
from arena.probability.readings import Reading
from arena.probability.simulation import Simulation
from arena.probability.wording import sides_in_words, written
from arena.report.terminal import say, table
from arena.text import shorten_apart

_LONGEST_LABEL = 48


def show_simulations(simulations: Sequence[Simulation]) -> None:
    if len(simulations) == 1:
        _show_one(simulations[0])
    else:
        _show_comparison(simulations)
    prose("About 19 estimates in 20 fall within two standard errors of the exact value.")
    if any(each.estimates["exact"].isna().all() for each in simulations):
        prose("The exact values are left out, because they would take too long.")


def _show_one(simulation: Simulation) -> None:
    question = simulation.question
    introduce(question)
    prose(sides_in_words(question))
    _say_trials(simulation)
    _table("", readings.of_simulation(simulation))
    if isinstance(question, HandQuestion) and simulation.match_lengths:
        _table("rounds in a match", readings.of_match_lengths(question, simulation))


def _show_comparison(simulations: Sequence[Simulation]) -> None:
    comparison = compare(simulations)
    heading(f"A comparison by {comparison.varied}")
    explain_options(simulations[0].question)
    if comparison.shared:
        prose(f"For each: {', '.join(comparison.shared)}.")
    _say_trials(simulations[0])
    for measure, rows in comparison.readings.items():
        _table(comparison.measure_labels[measure], rows)


def _say_trials(simulation: Simulation) -> None:
    prose(f"{simulation.trials:,} trials, seed {simulation.seed}.")
    say()


def _table(corner: str, shown: Sequence[Reading]) -> None:
    labels = shorten_apart((reading.label for reading in shown), _LONGEST_LABEL)
    rows = [
        (
            labels[reading.label],
            written(reading.measure, reading.estimate),
            written(reading.measure, reading.standard_error),
            written(reading.measure, reading.exact, reading.fraction),
        )
        for reading in shown
    ]
    table([corner, "simulated", "standard error", "exact"], rows, words=[0])
    say()
