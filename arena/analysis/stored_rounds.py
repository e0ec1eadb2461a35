"""What only the stored rounds can tell: how scores grew, and how much of a score was luck."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.games import Game
from arena.games.habits import Side
from arena.records import Event
from arena.schedules import schedule_of
from arena.store import Reader

MOST_ROUNDS_READ = 20_000_000


def sides(reader: Reader, event: Event, bots: Sequence[str] = (), sample: bool = False) -> Iterator[Side]:
    """Both sides of each match of `bots`, or of all. A large event's `sample` is its first few repetitions."""
    game = event.rules.game
    fixtures = max(schedule_of(event).fixtures(event), 1)
    cheap = MOST_ROUNDS_READ // (20 if game.has_deal else 1)
    most = max(1, cheap // (fixtures * event.rules.rounds)) if sample else event.repetitions
    return sides_of(game, reader.moves(event.name, bots, most))


def sides_of(game: Game, matches: Iterable[tuple[str, str, int, bytes]]) -> Iterator[Side]:
    """From each match's two bots, repetition and packed moves."""
    for bot_a, bot_b, repetition, packed in matches:
        a, b, outcomes, x, y = (np.asarray(column, np.intp) for column in game.unpack_columns(packed))
        opened = (np.arange(len(a)) + game.opener(packed, repetition)) % 2 == 0
        drawn = game.secrets_in(packed)
        yield Side(bot_a, bot_b, a, b, outcomes, opened | game.simultaneous, (x, y), drawn)
        yield Side(bot_b, bot_a, b, a, -outcomes, ~opened | game.simultaneous, (y, x), drawn)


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


def luck(played: Iterable[Side]) -> "pd.Series[float]":
    """By bot: how much more a match gave it, on average, than the moves chosen were worth."""
    chosen: defaultdict[Game, defaultdict[str, Counter[int]]] = defaultdict(lambda: defaultdict(Counter))
    surplus: defaultdict[str, float] = defaultdict(float)
    matches: Counter[str] = Counter()
    for side in played:
        pairs, times = np.unique(side.chosen[0] * len(side.game.moves) + side.chosen[1], return_counts=True)
        chosen[side.game][side.bot].update(dict(zip(pairs.tolist(), times.tolist(), strict=True)))
        surplus[side.bot] += int(side.outcomes.sum())
        matches[side.bot] += 1
    for game, by_bot in chosen.items():
        every = list({pair for pairs in by_bot.values() for pair in pairs})
        moves = game.moves
        scores = game.expected_scores([(moves[pair // len(moves)], moves[pair % len(moves)]) for pair in every])
        worth = dict(zip(every, scores, strict=True))
        for bot, counts in by_bot.items():
            surplus[bot] -= sum(worth[pair] * times for pair, times in counts.items())
    return pd.Series({bot: total / matches[bot] for bot, total in surplus.items()}, dtype=float)


def rounds(reader: Reader, event: Event, bot: str, opponent: str) -> pd.DataFrame:
    """A game with flips or cards has them in a last column."""
    game = event.rules.game
    rows = []
    for first, _, repetition, packed in reader.moves(event.name, (bot, opponent), event.repetitions):
        for number, played in enumerate(game.unpack(packed)):
            seen = played if first == bot else played.swapped()
            rows.append((repetition, number, seen.a, seen.b, seen.outcome, seen.deal))
    table = pd.DataFrame(rows, columns=["repetition", "round", "move", "opponent_move", "outcome", "deal"])
    return table if game.has_deal else table.drop(columns="deal")
