import itertools
import json
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.games import MatchRules, RulesError, built_in, from_record, to_record
from arena.games.hand import HandGame

VERBS = [
    "Scissors cuts paper", "Paper covers rock", "Rock crushes lizard", "Lizard poisons spock", "Spock smashes scissors",
    "Scissors decapitates lizard", "Lizard eats paper", "Paper disproves spock", "Spock vaporizes rock",
    "Rock crushes scissors",
]  # fmt: skip


@pytest.mark.parametrize("name", ["rpsls", "rps7", "rps101"])
def test_the_classic_five_keep_their_ten_rules(name):
    game = built_in(name)
    for sentence in VERBS:
        winner, _, loser = sentence.lower().split()
        assert (game.outcome(winner, loser), game.tell(loser, winner)) == (1, sentence)


@pytest.mark.parametrize("size", range(3, 102, 2))
def test_every_generated_game_is_fair_and_zero_sum(size):
    game = built_in(f"rps{size}")
    assert len(set(game.gestures)) == size
    for a in game.gestures:
        assert sorted(game.payoffs[a].values()) == [-1] * (size // 2) + [0] + [1] * (size // 2)
        assert all(game.outcome(a, b) == -game.outcome(b, a) for b in game.gestures)


@given(st.integers(3, 5).flatmap(lambda n: st.tuples(st.just(n), st.lists(st.booleans(), min_size=10, max_size=10))))
def test_complete_rules_are_accepted_exactly_when_everyone_wins_equally_often(drawn):
    size, flips = drawn
    pairs = [p[::-1] if flip else p for p, flip in zip(itertools.combinations("abcde"[:size], 2), flips, strict=False)]
    fair = len({sum(winner == g for winner, _ in pairs) for g in "abcde"[:size]}) == 1
    try:
        HandGame.from_rules("g", [f"{a} beats {b}" for a, b in pairs])
    except RulesError:
        assert not fair
    else:
        assert fair


@pytest.mark.parametrize(
    ("rules", "complaint"),
    [
        (["a hits b", "b hits c"], "between a and c"),
        (["a hits b", "b hits c", "a hits c"], 'a beats 2 of the others and c beats 0; try reversing "a hits c"'),
        (["a hits b", "b hits c", "c hits a", "b bites a"], "b and a have two rules"),
        (["a hits a", "b hits c"], "a can't beat itself"),
        (["a b"], 'can\'t read the rule "a b"'),
        ([], "3 to 101 gestures"),
    ],
)
def test_bad_rules_are_refused_by_name(rules, complaint):
    with pytest.raises(RulesError, match=complaint):
        HandGame.from_rules("g", rules)


@pytest.mark.parametrize("name", ["rps4", "rps1", "rps103"])
def test_even_and_oversized_games_are_refused(name):
    with pytest.raises(RulesError, match="odd number"):
        built_in(name)


@pytest.mark.parametrize(("name", "margin"), [("rpsls", 57), ("rps", 52), ("penney", 20)])
def test_the_default_draw_margin_is_two_standard_deviations(name, margin):
    rules = MatchRules.fixed(built_in(name))
    assert [rules.verdict(score) for score in (-margin - 1, -margin, margin, margin + 1)] == [-1, 0, 0, 1]


@pytest.mark.parametrize("name", ["rpsls", "penney", "humble-nishiyama"])
def test_a_game_survives_being_stored(name):
    assert from_record(json.loads(json.dumps(to_record(built_in(name))))) == built_in(name)


@pytest.mark.parametrize(
    ("ask", "named"),
    [
        (lambda view: view.counters("stone"), "'stone'"),
        (lambda view: view.counters(["rock"]), r"\['rock'\]"),
        (lambda view: view.payoff("rock", None), "None"),
        (lambda view: view.payoff("stone", "rock"), "'stone'"),
    ],
)
def test_a_view_names_what_is_not_a_gesture(ask, named):
    with pytest.raises(ValueError, match=f"{named} is not one of view.gestures"):
        ask(built_in("rps").view(10, Random(0)))
