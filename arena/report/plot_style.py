"""How plots look: as the caller's rcParams say, and in the arena's own way where those are Matplotlib's defaults."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from matplotlib import rcParams, rcParamsDefault
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties

GREY = "#b9bec6"
MARKERS = "osD^vPX*<>hp"
POINTS_IN_AN_INCH = 72

# Okabe and Ito's colour-blind safe palette, without the yellow that is lost on white.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#222222", "#56b4e9")
_DASHES = ("-", "--", ":", "-.")
_NARROW = 40
"""A plot that is fewer font sizes wide than this has little room for a legend beside it."""
_MOST_ROWS_UNDER = 4


@dataclass(frozen=True)
class LegendEntry:
    handle: Artist
    text: str
    style: dict[str, Any] = field(default_factory=dict)


class NotebookFigure(Figure):
    """A figure that a notebook shows even though pyplot has never been imported."""

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        self.savefig(picture, format="png")
        return picture.getvalue()


def blank(width: float, height: float, ax: Axes | None = None) -> tuple[Figure, Axes]:
    """A new figure, unless the caller has axes to draw on. The size, in inches, is what suits 10 pt text."""
    size = (width * _text_scale(), height * _text_scale())
    if rcParams["figure.figsize"] != rcParamsDefault["figure.figsize"]:
        size = rcParams["figure.figsize"]
    axes = ax or NotebookFigure(figsize=size, layout="constrained").add_subplot()
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_axisbelow(True)
    return axes.figure.figure, axes


def nothing_to_plot(why: str, ax: Axes | None) -> Figure:
    figure, axes = blank(6, 1, ax)
    axes.set_axis_off()
    axes.text(0.5, 0.5, why, ha="center", va="center", wrap=True)
    return figure


def add_grid(axes: Axes) -> None:
    """Faint level lines, unless the caller's style has a grid of its own."""
    if not rcParams["axes.grid"]:
        axes.grid(axis="y", alpha=0.25 * rcParams["grid.alpha"])


def add_legend(axes: Axes, entries: Sequence[LegendEntry], own_figure: bool, under: bool = False) -> None:
    """Put a legend beside the axes, or under them if `under` is asked for or a narrow plot has room there."""
    room = axes.figure.bbox if own_figure else axes.bbox
    width = room.width / axes.figure.dpi * POINTS_IN_AN_INCH / rcParams["font.size"]
    # In font sizes, a letter is about 0.55 wide, and a handle with its gaps 3.5.
    column_width = 0.55 * max(len(entry.text) for entry in entries) + 3.5
    side_by_side = max(int(width / column_width), 1)
    if width < _NARROW and len(entries) <= _MOST_ROWS_UNDER * side_by_side:
        under = True
    columns = side_by_side if under else 1
    place: dict[str, Any]
    if own_figure:
        place = {"loc": "outside lower center" if under else "outside right upper"}
    elif axes.figure.figure.get_layout_engine() is None:
        # Nothing would make room for it outside the axes.
        place = {"loc": "best", "frameon": True}
    elif under:
        place = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "borderaxespad": 3.5}
    else:
        place = {"loc": "upper left", "bbox_to_anchor": (1, 1)}
    options: dict[str, Any] = {"frameon": False, "ncols": columns, "columnspacing": 1, "handletextpad": 0.5} | place
    owner = axes.figure if own_figure else axes
    # The texts come afterwards, since some versions of Matplotlib drop a label that starts with an underscore.
    legend = owner.legend([entry.handle for entry in entries], ["-"] * len(entries), **options)
    for text, entry in zip(legend.get_texts(), entries, strict=True):
        text.set(text=entry.text, **entry.style)


def chosen_width(ax: Axes | None) -> float | None:
    """The plot's width as a multiple of the font size, if the caller has chosen it."""
    if ax:
        # Axes take about this share of their place in a figure, and their labels the rest.
        inches = ax.bbox.width / ax.figure.dpi / 0.775
    elif rcParams["figure.figsize"] != rcParamsDefault["figure.figsize"]:
        inches = rcParams["figure.figsize"][0]
    else:
        return None
    return float(inches * POINTS_IN_AN_INCH / rcParams["font.size"])


def colour(turn: int) -> Any:
    cycle = _cycle()
    return cycle[turn % len(cycle)].get("color", rcParams["lines.color"])


def line_style(turn: int) -> dict[str, Any]:
    """Each line has its own marker, so it reads in grey. Its dashes change when the colours start again."""
    cycle = _cycle()
    lap, step = divmod(turn, len(cycle))
    style = {
        "color": colour(turn),
        "linestyle": _DASHES[lap % len(_DASHES)],
        "linewidth": line_width(),
        "marker": MARKERS[turn],
        "markersize": marker_size(),
    }
    return style | cycle[step]


def line_width() -> float:
    return _size("lines.linewidth")


def marker_size() -> float:
    return _size("lines.markersize")


def tick_font_size() -> float:
    return FontProperties(size=rcParams["ytick.labelsize"]).get_size_in_points()


def _size(key: Literal["lines.linewidth", "lines.markersize"]) -> float:
    """The caller's size. If they left it alone, it keeps in proportion to their text."""
    if rcParams[key] != rcParamsDefault[key]:
        return float(rcParams[key])
    return float(rcParams[key] * _text_scale())


def _text_scale() -> float:
    return float(rcParams["font.size"] / rcParamsDefault["font.size"])


def _cycle() -> list[dict[str, Any]]:
    if rcParams["axes.prop_cycle"] != rcParamsDefault["axes.prop_cycle"]:
        return list(rcParams["axes.prop_cycle"])
    return [{"color": each} for each in _COLOURS]
