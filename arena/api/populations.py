"""`arena.metrics` and `arena.evolve`: what a cross-table says of its bots as a population."""

import os
from collections.abc import Mapping, Sequence
from typing import Annotated, Literal

import numpy as np
import pandas as pd
from pydantic import BaseModel, Field

from arena.analysis import crosstable_files, evolution, match_files, population, population_luck
from arena.analysis.results import Results
from arena.api.match_tables import metrics_of
from arena.api.tournaments import load
from arena.errors import InputError
from arena.text import suggestion
from arena.tournament.settings import Number, Whole, validated

Table = Results | pd.DataFrame | str | os.PathLike[str]
MOST_MORAN_WORK = 2_000_000_000
"""Generations times size times runs times bots, which is about a minute."""


class _Evolution(BaseModel):
    method: Literal["replicator", "moran"]
    generations: Annotated[Whole, Field(ge=1, le=100_000)]
    mutation: Annotated[Number, Field(ge=0, le=1)]
    selection: Annotated[Number, Field(ge=0, le=1000)]
    size: Annotated[Whole, Field(ge=2, le=10_000)]
    runs: Annotated[Whole, Field(ge=1, le=100_000)]
    seed: Annotated[Whole, Field(ge=0)]


def metrics(crosstable: Table) -> pd.DataFrame:
    """Population return, exploitability, aggregate score, Nash averaging and alpha-rank.

    Results, their folder, or a table of matches as for `standings`, also give intervals. Anyone's cross-table is a
    DataFrame or a CSV file: square, or with the columns `bot`, `opponent` and `mean_score`.
    """
    source = _opened(crosstable)
    if isinstance(source, Results):
        return source.metrics
    if (matches := match_files.read_matches(source)) is not None:
        return metrics_of(matches)
    return population.metrics(crosstable_files.square(source))


def evolve(
    table: Table,
    method: Literal["replicator", "moran"] = "replicator",
    *,
    start: "Mapping[str, float] | pd.Series[float] | Sequence[float] | None" = None,
    mutation: float = 0,
    generations: int = evolution.GENERATIONS,
    selection: float = evolution.SELECTION,
    size: int = 50,
    runs: int = 200,
    seed: int = 0,
) -> pd.DataFrame:
    """Each bot's share of a population in which the bots that score well multiply, with a row for each generation.

    `table` is as for `metrics`. `start` gives each bot's share or number; by default they are equal. `mutation` is the
    rate at which members become a bot drawn evenly. "moran" gives the mean of `runs` populations of `size` members,
    and `attrs["fixation"]` has the share of those runs that each bot has taken over at the end.
    """
    asked = validated(
        _Evolution,
        {
            "method": method,
            "generations": generations,
            "mutation": mutation,
            "selection": selection,
            "size": size,
            "runs": runs,
            "seed": seed,
        },
    )
    payoffs = _payoffs(_opened(table))
    shares = _shares(start, list(payoffs.index))
    if asked.method == "replicator":
        return evolution.replicator(payoffs, shares, asked.generations, asked.mutation, asked.selection)
    if asked.generations * asked.size * max(asked.runs * len(payoffs), 1000) > MOST_MORAN_WORK:
        raise InputError("that Moran process would take minutes; choose fewer generations or runs, or a smaller size")
    rng = np.random.default_rng(asked.seed)
    return evolution.moran(
        payoffs, shares, asked.generations, asked.mutation, asked.selection, asked.size, asked.runs, rng
    )


def _opened(table: Table) -> Table:
    if not isinstance(table, Results | pd.DataFrame | str | os.PathLike):
        raise InputError(f"a cross-table is results, a DataFrame or a CSV file, not {type(table).__name__}")
    if isinstance(table, pd.DataFrame) and table.index.names[0] == "event":
        raise InputError("that cross-table has several events; choose one first, as in results.event(name).crosstable")
    return load(table) if isinstance(table, str | os.PathLike) and os.path.isdir(table) else table


def _payoffs(source: Table) -> pd.DataFrame:
    """A bot whose score against itself isn't given scores as a level pair does."""
    if isinstance(source, Results):
        bots = list(source.standings["bot"])
        table = population_luck.without_luck(source.scores_by_fixture).loc[bots, bots]
    elif (matches := match_files.read_matches(source)) is not None:
        if "event" in matches and matches["event"].nunique() > 1:
            raise InputError("those matches are from several events; choose one event's rows first")
        table = population_luck.without_luck(match_files.scores_of(matches))
    else:
        table = crosstable_files.square(source, centre=False)
    if (table.isna() & ~np.eye(len(table), dtype=bool)).any(axis=None):
        raise InputError("evolution needs every pair of bots to have met, as in a finished round robin")
    return table.fillna(float(np.nanmean(table + table.T)) / 2)


def _shares(start: object, bots: list[str]) -> evolution.Floats:
    if isinstance(start, Mapping | pd.Series):
        named = {str(name): share for name, share in start.items()}
        if unknown := [name for name in named if name not in bots]:
            raise InputError(f'start names "{unknown[0]}", which is not in the table' + suggestion(unknown[0], bots))
        start = [named.get(bot, 0) for bot in bots]
    try:
        weights = np.ones(len(bots)) if start is None else np.asarray(start, float)
        if weights.shape == (len(bots),) and weights.min() >= 0 and 0 < weights.sum() < np.inf:
            return np.asarray(weights / weights.sum())
    except (TypeError, ValueError):
        pass
    raise InputError(f'start should give bots their shares, such as {{"{bots[0]}": 0.9, "{bots[1]}": 0.1}}')
