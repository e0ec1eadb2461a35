import subprocess
import sys
import tracemalloc
from fractions import Fraction
from itertools import permutations
from pathlib import Path

import pytest

import arena
from arena.games.penney import Penney, coin_odds

CARDS = "humble-nishiyama"
OUTCOMES = ["first_wins", "draw", "second_wins"]


def simulated(game="rpsls", **settings):
    return arena.simulate(game, **{"seed": 1, "trials": 40_000} | settings).set_index("measure")


def test_a_table_has_every_ordered_pair_and_the_published_figures():
    table = arena.odds(CARDS)
    assert list(table.columns) == ["first", "second", *OUTCOMES]
    table = table.set_index(["first", "second"])
    assert sorted(table.index) == sorted(permutations(["RRR", "RRB", "RBR", "RBB", "BRR", "BRB", "BBR", "BBB"], 2))
    # Humble and Nishiyama's table.
    assert list(table.loc["BRB", "BBR"]) == pytest.approx([0.1161, 0.0828, 0.8011], abs=6e-5)


def test_a_hand_games_table_is_by_gesture_and_may_come_from_a_rules_file(write):
    table = arena.odds(Path(write("forest.txt", "bear mauls ninja\nninja disarms hunter\nhunter shoots bear")))
    assert len(table) == 9
    assert table[table["first"] == "bear"].to_numpy().tolist() == [
        ["bear", "bear", 0, 1, 0],
        ["bear", "ninja", 1, 0, 0],
        ["bear", "hunter", 0, 0, 1],
    ]


def test_best_of_three_at_rpsls_takes_three_and_an_eighth_rounds():
    # 2.5 decisive rounds, each of 5/4 throws.
    assert arena.odds(best_of=3).iloc[0].tolist()[2:] == pytest.approx([0.5, 0, 0.5, 0.2, 3.125])


@pytest.mark.parametrize("heads", [0.6, "0.6", "3/5", Fraction(3, 5)])
def test_a_coins_bias_is_a_decimal_or_a_fraction(heads):
    # HH beats TH only by coming at once. Either ends at the first head after the first flip: 1 + 1/p flips.
    table = arena.odds("penney", length=2, first="hh", second="TH", heads=heads, expected_length=True)
    assert table.iloc[0].tolist()[2:] == pytest.approx([0.36, 0, 0.64, 1 + 1 / 0.6])


def test_with_a_biased_coin_the_best_reply_is_the_best_of_all_calls():
    calls, heads = Penney(length=4).calls, Fraction(4, 5)
    table = arena.odds("penney", length=4, heads=heads, second="best")
    best = [float(max(coin_odds.chance(reply, call, heads) for reply in calls if reply != call)) for call in calls]
    assert table["second_wins"].tolist() == pytest.approx(best)
    assert any(row.second[1:] != row.first[:-1] for row in table.itertuples())
    opening = arena.odds("penney", length=4, heads=heads, first="best", second="best")
    assert opening["second_wins"].item() == pytest.approx(min(best))


@pytest.mark.parametrize(("length", "chance"), [(3, 1 / 3), (4, 5 / 14), (5, 9 / 26), (6, 17 / 50), (7, 33 / 98)])
def test_the_best_opening_with_a_fair_coin_has_its_known_chance(length, chance):
    assert arena.odds("penney", length=length, first="best", second="best")["first_wins"].item() == pytest.approx(
        chance
    )


def test_the_best_gesture_depends_on_whether_ties_are_replayed():
    # Against 60% rock, 12% paper, 28% scissors: paper nets 0.32 of 0.88 decisive, and rock 0.16 of 0.40.
    weights = {"rock": 60, "paper": 12, "scissors": 28}
    assert arena.odds("rps", first=weights, second="best")["second"].item() == "paper"
    assert arena.odds("rps", first=weights, second="best", best_of=1)["second"].item() == "rock"


def test_a_random_side_is_averaged_over_the_calls_that_it_may_make():
    # HH beats HT, TH and TT with chances 1/2, 1/4 and 1/2.
    table = arena.odds("penney", length=2, first="random").set_index("second")
    assert table.loc["HH"].tolist() == ["random", pytest.approx(7 / 12), 0, pytest.approx(5 / 12)]


