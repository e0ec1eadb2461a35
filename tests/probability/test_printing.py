import pytest

from arena.probability.parsing import parse_question
from arena.probability.printing import show_odds


@pytest.mark.parametrize(
    ("given", "phrases"),
    [
        ({}, ["lizard lose win lose tie win", "ties 20.00% (1/5)", "3 3.125 (25/8)"]),
        ({"game": "rps101"}, ["Each gesture beats 50", "ties 0.99%"]),
        (
            {"game": "penney", "expected_length": True},
            ["HHH THH 12.50% (1/8) 0.00% 87.50% (7/8) 7.000", "opening is HTH"],
        ),
        ({"game": "penney", "length": 7}, ["wins 33.67% (33/98)", "add --second best"]),
        ({"game": "humble-nishiyama"}, ["BRB BBR 11.61% 8.28% 80.11%"]),
        ({"game": "penney", "first": "HHH", "second": "best"}, ["Second: THH", "second wins 87.50% (7/8)"]),
        ({"game": "penney", "length": 2, "first": "HH", "second": "TH", "heads": 0.001}, ["first wins <0.01%"]),
        ({"game": "rps", "players": 3, "second": "rock"}, ["never ends 50.00%", "average rounds endless"]),
    ],
)
def test_odds_read_plainly_in_eighty_columns(capsys, given, phrases):
    show_odds(parse_question(given))
    printed = capsys.readouterr().out
    assert max(map(len, printed.splitlines())) <= 80
    assert [phrase for phrase in phrases if phrase not in " ".join(printed.split())] == []
