"""Counting a bot's habits over its matches. A game's own subclass adds the habits that matter in it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.games.interface import Game


@dataclass(frozen=True)
class Side:
    """One bot's half of a match. Moves are positions in `game.moves`."""

    bot: str
    opponent: str
    mine: NDArray[np.intp]
    theirs: NDArray[np.intp]
    outcomes: NDArray[np.intp]
    opened: NDArray[np.bool_]
    """Whether it moved without seeing the opponent's move."""
    chosen: tuple[NDArray[np.intp], NDArray[np.intp]]
    """Its moves and the opponent's, before any noise."""
    game: Game
    """The rules of this match, with its secrets."""


class Habits:
    def __init__(self, game: Game) -> None:
        self._moves = game.moves
        self._openings = np.zeros(len(game.moves), np.int64)

    def add(self, side: Side) -> None:
        self._openings += np.bincount(side.mine[side.opened], minlength=len(self._moves))

    def moves(self) -> pd.DataFrame:
        shares = self._openings / max(self._openings.sum(), 1)
        return pd.DataFrame({"move": self._moves, "share": shares, "chance": 1 / len(self._moves)})

    def reactions(self) -> pd.DataFrame:
        return pd.DataFrame()

    def predictability(self) -> pd.DataFrame:
        return pd.DataFrame()

    def advice(self) -> list[str]:
        """What the tables show, in sentences."""
        return []
