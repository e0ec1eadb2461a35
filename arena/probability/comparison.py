"""Several games, or several second players, side by side."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from arena.probability import readings
from arena.probability.parsing import parse_question
from arena.probability.questions import CallQuestion, HandQuestion, Question
from arena.probability.readings import Reading
from arena.probability.simulation import Simulation
from arena.probability.wording import LABELS


@dataclass(frozen=True)
class Comparison:
    shared: list[str]
    """Phrases for what every simulation has in common."""
    varied: str
    """What tells them apart, such as "game"."""
    readings: dict[str, list[Reading]]
    """By measure, each labelled with what sets its simulation apart."""
    measure_labels: dict[str, str]
    main_measure: str
    """The one that a chart shows."""


def parse_questions(given: dict[str, Any], games: Sequence[str], seconds: Sequence[str]) -> list[Question]:
    """A question to simulate for each second player in each game."""
    return [
        parse_question(given | {"game": game, "second": second}, simulated=True)
        for game in _each_once(games)
        for second in _each_once(seconds)
    ]


def _each_once(values: Sequence[str]) -> list[str | None]:
    """A flag that is left out has the one value None."""
    return list(dict.fromkeys(values)) if values else [None]


def as_table(simulations: Sequence[Simulation]) -> pd.DataFrame:
    """The estimates. Those of several simulations are told apart by two more columns, `game` and `second`."""
    if len(simulations) == 1:
        return simulations[0].estimates
    names = [(each.question.game.name, _sides(each.question)[1]) for each in simulations]
    table = pd.concat([each.estimates for each in simulations], keys=names, names=["game", "second"])
    return table.reset_index(["game", "second"])


def compare(simulations: Sequence[Simulation]) -> Comparison:
    questions = [each.question for each in simulations]
    games_vary = any(question.game != questions[0].game for question in questions)
    descriptions = [_description(question) for question in questions]
    shared = [phrase for phrase in descriptions[0] if all(phrase in other for other in descriptions)]
    seconds_vary = len({_sides(question)[1] for question in questions}) > 1
    by_measure: dict[str, list[Reading]] = {}
    labels: dict[str, str] = {}
    for simulation, description in zip(simulations, descriptions, strict=True):
        own = [phrase.removeprefix("second: ") for phrase in description if phrase not in shared]
        name = ", ".join(own) or _sides(simulation.question)[1]
        for reading in readings.of_simulation(simulation):
            by_measure.setdefault(reading.measure, []).append(replace(reading, label=name))
            if labels.setdefault(reading.measure, reading.label) != reading.label:
                labels[reading.measure] = LABELS[reading.measure]
    return Comparison(
        shared=shared,
        varied=_what_varies(games_vary, seconds_vary),
        readings=by_measure,
        measure_labels=labels,
        main_measure="second_wins" if seconds_vary else _measure_for_games(simulations),
    )


def _what_varies(games_vary: bool, seconds_vary: bool) -> str:
    if not games_vary:
        return "strategy"
    return "game and strategy" if seconds_vary else "game"


def _measure_for_games(simulations: Sequence[Simulation]) -> str:
    """Hand games differ in how often they tie, and Penney games in the second player's advantage."""
    if any(isinstance(each.question, CallQuestion) for each in simulations):
        return "second_wins"
    if all(each.match_lengths for each in simulations):
        return "expected_rounds"
    question = simulations[0].question
    return "tie" if isinstance(question, HandQuestion) and question.is_contest else "draw"


def _description(question: Question) -> list[str]:
    first, second = _sides(question)
    options = question.title.removeprefix(question.game.name).split(", ")
    return [question.game.name, *filter(None, options), f"first: {first}", f"second: {second}"]


def _sides(question: Question) -> tuple[str, str]:
    if isinstance(question, CallQuestion):
        return str(question.first), str(question.second)
    first, second = question.pairs[0]
    return first.name, second.name
