"""Odds with blind calls, a secret bias and noise."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest

import arena
from arena.games.penney import Penney, coin_odds
from arena.probability.parsing import parse_question
from arena.probability.printing import show_odds

CARDS = "humble-nishiyama"
OUTCOMES = ["first_wins", "draw", "second_wins"]
STAKES = [[0, -1, 5], [1, 0, -2], [-5, 2, 0]]
UNEVEN = arena.HandGame.from_rules("uneven", ["b beats a", "c beats b", "a beats c"], "abc").with_options(
    payoffs=STAKES
)


def answer(game, **question):
    (row,) = arena.odds(game, **question).to_dict("records")
    return row


def outcomes(game, **question):
    row = answer(game, **question)
    return [row[name] for name in OUTCOMES]


def test_noise_changes_both_throws():
    # Paper beats rock if both are kept, or if both slip the same way round: 0.81 + 2 * 0.05 ** 2.
    assert outcomes("rps", first="paper", second="rock", noise=0.1) == pytest.approx([0.815, 0.0925, 0.0925])
    match = answer("rps", first="rock", second="rock", noise=0.1, best_of=1)
    assert (match["first_wins"], match["expected_rounds"]) == pytest.approx((0.5, 1 / 0.185))


@pytest.mark.parametrize("noise", [0.3, 0.9])
def test_with_noise_the_best_gesture_to_choose_is_the_one_found_by_counting(noise):
    def score(a, b):
        def chance(chosen, made):
            return 1 - noise if chosen == made else noise / 2

        return sum(chance(a, x) * chance(b, y) * STAKES[x][y] for x, y in product(range(3), repeat=2))

    table = arena.odds(UNEVEN, second="best", noise=noise)
    assert table["expected_score"].tolist() == pytest.approx([min(score(a, b) for b in range(3)) for a in range(3)])
    assert answer(UNEVEN, first="equilibrium", second="best", noise=noise)["expected_score"] == pytest.approx(0)


@pytest.mark.parametrize("heads", ["0.2-0.8", "1/5 to 4/5", [0.2, 0.8], (Fraction(1, 5), 0.8)])
def test_a_secret_bias_is_averaged_over_its_range(heads):
    # HH beats TH with chance p squared, in 1 + 1/p flips. These are their integrals, over the width of 0.6.
    row = answer("penney", length=2, first="HH", second="TH", heads=heads, expected_length=True)
    assert (row["first_wins"], row["expected_flips"]) == pytest.approx((0.28, 1 + np.log(4) / 0.6), abs=1e-12)


def test_the_widest_range_is_still_exact():
    row = answer("penney", length=2, first="HH", second="TH", heads=[0.008, 0.992], expected_length=True)
    assert row["expected_flips"] == pytest.approx(1 + np.log(124) / 0.984, abs=1e-12)


def test_with_a_secret_bias_best_is_best_on_average():
    calls = Penney().calls
    coins = [Fraction(tick, 200) for tick in range(61, 180, 2)]  # the middles of 60 steps from 0.3 to 0.9

    def chance(call, other):
        return np.mean([float(coin_odds.chance(call, other, heads)) for heads in coins])

    worst = [min(chance(call, reply) for reply in calls if reply != call) for call in calls]
    replies = arena.odds("penney", heads="0.3-0.9", second="best")
    assert replies["first_wins"].tolist() == pytest.approx(worst, abs=1e-4)
    assert answer("penney", heads="0.3-0.9", first="best", second="best")["first"] == calls[np.argmax(worst)]


def test_blind_calls_may_be_equal_and_then_draw_with_no_flips():
    # HH meets itself, HT, TH and TT, and wins 0, 1/2, 1/4 and 1/2 of those rounds, in 0, 3, 3 and 3 flips.
    row = answer("penney", length=2, blind=True, first="HH", second="random", expected_length=True)
    assert [row[name] for name in (*OUTCOMES, "expected_flips")] == pytest.approx([5 / 16, 1 / 4, 7 / 16, 9 / 4])
    assert outcomes(CARDS, blind=True, first="RRB", second="RRB") == [0, 1, 0]
    assert len(arena.odds(CARDS, blind=True)) == 64


def test_a_blind_best_reply_is_one_call_for_the_whole_strategy_and_may_be_the_same_call():
    # Against random calls, HT and TH each gain 1/8 a round. Nothing beats HH when nine flips in ten are heads.
    row = answer("penney", length=2, blind=True, first="random", second="best")
    assert (row["second"], row["second_wins"] - row["first_wins"]) == ("HT", pytest.approx(1 / 8))
    assert answer("penney", length=2, blind=True, heads=0.9, first="HH", second="best")["second"] == "HH"


@pytest.mark.parametrize("rules", [{"game": "penney"}, {"game": "penney", "heads": "0.3-0.9"}, {"game": CARDS}])
def test_no_blind_call_beats_the_equilibrium(rules):
    table = arena.odds(blind=True, second="equilibrium", **rules)
    gains = table["first_wins"] - table["second_wins"]
    assert gains.max() == pytest.approx(0, abs=1e-8)
    assert table["equilibrium"].sum() == pytest.approx(1)
    assert gains @ table["equilibrium"] == pytest.approx(0, abs=1e-8)


@pytest.mark.parametrize(
    "question",
    [
        {"game": "rpsls", "noise": 0.3, "first": "rock", "second": "best", "best_of": 3},
        {"game": "rps", "noise": 0.2, "second": "rock", "players": 3},
        {"game": "penney", "heads": "0.1-0.9", "first": "HHH", "second": "THH"},
        {"game": "penney", "heads": "0.3-0.9", "blind": True, "first": "equilibrium"},
        {"game": "penney", "blind": True, "first": "HHH", "second": "HHH"},
        {"game": CARDS, "blind": True, "scoring": "first", "second": "best"},
    ],
    ids=str,
)
def test_a_simulation_agrees(question):
    table = arena.simulate(seed=1, trials=20_000, **question)
    assert ((table["estimate"] - table["exact"]).abs() <= 4 * table["standard_error"] + 1e-9).all()


@pytest.mark.parametrize(
    ("rules", "first", "second"),
    [
        ({"game": "rps", "noise": 0.3}, "paper", "rock"),
        ({"game": "penney", "length": 2, "blind": True, "heads": "0.05-0.95"}, "HH", "TH"),
        ({"game": "penney", "length": 2, "blind": True}, "HH", "HH"),
    ],
)
def test_rounds_played_by_the_referee_agree(rules, first, second):
    env = arena.parallel_env(rounds=1, seed=1, **rules)
    actions = {"player_0": env.moves.index(first), "player_1": env.moves.index(second)}
    scores = []
    for _ in range(3000):
        env.reset()
        scores.append(env.step(actions)[1]["player_0"])
    shares = [scores.count(score) / len(scores) for score in (1, 0, -1)]
    assert shares == pytest.approx(outcomes(first=first, second=second, **rules), abs=0.025)


@pytest.mark.parametrize(
    ("question", "phrases"),
    [
        ({"game": "rps", "noise": 0.1}, ["10% noise", "a winning gesture 81.50% (163/200) 9.25% 9.25%"]),
        ({"game": UNEVEN, "noise": 0.1}, ["allow for noise"]),
        ({"game": "penney", "blind": True}, ["can't see the call", "HTT 38.89% +0.000"]),
        ({"game": "penney", "heads": "0.2-0.8"}, ["from 20% to 80%", "best on that average", "opening is HTT"]),
    ],
)
def test_the_text_says_what_the_option_means(capsys, question, phrases):
    show_odds(parse_question(question))
    printed = " ".join(capsys.readouterr().out.split())
    assert [phrase for phrase in phrases if phrase not in printed] == []


@pytest.mark.parametrize(
    ("question", "complaint"),
    [
        ({"blind": True}, "blind is a setting of the Penney games"),
        ({"noise": 1}, "noise should be a chance"),
        ({"game": "penney", "noise": 0.1}, "noise is a setting of the hand games"),
        ({"game": "penney", "first": "equilibrium"}, "is for blind calls"),
        ({"game": "penney", "blind": True, "first": "best"}, "no best opening; write equilibrium"),
        ({"game": "penney", "blind": True, "second": "counter-sequence"}, "must see the other call"),
        ({"game": "penney", "blind": True, "length": 7}, "length can be up to 6"),
        ({"game": "penney", "heads": "0.8-0.2"}, "lowest chance first"),
        ({"game": "penney", "heads": "0.01-0.5"}, "from 0.037 to 0.963"),
        ({"game": "penney", "heads": [0.2, 0.5, 0.8]}, "or a range"),
    ],
)
def test_a_question_with_no_meaning_is_refused(question, complaint):
    with pytest.raises(arena.InputError, match=complaint):
        arena.odds(**question)
