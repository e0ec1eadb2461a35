"""Every call or gesture against every other, as coloured cells with the best replies marked."""

from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from numpy.typing import NDArray

from arena.errors import InputError
from arena.games.penney.card_odds import Watch
from arena.probability import rational
from arena.probability.questions import CallQuestion, HandQuestion, Question, exact
from arena.probability.slide import TEXT_SIZE, Lettering, new_slide
from arena.probability.wording import percent, small_fraction
from arena.text import shorten_apart

MOST_ROWS = 64
_MOST_WITH_TEXT = 16
"""Rows. With more, cells have only a colour, and only some rows are named."""
_MOST_WITH_DETAIL = 9
_LONGEST_NAME = 12
# Orange to blue, which colour-blind people can tell apart. Both ends are light enough for black text.
_COLOURS = LinearSegmentedColormap.from_list("odds", ["#E68A00", "#FFFFFF", "#3D9BDC"]).with_extremes(bad="#C8C8C8")


@dataclass(frozen=True)
class Grid:
    """A row for each move of the first player, and a column for each of the second's."""

    noun: str
    meaning: str
    values: NDArray[np.float64]
    scale: dict[float, str]
    """The labels of the colour bar, from its lowest value to its highest."""
    texts: dict[tuple[int, int], str]
    scores: NDArray[np.float64]
    """What the second player gains on average; NaN for a reply that is not allowed."""

    @property
    def best_replies(self) -> NDArray[np.intp]:
        """The row and column of each. Replies that are equally good are all best."""
        highest = np.nanmax(self.scores, axis=1, keepdims=True)
        return np.argwhere(self.scores > highest - 1e-11)


def heat_map(question: Question, watch: Watch = iter) -> Figure:
    if len(question.game.moves) > MOST_ROWS:
        raise InputError(
            f"a heat map has room for {MOST_ROWS} gestures or calls, and {question.game.title} has "
            f"{len(question.game.moves):,}; choose a smaller game or --length, or name both --first and --second"
        )
    grid = _hand_grid(question) if isinstance(question, HandQuestion) else _call_grid(question, watch)
    figure, axes = new_slide(grid.meaning, question.title)
    image = axes.imshow(
        grid.values, cmap=_COLOURS, vmin=min(grid.scale), vmax=max(grid.scale), aspect="auto", interpolation="nearest"
    )
    colour_bar = figure.colorbar(image, pad=0.02)
    colour_bar.set_ticks(list(grid.scale), labels=list(grid.scale.values()), fontsize=TEXT_SIZE)
    _name_moves(axes, question.game.moves)
    axes.set_ylabel(f"first player's {grid.noun}", fontsize=TEXT_SIZE)
    if len(grid.values) <= _MOST_WITH_TEXT:
        _write_cells(axes, grid)
        mark = "a box"
    else:
        rows, columns = grid.best_replies.T
        axes.scatter(columns, rows, s=(220 / len(grid.values)) ** 2, color="black", linewidths=0)
        mark = "a dot"
    axes.set_xlabel(f"second player's {grid.noun}; {mark} marks each row's best reply", fontsize=TEXT_SIZE)
    return figure


def _call_grid(question: CallQuestion, watch: Watch) -> Grid:
    game = question.game
    size = len(game.calls)
    answer = exact(question, watch)
    values = np.full((size, size), np.nan)
    scores = values.copy()
    values[question.pairs] = answer["second_wins"]
    scores[question.pairs] = answer["second_wins"] - answer["first_wins"]
    np.fill_diagonal(values, np.nan)  # equal blind calls draw, which must not look like a loss
    texts = {}
    if size <= _MOST_WITH_TEXT:
        for row, column, fractions in zip(*question.pairs, rational.fractions_of(question, answer), strict=True):
            if row == column:
                texts[row, column] = "draw"
            elif size <= _MOST_WITH_DETAIL:
                fraction = small_fraction(fractions.get("second_wins"))
                texts[row, column] = f"{percent(values[row, column])}\n{fraction}".strip()
            else:
                texts[row, column] = _whole_percent(values[row, column])
    scale = {0: "0%", 0.5: "50%", 1: "100%"}
    return Grid("call", "How often the second player wins", values, scale, texts, scores)


def _whole_percent(chance: float) -> str:
    if chance < 0.01:
        return "<1%"
    return ">99%" if chance > 0.99 else f"{chance:.0%}"


def _hand_grid(question: HandQuestion) -> Grid:
    game = question.game
    size = len(game.gestures)
    answer = exact(question)
    gains = -answer["expected_score"] if game.stakes else answer["second_wins"] - answer["first_wins"]
    scores = gains.to_numpy().reshape(size, size)
    if not (game.stakes or game.noise):
        words: dict[float, str] = {-1: "loses", 0: "ties", 1: "wins"}
        texts = {(row, column): words[score] for (row, column), score in np.ndenumerate(scores)}
        return Grid("gesture", "How the second player does", scores, words, texts, scores)
    style = "+z,.2f" if game.noise else "+z,.0f"
    texts = {(row, column): format(score, style) for (row, column), score in np.ndenumerate(scores)}
    most = game.highest_payoff
    scale: dict[float, str] = {-most: f"-{most:,}", 0: "0", most: f"+{most:,}"}
    return Grid("gesture", "What the second player gains, on average", scores, scale, texts, scores)


def _write_cells(axes: Axes, grid: Grid) -> None:
    rows = len(grid.values)
    lines = max(text.count("\n") + 1 for text in grid.texts.values())
    letters = max(len(line) for text in grid.texts.values() for line in text.split("\n"))
    size = min(26, 260 / rows / lines, 920 / rows / letters)
    for (row, column), text in grid.texts.items():
        axes.text(column, row, text, ha="center", va="center", fontsize=size, color="black", linespacing=1)
    for row, column in grid.best_replies:
        corner = (column - 0.5, row - 0.5)
        axes.add_patch(Rectangle(corner, 1, 1, fill=False, edgecolor="black", linewidth=3.5, clip_on=False))


def _name_moves(axes: Axes, moves: tuple[str, ...]) -> None:
    lettering = Lettering(moves)
    spelled = list(map(lettering.spelled, moves))
    short = shorten_apart(spelled, _LONGEST_NAME)
    places = range(0, len(moves), ceil(len(moves) / _MOST_WITH_TEXT))
    names = [short[spelled[at]] for at in places]
    size = TEXT_SIZE if len(names) <= _MOST_WITH_DETAIL else 15
    fit_across = len(names) * max(map(len, names)) * size <= 900
    slant: dict[str, Any] = {} if fit_across else {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
    axes.set_xticks(places, names, fontsize=size, **(lettering.style | slant))
    axes.set_yticks(places, names, fontsize=size, **lettering.style)
