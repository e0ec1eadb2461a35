"""Plots of results, as Matplotlib figures that follow your rcParams.

Each draws on `ax` if that is given. `bots` chooses which bots are shown, and in what order. `labels` gives bots other
names, which may hold mathtext. All but `score_by_setting` take the results of one event, as from `results.event(name)`.
"""

from collections.abc import Mapping, Sequence

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from arena.analysis.results import Results
from arena.errors import InputError
from arena.report import figures, line_figures
from arena.report.html_tables import forfeited_pairs
from arena.report.line_figures import Curves
from arena.report.plot_choices import chosen_bots, chosen_labels
from arena.report.setting_curves import curves_by_setting

__all__ = ["crosstable", "evolution", "score_by_round", "score_by_setting", "standings"]

Bots = Sequence[str] | None
Labels = Mapping[str, str] | None


def standings(results: Results, ax: Axes | None = None, *, bots: Bots = None, labels: Labels = None) -> Figure:
    """Each bot's mean score, with its 95% interval."""
    field = _field(results)
    table = results.standings.set_index("bot").loc[chosen_bots(field, bots)].reset_index()
    names = chosen_labels(field, labels, ax, ranked=bots is None and labels is None)
    return figures.standings(table, names, ax)


def crosstable(results: Results, ax: Axes | None = None, *, bots: Bots = None, labels: Labels = None) -> Figure:
    """A heat map of each bot's mean score against each other; for a gauntlet, bars."""
    field = _field(results)
    # A heat map's columns are known only by their places.
    is_heat_map = figures.only_full_row(results.crosstable) is None
    names = chosen_labels(field, labels, ax, ranked=is_heat_map or (bots is None and labels is None))
    return figures.crosstable(results.crosstable, names, forfeited_pairs(results), ax, chosen_bots(field, bots))


def score_by_round(results: Results, ax: Axes | None = None, *, bots: Bots = None, labels: Labels = None) -> Figure:
    """Each bot's mean running score. With up to six bots, a band shows its 95% interval."""
    field = _field(results)
    curves = Curves.by_round(results).only(chosen_bots(field, bots))
    names = chosen_labels(field, labels, ax, ranked=bots is None and labels is None)
    return line_figures.score_by_round(curves, names, ax=ax)


def evolution(
    results: Results | pd.DataFrame, ax: Axes | None = None, *, bots: Bots = None, labels: Labels = None
) -> Figure:
    """Each bot's share of a population in which the bots that score well multiply. It also draws `arena.evolve`'s."""
    if isinstance(results, pd.DataFrame):
        if results.index.name != "generation":
            raise InputError("this plot takes results, or the table that arena.evolve gives")
        field = list(results.columns)
        shares = results
        ranked = False
    else:
        field = _field(results)
        shares = results.evolution
        ranked = bots is None and labels is None
    names = chosen_labels(field, labels, ax, ranked)
    return line_figures.evolution(shares[chosen_bots(field, bots)], names, ax=ax)


def score_by_setting(
    results: Results,
    setting: str,
    ax: Axes | None = None,
    *,
    bots: Bots = None,
    labels: Labels = None,
    **fixed: object,
) -> Figure:
    """Each bot's mean score, with its 95% interval, against one setting of the events, such as "noise".

    If other settings vary too, give each of them one value, as in `rounds=100`.
    """
    _check_is_results(results)
    curves = curves_by_setting(results, setting, fixed)
    field = list(curves.mean.columns)
    names = chosen_labels(field, labels, ax, ranked=False)
    return line_figures.score_by_setting(curves.only(chosen_bots(field, bots)), names, ax)


def _field(results: Results) -> list[str]:
    """The bots of the one event, in the order of its standings."""
    _check_is_results(results)
    if len(results.event_names) > 1:
        raise InputError(f'a plot shows one event; choose it first, as in results.event("{results.event_names[0]}")')
    return list(results.standings["bot"])


def _check_is_results(results: object) -> None:
    if not isinstance(results, Results):
        raise InputError(f"this plot takes what arena.run or arena.load gives, not a {type(results).__name__}")
