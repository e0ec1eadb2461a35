"""How often the 95% intervals of `arena.standings` hold the truth, for tables of matches that came from elsewhere."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import special

import arena
from arena.analysis.event_scores import Floats

TRIALS = 300
FIELDS = ((20, 2), (6, 2), (6, 5), (2, 5), (2, 30))
"""Bots, and matches for each pair."""
Draw = Callable[[Floats, np.random.Generator], Floats]
"""From the true mean of each match, with a row for each pair, to its score."""


def goals(means: Floats, rng: np.random.Generator) -> Floats:
    return np.asarray(rng.poisson(1.5 + means / 2) - rng.poisson(1.5 - means / 2), float)


def wins_and_losses(means: Floats, rng: np.random.Generator) -> Floats:
    return np.where(rng.random(means.shape) < (1 + means) / 2, 1.0, -1.0)


def heavy_tails(means: Floats, rng: np.random.Generator) -> Floats:
    return np.asarray(means + rng.standard_t(3, means.shape))


def one_erratic_pair(means: Floats, rng: np.random.Generator) -> Floats:
    spreads = np.ones((len(means), 1))
    spreads[0] = 20
    return np.asarray(means + spreads * rng.normal(size=means.shape))


def coverage(draw: Draw, size: int, repetitions: int, widest_lead: float) -> dict[str, float]:
    rng = np.random.default_rng(size * repetitions)
    strengths = np.linspace(widest_lead, 0, size)
    a, b = np.triu_indices(size, 1)
    means = np.repeat((strengths[a] - strengths[b])[:, None], repetitions, axis=1)
    truth = (strengths - strengths.mean()) * size / (size - 1)
    places = np.arange(1, size + 1)
    best, worst = (places, places) if widest_lead else (1, size)
    names = np.array([f"{place:02}" for place in places])
    pairs = pd.DataFrame({"bot_a": names[a], "bot_b": names[b]}).loc[np.repeat(range(len(a)), repetitions)]
    scores, ranks, widths = [], [], []
    for _ in range(TRIALS):
        matches = pairs.assign(score=draw(means, rng).ravel())
        table = arena.standings(_with_a_loss(matches)).sort_values("bot")
        scores.append((table["score_low"] <= truth) & (truth <= table["score_high"]))
        ranks.append((table["rank_low"] <= best) & (table["rank_high"] >= worst))
        if plain := _plain_width(matches):
            widths.append((table["score_high"] - table["score_low"]).mean() / plain)
    return {
        "score": np.array(scores, float).mean(),
        "score, worst bot": np.array(scores, float).mean(axis=0).min(),
        "rank, worst bot": np.array(ranks, float).mean(axis=0).min(),
        "width over plain t": float(np.median(widths)),
    }


def _with_a_loss(matches: pd.DataFrame) -> pd.DataFrame:
    """A table in which `bot_a` never loses needs a column that says so."""
    if (matches["score"] < 0).any():
        return matches
    return matches.assign(winner=matches["bot_a"].where(matches["score"] > 0, "draw"))


def _plain_width(matches: pd.DataFrame) -> float:
    """The mean width of a t interval over all of a bot's matches."""
    scores = pd.concat([matches.set_index("bot_a")["score"], -matches.set_index("bot_b")["score"]]).groupby(level=0)
    return float((2 * special.stdtrit(scores.count() - 1, 0.975) * scores.sem()).mean())


def main() -> None:
    leads: dict[Draw, float] = {goals: 2.5, wins_and_losses: 0.8, heavy_tails: 2.5, one_erratic_pair: 2.5}
    table = {
        (draw.__name__, size, repetitions, "different" if lead else "equal"): coverage(draw, size, repetitions, lead)
        for draw, widest_lead in leads.items()
        for size, repetitions in FIELDS
        for lead in (0, widest_lead)
    }
    print(pd.DataFrame(table).T.map("{:.1%}".format).to_string())


if __name__ == "__main__":
    main()
