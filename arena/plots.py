"""The report's plots, as Matplotlib figures.

Each takes the results of one event, as from `results.event(name)`, and draws on `ax` if that is given.
"""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from arena.analysis.results import Results
from arena.errors import InputError
from arena.report import figures
from arena.report.html_tables import forfeited_pairs
from arena.report.plot_labels import PlotLabels

__all__ = ["crosstable", "evolution", "score_by_round", "standings"]


def standings(results: Results, ax: Axes | None = None) -> Figure:
    """Each bot's mean score, with its 95% interval."""
    names = _names(results)
    return figures.standings(results.standings, names, ax)


def crosstable(results: Results, ax: Axes | None = None) -> Figure:
    """A heat map of each bot's mean score against each other; for a gauntlet, bars."""
    names = _names(results)
    return figures.crosstable(results.crosstable, names, forfeited_pairs(results), ax)


def score_by_round(results: Results, ax: Axes | None = None) -> Figure:
    """Each bot's mean running score."""
    names = _names(results)
    return figures.score_by_round(results.score_by_round, names, ax=ax)


def evolution(results: Results | pd.DataFrame, ax: Axes | None = None) -> Figure:
    """Each bot's share of a population in which the bots that score well multiply. It also draws `arena.evolve`'s."""
    if isinstance(results, pd.DataFrame):
        if results.index.name != "generation":
            raise InputError("this plot takes results, or the table that arena.evolve gives")
        return figures.evolution(results, PlotLabels.of(results.columns, results.columns, ranked=False), ax=ax)
    names = _names(results)
    return figures.evolution(results.evolution, names, ax=ax)


def _names(results: Results) -> PlotLabels:
    if len(results.events) > 1:
        raise InputError(f'a plot shows one event; choose it first, as in results.event("{results.events[0]}")')
    return PlotLabels.of(results.standings["bot"], results.standings["bot"])
