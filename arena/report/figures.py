"""The plots of one event's tables. Each reads in grey too: colour always repeats a number, a marker or a shade."""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from arena.report.plot_labels import PlotLabels

MOST_NUMBERED = 20
MOST_NAMED = 50
MOST_POINTS = 120

# Okabe and Ito's colour-blind safe palette, without the yellow that is lost on white.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#222222", "#56b4e9")
_MARKERS = "osD^vPX*<>hp"
_SHADES = LinearSegmentedColormap.from_list("loss to win", ["#ffdf5e", "#aeb4bd", "#0b3672"])
_GREY = "#b9bec6"


class NotebookFigure(Figure):
    """A figure that a notebook shows even though pyplot has never been imported."""

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        self.savefig(picture, format="png")
        return picture.getvalue()


def standings(table: pd.DataFrame, names: PlotLabels, ax: Axes | None = None) -> Figure:
    """Each bot's mean score with its 95% interval, in the order of the standings."""
    if not table["played"].any():
        return _nothing("No match has been played yet", ax)
    figure, axes = _blank(8, 1 + 0.26 * len(table), ax)
    rows = np.arange(len(table))
    means = table["mean_score"].where(table["played"] > 0)
    clean = table["forfeits"] == 0
    axes.axvline(0, color=_GREY, linewidth=1)
    axes.hlines(rows, table["score_low"], table["score_high"], color=_COLOURS[0], linewidth=2)
    axes.plot(means.where(clean), rows, "o", color=_COLOURS[0], markersize=5)
    if not clean.all():
        axes.plot(means.mask(clean), rows, "X", color=_COLOURS[1], label="forfeited some matches")
        if ax:
            ax.legend(frameon=False)
        else:
            figure.legend(frameon=False, loc="outside lower right")
    axes.set_yticks(rows, [names.label(bot) for bot in table["bot"]], **names.style)
    axes.set_ylim(len(table) - 0.4, -0.6)
    axes.grid(axis="y", color="#eceef1")
    axes.tick_params(labeltop=len(table) > MOST_NUMBERED)
    axes.set_xlabel("mean score in a match" + (", with its 95% interval" if table["score_low"].notna().any() else ""))
    return figure


def crosstable(means: pd.DataFrame, names: PlotLabels, forfeited: pd.DataFrame, ax: Axes | None = None) -> Figure:
    """A heat map of each row's mean score against each column. `forfeited` marks cells with a dagger."""
    if means.isna().all(axis=None):
        return _nothing("No match has been played yet", ax)
    if challenger := only_full_row(means):
        return _gauntlet(means, challenger, names, forfeited, ax)
    size = len(means)
    values = means.to_numpy(float)
    side = min(max(0.5 * size, 2.2), 8.5 if size <= MOST_NAMED else 7)
    figure, axes = _blank(side + (3.6 if size <= MOST_NAMED else 1.8), side + 0.8, ax)
    reach = np.nanmax(np.abs(values)) or 1
    image = axes.imshow(values, _SHADES, vmin=-reach, vmax=reach, interpolation="none", aspect="auto")
    bar = figure.colorbar(image, label="the row's mean score", aspect=4 * side)
    bar.ax.set_frame_on(False)
    if size <= MOST_NAMED:
        small = 10 if size <= MOST_NUMBERED else 8
        axes.set_yticks(range(size), [names.label(bot) for bot in means.index], fontsize=small, **names.style)
        across = small - 1 if size > 35 else small
        axes.set_xticks(range(size), [str(place + 1) for place in range(size)], fontsize=across)
    else:
        ticks = MaxNLocator(10, steps=[1, 2, 5, 10]).tick_values(0, size)
        places = [1] + [int(place) for place in ticks if 1 < place <= size]
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_ticks([place - 1 for place in places], [str(place) for place in places])
        axes.set_ylabel("bot, by its place in the standings")
    axes.xaxis.tick_top()
    axes.xaxis.set_label_position("top")
    axes.set_xlabel("opponent, by its place")
    axes.tick_params(length=0)
    axes.set_frame_on(False)
    if size <= MOST_NUMBERED:
        for row, column in np.argwhere(~np.isnan(values)):
            value, marked = values[row, column], forfeited.iat[row, column]
            text = f"{value:+z.{0 if reach >= 100 else 1}f}" + ("\N{DAGGER}" if marked else "")
            ink = "white" if value > 0.42 * reach else "black"
            axes.text(column, row, text, color=ink, ha="center", va="center", fontsize=8)
    return figure


def only_full_row(means: pd.DataFrame) -> str | None:
    """The bot that has met all the others, if none of them has met another."""
    met = means.notna().sum(axis=1)
    return str(met.idxmax()) if len(means) > 2 and met.sum() == 2 * met.max() == 2 * (len(means) - 1) else None


