"""How often the 95% intervals hold the truth, and how often equal bots are told apart.

A long tournament of real bots is the population, so its own figures are the exact truth.
"""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.analysis import intervals, ratings, sequential_test
from arena.analysis.event_scores import EventScores
from arena.records import Ranking
from benchmarks.pools import drawn, population

TRIALS = 1000
POOL = 600
REPETITIONS = (2, 3, 5, 10, 30)
GAPS = {"equal": 0, "nearly equal": 0.1, "clearly different": 15}
"""Between neighbours, in a match of 100 rounds, whose score has a standard deviation of 9."""
TWINS = {"one": "random", "other": "random"}
SIX = ["beat-last", "copycat", "frequency", "markov", "random", "win-stay"]
FIELDS: dict[str, dict[str, Any]] = {
    "twins, rpsls": {"game": "rpsls", "rounds": 100, "bots": TWINS},
    "twins, best of 3": {"game": "rps", "best_of": 3, "bots": TWINS},
    "6 bots, rpsls": {"game": "rpsls", "rounds": 100, "bots": SIX},
    "3 fixed patterns, rps": {"game": "rps", "rounds": 300, "bots": ["beat-last", "copycat", "win-stay"]},
    "4 bots, penney": {"game": "penney", "bots": ["counter-sequence", "frequency", "penney-optimal", "random"]},
}


def coverage(pool: EventScores, repetitions: int) -> dict[str, float]:
    sides = zip((pool.a, pool.b), pool.points(Ranking()), strict=True)
    totals = sum(np.bincount(bots, points.sum(axis=1), len(pool.bots)) for bots, points in sides)
    truths = {
        "score": pool.by_bot(pool.means, -1) / (len(pool.bots) - 1),
        "rank": pd.Series(totals).rank(ascending=False, method="min").to_numpy(),
        "rating": ratings.ratings(pool)["rating"].to_numpy(),
    }
    known = 2 * 1.96 * np.sqrt(pool.by_bot(pool.scores.var(axis=1)) / repetitions) / (len(pool.bots) - 1)
    rng, trials = np.random.default_rng(repetitions), []
    for _ in range(TRIALS):
        trial = drawn(pool, repetitions, rng)
        table = intervals.intervals(trial, Ranking()).join(ratings.ratings(trial))
        held = {k: ((table[f"{k}_low"] <= truth) & (truth <= table[f"{k}_high"])).mean() for k, truth in truths.items()}
        low, high = intervals.pairing_intervals(trial)
        held["pairing"] = ((low <= pool.means) & (pool.means <= high)).mean()
        trials.append(held | {"width": (table["score_high"] - table["score_low"]).sum() / known.sum()})
    return dict(pd.DataFrame(trials).mean())


def told_apart(twins: EventScores, repetitions: int, ranking: Ranking) -> float:
    """Each match counts once from either side, so that the twins are exactly equal."""
    scores, verdicts = np.hstack([twins.scores, -twins.scores]), np.hstack([twins.verdicts, -twins.verdicts])
    pool = replace(twins, scores=scores, verdicts=verdicts, forfeited=np.tile(twins.forfeited, 2))
    rng = np.random.default_rng(repetitions)
    tables = (intervals.intervals(drawn(pool, repetitions, rng), ranking) for _ in range(TRIALS))
    return float(np.mean([table["tied_with"].isna().all() for table in tables]))


def rank_coverage(twins: EventScores, size: int, repetitions: int, gap: float, ranking: Ranking) -> tuple[float, float]:
    """The worst bot's chance that its interval holds every rank that is truly its own, and the intervals' mean width.

    Each pair draws from the twins' real matches, and the earlier bot gains `gap` for each place between them.
    """
    a, b = np.triu_indices(size, 1)
    even = np.concatenate([twins.scores[0], -twins.scores[0]])
    places = np.arange(1, size + 1)
    best, worst = (places, places) if gap else (1, size)
    rng = np.random.default_rng(size * repetitions)
    held, widths = [], []
    for _ in range(TRIALS):
        scores = (rng.choice(even, (len(a), repetitions)) + gap * (b - a)[:, None]).clip(-100, 100)
        verdicts = (np.sign(scores) * (np.abs(scores) > twins.rules.draw_margin)).astype(np.int64)
        field = EventScores(list(map(str, places)), a, b, scores, verdicts, np.zeros(scores.shape, bool), twins.rules)
        table = intervals.intervals(field, ranking)
        held.append((table["rank_low"] <= best) & (table["rank_high"] >= worst))
        widths.append((table["rank_high"] - table["rank_low"] + 1).mean())
    return float(np.array(held, float).mean(axis=0).min()), float(np.mean(widths))


def false_winners(scores: NDArray[np.float64], bound: float) -> float:
    """The share of 1,000-match contests that find a winner, looking after every ten matches."""
    rng = np.random.default_rng(1)
    contests = (rng.choice(scores, 1000).tolist() for _ in range(TRIALS))
    return float(np.mean([any(sequential_test.verdict(c[:n], bound) for n in range(10, 1001, 10)) for c in contests]))


def main() -> None:
    pools = {name: population(POOL, **field) for name, field in FIELDS.items()}
    table = {(name, r): coverage(pool, r) for name, pool in pools.items() for r in REPETITIONS}
    print(f"Coverage of 95% intervals ({TRIALS} trials each), and their width over that with a known spread:")
    print(pd.DataFrame(table).T.map("{:.1%}".format))
    apart = {
        (name, ranking.by): {r: told_apart(pool, r, ranking) for r in REPETITIONS}
        for name, pool in pools.items()
        for ranking in (Ranking(by="points"), Ranking(by="score"))
        if name.startswith("twins")
    }
    print("Equal bots that are not shown as tied, by ranking and repetitions:")
    print(pd.DataFrame(apart).T.map("{:.1%}".format))
    print("Rank intervals in fields of random play: the worst bot's coverage, and the mean number of ranks in one:")
    ranks = {
        (ranking.by, size, repetitions): {
            label: "{:.1%}, {:.1f}".format(*rank_coverage(pools["twins, rpsls"], size, repetitions, gap, ranking))
            for label, gap in GAPS.items()
        }
        for ranking in (Ranking(by="points"), Ranking(by="score"))
        for size in (4, 12, 40)
        for repetitions in (3, 10)
    }
    print(pd.DataFrame(ranks).T)
    even = pools["twins, rpsls"].scores[0]
    print("Winners that `compare` finds between equal bots:")
    print(f"  random play, 100 rounds: {false_winners(np.concatenate([even, -even]), 100):.1%}")
    print(f"  one throw a match: {false_winners(np.array([1.0, -1.0]), 1):.1%}")
    print(f"  small wins and a rare forfeit: {false_winners(np.array([50.0] * 20 + [-1000.0]), 1000):.1%}")


if __name__ == "__main__":
    main()
