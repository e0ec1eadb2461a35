"""The plots with a line for each bot. Each line has its own marker, so they read in grey too."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from arena.analysis.results import Results
from arena.report import plot_style
from arena.report.plot_labels import PLAIN_TEXT, PlotLabels
from arena.report.plot_style import GREY, MARKERS, LegendEntry, add_legend, blank, nothing_to_plot
from arena.text import printable

MOST_POINTS = 120
MOST_BANDS = 6
_MOST_TICKED = 8


@dataclass(frozen=True)
class Curves:
    """Mean scores and the ends of their 95% intervals. The tables have one shape, with a column for each bot."""

    mean: pd.DataFrame
    low: pd.DataFrame
    high: pd.DataFrame

    @classmethod
    def by_round(cls, results: Results) -> "Curves":
        return cls(results.score_by_round, results.score_by_round_low, results.score_by_round_high)

    def only(self, bots: Sequence[str]) -> "Curves":
        """The curves of these bots, in this order. A bot that never played a round has none."""
        kept = [bot for bot in bots if bot in self.mean]
        return Curves(self.mean[kept], self.low[kept], self.high[kept])


def score_by_round(curves: Curves, names: PlotLabels, narrow: bool = False, ax: Axes | None = None) -> Figure:
    """Each bot's mean running score. In a large field the leaders and the last are named."""
    if curves.mean.empty:
        return nothing_to_plot("No round has been played yet", ax)
    mean, low, high = (_thinned(_from_start(table)) for table in (curves.mean, curves.low, curves.high))
    named = _first_and_last(list(mean.columns))
    figure, axes = _blank_for_lines(named, names, narrow, ax)
    entries = _draw_lines(axes, mean, named, names)
    banded = len(named) <= MOST_BANDS and curves.low.notna().any(axis=None)
    if banded:
        for turn, bot in enumerate(named):
            axes.fill_between(mean.index, low[bot], high[bot], color=plot_style.colour(turn), alpha=0.16, linewidth=0)
    _draw_zero(axes)
    axes.set(xlabel="rounds played", ylabel="mean score so far" + ("\n(95% interval)" if banded else ""))
    add_legend(axes, entries, own_figure=ax is None, under=narrow)
    return figure


def evolution(shares: pd.DataFrame, names: PlotLabels, narrow: bool = False, ax: Axes | None = None) -> Figure:
    """Each bot's share of the population. In a large field, those that grew largest are named."""
    if shares.empty:
        return nothing_to_plot("Evolution needs every pair of bots to have met", ax)
    largest = shares.columns if shares.shape[1] <= len(MARKERS) else shares.max().nlargest(8).index
    named = [bot for bot in shares.columns if bot in largest]
    figure, axes = _blank_for_lines(named, names, narrow, ax)
    entries = _draw_lines(axes, _thinned(shares), named, names)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set(xlabel="generation", ylabel="population share")
    add_legend(axes, entries, own_figure=ax is None, under=narrow)
    return figure


def score_by_setting(curves: Curves, names: PlotLabels, ax: Axes | None = None) -> Figure:
    """Each bot's mean score at each value in the curves' index. Values that aren't numbers are categories."""
    if curves.mean.isna().all(axis=None):
        return nothing_to_plot("No match has been played yet", ax)
    values = curves.mean.index
    numeric = values.inferred_type in ("integer", "floating", "mixed-integer-float")
    places = values.to_numpy(float) if numeric else np.arange(len(values))
    named = _first_and_last(list(curves.mean.columns))
    figure, axes = blank(8, 4.2, ax)
    entries = []
    for turn, bot in enumerate(named):
        style = plot_style.line_style(turn)
        across = places
        if not numeric:
            # Nothing lies between two categories, so no line joins them, and the bots stand side by side.
            style["linestyle"] = "none"
            across = places + 0.7 * ((turn + 0.5) / len(named) - 0.5)
        (line,) = axes.plot(across, curves.mean[bot], zorder=3 - turn / 100, **style)
        _draw_intervals(axes, across, curves.low[bot], curves.high[bot], turn)
        entries.append(LegendEntry(line, names.label(bot), names.style(bot)))
    entries += _draw_others(axes, curves.mean.set_axis(places), named, joined=numeric)
    if not numeric:
        axes.set_xticks(places, [_category(value, number) for number, value in enumerate(values, 1)], **PLAIN_TEXT)
        axes.set_xlim(-0.5, len(places) - 0.5)
    elif _are_well_apart(places):
        axes.set_xticks(places)
    _draw_zero(axes)
    plot_style.add_grid(axes)
    axes.set_xlabel(str(values.name), **PLAIN_TEXT)
    axes.set_ylabel("mean score in a match" + ("\n(95% interval)" if curves.low.notna().any(axis=None) else ""))
    add_legend(axes, entries, own_figure=ax is None)
    return figure


