"""How a population of bots changes when those that score well multiply.

Payoffs are scaled so that the table's range is 2, as from -1 to 1. A rate then means the same in every game.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]

GENERATIONS = 200
SELECTION = 0.5
_LOG_OF_NOTHING = -1e9


def replicator(
    table: pd.DataFrame,
    start: Floats | None = None,
    generations: int = GENERATIONS,
    mutation: float = 0,
    selection: float = SELECTION,
) -> pd.DataFrame:
    """An endless population, in which each bot's share grows with its score against the present mix."""
    payoffs = selection * _scaled(table.to_numpy(float)[None])
    start = np.full(len(table), 1 / len(table)) if start is None else start
    if mutation:
        return _by_generation(_with_mutation(payoffs[0], start, generations, mutation), table)
    logs = np.log(start, where=start > 0, out=np.full(len(table), _LOG_OF_NOTHING))
    return _by_generation(_generations(payoffs, logs[None] - logs.max(), generations, 1e-8)[:, 0], table)


def lasting_shares(tables: Floats) -> Floats:
    """For each table of payoffs, each bot's mean share over the later half of the generations."""
    shares = _generations(SELECTION * _scaled(tables), np.zeros(tables.shape[:2]), GENERATIONS, 1e-6)
    return np.asarray(shares[GENERATIONS // 2 :].mean(axis=0))


def moran(
    table: pd.DataFrame,
    start: Floats,
    generations: int,
    mutation: float,
    selection: float,
    size: int,
    runs: int,
    rng: np.random.Generator,
) -> pd.DataFrame:
    """The mean shares in `runs` populations of `size`, with the chance that each bot has taken over in `attrs`.

    A generation is `size` steps. In each, one member has a child, which replaces a member drawn evenly. A member's
    chance to be the parent is in proportion to exp(selection * its mean score against the others).
    """
    payoffs = selection * _scaled(table.to_numpy(float)[None])[0] / (size - 1)
    every = np.arange(runs)
    counts = _whole_numbers(start * size, rng.random((runs, 1)))
    shares = [counts.mean(axis=0) / size]

    def draw(weights: Floats) -> NDArray[np.intp]:
        totals = weights.cumsum(axis=1)
        return np.asarray((totals <= rng.random((runs, 1)) * totals[:, -1:]).sum(axis=1))

    for _ in range(generations):
        can_change = mutation or (counts.max(axis=1) < size).any()
        for _ in range(size if can_change else 0):
            scores = np.where(counts > 0, counts @ payoffs.T - payoffs.diagonal(), -np.inf)
            born = draw(counts * np.exp(scores - scores.max(axis=1, keepdims=True)))
            dead = draw(counts)
            if mutation:
                born = np.where(rng.random(runs) < mutation, rng.integers(len(table), size=runs), born)
            counts[every, born] += 1
            counts[every, dead] -= 1
        shares.append(counts.mean(axis=0) / size)
    history = _by_generation(np.array(shares), table)
    history.attrs["fixation"] = dict(zip(table.index, (counts == size).mean(axis=0).tolist(), strict=True))
    return history


def _whole_numbers(counts: Floats, chances: Floats) -> Floats:
    """For each chance, the counts rounded up or down with the same total, and right on average."""
    return np.asarray(np.diff(np.floor(counts.cumsum().round(9) + chances), prepend=0))


def _scaled(tables: Floats) -> Floats:
    reach = np.ptp(tables, axis=(1, 2), keepdims=True) / 2
    return np.asarray(tables / np.where(reach > 0, reach, 1))


def _by_generation(shares: Floats, table: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(shares, columns=table.index).rename_axis("generation")


def _generations(payoffs: Floats, first_logs: Floats, generations: int, tolerance: float) -> Floats:
    """The shares by generation, table and bot. Their logarithms move smoothly even where the shares all but vanish."""
    from scipy import integrate, special

    shape = first_logs.shape
    logs = integrate.solve_ivp(
        lambda _, log: (payoffs @ special.softmax(log.reshape(shape), axis=1)[..., None]).ravel(),
        (0, generations),
        first_logs.ravel(),
        t_eval=np.arange(generations + 1),
        rtol=tolerance,
        atol=tolerance / 10,
    ).y
    return np.asarray(special.softmax(logs.T.reshape(-1, *shape), axis=2))


def _with_mutation(payoffs: Floats, start: Floats, generations: int, mutation: float) -> Floats:
    from scipy import integrate

    def change(_: float, shares: Floats) -> Floats:
        scores = payoffs @ shares
        return np.asarray(shares * (scores - shares @ scores / shares.sum()) + mutation * (1 / len(start) - shares))

    times = np.arange(generations + 1)
    return np.asarray(integrate.solve_ivp(change, (0, generations), start, t_eval=times, rtol=1e-8, atol=1e-14).y.T)
