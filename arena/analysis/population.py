"""What a cross-table says beyond one ranking.

Return, exploitability and aggregate score are those of Lanctot et al. (2023); Nash averaging is from
Balduzzi et al., "Re-evaluating evaluation" (2018).
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]

GENERATIONS = 200
_TIME_IN_A_GENERATION = 0.5


def metrics(crosstable: pd.DataFrame) -> pd.DataFrame:
    """A row for each bot, by aggregate score. A figure that needs a missing fixture is left empty.

    A bot's score against itself is 0 unless the table gives it. A gauntlet's challenger is measured against
    the field alone, since it is no member of it.
    """
    means, own = crosstable.to_numpy(float, copy=True), np.eye(len(crosstable), dtype=bool)
    whole_row = (~np.isnan(means) | own).all(axis=1)
    if whole_row.all():
        means[own] = np.nan_to_num(means[own])
    rows = pd.DataFrame(means, index=crosstable.index).where(pd.Series(whole_row, crosstable.index), axis=0)
    table = pd.DataFrame(
        {"population_return": rows.mean(axis=1), "exploitability": (0 - rows.min(axis=1)).clip(lower=0)}
    )
    table["aggregate_score"] = table["population_return"] - table["exploitability"]
    table["nash_weight"] = table["nash_average"] = np.nan
    if whole_row.all():
        payoffs = _zero_sum(means)
        table["nash_weight"] = weights = maximum_entropy_nash(payoffs)
        table["nash_average"] = (payoffs @ weights).round(6) + 0.0
    table = table.sort_values("aggregate_score", ascending=False, kind="stable")
    return table.rename_axis("bot").reset_index()


def _zero_sum(means: Floats) -> Floats:
    return np.asarray(np.nan_to_num(means - means.T) / 2)


def maximum_entropy_nash(payoffs: Floats) -> Floats:
    """The most even mixture of bots that no bot beats. Exact clones count once, and share their weight."""
    _, firsts, kinds, copies = np.unique(payoffs.round(9) + 0.0, True, True, True, axis=0)
    distinct = payoffs[np.ix_(firsts, firsts)]
    weights = _most_even_equilibrium(distinct / (np.abs(distinct).max() or 1))
    return np.asarray((weights / copies)[kinds.ravel()])


def _most_even_equilibrium(payoffs: Floats) -> Floats:
    from scipy import linalg, optimize

    # Some equilibrium gives every bot either weight or a loss (Tucker, 1956). The one that does so by the
    # widest gap shows which bots any equilibrium can use.
    size = len(payoffs)
    limits = np.block([[payoffs, np.zeros((size, 1))], [payoffs - np.eye(size), np.ones((size, 1))]])
    total = [np.append(np.ones(size), 0)]
    start = optimize.linprog(np.append(np.zeros(size), -1), limits, np.zeros(2 * size), total, [1]).x[:size]
    used = start > -(payoffs @ start)
    freedom = linalg.null_space(np.vstack([payoffs[np.ix_(used, used)], np.ones(used.sum())]), rcond=1e-10)
    weights = np.where(used, start, 0)
    if freedom.size:
        # The bots in use must keep a positive weight, and those left out must keep from winning.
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


def evolution(crosstable: pd.DataFrame) -> pd.DataFrame:
    """Replicator dynamics: from equal shares, each bot's share grows with its score against the present mix."""
    from scipy import integrate, special

    payoffs = _zero_sum(crosstable.to_numpy(float))
    payoffs /= np.abs(payoffs).max() or 1
    times = np.arange(GENERATIONS + 1) * _TIME_IN_A_GENERATION
    # The logarithms of the shares move smoothly even where the shares themselves all but vanish.
    logs = integrate.solve_ivp(
        lambda _, log: payoffs @ special.softmax(log),
        times[[0, -1]],
        np.zeros(len(payoffs)),
        t_eval=times,
        rtol=1e-8,
        atol=1e-9,
    ).y
    return pd.DataFrame(special.softmax(logs.T, axis=1), columns=crosstable.index).rename_axis("generation")
