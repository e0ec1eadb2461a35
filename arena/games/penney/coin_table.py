"""Conway's formula for every pair of calls at once. `coin_odds` gives one pair as a fraction, without numpy."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class CoinTable:
    """Rows and columns are positions in `game.calls`. A call can't meet itself, so the diagonals are NaN."""

    wins: NDArray[np.float64]
    """The chance that the row's call appears before the column's."""
    flips: NDArray[np.float64]
    """The expected flips until either appears."""


def every_pair(length: int, heads: float) -> CoinTable:
    """The odds with a coin that lands heads with this probability."""
    leading = leading_numbers(length, heads)
    own = leading.diagonal()[:, None]
    against = own - leading
    np.fill_diagonal(against, np.nan)
    wins = against.T / (against + against.T)
    # Let a new gambler stake 1 on the row's call at each flip. The bets are fair, so the
    # expected stakes, which are the flips, equal what the gamblers expect to hold at the end.
    return CoinTable(wins, wins * own + wins.T * leading.T)


def leading_numbers(length: int, heads: float) -> NDArray[np.float64]:
    """The sum of 1 / P(overlap) over each way that the end of the row's call begins the column's."""
    # A call's position, in binary, spells it with 0 for heads.
    calls = np.arange(2**length)
    leading, payout = np.zeros((len(calls), len(calls))), np.ones(len(calls))
    for overlap in range(1, length + 1):
        ending, starting = calls % 2**overlap, calls >> (length - overlap)
        payout /= np.where(starting % 2, 1 - heads, heads)
        leading += (ending[:, None] == starting) * payout
    return leading
