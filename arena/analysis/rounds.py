"""What only the stored rounds can tell: how scores grew, and how much of a Penney score was luck."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.games import CallingGame, Game, HandGame, Penney, card_odds, coin_odds, transcript
from arena.records import Event
from arena.schedules import schedule_of
from arena.store import Reader

MOST_ROUNDS_READ = 20_000_000


@dataclass(frozen=True)
class Side:
    """One bot's half of a match. Moves are positions among the game's gestures or calls."""

    bot: str
    opponent: str
    mine: NDArray[np.intp]
    theirs: NDArray[np.intp]
    outcomes: NDArray[np.int8]
    opened: NDArray[np.bool_]
    """In a Penney game, whether it called first."""


def sides(reader: Reader, event: Event, bots: Sequence[str] = (), sample: bool = False) -> Iterator[Side]:
    """Both sides of each match of `bots`, or of all. A large event's `sample` is its first few repetitions."""
    game, fixtures = event.rules.game, max(schedule_of(event).fixtures(event), 1)
    cheap = MOST_ROUNDS_READ // (1 if isinstance(game, HandGame) else 20)
    most = max(1, cheap // (fixtures * event.rules.rounds)) if sample else event.repetitions
    positions = {move: at for at, move in enumerate(moves_of(game))}
    payoffs = np.array(game.matrix, np.int8) if isinstance(game, HandGame) else None
    for bot_a, bot_b, repetition, packed in reader.moves(event.name, bots, most):
        if payoffs is not None:
            a, b = (np.frombuffer(throws, np.uint8).astype(np.intp) for throws in transcript.unpack_throws(packed))
            outcomes = payoffs[a, b]
        else:
            played = [(positions[r.a], positions[r.b], r.outcome) for r in transcript.unpack(game, packed)]
            a, b, results = np.array(played, np.intp).reshape(-1, 3).T
            outcomes = results.astype(np.int8)
        opened = (np.arange(len(a)) + repetition) % 2 == 0
        yield Side(bot_a, bot_b, a, b, outcomes, opened)
        yield Side(bot_b, bot_a, b, a, -outcomes, ~opened)


def moves_of(game: Game) -> tuple[str, ...]:
    return game.gestures if isinstance(game, HandGame) else game.calls


def mean_scores(played: Iterable[Side], rounds: int) -> pd.DataFrame:
    """Each bot's mean running score after each round. A match that has ended keeps its score."""
    totals: dict[str, NDArray[np.int64]] = {}
    matches: Counter[str] = Counter()
    longest = 0
    for side in played:
        if side.bot not in totals:
            totals[side.bot] = np.zeros(rounds, np.int64)
        totals[side.bot][: len(side.outcomes)] += side.outcomes
        matches[side.bot] += 1
        longest = max(longest, len(side.outcomes))
    curves = {bot: total[:longest].cumsum() / matches[bot] for bot, total in totals.items()}
    return pd.DataFrame(curves).rename_axis(index="round", columns="bot")


def expectations(game: CallingGame, pairs: Sequence[tuple[int, int]]) -> dict[tuple[int, int], float]:
    """The exact expected score of the first of each pair of calls."""
    calls = [(game.calls[a], game.calls[b]) for a, b in pairs]
    if isinstance(game, Penney) or not calls:
        return {pair: float(2 * coin_odds.chance(a, b) - 1) for pair, (a, b) in zip(pairs, calls, strict=True)}
    return dict(zip(pairs, (card_odds.odds(calls, game.scoring) @ [1, 0, -1]).tolist(), strict=True))


def luck(game: CallingGame, played: Iterable[Side]) -> "pd.Series[float]":
    """By bot: how much more a match gave it, on average, than the calls made were worth."""
    made: dict[str, Counter[tuple[int, int]]] = {}
    scores: Counter[str] = Counter()
    matches: Counter[str] = Counter()
    for side in played:
        made.setdefault(side.bot, Counter()).update(zip(side.mine.tolist(), side.theirs.tolist(), strict=True))
        scores[side.bot] += int(side.outcomes.sum())
        matches[side.bot] += 1
    worth = expectations(game, list({pair for pairs in made.values() for pair in pairs}))
    deserved = {bot: sum(worth[pair] * times for pair, times in pairs.items()) for bot, pairs in made.items()}
    return pd.Series({bot: (scores[bot] - deserved[bot]) / matches[bot] for bot in made}, dtype=float)
