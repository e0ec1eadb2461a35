"""Bots' names in plots, where a font may lack their letters and a dollar sign would start a formula."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from matplotlib import font_manager, rcParams

from arena.text import printable, shorten, shorten_apart

LONGEST_LABEL = 28
PLAIN_TEXT: dict[str, Any] = {"parse_math": False, "usetex": False}
_USUAL = "DejaVu Sans"


class PlotLabels:
    """Labels such as "3  markov". The number is the place in the standings.

    A letter that no installed font has is spelled as an escape, unless a browser will be drawing the text.
    """

    def __init__(self, labels: dict[str, str], in_browser: bool = False, given: Iterable[str] = ()) -> None:
        """`given` are the bots whose labels the caller wrote. Those are drawn whole, and may hold mathtext."""
        self._labels = labels
        self._given = set(given)
        self._places = {bot: place for place, bot in enumerate(labels, 1)}
        letters = {letter for label in labels.values() for letter in label} - {"\n"}
        self._families, self._missing = ([_USUAL, "sans-serif"], set[str]()) if in_browser else _fonts_for(letters)

    @classmethod
    def of(
        cls,
        bots: Iterable[str],
        shown: Iterable[str],
        in_browser: bool = False,
        ranked: bool = True,
        given: Mapping[str, str] | None = None,
        longest: int = LONGEST_LABEL,
    ) -> "PlotLabels":
        """`bots` are in the order of the standings, and `shown` is what to call each that has no `given` label."""
        given = given or {}
        names = list(map(printable, shown))
        short = shorten_apart(names, longest)
        labels = {}
        for place, (bot, name) in enumerate(zip(bots, names, strict=True), 1):
            label = given.get(bot, short[name])
            labels[bot] = f"{place}  {label}" if ranked else label
        return cls(labels, in_browser, given)

    def label(self, bot: object) -> str:
        if bot in self._given:
            return self._labels[str(bot)]
        spelled = "".join(ascii(c)[1:-1] if c in self._missing else c for c in self._labels[str(bot)])
        return shorten(spelled, LONGEST_LABEL + 16)

    def style(self, bot: object) -> dict[str, Any]:
        """Text properties to draw the bot's label with."""
        fonts = {"fontfamily": self._families}
        return fonts if bot in self._given else fonts | PLAIN_TEXT

    def place(self, bot: object) -> int:
        return self._places[str(bot)]


def _fonts_for(letters: set[str]) -> tuple[list[str], set[str]]:
    """The caller's font families, then others that have letters which those lack; and the letters left over."""
    families = list(rcParams["font.family"])
    missing = letters.difference(*map(_letters_in, families))
    regular = {font.name for font in font_manager.fontManager.ttflist if (font.style, font.weight) == ("normal", 400)}
    for family in [_USUAL, *sorted(regular)]:
        # A last-resort font claims every letter, and draws a box for each.
        if missing and not family.replace(" ", "").lstrip(".").startswith("LastResort"):
            if missing & _letters_in(family):
                families.append(family)
            missing -= _letters_in(family)
    return families, missing


def _letters_in(family: str) -> frozenset[str]:
    # Which file a family such as "serif" means depends on the rcParams, so only the file's letters are cached.
    return _letters_in_file(font_manager.findfont(font_manager.FontProperties(family=[family])))


@cache
def _letters_in_file(path: str) -> frozenset[str]:
    try:
        font = font_manager.get_font(path)
        font.set_size(10, 100)
    except (OSError, RuntimeError):
        return frozenset()
    return frozenset(map(chr, font.get_charmap()))
