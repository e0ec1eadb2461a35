from dataclasses import astuple
from functools import cache
from itertools import product
from math import inf, prod

import numpy as np
import pytest

from arena.games import built_in
from arena.probability import hand_odds

RPS, RPSLS = built_in("rps"), built_in("rpsls")
ROCK, PAPER, EVEN = np.array([1.0, 0, 0]), np.array([0, 1.0, 0]), np.full(3, 1 / 3)


def test_a_lopsided_best_of_three_agrees_with_a_hand_calculation():
    # Rock wins 1/2, ties 1/4 and loses 1/4, so it takes p = 2/3 of the decisive rounds, which last 4/3 throws.
    # It takes the match with p^2 (1 + 2q) = 20/27, in 2 + 2pq = 22/9 decisive rounds.
    contest = hand_odds.best_of(RPS, ROCK, np.array([0.25, 0.25, 0.5]), 3)
    assert astuple(contest) == pytest.approx((20 / 27, 0, 7 / 27, 1 / 4, 22 / 9 * 4 / 3))


def test_a_thrower_who_never_loses_needs_only_a_majority():
    assert astuple(hand_odds.best_of(RPS, PAPER, ROCK, 7)) == (1, 0, 0, 0, 4)


def test_the_longest_match_between_equals_is_level():
    assert hand_odds.best_of(RPS, EVEN, EVEN, 9999).first_wins == pytest.approx(0.5, abs=1e-9)


def test_three_players_at_rps_agree_with_a_hand_calculation():
    # Of 27 throws, 9 have one winner, 9 leave two (who need 3/2 rounds) and 9 leave all: r = 1 + 1/2 + r/3.
    assert astuple(hand_odds.knockout(RPS, EVEN, EVEN, 3)) == pytest.approx((1 / 3, 0, 2 / 3, 2 / 3, 9 / 4))


def test_throwers_stuck_on_one_gesture_draw_and_never_finish():
    assert astuple(hand_odds.best_of(RPS, ROCK, ROCK, 3)) == (0, 1, 0, 1, inf)
    # Against two rocks, paper wins, rock throws again, and scissors leaves the rocks to each other.
    assert astuple(hand_odds.knockout(RPS, EVEN, ROCK, 3)) == pytest.approx((1 / 2, 1 / 2, 0, 2 / 3, inf))


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_a_knockout_agrees_with_listing_every_players_throw(players):
    first, rival = np.array([0.5, 0, 0.2, 0.3, 0]), np.array([0.1, 0.2, 0, 0.3, 0.4])

    @cache
    def listed(left):
        if len(left) == 1:
            return float(left == (0,)), 0, 0
        won = rounds = tie = again = 0
        for throws in product(range(5), repeat=len(left)):
            chance = prod((rival if player else first)[throw] for player, throw in zip(left, throws, strict=True))
            points = [sum(RPSLS.matrix[mine][theirs] > 0 for theirs in throws) for mine in throws]
            top = tuple(player for player, score in zip(left, points, strict=True) if score == max(points))
            tie += chance * (len(top) > 1)
            if top == left:
                again += chance
            else:
                won, rounds = won + chance * listed(top)[0], rounds + chance * listed(top)[1]
        return won / (1 - again), (1 + rounds) / (1 - again), tie

    won, rounds, tie = listed(tuple(range(players)))
    assert astuple(hand_odds.knockout(RPSLS, first, rival, players)) == pytest.approx((won, 0, 1 - won, tie, rounds))
