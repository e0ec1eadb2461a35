"""The figures of `population` for a cross-table that was measured, and so has luck in every cell."""

import numpy as np
import pandas as pd
from scipy import special

from arena.analysis import evolution, population
from arena.analysis.event_scores import SIGNIFICANCE, EventScores, Floats
from arena.games.equilibrium import any_equilibria

MOST_REDRAWN = 200
"""The most bots for which tables are redrawn, since each one drawn costs a linear program."""
_TAILS = [SIGNIFICANCE / 2, 1 - SIGNIFICANCE / 2]
COLUMNS = [
    "raw_exploitability", "exploitability_low", "exploitability_high", "nash_low", "nash_high",
    "lasting_share", "share_low", "share_high", "alpha_rank", "alpha_low", "alpha_high",
]  # fmt: skip


def without_luck(fixtures: EventScores) -> pd.DataFrame:
    """The cross-table, with 0 for each pair whose difference luck explains."""
    return fixtures.table(np.where(fixtures.beyond_luck(), fixtures.means, 0), -1)


def metrics(fixtures: EventScores, order: list[str]) -> pd.DataFrame:
    """A row for each bot, by aggregate score and then in `order`. Only the return is taken from the plain means."""
    means = fixtures.table(fixtures.means, -1).loc[order, order]
    cleared = without_luck(fixtures).loc[order, order]
    table = population.metrics(means, cleared).set_index("bot")
    whole = table["exploitability"].notna()
    extra = pd.DataFrame(np.nan, table.index, COLUMNS)
    extra["raw_exploitability"] = population.worst_loss(means)
    if fixtures.repetitions > 1:
        errors = fixtures.table(fixtures.errors).loc[order, order]
        freedom = fixtures.repetitions - 1
        # The worst loss is too small only if one cell is, but too large if any is: hence Bonferroni's on one side.
        for end, side, tail in (("low", 1, _TAILS[0] / max(len(order) - 1, 1)), ("high", -1, _TAILS[0])):
            reach = np.hypot(special.stdtrit(freedom, tail) * fixtures.errors, fixtures.unseen)
            bound = population.worst_loss(fixtures.table(fixtures.means, -1) + side * fixtures.table(reach))
            extra[f"exploitability_{end}"] = bound.clip(upper=fixtures.rules.widest_score)
        _reach(extra, "exploitability", table["exploitability"])
    if whole.all():
        payoffs = cleared.fillna(0).to_numpy()
        extra["lasting_share"] = pd.Series(evolution.lasting_shares(payoffs[None])[0], order)
        if fixtures.repetitions > 1 and len(order) <= MOST_REDRAWN:
            drawn = _redrawn(np.stack([payoffs, means.fillna(0)]), errors.fillna(0).to_numpy(), fixtures)
            averages = (drawn @ any_equilibria(drawn)[..., None])[..., 0]
            redrawn = {
                "nash": averages,
                "share": evolution.lasting_shares(drawn),
                "alpha": population.alpha_ranks(drawn),
            }
            for name, values in redrawn.items():
                ends = np.quantile(values, _TAILS, axis=0, method="weibull")
                extra[f"{name}_low"], extra[f"{name}_high"] = (pd.Series(end, order) for end in ends)
            _reach(extra, "nash", table["nash_average"])
            _reach(extra, "share", extra["lasting_share"])
            _reach(extra, "alpha", table["alpha_rank"])
    extra["alpha_rank"] = table.pop("alpha_rank")
    return table.join(extra.where(whole, axis=0).round(4) + 0.0).reset_index()


def _redrawn(centres: Floats, errors: Floats, fixtures: EventScores) -> Floats:
    """Tables that the same bots could as well have given. A larger field gets fewer.

    Half are around the cleared table and half around the plain one, since a small lead may be luck or may be real.
    """
    draws = int(np.clip(100_000 // errors.size, 20, 100))
    widest = fixtures.rules.widest_score
    luck = np.triu(np.random.default_rng(0).standard_t(fixtures.repetitions - 1, (2 * draws, *errors.shape)) * errors)
    return np.asarray(np.clip(centres.repeat(draws, axis=0) + luck - luck.transpose(0, 2, 1), -widest, widest))


def _reach(table: pd.DataFrame, name: str, estimate: "pd.Series[float]") -> None:
    """Widen an interval, if need be, to hold its estimate."""
    table[f"{name}_low"] = table[f"{name}_low"].clip(upper=estimate)
    table[f"{name}_high"] = table[f"{name}_high"].clip(lower=estimate)
