"""A figure of 1280 by 720 pixels, with text large enough to project."""

from collections.abc import Iterable
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from arena.report.plot_labels import PlotLabels
from arena.text import printable, shorten

TEXT_SIZE = 20
_TITLE_SIZE = 26
_LETTERS_IN_A_TITLE = 52
"""A longer one is drawn smaller."""
_LONGEST_LINE = 80


class Lettering:
    """Draws people's names as they are, never as formulas. A letter that no font has is spelled as an escape."""

    def __init__(self, texts: Iterable[str]) -> None:
        letters = {letter: letter for text in texts for letter in printable(text)}
        self._letters = PlotLabels(letters)
        self.style: dict[str, Any] = self._letters.style(None)

    def spelled(self, text: str) -> str:
        return "".join(map(self._letters.label, printable(text)))


def new_slide(title: str, subtitle: str) -> tuple[Figure, Axes]:
    lettering = Lettering([title, subtitle])
    title = shorten(lettering.spelled(title), _LONGEST_LINE)
    subtitle = shorten(lettering.spelled(subtitle), _LONGEST_LINE)
    figure = Figure(figsize=(12.8, 7.2), dpi=100, layout=ConstrainedLayoutEngine(w_pad=0.12, h_pad=0.08))
    size = _TITLE_SIZE * min(1, _LETTERS_IN_A_TITLE / len(title))
    figure.suptitle(title, fontsize=size, fontweight="bold", **lettering.style)
    axes = figure.subplots()
    axes.set_title(subtitle, fontsize=TEXT_SIZE - 1, pad=12, **lettering.style)
    axes.tick_params(labelsize=TEXT_SIZE)
    return figure, axes