def _category(value: object, number: int) -> str:
    """A table of payoffs is too long to show, so it is numbered, as in the events' names."""
    if not isinstance(value, tuple):
        return printable(str(value))
    if isinstance(value[0], tuple):
        return f"table {number}"
    return " to ".join(map(str, value))


def _are_well_apart(places: np.ndarray) -> bool:
    """Whether each place has room for a tick's label."""
    return bool((np.diff(places) >= np.ptp(places) / _MOST_TICKED).all())


def _first_and_last(bots: list[str]) -> list[str]:
    return bots if len(bots) <= len(MARKERS) else [*bots[:6], *bots[-2:]]


def _from_start(table: pd.DataFrame) -> pd.DataFrame:
    """Running scores, with the zeros from before the first round."""
    return pd.concat([table.head(1) * 0, table], ignore_index=True)


def _thinned(table: pd.DataFrame) -> pd.DataFrame:
    return table.iloc[np.unique(np.linspace(0, len(table) - 1, MOST_POINTS).round().astype(int))]


def _blank_for_lines(named: Sequence[str], names: PlotLabels, narrow: bool, ax: Axes | None) -> tuple[Figure, Axes]:
    """A `narrow` figure suits a phone, and has room for its legend underneath."""
    if not narrow:
        return blank(10, 4.2, ax)
    columns = 2 if all(len(names.label(bot)) <= 16 for bot in named) else 1
    return blank(4.2, 3.3 + 0.22 * len(named) / columns, ax)


def _draw_lines(axes: Axes, table: pd.DataFrame, named: Sequence[str], names: PlotLabels) -> list[LegendEntry]:
    """A line for each column, along a count of rounds or generations."""
    entries = []
    gap = max(len(table) // 6, 1)
    for turn, bot in enumerate(named):
        # Staggered markers keep lines that coincide from hiding one another.
        style = plot_style.line_style(turn)
        style["markevery"] = (turn * gap // len(named), gap)
        (line,) = axes.plot(table.index, table[bot], zorder=3 - turn / 100, **style)
        entries.append(LegendEntry(line, names.label(bot), names.style(bot)))
    entries += _draw_others(axes, table, named)
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    plot_style.add_grid(axes)
    return entries


def _draw_others(axes: Axes, table: pd.DataFrame, named: Sequence[str], joined: bool = True) -> list[LegendEntry]:
    """The bots that aren't named, in grey."""
    others = [bot for bot in table.columns if bot not in named]
    if not others:
        return []
    crowd = [np.column_stack([table.index, table[bot]]) for bot in others]
    if joined:
        # As curves, 200 lines would add most of a megabyte to the page.
        width = 0.4 * plot_style.line_width()
        axes.add_collection(LineCollection(crowd, colors=GREY, linewidths=width, zorder=0.9, rasterized=True))
        axes.autoscale_view()
        (handle,) = axes.plot([], [], "-", color=GREY, linewidth=plot_style.line_width())
    else:
        (handle,) = axes.plot(*np.concatenate(crowd).T, ".", color=GREY, zorder=0.9)
    return [LegendEntry(handle, f"the other {len(others)}")]


def _draw_intervals(axes: Axes, across: np.ndarray, low: pd.Series, high: pd.Series, turn: int) -> None:
    colour = plot_style.colour(turn)
    width = 0.7 * plot_style.line_width()
    axes.vlines(across, low, high, color=colour, linewidth=width)
    # The caps show where one bot's interval ends inside another's.
    for end in (low, high):
        axes.scatter(across, end, s=plot_style.marker_size() ** 2, marker="_", color=colour, linewidths=width)


def _draw_zero(axes: Axes) -> None:
    axes.axhline(0, color="#666666", linewidth=rcParams["axes.linewidth"], zorder=1)
