from pathlib import Path

import pytest

import arena
from arena import simulate
from arena.probability.parsing import parse_question
from arena.probability.printing import bar_chart, show_odds, show_simulation


@pytest.mark.parametrize(
    ("given", "phrases"),
    [
        ({}, ["lizard lose win lose tie win", "ties 20.00%", "3 3.125"]),
        ({"game": "rps101"}, ["Each gesture beats 50", "ties 0.99%"]),
        ({"game": "penney", "expected_length": True}, ["HHH THH 12.50% 0.00% 87.50% 7.000", "opening is HTH"]),
        ({"game": "penney", "length": 7}, ["wins 33.67%", "add --second best"]),
        ({"game": "humble-nishiyama"}, ["BRB BBR 11.61% 8.28% 80.11%"]),
        ({"game": "penney", "first": "HHH", "second": "best"}, ["Second: THH", "second wins 87.50%"]),
        ({"game": "penney", "length": 2, "first": "HH", "second": "TH", "heads": 0.001}, ["first wins <0.01%"]),
        ({"game": "rps", "players": 3, "second": "rock"}, ["never ends 50.00%", "average rounds endless"]),
    ],
)
def test_odds_read_plainly_in_eighty_columns(capsys, given, phrases):
    show_odds(parse_question(given))
    printed = capsys.readouterr().out
    assert max(map(len, printed.splitlines())) <= 80
    assert [phrase for phrase in phrases if phrase not in " ".join(printed.split())] == []


def test_a_simulation_says_its_seed_and_when_there_is_no_exact_value(capsys):
    question = parse_question({"game": "rps101", "players": 5}, simulated=True)
    show_simulation(question, simulate("rps101", players=5, trials=100, seed="owl"))
    printed = capsys.readouterr().out
    assert "100 trials, seed owl" in printed
    assert "exact values are left out" in printed


def test_the_chart_sets_simulated_bars_beside_hatched_exact_ones():
    question = parse_question({"first": "lizard"}, simulated=True)
    bars = bar_chart(question, simulate(first="lizard", trials=50_000, seed=1)).axes[0].patches
    assert [bar.get_height() for bar in bars] == pytest.approx([40, 20, 40] * 2, abs=1)
    assert [bool(bar.get_hatch()) for bar in bars] == [False] * 3 + [True] * 3


def test_dollars_in_a_gestures_name_are_not_read_as_a_formula(write):
    rules = write("money.txt", "$^$ buys ninja\nninja disarms hunter\nhunter shoots $^$")
    arena.simulate(rules, first="$^$", trials=10, chart="bars.svg")
    assert "First: $^$" in Path("bars.svg").read_text(encoding="utf-8")
