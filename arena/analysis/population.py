"""What a cross-table says beyond one ranking.

Return, exploitability and aggregate score are those of Lanctot et al. (2023); Nash averaging is from
Balduzzi et al., "Re-evaluating evaluation" (2018).
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.games.equilibrium import maximum_entropy_nash

Floats = NDArray[np.float64]

GENERATIONS = 200
_TIME_IN_A_GENERATION = 0.5


def metrics(crosstable: pd.DataFrame, cleared: pd.DataFrame | None = None) -> pd.DataFrame:
    """A row for each bot, by aggregate score. A figure that needs a missing fixture is left empty.

    A bot's score against itself is 0 unless the table gives it. A gauntlet's challenger is measured against
    the field alone, since it is no member of it. All but the return come from `cleared`, the table without its
    luck, where that is known.
    """
    cleared = crosstable if cleared is None else cleared
    means, own = crosstable.to_numpy(float, copy=True), np.eye(len(crosstable), dtype=bool)
    whole_row = (~np.isnan(means) | own).all(axis=1)
    if whole_row.all():
        means[own] = np.nan_to_num(means[own])
    rows = pd.DataFrame(means, index=crosstable.index).where(pd.Series(whole_row, crosstable.index), axis=0)
    table = pd.DataFrame(
        {"population_return": rows.mean(axis=1), "exploitability": worst_loss(cleared).where(whole_row)}
    )
    table["aggregate_score"] = table["population_return"] - table["exploitability"]
    table["nash_weight"] = table["nash_average"] = np.nan
    if whole_row.all():
        payoffs = _zero_sum(cleared.to_numpy(float))
        table["nash_weight"] = weights = maximum_entropy_nash(payoffs)
        table["nash_average"] = (payoffs @ weights).round(6) + 0.0
    table = table.sort_values("aggregate_score", ascending=False, kind="stable")
    return table.rename_axis("bot").reset_index()


def worst_loss(crosstable: pd.DataFrame) -> "pd.Series[float]":
    return (0 - crosstable.min(axis=1)).clip(lower=0)


def _zero_sum(means: Floats) -> Floats:
    return np.asarray(np.nan_to_num(means - means.T) / 2)


def evolution(crosstable: pd.DataFrame) -> pd.DataFrame:
    """Replicator dynamics: from equal shares, each bot's share grows with its score against the present mix."""
    shares = _generations(_zero_sum(crosstable.to_numpy(float))[None], 1e-8)[:, 0]
    return pd.DataFrame(shares, columns=crosstable.index).rename_axis("generation")


def lasting_shares(tables: Floats) -> Floats:
    """For each table of payoffs, each bot's mean share over the later half of the generations."""
    return np.asarray(_generations(tables, 1e-6)[GENERATIONS // 2 :].mean(axis=0))


def _generations(tables: Floats, tolerance: float) -> Floats:
    """The shares by generation, table and bot."""
    from scipy import integrate, special

    widest = np.abs(tables).max(axis=(1, 2), keepdims=True)
    payoffs, shape = tables / np.where(widest > 0, widest, 1), tables.shape[:2]
    times = np.arange(GENERATIONS + 1) * _TIME_IN_A_GENERATION
    # The logarithms of the shares move smoothly even where the shares themselves all but vanish.
    logs = integrate.solve_ivp(
        lambda _, log: (payoffs @ special.softmax(log.reshape(shape), axis=1)[..., None]).ravel(),
        times[[0, -1]],
        np.zeros(shape).ravel(),
        t_eval=times,
        rtol=tolerance,
        atol=tolerance / 10,
    ).y
    return np.asarray(special.softmax(logs.T.reshape(-1, *shape), axis=2))
