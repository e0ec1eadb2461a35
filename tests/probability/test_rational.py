from fractions import Fraction

import pytest

from arena.probability.parsing import parse_question
from arena.probability.printing import show_odds
from arena.probability.questions import exact
from arena.probability.rational import fractions_of


def fractions(**given):
    question = parse_question(given)
    return fractions_of(question, exact(question))


@pytest.mark.parametrize(
    ("given", "measure", "expected"),
    [
        # The mean of Conway's 7/8, 3/4, 2/3 and 2/3.
        ({"game": "penney", "first": "random", "second": "counter-sequence"}, "second_wins", "71/96"),
        # HHH wins only if the first three flips are heads.
        ({"game": "penney", "first": "HHH", "second": "THH", "heads": "1/3"}, "first_wins", "1/27"),
        # HH and HT both end one flip after the first head, which takes 5/3 flips.
        ({"game": "penney", "length": 2, "first": "HH", "second": "HT", "heads": 0.6}, "expected_flips", "8/3"),
        ({"game": "penney", "blind": True, "first": "random", "second": "random"}, "draw", "1/8"),
        # 5/2 decisive rounds, of 5/4 throws each.
        ({"best_of": 3}, "expected_rounds", "25/8"),
        # These two are worked by hand in test_hand_odds.py.
        ({"game": "rps", "best_of": 3, "first": "rock", "second": "rock,paper,scissors=2"}, "first_wins", "20/27"),
        ({"game": "rps", "players": 3}, "expected_rounds", "9/4"),
        # Both throws stay, 0.9 x 0.9, or both change and the first still wins, 2 x 0.05 x 0.05.
        ({"game": "rps", "first": "paper", "second": "rock", "noise": 0.1}, "first_wins", "163/200"),
    ],
)
def test_fractions_agree_with_hand_calculations(given, measure, expected):
    assert fractions(**given)[0][measure] == Fraction(expected)


@pytest.mark.parametrize(("length", "chance"), [(3, "1/3"), (4, "5/14"), (5, "9/26"), (6, "17/50"), (7, "33/98")])
def test_the_best_opening_has_its_known_chance(length, chance):
    assert fractions(game="penney", length=length, first="best", second="best")[0]["first_wins"] == Fraction(chance)


@pytest.mark.parametrize(
    "given",
    [
        {"game": "penney", "second": "random", "heads": 0.3, "expected_length": True},
        {"game": "penney", "first": "random", "blind": True, "expected_length": True},
        {"first": "rock=3,spock", "second": "paper,lizard=2,rock", "players": 4},
        {"first": "rock=3,spock", "second": "paper,lizard=2,rock", "best_of": 7, "noise": 0.2},
    ],
)
def test_fractions_and_decimals_are_the_same_numbers(given):
    rows = exact(parse_question(given)).drop(columns=["first", "second", "equilibrium"], errors="ignore")
    for row, found in zip(rows.to_dict("records"), fractions(**given), strict=True):
        assert {name: float(found[name]) for name in row} == pytest.approx(row)


@pytest.mark.parametrize(
    "given",
    [
        {"game": "penney", "first": "HHH", "second": "THH", "heads": "0.500000000000001"},
        {"game": "rps", "first": "rock", "second": "paper,scissors", "noise": 1e-15},
        # Each wins half of the decks, less the few in which neither call comes up.
        {"game": "humble-nishiyama", "scoring": "first", "first": "BBR", "second": "RRB"},
    ],
)
def test_a_chance_that_is_only_near_a_small_fraction_is_shown_without_one(capsys, given):
    show_odds(parse_question(given))
    assert "/" not in capsys.readouterr().out
