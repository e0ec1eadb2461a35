"""What only the stored rounds can tell: how scores grew, and how much of a Penney score was luck."""

from collections import Counter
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
    game, fixtures = event.rules.game, max(schedule_of(event).fixtures(event), 1)
    cheap = MOST_ROUNDS_READ // (20 if game.has_deal else 1)
    most = max(1, cheap // (fixtures * event.rules.rounds)) if sample else event.repetitions
    for bot_a, bot_b, repetition, packed in reader.moves(event.name, bots, most):
        a, b, outcomes = (np.asarray(column, np.intp) for column in game.unpack_columns(packed))
        opened = (np.arange(len(a)) + repetition) % 2 == 0
        yield Side(bot_a, bot_b, a, b, outcomes, opened | game.simultaneous)
        yield Side(bot_b, bot_a, b, a, -outcomes, ~opened | game.simultaneous)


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


def luck(game: Game, played: Iterable[Side]) -> "pd.Series[float]":
    """By bot: how much more a match gave it, on average, than the calls made were worth."""
    made: dict[str, Counter[tuple[int, int]]] = {}
    scores: Counter[str] = Counter()
    matches: Counter[str] = Counter()
    for side in played:
        made.setdefault(side.bot, Counter()).update(zip(side.mine.tolist(), side.theirs.tolist(), strict=True))
        scores[side.bot] += int(side.outcomes.sum())
        matches[side.bot] += 1
    every = list({pair for pairs in made.values() for pair in pairs})
    worth = dict(zip(every, game.expected_scores([(game.moves[a], game.moves[b]) for a, b in every]), strict=True))
    deserved = {bot: sum(worth[pair] * times for pair, times in pairs.items()) for bot, pairs in made.items()}
    return pd.Series({bot: (scores[bot] - deserved[bot]) / matches[bot] for bot in made}, dtype=float)
