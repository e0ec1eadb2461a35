"""Time `arena.simulate` against a plain Python loop that shuffles a deck and scans it, on one core."""

import random
import time
from collections.abc import Callable
from functools import partial

import arena

FIRST, SECOND = "BRR", "BBR"
PLAIN_GAMES, ARENA_GAMES, REPEATS = 20_000, 2_000_000, 3


def plain_loop(scoring: str, games: int) -> float:
    """The share of games that the second call wins."""
    rng, deck, wins = random.Random(1), list("RB" * 26), 0
    for _ in range(games):
        rng.shuffle(deck)
        pile, lead = "", 0
        for card in deck:
            pile += card
            if (last := pile[-3:]) in (FIRST, SECOND):
                lead += (1 if last == SECOND else -1) * (len(pile) if scoring == "cards" else 1)
                pile = ""
                if scoring == "first":
                    break
        wins += lead > 0
    return wins / games


def vectorised(scoring: str, games: int) -> float:
    """The same share from the public function, whose time includes working out the exact value."""
    table = arena.simulate(
        "humble-nishiyama", scoring=scoring, first=FIRST, second=SECOND, trials=games, seed=1, progress=False
    )
    return float(table.set_index("measure")["estimate"]["second_wins"])


def timed(play: Callable[[int], float], games: int) -> tuple[float, float]:
    """Games per second of CPU time, at best, and the answer."""
    seconds = []
    for _ in range(REPEATS):
        start = time.process_time()
        share = play(games)
        seconds.append(time.process_time() - start)
    return games / min(seconds), share


def main() -> None:
    print(f"{'scoring':8}{'plain games/s':>15}{'arena games/s':>15}{'ratio':>7}   {SECOND} beats {FIRST}")
    for scoring in ("tricks", "cards", "first"):
        plain, plain_share = timed(partial(plain_loop, scoring), PLAIN_GAMES)
        ours, our_share = timed(partial(vectorised, scoring), ARENA_GAMES)
        print(f"{scoring:8}{plain:15,.0f}{ours:15,.0f}{ours / plain:7.0f}   {plain_share:.1%} and {our_share:.1%}")


if __name__ == "__main__":
    main()
