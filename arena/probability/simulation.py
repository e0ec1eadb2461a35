"""Monte Carlo estimates of a question's odds, beside the exact ones."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from math import nan, sqrt
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from arena.errors import InputError
from arena.games.penney import HumbleNishiyama
from arena.probability import hand_odds, rational, sampling
from arena.probability.questions import OUTCOMES, CallQuestion, HandQuestion, Question, TooLarge, exact
from arena.probability.sampling import Sample

CHUNK = 1 << 15
"""Games played at once: few enough to stay in the processor's cache. A seed's results depend on it."""
LONGEST_GAME = 20_000
"""Flips or rounds, on average."""
MOST_CARD_PAIRS = 64 * 63
"""Every pair of calls of length 6. Past that, the exact value would take much longer than its estimate."""


@dataclass(frozen=True)
class Simulation:
    question: Question
    trials: int
    seed: str
    estimates: pd.DataFrame
    """A row for each measure."""
    fractions: dict[str, Fraction]
    """The exact value of each measure that is known as a fraction."""
    match_lengths: Counter[int]
    """How many best-of matches took each number of rounds."""


def simulate(question: Question, trials: int, seed: str, played: Callable[[int], object]) -> Simulation:
    """Play out a question about one pair of sides, after `check_ends_soon`. `played` is told of each chunk's size."""
    rng = np.random.default_rng(int.from_bytes(hashlib.sha256(seed.encode(errors="backslashreplace")).digest()))
    length = "expected_rounds" if isinstance(question, HandQuestion) else "expected_flips"
    # Each measure's count, sum and sum of squares, in whole numbers so that adding chunks loses no precision.
    sums: dict[str, list[int]] = defaultdict(lambda: [0, 0, 0])
    match_lengths: Counter[int] = Counter()
    for done in range(0, trials, CHUNK):
        size = min(CHUNK, trials - done)
        sample = _throw(rng, question, size) if isinstance(question, HandQuestion) else _deal(rng, question, size)
        outcomes = {name: sample.outcomes == sign for name, sign in zip(OUTCOMES, (1, 0, -1), strict=True)}
        measures = outcomes | {"tie": sample.ties, length: sample.lengths, "expected_score": sample.scores}
        for name, values in measures.items():
            if values is not None:
                whole = values.astype(np.int64)
                count, total, squares = sums[name]
                sums[name] = [count + size, total + int(whole.sum()), squares + int(whole @ whole)]
        if isinstance(question, HandQuestion) and question.best_of and sample.lengths is not None:
            match_lengths.update(sample.lengths.tolist())
        played(size)
    truth, fractions = _truth(question)
    rows = [
        (name, total / count, sqrt((count * squares - total**2) / (count - 1)) / count, truth.get(name, nan))
        for name, (count, total, squares) in sums.items()
        if count == trials
    ]
    table = pd.DataFrame(rows, columns=["measure", "estimate", "standard_error", "exact"])
    table.attrs.update(seed=seed, trials=trials)
    return Simulation(question, trials, seed, table, fractions, match_lengths)


def _truth(question: Question) -> tuple[dict[Any, Any], dict[str, Fraction]]:
    """The exact values as decimals and as fractions. Both are empty if they would take too long."""
    if isinstance(question, CallQuestion) and isinstance(question.game, HumbleNishiyama):
        firsts, seconds = question.pairs
        if np.count_nonzero(firsts != seconds) > MOST_CARD_PAIRS:
            return {}, {}
    try:
        answer = exact(question)
    except TooLarge:
        return {}, {}
    return answer.iloc[0].to_dict(), rational.fractions_of(question, answer)[0]


def _deal(rng: Generator, question: CallQuestion, size: int) -> Sample:
    if question.weights is None:
        picks = rng.integers(len(question.pairs[0]), size=size)
    else:
        picks = rng.choice(len(question.weights), size, p=question.weights / question.weights.sum())
    first, second = (side[picks].astype(np.uint16) for side in question.pairs)
    if isinstance(question.game, HumbleNishiyama):
        return sampling.deal_cards(rng, question.game, first, second)
    # Each trial stands for a round of a different match, so each has its own secret coin.
    heads = rng.uniform(*question.heads, size) if isinstance(question.heads, tuple) else np.full(size, question.heads)
    return sampling.flip_coins(rng, question.game.length, heads, first, second)


def _throw(rng: Generator, question: HandQuestion, size: int) -> Sample:
    game = question.game
    first, second = question.pairs[0]
    if question.crowd:
        return sampling.play_knockout(rng, game, first.mix, second.mix, question.crowd, size)
    if question.is_contest:
        return sampling.play_best_of(rng, game, first.mix, second.mix, question.best_of or 1, size)
    return sampling.throw_rounds(rng, game, first.mix, second.mix, size)


def check_ends_soon(question: Question) -> None:
    if isinstance(question, HandQuestion):
        longest = _longest_duel(question) if question.is_contest else 1
        unit = "rounds"
    elif isinstance(question.game, HumbleNishiyama):
        return
    else:
        longest = np.nan_to_num(question.coin.flips[question.pairs]).max()
        unit = "flips"
    if longest > LONGEST_GAME:
        raise InputError(
            f"some of these games would last about {longest:,.0f} {unit}, and a simulation's limit is "
            f"{LONGEST_GAME:,}; arena odds answers without playing them"
        )


def _longest_duel(question: HandQuestion) -> float:
    """The expected rounds between the two players who take longest to part, if they ever do."""
    first, second = question.pairs[0]
    duels = [
        hand_odds.best_of(question.game, player.mix, second.mix, question.best_of or 1)
        for player in ([first, second] if question.crowd else [first])
    ]
    return max((duel.expected_rounds for duel in duels if not duel.draw), default=1)
