import itertools
from collections import Counter
from fractions import Fraction
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.games.penney import HumbleNishiyama, Penney, card_odds, coin_odds

SCORINGS = HumbleNishiyama.scorings


def referee_by_hand(deck, a, b, scoring):
    pile, taken = "", {a: 0, b: 0}
    for card in deck:
        pile += card
        for call in (a, b):
            if pile.endswith(call) and not (scoring == "first" and any(taken.values())):
                taken[call] += len(pile) if scoring == "cards" else 1
                pile = ""
    return (taken[a] > taken[b]) - (taken[a] < taken[b])


@given(st.integers(2, 10), st.sampled_from(SCORINGS), st.integers(0, 10**6))
def test_a_deal_is_scored_as_card_by_card_play_would_score_it(length, scoring, seed):
    game, rng = HumbleNishiyama(length=length, scoring=scoring), Random(seed)
    a, b = rng.sample(game.calls, 2)
    deck = game.deal(rng, a, b)
    assert Counter(deck) == {"R": 26, "B": 26}
    assert game.outcome(a, b, deck) == referee_by_hand(deck, a, b, scoring) == -game.outcome(b, a, deck)


@given(st.integers(2, 10), st.integers(0, 10**6))
def test_a_coin_is_flipped_until_the_first_hit_and_no_further(length, seed):
    game, rng = Penney(length=length), Random(seed)
    a, b = rng.sample(game.calls, 2)
    flips = game.deal(rng, a, b)
    assert flips.endswith({1: a, -1: b}[game.outcome(a, b, flips)])
    assert a not in flips[:-1]
    assert b not in flips[:-1]


@pytest.mark.parametrize(
    ("first", "reply", "coin", "tricks"),
    [  # Humble and Nishiyama's published table, in percent.
        ("BBB", "RBB", Fraction(7, 8), [0.11, 0.40, 99.49]),
        ("BBR", "RBB", Fraction(3, 4), [2.62, 3.84, 93.54]),
        ("BRB", "BBR", Fraction(2, 3), [11.61, 8.28, 80.11]),
        ("BRR", "BBR", Fraction(2, 3), [5.18, 6.53, 88.29]),
    ],
)
def test_exact_odds_agree_with_the_published_table(first, reply, coin, tricks):
    as_coin = str.maketrans("RB", "HT")
    assert coin_odds.chance(reply.translate(as_coin), first.translate(as_coin)) == coin
    assert 100 * card_odds.odds([(first, reply)], "tricks")[0] == pytest.approx(tricks, abs=0.006)


@pytest.mark.parametrize("scoring", SCORINGS)
@pytest.mark.parametrize(("length", "of_a_colour"), [(2, 4), (3, 5), (4, 6), (5, 6)])
def test_card_odds_agree_with_a_count_of_every_small_deck(scoring, length, of_a_colour):
    places = range(2 * of_a_colour)
    decks = ["".join("RB"[i not in reds] for i in places) for reds in itertools.combinations(places, of_a_colour)]
    pairs = Random(1).sample(list(itertools.permutations(HumbleNishiyama(length=length).calls, 2)), 12)
    tallies = [Counter(referee_by_hand(deck, a, b, scoring) for deck in decks) for a, b in pairs]
    counted = np.array([[tally[outcome] / len(decks) for outcome in (1, 0, -1)] for tally in tallies])
    assert card_odds.odds(pairs, scoring, of_a_colour) == pytest.approx(counted, abs=1e-12)


@pytest.mark.parametrize("length", range(2, 7))
def test_no_reply_with_a_coin_is_better_than_the_best(length):
    game = Penney(length=length)
    for call in game.calls:
        best = max(coin_odds.chance(reply, call) for reply in game.calls if reply != call)
        assert coin_odds.chance(game.best_reply(call), call) == best


@pytest.mark.parametrize(("length", "chance"), [(3, "1/3"), (4, "5/14"), (5, "9/26"), (6, "17/50"), (7, "33/98")])
def test_the_best_opening_with_a_coin_has_the_known_chance(length, chance):
    game = Penney(length=length)
    assert coin_odds.chance(game.best_opening(), game.best_reply(game.best_opening())) == Fraction(chance)


def edges_against(game, call):
    replies = [reply for reply in game.calls if reply != call]
    table = card_odds.odds([(call, reply) for reply in replies], game.scoring)
    return dict(zip(replies, table[:, 2] - table[:, 0], strict=True))


@pytest.mark.parametrize("scoring", SCORINGS)
@pytest.mark.parametrize("length", range(2, 11))
@pytest.mark.slow
def test_the_card_book_holds_the_best_replies_and_opening(scoring, length):
    game = HumbleNishiyama(length=length, scoring=scoring)
    sample = game.calls if length <= 3 else Random(length).sample(game.calls, 2)
    edges = {call: edges_against(game, call) for call in {game.best_opening(), *sample}}
    best = {call: max(edge.values()) for call, edge in edges.items()}
    assert {call: edges[call][game.best_reply(call)] for call in edges} == pytest.approx(best, abs=1e-10)
    assert best[game.best_opening()] == pytest.approx(min(best.values()), abs=1e-10)


def test_scored_by_cards_the_best_reply_is_not_always_the_counter_sequence():
    assert HumbleNishiyama(scoring="cards").best_reply("BRB") == "RRB"
    assert HumbleNishiyama(scoring="tricks").best_reply("BRB") == "BBR"


@pytest.mark.parametrize(
    ("game", "phrases"),
    [
        (Penney(), ["such as HHT", "take turns", "a fair coin is flipped", "until the last 3 flips match"]),
        (Penney(length=4, blind=True), ["such as HHHT", "without seeing", "until the last 4 flips match"]),
        (Penney(heads=0.7), ["Then a coin is flipped", "biased: heads 70%"]),
        (Penney(heads=(0.2, 0.8)), ["Then a coin is flipped", "from 20% to 80%", "the same in every round"]),
        (HumbleNishiyama(), ["such as RRB", "26 red and 26 black", "until no card is left", "is drawn"]),
        (HumbleNishiyama(scoring="first"), ["until a call comes up or no card is left"]),
    ],
)
def test_the_rules_say_how_a_round_is_dealt(game, phrases):
    rules = " ".join(game.explain())
    assert [phrase for phrase in phrases if phrase not in rules] == []
