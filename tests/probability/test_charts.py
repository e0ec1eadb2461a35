from pathlib import Path

import pytest
from matplotlib.image import imread

import arena
from arena.api.odds import simulate_questions
from arena.probability import charts
from arena.probability.comparison import parse_questions
from arena.probability.parsing import parse_question

CARDS = "humble-nishiyama"


def simulated(games=(), seconds=(), **given):
    questions = parse_questions(given, games, seconds)
    return charts.of_simulations(simulate_questions(questions, 50_000, 1, None, progress=False)).axes[0]


def exact(**given):
    return charts.of_odds(parse_question(given)).axes[0]


def heights(axes):
    return [bar.get_height() for bar in axes.patches]


def texts(axes):
    return [text.get_text() for text in axes.texts]


def names(axes):
    return [label.get_text() for label in axes.get_xticklabels()]


def boxed(axes):
    """The first move and the reply of each marked cell, with the cell's text."""
    moves = names(axes)
    cells = {text.get_position(): text.get_text() for text in axes.texts}
    places = [tuple(map(round, box.get_center())) for box in axes.patches]
    return {(moves[row], moves[column]): cells[column, row] for column, row in places}


def test_simulated_bars_stand_beside_hatched_exact_ones():
    axes = simulated(first="lizard")
    assert heights(axes) == pytest.approx([0.4, 0.2, 0.4] * 2, abs=0.01)
    assert [bool(bar.get_hatch()) for bar in axes.patches] == [False] * 3 + [True] * 3


def test_strategies_are_compared_by_the_second_players_wins():
    axes = simulated(["penney"], ["random", "counter-sequence"])
    assert names(axes) == ["random", "counter-sequence"]
    assert heights(axes) == pytest.approx([0.5, 0.7396] * 2, abs=0.01)
    assert {"73.96%", "(71/96)"} <= set(texts(axes))


@pytest.mark.parametrize(("scoring", "wins"), [("first", "74.34%"), ("tricks", "90.35%"), ("cards", "95.41%")])
def test_the_rules_wins_with_cards_are_those_counted_over_every_deck(scoring, wins):
    assert wins in texts(simulated([CARDS], ["random", "counter-sequence"], scoring=scoring))


def test_hand_games_are_compared_by_their_ties():
    assert heights(simulated(["rps", "rpsls", "rps7"])) == pytest.approx([1 / 3, 1 / 5, 1 / 7] * 2, abs=0.01)


def test_best_of_matches_in_several_games_are_compared_by_their_average_length():
    assert heights(simulated(["rps", "rpsls"], best_of=3)) == pytest.approx([15 / 4, 25 / 8] * 2, abs=0.03)


def test_a_best_of_match_shows_its_lengths():
    axes = simulated(best_of=3)
    assert names(axes) == ["2", "3", "4", "5", "6", "7 or more"]
    assert heights(axes) == pytest.approx([0.32, 0.384, 0.192, 0.072, 0.023, 0.009] * 2, abs=0.01)
    assert "(8/25)" in texts(axes)
    assert "3.125 (25/8)" in axes.get_xlabel()


def test_a_match_that_never_ends_shows_its_outcomes():
    assert names(simulated(seconds=["rock"], first="rock", best_of=3)) == ["first wins", "never ends", "second wins"]


def test_figures_stay_under_the_subtitle_when_long_names_take_the_room():
    axes = simulated(["penney", CARDS], ["random", "counter-sequence"], scoring="first")
    axes.figure.draw_without_rendering()
    assert max(text.get_window_extent().y1 for text in axes.texts) < axes.title.get_window_extent().y0


def test_the_heat_map_marks_conways_best_replies():
    marked = boxed(exact(game="penney"))
    assert len(marked) == 8
    assert marked["HHH", "THH"] == "87.50%\n7/8"
    assert marked["HHT", "THH"] == "75.00%\n3/4"
    assert marked["HTH", "HHT"] == marked["HTT", "HHT"] == "66.67%\n2/3"


def test_the_heat_map_of_cards_agrees_with_humble_and_nishiyamas_table():
    published = {("BBB", "RBB"): "99.49%", ("BBR", "RBB"): "93.54%", ("BRB", "BBR"): "80.11%", ("BRR", "BBR"): "88.29%"}
    assert published.items() <= boxed(exact(game=CARDS)).items()


def test_the_heat_map_marks_the_best_reply_where_the_rule_misses_it():
    assert boxed(exact(game=CARDS, scoring="cards"))["BRB", "RRB"] == "91.77%"


def test_the_heat_map_marks_both_gestures_that_beat_rock():
    assert [reply for first, reply in boxed(exact()) if first == "rock"] == ["paper", "spock"]


def test_the_odds_of_one_pair_or_one_side_are_bars():
    assert heights(exact(game="penney", first="HHH", second="THH")) == pytest.approx([1 / 8, 0, 7 / 8])
    assert heights(exact(game="penney", second="best"))[:4] == pytest.approx([7 / 8, 3 / 4, 2 / 3, 2 / 3])


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        ({"game": "penney", "length": 7}, "room for 64 gestures or calls"),
        ({"game": "rps101"}, "room for 64 gestures or calls"),
        ({"game": "penney", "length": 4, "second": "best"}, "room for 10 side by side, and this has 16"),
    ],
)
def test_a_chart_that_could_not_be_read_is_refused(given, complaint):
    with pytest.raises(arena.InputError, match=complaint):
        exact(**given)


def test_a_png_fills_a_slide():
    arena.simulate(trials=10, chart="bars.png")
    assert imread("bars.png").shape[:2] == (720, 1280)


def test_dollars_in_a_gestures_name_are_not_read_as_a_formula(write):
    rules = write("money.txt", "$^$ buys ninja\nninja disarms hunter\nhunter shoots $^$")
    arena.simulate(rules, first="$^$", trials=10, chart="bars.svg")
    assert "First: $^$" in Path("bars.svg").read_text(encoding="utf-8")
    for axes in (exact(game=rules), simulated([rules], ["$^$", "ninja"])):
        charts.save(axes.figure, Path("names.svg"))
        assert ">$^$<" in Path("names.svg").read_text(encoding="utf-8")
