"""The equilibrium of a zero-sum table of payoffs: a game's moves, or a tournament's bots."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def equilibrium_of(table: list[list[float]]) -> list[float]:
    payoffs = np.array(table, float)
    if np.abs(payoffs.sum(axis=1)).max() < 1e-9:
        return [1 / len(table)] * len(table)
    return list(maximum_entropy_nash(payoffs).round(12).tolist())


def maximum_entropy_nash(payoffs: Floats) -> Floats:
    """The most even mixture of rows that no row beats. Exact clones count once, and share their weight."""
    _, firsts, kinds, copies = np.unique(payoffs.round(9) + 0.0, True, True, True, axis=0)
    distinct = payoffs[np.ix_(firsts, firsts)]
    weights = _most_even_equilibrium(distinct / (np.abs(distinct).max() or 1))
    return np.asarray((weights / copies)[kinds.ravel()])


def any_equilibrium(payoffs: Floats) -> Floats:
    """A mixture of rows that no row beats: far quicker to find, and the same wherever there is only one."""
    from scipy import optimize

    size = len(payoffs)
    return np.asarray(optimize.linprog(np.zeros(size), payoffs, np.zeros(size), np.ones((1, size)), [1]).x)


def _most_even_equilibrium(payoffs: Floats) -> Floats:
    from scipy import linalg, optimize

    # Some equilibrium gives every row either weight or a loss (Tucker, 1956). The one that does so by the
    # widest gap shows which rows any equilibrium can use.
    size = len(payoffs)
    limits = np.block([[payoffs, np.zeros((size, 1))], [payoffs - np.eye(size), np.ones((size, 1))]])
    total = [np.append(np.ones(size), 0)]
    start = optimize.linprog(np.append(np.zeros(size), -1), limits, np.zeros(2 * size), total, [1]).x[:size]
    used = start > -(payoffs @ start)
    freedom = linalg.null_space(np.vstack([payoffs[np.ix_(used, used)], np.ones(used.sum())]), rcond=1e-10)
    weights = np.where(used, start, 0)
    if freedom.size:
        # The rows in use must keep a positive weight, and those left out must keep from winning.
        bounds = np.vstack([np.eye(used.sum()), -payoffs[np.ix_(~used, used)]])

        def negative_entropy(shift: Floats) -> tuple[float, Floats]:
            mixture = np.maximum(start[used] + freedom @ shift, 1e-15)
            return mixture @ np.log(mixture), freedom.T @ np.log(mixture)

        inside = optimize.LinearConstraint(bounds @ freedom, -bounds @ start[used], np.inf)
        best = optimize.minimize(
            negative_entropy, np.zeros(freedom.shape[1]), method="SLSQP", jac=True, constraints=inside, tol=1e-14
        )
        weights[used] += freedom @ best.x
    return np.asarray(weights.clip(0) / weights.clip(0).sum())
