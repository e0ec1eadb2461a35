"""Exact odds of hand games between throwers who pick each gesture with a fixed probability."""

from dataclasses import dataclass
from itertools import chain, combinations
from math import comb, exp, inf, lgamma, log

import numpy as np
from numpy.typing import NDArray

from arena.games.hand import HandGame

Mix = NDArray[np.float64]
"""The probability of each gesture, in the game's order."""


@dataclass(frozen=True)
class ContestOdds:
    """Play until someone has won. It is a draw, of infinite length, if those left only ever throw the same."""

    first_wins: float
    draw: float
    second_wins: float
    tie: float
    """The chance that the opening throw has no single winner."""
    expected_rounds: float


def beats(game: HandGame) -> NDArray[np.float64]:
    """1 where the row's gesture beats the column's, and 0 elsewhere."""
    return (np.array(game.matrix) > 0).astype(float)


def one_round(game: HandGame, firsts: NDArray[np.float64], seconds: NDArray[np.float64]) -> NDArray[np.float64]:
    """The chances of a win, a tie and a loss, for two mixes or for each row of two arrays of them."""
    wins = beats(game)
    return np.stack([((firsts @ met) * seconds).sum(axis=-1) for met in (wins, 1 - wins - wins.T, wins.T)], axis=-1)


def always_tie(game: HandGame, one: Mix, other: Mix) -> bool:
    return not one @ np.abs(game.matrix) @ other


def best_of(game: HandGame, first: Mix, second: Mix, rounds: int) -> ContestOdds:
    """A match to a majority of an odd number of rounds, in which every tie is replayed."""
    if always_tie(game, first, second):
        return ContestOdds(0, 1, 0, 1, inf)
    win, tie, loss = map(float, one_round(game, first, second))
    needed = rounds // 2 + 1
    decisive = win + loss
    won = endings(win / decisive, loss / decisive, needed)
    lost = endings(loss / decisive, win / decisive, needed)
    decisive_rounds = float((won + lost) @ np.arange(needed, 2 * needed))
    return ContestOdds(float(won.sum()), 0, float(lost.sum()), tie, decisive_rounds / decisive)


def endings(win: float, loss: float, needed: int) -> NDArray[np.float64]:
    """The chance of taking the match after 0, 1, 2 ... losses. Logarithms keep long matches in range."""
    if not (win and loss):
        return np.pad([win], (0, needed - 1))
    orders = [lgamma(needed + losses) - lgamma(needed) - lgamma(losses + 1) for losses in range(needed)]
    return np.array([exp(ways + needed * log(win) + losses * log(loss)) for losses, ways in enumerate(orders)])


def knockout_steps(first: Mix, rival: Mix, players: int) -> int:
    """Roughly how much arithmetic `knockout` takes."""
    rivals = players - 1
    return comb(int(np.count_nonzero(rival)) + rivals, rivals) * int(np.count_nonzero(first)) * len(first)


def knockout(game: HandGame, first: Mix, rival: Mix, players: int) -> ContestOdds:
    """All throw at once and score a point for each rival beaten; those tied at the top throw again.

    Everyone but the first player throws `rival`, and `second_wins` is the chance that one of them wins.
    """
    wins = beats(game)
    # ahead[i, k] is what follows with k rivals left, and the first player in (i = 1) or out (i = 0):
    # the chances of a win, a draw and a loss, and the rounds to come.
    ahead = np.zeros((2, players, 4))
    ahead[1, 0, 0] = ahead[0, 1, 2] = 1
    for rivals in range(1, players):
        counts, chances = _throws(rival, rivals)
        points = counts @ wins.T
        if rivals > 1:
            onward = np.zeros((2, players))
            onward[0] = np.bincount(_at_top(counts, points, _top(counts, points)), chances, players)
            ahead[0, rivals] = _settled(onward, ahead, (0, rivals))
        onward = np.zeros((2, players))
        for gesture in np.flatnonzero(first):
            scored = points + wins[:, gesture]
            top = np.maximum(_top(counts, scored), scored[:, gesture])
            states = players * (scored[:, gesture] == top) + _at_top(counts, scored, top)
            onward += first[gesture] * np.bincount(states, chances, 2 * players).reshape(2, players)
        tie = float(onward[1, 1:].sum() + onward[0, 2:].sum())
        ahead[1, rivals] = _settled(onward, ahead, (1, rivals))
    win, draw, loss, rounds = map(float, ahead[1, -1])
    return ContestOdds(win, draw, loss, tie, inf if draw else rounds)


def _throws(mix: Mix, throwers: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Each way that throwers can divide among the gestures, as a row of counts, and its probability."""
    used = np.flatnonzero(mix)
    # Stars and bars: the counts are the gaps between dividers placed in a line of throwers.
    places, dividers = throwers + len(used) - 1, len(used) - 1
    bars = np.fromiter(chain.from_iterable(combinations(range(places), dividers)), int)
    gaps = np.diff(bars.reshape(comb(places, dividers), dividers), prepend=-1, append=places) - 1
    log_factorial = np.array([lgamma(n + 1) for n in range(throwers + 1)])
    counts = np.zeros((len(gaps), len(mix)))
    counts[:, used] = gaps
    return counts, np.exp(log_factorial[-1] - log_factorial[gaps].sum(axis=1) + gaps @ np.log(mix[used]))


def _top(counts: NDArray[np.float64], points: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray((points * (counts > 0)).max(axis=1))


def _at_top(counts: NDArray[np.float64], points: NDArray[np.float64], top: NDArray[np.float64]) -> NDArray[np.intp]:
    return np.asarray((counts * (points == top[:, None])).sum(axis=1), np.intp)


def _settled(onward: NDArray[np.float64], ahead: NDArray[np.float64], state: tuple[int, int]) -> NDArray[np.float64]:
    """What follows a state, whose throw is repeated until someone drops out."""
    leaving = onward.copy()
    leaving[state] = 0
    if not leaving.any():
        return np.array([0.0, 1, 0, 0])
    return np.asarray((np.tensordot(leaving, ahead) + np.array([0, 0, 0, 1])) / leaving.sum())
