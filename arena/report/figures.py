"""The plots with a row for each bot. Each reads in grey too: colour always repeats a number, a marker or a shade."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator

from arena.report import plot_style
from arena.report.plot_labels import PlotLabels
from arena.report.plot_style import GREY, POINTS_IN_AN_INCH, LegendEntry, add_legend, blank, nothing_to_plot

MOST_NUMBERED = 20
MOST_NAMED = 50

_SHADES = LinearSegmentedColormap.from_list("loss to win", ["#ffdf5e", "#aeb4bd", "#0b3672"])
_SMALL = 0.8
"""The size of small text, as a share of the usual."""


class _CellNumber(Text):
    """A number in a heat map. If the widest doesn't fit in its cell, none is drawn, and the shades must do."""

    inches_needed = (0.0, 0.0)

    def draw(self, renderer: RendererBase) -> None:
        # A cell's size isn't known until the figure has been laid out.
        cell_to_inches = self.get_transform() - self.figure.dpi_scale_trans
        corner, opposite = cell_to_inches.transform([(0, 0), (1, 1)])
        if (abs(opposite - corner) >= self.inches_needed).all():
            super().draw(renderer)


def standings(table: pd.DataFrame, names: PlotLabels, ax: Axes | None = None) -> Figure:
    """Each bot's mean score with its 95% interval, in the table's order."""
    if not table["played"].any():
        return nothing_to_plot("No match has been played yet", ax)
    figure, axes = blank(8, 1 + 0.26 * len(table), ax)
    rows = np.arange(len(table))
    means = table["mean_score"].where(table["played"] > 0)
    clean = table["forfeits"] == 0
    colour = plot_style.colour(0)
    axes.axvline(0, color=GREY, linewidth=rcParams["axes.linewidth"])
    axes.hlines(rows, table["score_low"], table["score_high"], color=colour, linewidth=plot_style.line_width())
    axes.plot(means.where(clean), rows, "o", color=colour, markersize=0.85 * plot_style.marker_size())
    _name_rows(axes, table["bot"], names)
    axes.set_ylim(len(table) - 0.4, -0.6)
    plot_style.add_grid(axes)
    axes.tick_params(labeltop=len(table) > MOST_NUMBERED)
    axes.set_xlabel("mean score in a match" + (" (95% interval)" if table["score_low"].notna().any() else ""))
    if not clean.all():
        style = {"color": plot_style.colour(1), "markersize": plot_style.marker_size()}
        (crosses,) = axes.plot(means.mask(clean), rows, "X", **style)
        add_legend(axes, [LegendEntry(crosses, "forfeited some matches")], own_figure=ax is None, under=True)
    return figure


def crosstable(
    means: pd.DataFrame,
    names: PlotLabels,
    forfeited: pd.DataFrame,
    ax: Axes | None = None,
    bots: Sequence[str] | None = None,
) -> Figure:
    """A heat map of each row's mean score against each column. `forfeited` marks cells with a dagger."""
    if means.isna().all(axis=None):
        return nothing_to_plot("No match has been played yet", ax)
    shown = list(bots or means.index)
    challenger = only_full_row(means)
    rows = [challenger] if challenger else shown
    means, forfeited = means.loc[rows, shown], forfeited.loc[rows, shown]
    if means.isna().all(axis=None):
        return nothing_to_plot("These bots have not met", ax)
    if challenger:
        return _gauntlet(means.iloc[0].dropna(), challenger, names, forfeited.iloc[0], ax)
    return _heat_map(means, names, forfeited, ax)


def only_full_row(means: pd.DataFrame) -> str | None:
    """The bot that has met all the others, if none of them has met another."""
    met = means.notna().sum(axis=1)
    return str(met.idxmax()) if len(means) > 2 and met.sum() == 2 * met.max() == 2 * (len(means) - 1) else None


