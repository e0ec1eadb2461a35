import pytest

from arena.probability.match_lengths import spans
from arena.probability.parsing import parse_question


def chances(**given):
    return {span.label: span.chance for span in spans(parse_question(given))}


def test_best_of_three_agrees_with_a_hand_calculation():
    # A round is decisive 4/5 of the time, and half of all matches need a third decisive round.
    found = chances(best_of=3)
    assert found["2"] == pytest.approx(0.8**2 / 2)
    assert found["3"] == pytest.approx((2 * 0.2 * 0.8**2 + 0.8**3) / 2)


def test_a_match_with_no_ties_has_a_longest_length():
    assert chances(game="rps", best_of=3, first="rock", second="paper,scissors") == pytest.approx({"2": 0.5, "3": 0.5})


def test_rare_ties_are_not_hidden_in_one_bar():
    found = chances(best_of=1, first="rock", second="paper=999,rock")
    assert found == pytest.approx({"1": 0.999, "2 or more": 0.001})


@pytest.mark.parametrize("best_of", [1, 7, 101, 9999])
def test_ten_spans_or_fewer_hold_every_match(best_of):
    found = chances(best_of=best_of)
    assert 1 < len(found) <= 10
    assert sum(found.values()) == pytest.approx(1)
