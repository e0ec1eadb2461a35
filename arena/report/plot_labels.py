"""Bots' names in plots, where a font may lack their letters and a dollar sign would start a formula."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from matplotlib import font_manager

from arena.text import printable, shorten, shorten_apart

LONGEST_LABEL = 28
_USUAL = "DejaVu Sans"


class PlotLabels:
    """Labels such as "3  markov". The number is the place in the standings.

    A letter that no installed font has is spelled as an escape, unless a browser will be drawing the text.
    """

    def __init__(self, labels: dict[str, str], in_browser: bool = False) -> None:
        self._labels = labels
        letters = {letter for label in labels.values() for letter in label}
        families, self._missing = ([_USUAL], set[str]()) if in_browser else _fonts_for(letters)
        self.style: dict[str, Any] = {"fontfamily": [*families, "sans-serif"], "parse_math": False, "usetex": False}
        """Text properties to draw the labels with."""

    @classmethod
    def of(
        cls, bots: Iterable[str], shown: Iterable[str], in_browser: bool = False, ranked: bool = True
    ) -> "PlotLabels":
        """`bots` are in the order of the standings, and `shown` is what to call each."""
        names = list(map(printable, shown))
        short = shorten_apart(names, LONGEST_LABEL)
        labels = [f"{place}  {short[name]}" if ranked else short[name] for place, name in enumerate(names, 1)]
        return cls(dict(zip(bots, labels, strict=True)), in_browser)

    def label(self, bot: object) -> str:
        spelled = "".join(ascii(c)[1:-1] if c in self._missing else c for c in self._labels[str(bot)])
        return shorten(spelled, LONGEST_LABEL + 16)


def _fonts_for(letters: set[str]) -> tuple[list[str], set[str]]:
    """The families that between them have the most of these letters, and the letters left over."""
    families, missing = [_USUAL], letters - _letters_in(_USUAL)
    regular = {font.name for font in font_manager.fontManager.ttflist if (font.style, font.weight) == ("normal", 400)}
    for family in sorted(regular):
        # A last-resort font claims every letter, and draws a box for each.
        if missing and not family.replace(" ", "").lstrip(".").startswith("LastResort"):
            if missing & _letters_in(family):
                families.append(family)
            missing -= _letters_in(family)
    return families, missing


@cache
def _letters_in(family: str) -> frozenset[str]:
    try:
        font = font_manager.get_font(font_manager.findfont(font_manager.FontProperties(family=[family])))
        font.set_size(10, 100)
    except (OSError, RuntimeError):
        return frozenset()
    return frozenset(map(chr, font.get_charmap()))