def _gauntlet(
    means: pd.DataFrame, challenger: str, names: PlotLabels, forfeited: pd.DataFrame, ax: Axes | None
) -> Figure:
    """One row is all that a gauntlet fills, and bars show it better."""
    scores = means.loc[[challenger]].iloc[0].dropna()
    marks = forfeited.loc[[challenger]].iloc[0]
    figure, axes = _blank(8, 1 + 0.26 * len(scores), ax)
    bars = axes.barh(range(len(scores)), scores, color=_SHADES((scores > 0).to_numpy(float)), edgecolor="#555555")
    texts = [f"{score:+z.1f}" + ("\N{DAGGER}" if marks[str(bot)] else "") for bot, score in scores.items()]
    axes.bar_label(bars, texts, padding=3, fontsize=8)
    axes.axvline(0, color=_GREY, linewidth=1)
    axes.use_sticky_edges = False
    axes.margins(x=0.15)
    axes.set_yticks(range(len(scores)), [names.label(bot) for bot in scores.index], **names.style)
    axes.set_ylim(len(scores) - 0.4, -0.6)
    axes.set_xlabel(f"{names.label(challenger)}: its mean score against each bot", **names.style)
    return figure


def score_by_round(curves: pd.DataFrame, names: PlotLabels, narrow: bool = False, ax: Axes | None = None) -> Figure:
    """Each bot's mean running score. In a large field the leaders and the last are named."""
    if curves.empty:
        return _nothing("No round has been played yet", ax)
    bots = list(curves.columns)
    from_start = pd.concat([curves.head(1) * 0, curves], ignore_index=True)
    named = bots if len(bots) <= len(_MARKERS) else [*bots[:6], *bots[-2:]]
    figure, axes = _lines(from_start, named, names, narrow, ax)
    axes.axhline(0, color="#666666", linewidth=0.8, zorder=1)
    axes.set(xlabel="rounds played", ylabel="mean score so far")
    return figure


def evolution(shares: pd.DataFrame, names: PlotLabels, narrow: bool = False, ax: Axes | None = None) -> Figure:
    """Each bot's share of the population. In a large field, those that grew largest are named."""
    if shares.empty:
        return _nothing("Evolution needs every pair of bots to have met", ax)
    named = shares.columns if shares.shape[1] <= len(_MARKERS) else shares.max().nlargest(8).index
    figure, axes = _lines(shares, [bot for bot in shares.columns if bot in named], names, narrow, ax)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set(xlabel="generation", ylabel="share of the population")
    return figure


def _lines(
    table: pd.DataFrame, named: Sequence[str], names: PlotLabels, narrow: bool, ax: Axes | None
) -> tuple[Figure, Axes]:
    """A `narrow` figure suits a phone, and has its legend underneath."""
    columns = 2 if all(len(names.label(bot)) <= 16 for bot in named) else 1
    figure, axes = _blank(4.2, 3.3 + 0.22 * len(named) / columns) if narrow else _blank(10, 4.2, ax)
    table = table.iloc[np.unique(np.linspace(0, len(table) - 1, MOST_POINTS).round().astype(int))]
    handles: list[Artist] = []
    labels = [names.label(bot) for bot in named]
    for turn, bot in enumerate(named):
        # Staggered markers keep lines that coincide from hiding one another.
        gap = max(len(table) // 6, 1)
        style: dict[str, Any] = {
            "marker": _MARKERS[turn],
            "markevery": (turn * gap // len(named), gap),
            "markersize": 6,
        }
        colour = _COLOURS[turn % len(_COLOURS)]
        dashes = "-" if turn < len(_COLOURS) else "--"
        handles += axes.plot(table.index, table[bot], dashes, color=colour, zorder=3 - turn / 100, **style)
    if others := [bot for bot in table.columns if bot not in named]:
        crowd = [np.column_stack([table.index, table[bot]]) for bot in others]
        # As curves, 200 lines would add most of a megabyte to the page.
        axes.add_collection(LineCollection(crowd, colors=_GREY, linewidths=0.6, zorder=0.9, rasterized=True))
        handles += axes.plot([], [], color=_GREY)
        labels.append(f"the other {len(others)}")
    place: dict[str, Any] = (
        {"loc": "outside lower center", "ncols": columns} if narrow else {"loc": "outside right upper"}
    )
    legend = (ax or figure).legend(handles, labels, frameon=False, handlelength=2.8, **({} if ax else place))
    for text in legend.get_texts():
        text.set(**names.style)
    axes.autoscale_view()
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    axes.grid(axis="y", color="#eceef1")
    return figure, axes


def _blank(width: float, height: float, ax: Axes | None = None) -> tuple[Figure, Axes]:
    """A new figure of this size, unless the caller has axes to draw on."""
    axes = ax or NotebookFigure(figsize=(width, height), layout="constrained").add_subplot()
    figure = axes.figure.figure
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_axisbelow(True)
    return figure, axes


def _nothing(why: str, ax: Axes | None) -> Figure:
    figure, axes = _blank(6, 1, ax)
    axes.set_axis_off()
    axes.text(0.5, 0.5, why, ha="center", va="center")
    return figure
