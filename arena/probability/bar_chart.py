"""Bars of simulated figures, with their 95% intervals, beside bars of exact ones."""

import textwrap
from collections.abc import Sequence
from math import isnan, nan

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.stats import binomtest

from arena.probability.readings import Reading
from arena.probability.slide import TEXT_SIZE, Lettering, new_slide
from arena.probability.wording import is_average, small_fraction, written
from arena.report.plot_style import POINTS_IN_AN_INCH
from arena.text import shorten_apart

# Blue and orange from Okabe and Ito's palette; the hatching tells them apart in grey too.
_SIMULATED, _EXACT = "#0072B2", "#E69F00"
_EXACT_TEXT = "#7A4500"
_BAR_WIDTH = 0.38
_ERRORS_IN_AN_INTERVAL = 1.96
_POINTS_ACROSS = 800
# These two are in font sizes.
_LETTER_WIDTH = 0.64
_LINE_HEIGHT = 1.15
_LINES_IN_A_LABEL = 4


def bar_chart(
    title: str, subtitle: str, readings: Sequence[Reading], across: str = "", trials: int | None = None
) -> Figure:
    """`across` names the level axis. With no `trials`, there are only exact bars."""
    figure, axes = new_slide(title, subtitle)
    places = np.arange(len(readings))
    exact = np.array([reading.exact for reading in readings])
    has_exact = not np.isnan(exact).all()
    shift = 0.2 if trials and has_exact else 0.0
    colours = []
    if trials:
        axes.bar(
            places - shift,
            [reading.estimate for reading in readings],
            _BAR_WIDTH,
            yerr=np.transpose([_margins(reading, trials) for reading in readings]),
            capsize=5,
            color=_SIMULATED,
            label=f"simulated: {trials:,} trials, with 95% interval",
        )
        colours.append(_SIMULATED)
    if has_exact:
        width = _BAR_WIDTH if trials else 2 * _BAR_WIDTH
        axes.bar(places + shift, exact, width, color=_EXACT, hatch="//", edgecolor="white", label="exact")
        colours.append(_EXACT_TEXT)
    _label_bars(axes, [reading.label for reading in readings])
    axes.set_xlabel(across, fontsize=TEXT_SIZE)
    if is_average(readings[0].measure):
        axes.set_ylabel("average", fontsize=TEXT_SIZE)
    else:
        axes.set_ylabel("chance", fontsize=TEXT_SIZE)
        axes.yaxis.set_major_formatter(lambda chance, _: f"{100 * chance:g}%")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=2, frameon=False, fontsize=TEXT_SIZE, labelcolor=colours)
    size = 24 if len(readings) <= 6 else 18
    tops = [_top(reading, trials) for reading in readings]
    _make_room_for_figures(axes, readings, max(tops) or 1, size)
    for place, reading in enumerate(readings):
        _write_figures(axes, (place, tops[place]), reading, size)
    return figure


def _margins(reading: Reading, trials: int) -> tuple[float, float]:
    """How far its interval reaches below and above it. A chance has Wilson's, which has a width even at 0%."""
    estimate = reading.estimate
    if is_average(reading.measure) or isnan(estimate):
        margin = _ERRORS_IN_AN_INTERVAL * reading.standard_error
        return margin, margin
    interval = binomtest(round(estimate * trials), trials).proportion_ci(method="wilson")
    return max(estimate - interval.low, 0), max(interval.high - estimate, 0)


def _top(reading: Reading, trials: int | None) -> float:
    interval_top = reading.estimate + _margins(reading, trials)[1] if trials else nan
    return float(np.nanmax([reading.exact, interval_top]))


def _write_figures(axes: Axes, above: tuple[int, float], reading: Reading, size: int) -> None:
    """One bar is too narrow for large text, so they are stacked above the pair, in the legend's colours."""
    lines = []
    if not isnan(reading.estimate):
        lines.append((written(reading.measure, reading.estimate), _SIMULATED))
    if not isnan(reading.exact):
        lines.append((written(reading.measure, reading.exact), _EXACT_TEXT))
    if fraction := small_fraction(reading.fraction):
        lines.append((f"({fraction})", _EXACT_TEXT))
    for height, (text, colour) in enumerate(reversed(lines)):
        offset = (0, 8 + _LINE_HEIGHT * size * height)
        axes.annotate(text, above, offset, textcoords="offset points", ha="center", fontsize=size, color=colour)


def _make_room_for_figures(axes: Axes, readings: Sequence[Reading], tallest: float, size: int) -> None:
    axes.figure.figure.draw_without_rendering()  # the height of the axes depends on all the text around them
    height = axes.bbox.height / axes.figure.dpi * POINTS_IN_AN_INCH
    share_for_bars = 1 - 3.3 * _LINE_HEIGHT * size / height
    axes.set_ylim(0, tallest / share_for_bars)
    axes.set_xlim(-0.55, len(readings) - 0.45)
    if not is_average(readings[0].measure):
        highest = min(axes.get_ylim()[1], 1.001)
        axes.set_yticks([tick for tick in axes.get_yticks() if tick <= highest])


def _label_bars(axes: Axes, labels: Sequence[str]) -> None:
    """Each label is wrapped to its share of the width."""
    lettering = Lettering(labels)
    spelled = list(map(lettering.spelled, labels))
    room = _POINTS_ACROSS / len(labels) / _LETTER_WIDTH
    longest_word = max(len(word) for label in spelled for word in label.replace("-", "- ").split())
    in_two_lines = max(map(len, spelled)) / 2
    size = float(np.clip(room / max(longest_word, in_two_lines), 15, TEXT_SIZE + 2))
    letters = round(room / size)
    short = shorten_apart(spelled, _LINES_IN_A_LABEL * letters)
    wrapped = [textwrap.fill(short[label], letters) for label in spelled]
    axes.set_xticks(range(len(labels)), wrapped, fontsize=size, **lettering.style)
