"""The equilibrium of a zero-sum table of payoffs: a game's moves, or a tournament's bots."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
_CELLS_AT_ONCE = 10_000


def equilibrium_of(table: list[list[float]]) -> list[float]:
    payoffs = np.array(table, float)
    if np.abs(payoffs.sum(axis=1)).max() < 1e-9:
        return [1 / len(table)] * len(table)
    return list(maximum_entropy_nash(payoffs).round(12).tolist())


def maximum_entropy_nash(payoffs: Floats) -> Floats:
    """The most even mixture of rows that no row beats. Exact clones count once, and share their weight."""
    rounded = payoffs.round(9) + 0.0  # adding 0.0 turns -0.0 into 0.0
    _, firsts, kinds, copies = np.unique(rounded, return_index=True, return_inverse=True, return_counts=True, axis=0)
    distinct = payoffs[np.ix_(firsts, firsts)]
    weights = _most_even_equilibrium(distinct / (np.abs(distinct).max() or 1))
    return np.asarray((weights / copies)[kinds.ravel()])


def any_equilibria(tables: Floats) -> Floats:
    """For each table, some mixture of rows that no row beats. Small tables share one linear program, for speed."""
    from scipy import optimize, sparse

    found = []
    for part in np.array_split(tables, min(len(tables), 1 + tables.size // _CELLS_AT_ONCE)):
        # With every payoff made positive, the least weights that reach 1 against each column are in proportion.
        raised = sparse.block_diag(list(2 + part.transpose(0, 2, 1) / (np.abs(part).max() or 1)))
        ones = np.ones(raised.shape[0])
        found.append(optimize.linprog(ones, -raised, -ones).x.reshape(part.shape[:2]))
    weights = np.concatenate(found)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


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
