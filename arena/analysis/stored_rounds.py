"""What only the stored rounds can tell: how scores grew, and how much of a score was luck."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.analysis.event_scores import Floats, squared_errors, unseen_allowance
from arena.analysis.intervals import reach_of_a_sum, within_the_rules
from arena.games import Game, MatchRules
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


def score_bounds(played: Iterable[Side], rules: MatchRules, longest: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The low and the high ends of the 95% intervals for `mean_scores`, worked out as for a whole match's score."""
    so_far = np.arange(1, longest + 1)
    luck = rules.luck * np.sqrt(np.minimum(so_far / (rules.best_of or rules.rounds), 1))
    # By bot, four sums over its fixtures: of the means, their variances, those squared, and the squared allowances.
    sums: defaultdict[str, Floats] = defaultdict(lambda: np.zeros((4, longest)))
    met: Counter[str] = Counter()
    repetitions = 0
    for _, both_sides in groupby(played, key=lambda side: {side.bot, side.opponent}):
        sides = list(both_sides)
        firsts = sides[::2]
        repetitions = len(firsts)
        running = np.array([np.pad(side.outcomes, (0, longest - len(side.outcomes))) for side in firsts]).cumsum(axis=1)
        means = running.mean(axis=0)
        variances = squared_errors(running.var(axis=0, ddof=min(1, repetitions - 1)), repetitions, rules.score_step)
        unseen = unseen_allowance(means, repetitions, luck)
        for sign, bot in ((1, firsts[0].bot), (-1, firsts[0].opponent)):
            sums[bot] += [sign * means, variances, variances**2, unseen**2]
            met[bot] += 1
    widest = np.minimum(so_far * rules.game.highest_payoff, rules.widest_score)
    lows, highs = {}, {}
    for bot, (total, variances, squares, unseen) in sums.items():
        reach = reach_of_a_sum(variances, squares, unseen, repetitions) / met[bot]
        lows[bot], highs[bot] = within_the_rules(total / met[bot], reach, widest)
    low, high = (pd.DataFrame(ends).rename_axis(index="round", columns="bot") for ends in (lows, highs))
    return low, high


def luck(played: Iterable[Side]) -> Floats:
    """For each match: how much more it gave its first bot than the moves chosen were worth."""
    matches = []
    chosen: defaultdict[Game, set[int]] = defaultdict(set)
    for side in islice(played, 0, None, 2):
        pairs, times = np.unique(side.chosen[0] * len(side.game.moves) + side.chosen[1], return_counts=True)
        chosen[side.game].update(pairs.tolist())
        matches.append((side.game, pairs.tolist(), times, int(side.outcomes.sum())))
    # Working out the odds of many pairs at once is much quicker.
    worth = {}
    for game, every in chosen.items():
        moves = game.moves
        scores = game.expected_scores([(moves[pair // len(moves)], moves[pair % len(moves)]) for pair in every])
        worth[game] = dict(zip(every, scores, strict=True))
    return np.array([score - times @ [worth[game][pair] for pair in pairs] for game, pairs, times, score in matches])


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
