"""Exact odds as fractions.

They are worked out in whole numbers, and never fitted to a decimal, which may lie very near a fraction that it is not.
Cards, a secret bias and equilibria are only known as decimals, so they have none.
"""

from collections import defaultdict
from fractions import Fraction
from functools import cache
from itertools import product
from math import comb, prod
from typing import Any

import numpy as np
import pandas as pd

from arena.games.hand import HandGame
from arena.games.penney import Penney, coin_odds
from arena.probability.questions import EQUILIBRIUM, OUTCOMES, CallQuestion, HandQuestion, Question, Thrower

Fractions = dict[str, Fraction]
"""By measure. One that is missing is not known as a fraction."""
Shares = dict[int, Fraction]
"""The chance of each gesture that can be thrown, by its place in the game."""

# Fractions are slow, so these limit the work.
MOST_CALL_PAIRS = 1024
MOST_THROWS = 11_000
LONGEST_MATCH = 25


def fractions_of(question: Question, answer: pd.DataFrame) -> list[Fractions]:
    """The fractions for each row of the question's `exact` answer."""
    if isinstance(question, HandQuestion):
        if _count_throws(question) <= MOST_THROWS:
            return [_hand_fractions(question, first, second) for first, second in question.pairs]
    elif _has_fractions(question):
        sides = zip(answer["first"], answer["second"], strict=True)
        return [_coin_fractions(question, first, second) for first, second in sides]
    return [{} for _ in range(len(answer))]


def chance_of_lasting(question: HandQuestion, shortest: int, longest: int | None) -> Fraction | None:
    """The chance that a best-of match takes from `shortest` to `longest` rounds; None is no limit."""
    first, second = question.pairs[0]
    if EQUILIBRIUM in (first.name, second.name) or (longest or shortest) > LONGEST_MATCH:
        return None
    one_round = _one_round(question.game, _shares(question.game, first), _shares(question.game, second))
    tie = one_round["draw"]
    won, lost = _endings(one_round, question.best_of or 1)

    def over_within(rounds: int) -> Fraction:
        chance = Fraction(0)
        for decisive in won:
            for length in range(decisive, rounds + 1):
                ties = comb(length - 1, decisive - 1) * tie ** (length - decisive) * (1 - tie) ** decisive
                chance += (won[decisive] + lost[decisive]) * ties
        return chance

    by_the_end = Fraction(1) if longest is None else over_within(longest)
    return by_the_end - over_within(shortest - 1)


def _as_typed(number: float) -> Fraction:
    """The fraction, such as 1/3 or 6/10, that was read as this very float."""
    short = Fraction(number).limit_denominator(1_000_000)
    return short if float(short) == number else Fraction(number)


def _has_fractions(question: CallQuestion) -> bool:
    known_coin = isinstance(question.game, Penney) and not isinstance(question.heads, tuple)
    return known_coin and question.weights is None and len(question.pairs[0]) <= MOST_CALL_PAIRS


def _coin_fractions(question: CallQuestion, first: str, second: str) -> Fractions:
    """A side that is not a call is averaged over the calls that it makes."""
    assert not isinstance(question.heads, tuple)
    game = question.game
    firsts, seconds = question.pairs
    in_this_row = np.ones(len(firsts), bool)
    for side, positions in ((first, firsts), (second, seconds)):
        if side in game.positions:
            in_this_row &= positions == game.positions[side]
    heads = _as_typed(question.heads)
    races = [_race(game.calls[firsts[at]], game.calls[seconds[at]], heads) for at in np.flatnonzero(in_this_row)]
    return {name: Fraction(sum(race[name] for race in races), len(races)) for name in races[0]}


def _race(first: str, second: str, heads: Fraction) -> Fractions:
    """As `coin_table.every_pair`, for one pair."""
    if first == second:
        return _outcomes(Fraction(0), Fraction(0)) | {"expected_flips": Fraction(0)}
    wins = coin_odds.chance(first, second, heads)
    held_after_win = coin_odds.leading_number(first, first, heads)
    held_after_loss = coin_odds.leading_number(second, first, heads)
    return _outcomes(wins, 1 - wins) | {"expected_flips": wins * held_after_win + (1 - wins) * held_after_loss}


