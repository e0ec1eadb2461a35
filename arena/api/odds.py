"""`arena.odds` and `arena.simulate`: from a question as people write it to its table."""

import os
import secrets
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Annotated

import pandas as pd
from pydantic import BaseModel, Field
from tqdm import tqdm

from arena.probability import charts, simulation
from arena.probability.parsing import parse_question
from arena.probability.printing import progress_bar
from arena.probability.questions import Question, exact
from arena.probability.simulation import Simulation
from arena.tournament.settings import Settings, Whole, validated
from arena.tournament.settings_files import GameLike

PathLike = str | os.PathLike[str]
Strategy = str | Mapping[str, float]
Heads = float | Fraction | str | Sequence[float | Fraction]

TRIALS = 100_000
MOST_TRIALS = 1_000_000_000


class _Trials(BaseModel):
    trials: Annotated[Whole, Field(ge=2, le=MOST_TRIALS)]


def odds(
    game: GameLike = "rpsls",
    *,
    first: Strategy | None = None,
    second: Strategy | None = None,
    length: int | None = None,
    scoring: str | None = None,
    blind: bool | None = None,
    heads: Heads | None = None,
    noise: float | None = None,
    expected_length: bool = False,
    players: int | None = None,
    best_of: int | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Exact probabilities, in the columns `first`, `second`, `first_wins`, `draw` and `second_wins`.

    A side is a gesture, a call, "random", or weights such as {"rock": 2, "paper": 1}; left out, it is each
    gesture or call in turn. `second="best"` is the best reply. In Penney games `first="best"` is the best
    opening, and `second` may be "counter-sequence". For a coin, `heads` biases it and `expected_length` adds
    `expected_flips`. In hand games `players` or `best_of` plays on to a winner, between random throwers unless
    others are named, and adds `tie` and `expected_rounds`. Bad input raises `InputError`.

    `blind`, `noise` and a range for `heads` are as in `arena.run`. With `blind`, a side may be "equilibrium", and
    the best reply is to the first side's whole strategy. With a range, best means best on average over it. With
    `noise`, a side is what a player chooses, before noise changes it.
    """
    return exact(parse_question(locals()), progress_bar if progress else iter)


def simulate(
    game: GameLike = "rpsls",
    *,
    first: Strategy | None = None,
    second: Strategy | None = None,
    length: int | None = None,
    scoring: str | None = None,
    blind: bool | None = None,
    heads: Heads | None = None,
    noise: float | None = None,
    players: int | None = None,
    best_of: int | None = None,
    trials: int = TRIALS,
    seed: int | str | None = None,
    chart: PathLike | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Play out a question that `odds` takes; a side left out is "random".

    The columns are `measure`, `estimate`, `standard_error` and `exact`, which is NaN if it would take too long.
    `attrs["seed"]` repeats the run. `chart` names a .png, .svg or .pdf file for a bar chart of the outcomes,
    or of the lengths of matches with `best_of`.
    """
    question = parse_question(locals(), simulated=True)
    return simulate_questions([question], trials, seed, chart, progress)[0].estimates


def simulate_questions(
    questions: Sequence[Question], trials: int, seed: int | str | None, chart: PathLike | None, progress: bool
) -> list[Simulation]:
    """Every question has the same seed, so that its figures are the same as when it is asked alone."""
    trials = validated(_Trials, {"trials": trials}).trials
    seed = validated(Settings, {"seed": seed}).seed or secrets.token_hex(4)
    path = None if chart is None else charts.checked_path(chart)
    if path:
        charts.check_room_for(len(questions))
    for question in questions:
        simulation.check_ends_soon(question)
    with tqdm(
        desc="Simulating", total=trials * len(questions), leave=False, unit=" games", unit_scale=True, delay=2,
        mininterval=0.5, disable=not progress,
    ) as bar:  # fmt: skip
        simulations = [simulation.simulate(question, trials, seed, bar.update) for question in questions]
    if path:
        charts.save(charts.of_simulations(simulations), path)
    return simulations