def _heat_map(means: pd.DataFrame, names: PlotLabels, forfeited: pd.DataFrame, ax: Axes | None) -> Figure:
    size = len(means)
    values = means.to_numpy(float)
    side = min(max(0.5 * size, 2.2), 8.5 if size <= MOST_NAMED else 7)
    figure, axes = blank(side + (3.6 if size <= MOST_NAMED else 1.8), side + 0.8, ax)
    reach = np.nanmax(np.abs(values)) or 1
    image = axes.imshow(values, _SHADES, vmin=-reach, vmax=reach, interpolation="none", aspect="auto")
    bar = axes.figure.colorbar(image, ax=axes, label="the row's mean score", aspect=max(4 * side, 15))
    bar.ax.set_frame_on(False)
    _label_heat_map(axes, list(means.index), names, plot_style.chosen_width(ax))
    axes.xaxis.tick_top()
    axes.xaxis.set_label_position("top")
    axes.set_xlabel("opponent, by its place")
    axes.tick_params(length=0)
    axes.minorticks_off()
    axes.grid(False)
    axes.set_frame_on(False)
    if size <= MOST_NUMBERED:
        numbers = _number_cells(axes, values, forfeited, reach)
        if plot_style.chosen_width(ax) is not None:
            _show_only_if_they_fit(numbers)
    return figure


def _label_heat_map(axes: Axes, bots: list[str], names: PlotLabels, width: float | None) -> None:
    size = len(bots)
    places = [str(names.place(bot)) for bot in bots]
    if size > MOST_NAMED:
        ticks = MaxNLocator(10, steps=[1, 2, 5, 10]).tick_values(0, size)
        rows = [0] + [int(tick) - 1 for tick in ticks if 1 < tick <= size]
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_ticks(rows, [places[row] for row in rows])
        axes.set_ylabel("bot, by its place in the standings")
        return
    _name_rows(axes, bots, names)
    axes.set_xticks(range(size), places)
    small = _SMALL * plot_style.tick_font_size()
    if size > MOST_NUMBERED:
        axes.tick_params(axis="y", labelsize=small)
        axes.tick_params(axis="x", labelsize=0.875 * small if size > 35 else small)
    elif width is not None and width < 4 * size:
        axes.tick_params(axis="x", labelsize=small)


def _number_cells(axes: Axes, values: np.ndarray, forfeited: pd.DataFrame, reach: float) -> list[_CellNumber]:
    font_size = _SMALL * rcParams["font.size"]
    numbers = []
    for row, column in np.argwhere(~np.isnan(values)):
        value, marked = values[row, column], forfeited.iat[row, column]
        text = f"{value:+z.{0 if reach >= 100 else 1}f}" + ("\N{DAGGER}" if marked else "")
        ink = "white" if value > 0.42 * reach else "black"
        number = _CellNumber(column, row, text, color=ink, ha="center", va="center", fontsize=font_size)
        number.set_in_layout(False)
        axes.add_artist(number)
        numbers.append(number)
    return numbers


def _show_only_if_they_fit(numbers: list[_CellNumber]) -> None:
    widest = max(numbers, key=lambda number: len(number.get_text()))
    needed = (widest.get_window_extent().width / widest.figure.dpi, float(widest.get_fontsize()) / POINTS_IN_AN_INCH)
    for number in numbers:
        number.inches_needed = needed


def _gauntlet(scores: pd.Series, challenger: str, names: PlotLabels, marks: pd.Series, ax: Axes | None) -> Figure:
    """One row is all that a gauntlet fills, and bars show it better."""
    figure, axes = blank(8, 1 + 0.26 * len(scores), ax)
    edge: dict[str, Any] = {"edgecolor": "#555555", "linewidth": rcParams["axes.linewidth"]}
    bars = axes.barh(range(len(scores)), scores, color=_SHADES((scores > 0).to_numpy(float)), **edge)
    texts = [f"{score:+z.1f}" + ("\N{DAGGER}" if marks[str(bot)] else "") for bot, score in scores.items()]
    axes.bar_label(bars, texts, padding=3, fontsize=_SMALL * rcParams["font.size"])
    axes.axvline(0, color=GREY, linewidth=rcParams["axes.linewidth"])
    axes.use_sticky_edges = False
    axes.margins(x=0.15 if plot_style.chosen_width(ax) is None else 0.3)
    _name_rows(axes, scores.index, names)
    axes.set_ylim(len(scores) - 0.4, -0.6)
    label = f"{names.label(challenger)}: its mean score against each bot"
    axes.set_xlabel(label, wrap=True, **names.style(challenger))
    return figure


def _name_rows(axes: Axes, bots: Iterable[str], names: PlotLabels) -> None:
    rows = list(bots)
    axes.set_yticks(range(len(rows)), [names.label(bot) for bot in rows])
    for bot, tick in zip(rows, axes.yaxis.get_major_ticks(), strict=True):
        tick.label1.set(**names.style(bot))
        tick.label2.set(**names.style(bot))
