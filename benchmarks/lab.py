"""The environment's speed beside the bare loop's, and how much a sweep's shared luck narrows an interval.

python -m benchmarks.lab
"""

import tempfile
import time
import warnings
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

import numpy as np
from arena_house import beat_last

import arena
from arena.games import built_in

EPISODES, ROUNDS = 100, 1000


def environment_pace(against: str, episodes: int = EPISODES) -> float:
    actions = Random(0).choices(range(5), k=ROUNDS)
    with arena.env("rpsls", [against], seed=0) as env:
        env.reset()
        began = time.perf_counter()
        for _ in range(episodes):
            env.reset()
            for action in actions:
                env.step(action)
        seconds = time.perf_counter() - began
    return episodes * ROUNDS / seconds


def bare_pace() -> float:
    """The same moves against the same bot, with no referee and no observations."""
    game: Any = built_in("rpsls")
    throws, began = Random(0).choices(game.gestures, k=ROUNDS), time.perf_counter()
    for episode in range(EPISODES):
        view = game.view(ROUNDS, Random(episode))
        for number, throw in enumerate(throws):
            view.round = number
            own = beat_last.move(view)
            view.mine.append(own)
            view.theirs.append(throw)
            view.score += game.payoffs[own][throw]
    return EPISODES * ROUNDS / (time.perf_counter() - began)


def widths(against: list[str]) -> tuple[float, float]:
    """Of the interval for the difference between two orders of `markov`: from one sweep, and from two."""
    settings: dict[str, Any] = {"against": against, "repetitions": 30, "trusted": True, "progress": False}
    behind = arena.sweep("markov", {"order": [2, 3]}, seed=1, **settings).iloc[1]
    apart = [arena.sweep("markov", {"order": order}, seed=order, **settings).iloc[0] for order in (2, 3)]
    return behind["behind_high"] - behind["behind_low"], np.hypot(*(a["score_high"] - a["score_low"] for a in apart))


def main() -> None:
    warnings.simplefilter("ignore")
    paces = [(environment_pace("beat-last"), bare_pace()) for _ in range(5)]
    stepped, bare = map(median, zip(*paces, strict=True))
    print(f"against beat-last: {stepped:,.0f} steps a second, {stepped / bare:.0%} of the bare loop's {bare:,.0f}")
    with tempfile.TemporaryDirectory() as folder:
        (copy := Path(folder, "copy.py")).write_bytes(Path(beat_last.__file__).read_bytes())
        print(f"against a sandboxed copy of it: {environment_pace(str(copy), 30):,.0f} steps a second")
    for against in (["random"], ["frequency", "win-stay", "historian", "random"]):
        together, apart = widths(against)
        print(f"against {', '.join(against)}: the interval is {together:.1f} wide, and {apart:.1f} from separate runs")


if __name__ == "__main__":
    main()
