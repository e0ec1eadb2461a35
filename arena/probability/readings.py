"""Labelled figures, simulated beside exact. Each is a row in the terminal, or a pair of bars in a chart."""

from dataclasses import dataclass, replace
from fractions import Fraction
from math import nan, sqrt

import pandas as pd

from arena.probability import match_lengths, rational
from arena.probability.questions import HandQuestion, Question
from arena.probability.simulation import Simulation
from arena.probability.wording import measure_labels


@dataclass(frozen=True)
class Reading:
    """A figure is NaN if it was not worked out."""

    label: str
    measure: str
    exact: float
    fraction: Fraction | None
    estimate: float = nan
    standard_error: float = nan


def of_simulation(simulation: Simulation) -> list[Reading]:
    """One for each measure."""
    labels = measure_labels(simulation.question)
    return [
        Reading(labels[measure], measure, exact, simulation.fractions.get(measure), estimate, error)
        for measure, estimate, error, exact in simulation.estimates.itertuples(index=False)
    ]


def of_answer(question: Question, answer: pd.DataFrame, measure: str, labels: list[str]) -> list[Reading]:
    """One measure, from each row of an exact answer."""
    rows = zip(labels, answer[measure], rational.fractions_of(question, answer), strict=True)
    return [Reading(label, measure, exact, fractions.get(measure)) for label, exact, fractions in rows]


def of_match_lengths(question: HandQuestion, simulation: Simulation | None = None) -> list[Reading]:
    """One for each span of lengths."""
    readings = []
    for span in match_lengths.spans(question):
        fraction = rational.chance_of_lasting(question, span.shortest, span.longest)
        reading = Reading(span.label, "share_of_matches", span.chance, fraction)
        if simulation:
            matches = sum(count for rounds, count in simulation.match_lengths.items() if span.holds(rounds))
            share = matches / simulation.trials
            error = sqrt(share * (1 - share) / (simulation.trials - 1))
            reading = replace(reading, estimate=share, standard_error=error)
        readings.append(reading)
    return readings
