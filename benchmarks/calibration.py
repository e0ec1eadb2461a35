"""How often the 95% intervals hold the truth, and how often `compare` finds a winner between equals.

A long tournament of real bots is the population, so its own figures are the exact truth. Each trial draws a
small tournament from it.
"""

import tempfile
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

import arena
from arena.analysis import bootstrap, ratings, sequential_test
from arena.analysis.event_scores import EventScores
from arena.records import Ranking

TRIALS = 1000
POOL = 600
FIELDS = {
    "2 bots, rpsls": ("rpsls", ["random", "frequency"]),
    "6 bots, rpsls": ("rpsls", ["beat-last", "copycat", "frequency", "markov", "random", "win-stay"]),
    "4 bots, penney": ("penney", ["counter-sequence", "frequency", "penney-optimal", "random"]),
}


def population(game: str, bots: list[str]) -> EventScores:
    with tempfile.TemporaryDirectory() as folder:
        results = arena.run(
            game=game, bots=bots, rounds=100, repetitions=POOL, seed=1, trusted=True, out=folder, progress=False
        )
    table = results.matches
    verdicts = (table["winner"] == table["bot_a"]).astype(int) - (table["winner"] == table["bot_b"])
    return EventScores.of(table.assign(verdict=verdicts), sorted(bots), POOL)


def coverage(pool: EventScores, repetitions: int) -> dict[str, float]:
    points = pool.points(Ranking())
    totals = np.bincount(pool.a, points[0].sum(1), len(pool.bots)) + np.bincount(
        pool.b, points[1].sum(1), len(pool.bots)
    )
    truths = {
        "score": pool.by_bot(pool.scores.mean(axis=1), -1) / (len(pool.bots) - 1),
        "rank": pd.Series(totals).rank(ascending=False).to_numpy(),
        "rating": ratings.ratings(pool)["rating"].to_numpy(),
    }
    rng, rows = np.random.default_rng(repetitions), np.arange(len(pool.a))[:, None]
    held: dict[str, list[float]] = {name: [] for name in truths}
    for _ in range(TRIALS):
        drawn = rows, rng.integers(POOL, size=(len(rows), repetitions))
        trial = replace(pool, scores=pool.scores[drawn], verdicts=pool.verdicts[drawn], forfeited=pool.forfeited[drawn])
        table = bootstrap.intervals(trial, Ranking()).join(ratings.ratings(trial))
        for name, truth in truths.items():
            held[name].append(((table[f"{name}_low"] <= truth) & (truth <= table[f"{name}_high"])).mean())
    return {name: float(np.mean(shares)) for name, shares in held.items()}


def false_winners(scores: NDArray[np.float64], bound: float) -> float:
    """The share of 1,000-match contests that find a winner, looking after every ten matches."""
    rng = np.random.default_rng(1)
    contests = (rng.choice(scores, 1000).tolist() for _ in range(TRIALS))
    return float(np.mean([any(sequential_test.verdict(c[:n], bound) for n in range(10, 1001, 10)) for c in contests]))


def main() -> None:
    pools = {name: population(*field) for name, field in FIELDS.items()}
    table = {(name, r): coverage(pool, r) for name, pool in pools.items() for r in (10, 30)}
    print(f"Coverage of 95% intervals, by field and repetitions ({TRIALS} trials each):")
    print(pd.DataFrame(table).T.map("{:.1%}".format))
    even = pools["2 bots, rpsls"].scores[0]
    print("Winners found between equal bots:")
    print(f"  random play, 100 rounds: {false_winners(np.concatenate([even, -even]), 100):.1%}")
    print(f"  one throw a match: {false_winners(np.array([1.0, -1.0]), 1):.1%}")
    print(f"  small wins and a rare forfeit: {false_winners(np.array([50.0] * 20 + [-1000.0]), 1000):.1%}")


if __name__ == "__main__":
    main()