def _outcomes(win: Fraction, loss: Fraction) -> Fractions:
    return dict(zip(OUTCOMES, (win, 1 - win - loss, loss), strict=True))


def _count_throws(question: HandQuestion) -> int:
    rivals = (question.crowd or 2) - 1
    return sum(
        int(np.count_nonzero(first.mix)) * int(np.count_nonzero(second.mix)) ** rivals
        for first, second in question.pairs
    )


def _hand_fractions(question: HandQuestion, first: Thrower, second: Thrower) -> Fractions:
    if EQUILIBRIUM in (first.name, second.name):
        return {}
    game = question.game
    shares = _shares(game, first), _shares(game, second)
    if question.crowd:
        return _knockout(game, *shares, question.crowd)
    one_round = _one_round(game, *shares)
    return _best_of(one_round, question.best_of or 1) if question.is_contest else one_round


def _shares(game: HandGame, thrower: Thrower) -> Shares:
    weights: list[Any] = [_as_typed(weight) for weight in thrower.weights.tolist()]
    total = sum(weights)
    # With a fraction for its noise, the game's own arithmetic stays in fractions.
    made = game.with_options(noise=_as_typed(game.noise)).as_made([weight / total for weight in weights])
    return {gesture: Fraction(share) for gesture, share in enumerate(made) if share}


def _one_round(game: HandGame, first: Shares, second: Shares) -> Fractions:
    win = loss = score = Fraction(0)
    for mine, theirs in product(first, second):
        chance = first[mine] * second[theirs]
        payoff = game.matrix[mine][theirs]
        score += chance * payoff
        if payoff > 0:
            win += chance
        elif payoff < 0:
            loss += chance
    return _outcomes(win, loss) | {"expected_score": score}


def _best_of(one_round: Fractions, rounds: int) -> Fractions:
    tie = one_round["draw"]
    if tie == 1 or rounds > LONGEST_MATCH:
        return {"tie": tie}
    won, lost = _endings(one_round, rounds)
    win = Fraction(sum(won.values()))
    decisive_rounds = sum(decisive * (won[decisive] + lost[decisive]) for decisive in won)
    return _outcomes(win, 1 - win) | {"tie": tie, "expected_rounds": decisive_rounds / (1 - tie)}


def _endings(one_round: Fractions, rounds: int) -> tuple[dict[int, Fraction], dict[int, Fraction]]:
    """The chances of winning the match, and of losing it, after each number of rounds that were not tied."""
    needed = rounds // 2 + 1

    def taken_with(share: Fraction) -> dict[int, Fraction]:
        return {
            decisive: comb(decisive - 1, needed - 1) * share**needed * (1 - share) ** (decisive - needed)
            for decisive in range(needed, rounds + 1)
        }

    share = one_round["first_wins"] / (1 - one_round["draw"])
    return taken_with(share), taken_with(1 - share)


def _knockout(game: HandGame, first: Shares, rival: Shares, players: int) -> Fractions:
    """As `hand_odds.knockout`, by listing every throw. A state is whether the first is in, and how many are."""
    if len(rival) == 1:
        return {}  # such rivals may never part

    @cache
    def onward(first_is_in: bool, left: int) -> Fractions:
        if left == 1:
            return {"first_wins": Fraction(first_is_in), "expected_rounds": Fraction(0)}
        throwers = [first if first_is_in else rival] + [rival] * (left - 1)
        states: dict[tuple[bool, int], Fraction] = defaultdict(Fraction)
        for throws in product(*throwers):
            points = [sum(game.matrix[mine][theirs] > 0 for theirs in throws) for mine in throws]
            top = max(points)
            chance = prod(thrower[throw] for thrower, throw in zip(throwers, throws, strict=True))
            states[first_is_in and points[0] == top, points.count(top)] += chance
        tie = 1 - states[True, 1] - states[False, 1]
        leaving = 1 - states.pop((first_is_in, left), Fraction(0))
        win = sum(chance * onward(*state)["first_wins"] for state, chance in states.items())
        later_rounds = sum(chance * onward(*state)["expected_rounds"] for state, chance in states.items())
        return {"first_wins": win / leaving, "expected_rounds": (1 + later_rounds) / leaving, "tie": tie}

    found = onward(True, players)
    return found | _outcomes(found["first_wins"], 1 - found["first_wins"])
