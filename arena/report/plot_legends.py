"""Legends, which go beside or under the axes and so never cover the data."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil
from typing import Any

from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.legend import Legend
from matplotlib.transforms import Bbox, BboxBase, ScaledTranslation

from arena.report.plot_style import POINTS_IN_AN_INCH

_WIDE_ENOUGH = 32
"""The width that a plot needs, as a multiple of the font size."""
_MOST_COLUMNS = 4


@dataclass(frozen=True)
class LegendEntry:
    handle: Artist
    text: str
    style: dict[str, Any] = field(default_factory=dict)


def add_legend(axes: Axes, entries: Sequence[LegendEntry], own_figure: bool, under: bool = False) -> None:
    """Put a legend beside the axes, or under them if that is better or `under` is asked for. Label the axes first."""
    room = axes.figure.bbox if own_figure else axes.bbox
    under = under or _is_better_under(axes, entries, room, own_figure)
    if under:
        legend = _widest_under(axes, entries, room, own_figure)
    else:
        legend = _legend(axes, entries, _beside(axes, own_figure), own_figure)
    if axes.figure.figure.get_layout_engine() is None:
        _make_room(axes, legend, under)


def _is_better_under(axes: Axes, entries: Sequence[LegendEntry], room: BboxBase, own_figure: bool) -> bool:
    """In a wide plot the legend goes beside. In a small one, it goes where it takes the least of the room."""
    beside = _measure_and_remove(_legend(axes, entries, _beside(axes, own_figure), own_figure))
    if beside.height > room.height:
        return True
    font_size = rcParams["font.size"] * axes.figure.dpi / POINTS_IN_AN_INCH
    if room.width - beside.width >= _WIDE_ENOUGH * font_size:
        return False
    under = _measure_and_remove(_widest_under(axes, entries, room, own_figure))
    return under.height / room.height < beside.width / room.width


def _measure_and_remove(legend: Legend) -> Bbox:
    size = legend.get_window_extent()
    legend.remove()
    return size


def _beside(axes: Axes, own_figure: bool) -> dict[str, Any]:
    if own_figure:
        return {"loc": "outside right upper"}
    return {"loc": "upper left", "bbox_to_anchor": (1, 1), "bbox_transform": axes.transAxes}


def _under(axes: Axes, own_figure: bool) -> dict[str, Any]:
    if own_figure:
        return {"loc": "outside lower center"}
    labels = axes.xaxis.get_tightbbox() or axes.bbox
    inches_down = (axes.bbox.y0 - labels.y0) / axes.figure.dpi
    below_labels = axes.transAxes + ScaledTranslation(0, -inches_down, axes.figure.dpi_scale_trans)
    return {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "bbox_transform": below_labels}


def _widest_under(axes: Axes, entries: Sequence[LegendEntry], room: BboxBase, own_figure: bool) -> Legend:
    """The legend with the fewest rows that fits."""
    place = _under(axes, own_figure)
    for rows in range(ceil(len(entries) / _MOST_COLUMNS), len(entries)):
        columns = ceil(len(entries) / rows)
        legend = _legend(axes, entries, place | {"ncols": columns}, own_figure)
        if legend.get_window_extent().width <= room.width:
            return legend
        legend.remove()
    return _legend(axes, entries, place, own_figure)


def _legend(axes: Axes, entries: Sequence[LegendEntry], place: dict[str, Any], own_figure: bool) -> Legend:
    owner = axes.figure if own_figure else axes
    handles = [entry.handle for entry in entries]
    spacing = {"handlelength": 1.2 * rcParams["legend.handlelength"], "columnspacing": 1, "handletextpad": 0.5}
    # The texts come afterwards, since some versions of Matplotlib drop a label that starts with an underscore.
    legend = owner.legend(handles, ["-"] * len(handles), frameon=False, **spacing, **place)
    for text, entry in zip(legend.get_texts(), entries, strict=True):
        text.set(text=entry.text, **entry.style)
    return legend


def _make_room(axes: Axes, legend: Legend, under: bool) -> None:
    """Nothing will lay out the caller's figure, so the axes give up some of their own place, as for a colour bar."""
    place = axes.bbox.frozen()
    size = legend.get_window_extent()
    if under:
        off_the_page = -size.y0
        taken = min(max(size.height, off_the_page), 0.6 * place.height)
        smaller = Bbox.from_extents(place.x0, place.y0 + taken, place.x1, place.y1)
    else:
        smaller = Bbox.from_extents(place.x0, place.y0, place.x1 - size.width, place.y1)
    in_layout = axes.get_in_layout()
    axes.set_position(smaller.transformed(axes.figure.transSubfigure.inverted()))
    # `set_position` would keep the axes out of a later `tight_layout`.
    axes.set_in_layout(in_layout)
