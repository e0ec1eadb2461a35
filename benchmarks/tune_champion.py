"""Tunes `champion`'s settings with `arena.sweep`, by an evolution strategy, and prints them after each generation.

    python -m benchmarks.tune_champion [--generations 20]

Each generation tries random changes, each with its opposite, on a new seed, and moves towards those that scored more.
The ten held-out benchmark bots and the held-back sparring partners are never played.
"""

import argparse
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from arena_house.champion.settings import Settings
from arena_roshambo import NAMES

import arena
from benchmarks import sparring
from benchmarks.roshambo import PREFIX, held_out

PAIRS, SPREAD, STEP = 12, 0.4, 0.25
SOLVED = ("antiflatbot", "copybot", "pibot", "rockbot", "rotatebot")
"""No setting changes the score against these."""


def changed(changes: Iterator[float]) -> dict[str, Any]:
    """The settings, each moved by a factor. For a decay, it is the part that is forgotten that moves."""

    def rate(value: float) -> float:
        return float(f"{value * np.exp(next(changes)):.3g}")

    def decay(value: float) -> float:
        return round(1 - min(rate(1 - value), 0.95), 5)

    now = Settings()._asdict()
    pairs = ("by_winnings", "by_correction", "by_regression", "records")
    return (
        {"count_decays": [1.0, *map(decay, now["count_decays"][1:])]}
        | {key: [[decay(first), rate(second)] for first, second in now[key]] for key in pairs}
        | {key: rate(now[key]) for key in ("faint", "jitter")}
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--generations", type=int, default=20)
    warnings.simplefilter("ignore")
    opponents: list[object] = [PREFIX + name for name in NAMES if name not in (*held_out(list(NAMES)), *SOLVED)]
    opponents += sparring.entries({name: sparring.TUNED_ON[name] for name in ("short", "wary")})
    rng, centre = np.random.default_rng(0), np.zeros(24)
    for generation in range(parser.parse_args().generations):
        half = rng.normal(size=(PAIRS, len(centre)))
        tried = np.concatenate([half, -half])
        grids = [{key: [value] for key, value in changed(iter(centre + SPREAD * each)).items()} for each in tried]
        table = arena.sweep(
            "champion", grids, opponents, game="rps", repetitions=1, seed=f"tune {generation}", trusted=True, jobs=-1,
            progress=False,
        )  # fmt: skip
        by_candidate = dict(zip(map(str, table["by_winnings"]), table["mean_score"], strict=True))
        scores = np.array([by_candidate[str(grid["by_winnings"][0])] for grid in grids])
        centre += STEP * (scores - scores.mean()) @ tried / len(tried) / scores.std() / SPREAD
        print(f"{generation}: {scores.mean():.1f} ± {scores.std():.1f}", changed(iter(centre)), flush=True)


if __name__ == "__main__":
    main()
