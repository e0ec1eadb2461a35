"""What a cross-table says beyond one ranking.

Return, exploitability and aggregate score are those of Lanctot et al. (2023); Nash averaging is from
Balduzzi et al., "Re-evaluating evaluation" (2018), and alpha-rank from Omidshafiei et al. (2019).
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.games.equilibrium import maximum_entropy_nash

Floats = NDArray[np.float64]

_ALPHA, _POPULATION = 100, 50
"""Alpha-rank's selection strength and population, which are OpenSpiel's defaults."""


def metrics(crosstable: pd.DataFrame, cleared: pd.DataFrame | None = None) -> pd.DataFrame:
    """A row for each bot, by aggregate score. A figure that needs a missing fixture is left empty.

    A bot's score against itself is 0 unless the table gives it. A gauntlet's challenger is measured against
    the field alone, since it is no member of it. All but the return come from `cleared`, the table without its
    luck, where that is known.
    """
    cleared = crosstable if cleared is None else cleared
    means = crosstable.to_numpy(float, copy=True)
    own = np.eye(len(crosstable), dtype=bool)
    whole_row = (~np.isnan(means) | own).all(axis=1)
    if whole_row.all():
        means[own] = np.nan_to_num(means[own])
    rows = pd.DataFrame(means, index=crosstable.index).where(pd.Series(whole_row, crosstable.index), axis=0)
    table = pd.DataFrame(
        {"population_return": rows.mean(axis=1), "exploitability": worst_loss(cleared).where(whole_row)}
    )
    table["aggregate_score"] = table["population_return"] - table["exploitability"]
    table["nash_weight"] = table["nash_average"] = table["alpha_rank"] = np.nan
    if whole_row.all():
        payoffs = _zero_sum(cleared.to_numpy(float))
        table["nash_weight"] = weights = maximum_entropy_nash(payoffs)
        table["nash_average"] = (payoffs @ weights).round(6) + 0.0
        table["alpha_rank"] = alpha_ranks(payoffs[None])[0].round(12).clip(0) + 0.0
    table = table.sort_values("aggregate_score", ascending=False, kind="stable")
    return table.rename_axis("bot").reset_index()


def worst_loss(crosstable: pd.DataFrame) -> "pd.Series[float]":
    return (0 - crosstable.min(axis=1)).clip(lower=0)


def _zero_sum(means: Floats) -> Floats:
    return np.asarray(np.nan_to_num(means - means.T) / 2)


def alpha_ranks(tables: Floats) -> Floats:
    """For each zero-sum table, the share of time that each bot holds a population which rare mutants invade."""
    size = tables.shape[1]
    # [table, resident, mutant]: how much more the mutant takes from the resident than it gives.
    leads = -2 * _ALPHA * tables
    gaps = np.maximum(np.abs(leads), 1e-100)
    fixation = np.expm1(-gaps) / np.expm1(-_POPULATION * gaps) * np.exp((_POPULATION - 1) * np.minimum(leads, 0))
    flows = fixation - np.eye(size) * fixation.sum(axis=2, keepdims=True)
    # Of any two bots, one can replace the other, so just one mix is steady. One equation becomes "they add up to 1".
    flows[:, :, 0] = 1
    return np.asarray(np.linalg.inv(flows)[:, 0])