@pytest.mark.parametrize(
    ("game", "settings", "expected"),
    [
        ("rpsls", {"first": "lizard"}, dict(zip(OUTCOMES, (0.4, 0.2, 0.4), strict=True))),
        ("rpsls", {"first": "lizard", "second": "rock,paper,lizard,spock"}, {"first_wins": 0.5, "draw": 0.25}),
        ("rpsls", {"best_of": 3}, {"first_wins": 0.5, "tie": 0.2, "expected_rounds": 3.125}),
        ("rps", {"players": 3}, {"first_wins": 1 / 3, "tie": 2 / 3, "expected_rounds": 2.25}),
        ("rps", {"players": 3, "second": "rock"}, {"first_wins": 0.5, "draw": 0.5}),
        ("rps", {"best_of": 3, "first": "rock", "second": "rock"}, {"draw": 1}),
        ("penney", {}, {"first_wins": 0.5, "second_wins": 0.5}),
        ("penney", {"second": "counter-sequence"}, {"second_wins": 0.7396}),
        ("penney", {"length": 2, "first": "HH", "second": "TH", "heads": 0.6}, {"expected_flips": 8 / 3}),
        (CARDS, {"second": "counter-sequence", "scoring": "first"}, {"second_wins": 0.7434}),
        (CARDS, {"second": "counter-sequence", "scoring": "tricks"}, {"second_wins": 0.9035}),
        (CARDS, {"second": "counter-sequence", "scoring": "cards"}, {"second_wins": 0.9541}),
        (CARDS, {"length": 10, "second": "best", "first": "best", "scoring": "first"}, {}),
        ("rps7", {"players": 6, "first": "rock=3,g6", "second": "spock=1/2,paper,g7"}, {}),
    ],
)
def test_estimates_fall_beside_exact_values_that_are_known(game, settings, expected):
    table = simulated(game, **settings)
    assert {name: table["exact"][name] for name in expected} == pytest.approx(expected, abs=6e-5)
    assert ((table["estimate"] - table["exact"]).abs() <= 4 * table["standard_error"] + 1e-4).all()


def test_random_calls_are_level_even_where_the_exact_value_is_out_of_reach():
    table = simulated(CARDS, length=10)
    assert table["exact"].isna().all()
    assert table["estimate"]["first_wins"] == pytest.approx(table["estimate"]["second_wins"], abs=0.006)


def test_the_standard_error_is_that_of_a_binomial_share():
    error = simulated(first="lizard")["standard_error"]["first_wins"]
    assert error == pytest.approx((0.4 * 0.6 / 40_000) ** 0.5, rel=0.01)


def test_the_recorded_seed_repeats_a_run_and_another_does_not():
    table = arena.simulate(best_of=5, trials=2000)
    assert table.equals(arena.simulate(best_of=5, trials=2000, seed=table.attrs["seed"]))
    assert not simulated(seed=1).equals(simulated(seed=2))
    assert simulated(seed=1).equals(simulated(seed="1"))


def test_memory_does_not_grow_with_the_trials():
    def peak(trials):
        tracemalloc.start()
        try:
            simulated(trials=trials)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(1_000_000) < 1.5 * peak(100_000)


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"game": "peney"}, 'did you mean "penney"'),
        ({"length": 3}, "length is a setting of the Penney games"),
        ({"game": CARDS, "heads": 0.6}, "heads is a setting of penney"),
        ({"game": "penney", "players": 3}, "players is a setting of the hand games"),
        ({"game": "penney", "length": 11}, "length must be from 2 to 10"),
        ({"game": "penney", "scoring": "tricks"}, "no scoring"),
        ({"game": "penney", "heads": 1}, "heads should be a chance"),
        ({"game": "penney", "heads": "1/0"}, "heads should be a chance"),
        ({"game": "penney", "heads": "nan"}, "heads should be a chance"),
        ({"game": "penney", "first": "HHHH"}, "change the call or set length"),
        ({"game": "penney", "first": "RRB"}, "write 3 of H and T"),
        ({"game": "penney", "first": "HHT", "second": "hht"}, "may not repeat"),
        ({"first": "lizzard"}, 'did you mean "lizard"'),
        ({"first": "rock=-1"}, "the weight of rock"),
        ({"first": {"rock": 0}}, "at least one gesture"),
        ({"first": "rock,rock"}, "listed twice"),
        ({"best_of": 4}, "odd number"),
        ({"players": 1}, "players should be greater than or equal to 2"),
        ({"players": 3, "best_of": 3}, "for two players"),
        ({"players": 3, "second": "best"}, "for two players"),
    ],
)
@pytest.mark.parametrize("function", ["odds", "simulate"])
def test_a_bad_question_is_explained(function, settings, complaint):
    with pytest.raises(arena.InputError, match=complaint):
        getattr(arena, function)(**settings)


@pytest.mark.parametrize(
    ("function", "settings", "complaint"),
    [
        ("odds", {"game": "rps101", "players": 4}, "stop at 3 players"),
        ("simulate", {"game": "penney", "length": 10, "heads": 0.01}, "limit is 20,000"),
        ("simulate", {"first": "rock", "second": "rock=1e9,paper", "best_of": 1}, "limit is 20,000"),
        ("simulate", {"first": "spock", "second": "rock=1e9,paper", "players": 3}, "limit is 20,000"),
        ("simulate", {"trials": 0}, "trials should be greater"),
        ("simulate", {"chart": "bars.txt"}, "ends in .png"),
        ("simulate", {"chart": "nowhere/bars.png"}, "no folder"),
    ],
)
def test_what_cannot_finish_is_refused_at_the_start(function, settings, complaint):
    with pytest.raises(arena.InputError, match=complaint):
        getattr(arena, function)(**settings)


def test_the_games_and_the_commands_help_load_without_numpy():
    program = "import sys, arena.games, arena.cli; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
