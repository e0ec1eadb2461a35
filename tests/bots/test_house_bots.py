from collections import Counter

import pytest
from traces import rounds_of

from arena.testing import play

R, P, S = "rock", "paper", "scissors"


@pytest.mark.parametrize(
    ("bot", "script", "from_second_round"),
    [
        ("constant", [P, P, S], [R, R]),
        ("cycle", [R, R, R, R], [P, S, R]),
        ("copycat", [S, R, P], [S, R]),
        ("beat-last", [S, R, P], [R, P]),
        ("frequency", [S, S, R, R, R, P], [R, R, R, R, P]),
    ],
)
def test_the_easy_bots_do_what_their_names_say(bot, script, from_second_round):
    assert play(bot, script, game="rps").moves[1:] == from_second_round


def test_win_stay_settles_on_a_winner():
    assert play("win-stay", [R] * 6, game="rps").moves[-3:] == [P, P, P]


def test_markov_needs_a_long_enough_memory_for_a_pattern():
    script = [R, R, P, R, R, S] * 50
    late = {n: sum(play("markov", script, game="rps", params={"order": n}).outcomes[-60:]) for n in (0, 3)}
    assert late == {0: 30, 3: 60}


def test_markov_backs_off_when_its_context_is_new():
    assert play("markov", [R] * 10, game="rps", params={"order": 50}).moves[1:] == [P] * 9


def test_counter_sequence_gives_the_published_replies():
    played = play("counter-sequence", ["BBB", "BBR", "BRB", "BRR"], game="humble-nishiyama")
    assert played.moves == ["RBB", "RBB", "BBR", "BBR"]


def test_random_play_ties_a_fifth_of_rounds_and_throws_every_gesture(run):
    rounds = rounds_of(run("random", {"bot": "random", "name": "other"}, repetitions=20))
    three_deviations = 3 * (0.2 * 0.8 / len(rounds)) ** 0.5
    assert sum(r.outcome == 0 for r in rounds) / len(rounds) == pytest.approx(0.2, abs=three_deviations)
    shares = [times / len(rounds) for times in Counter(r.a for r in rounds).values()]
    assert shares == pytest.approx([0.2] * 5, abs=three_deviations)


def test_the_learners_crush_the_predictable_and_gain_nothing_from_random(run):
    table = run("frequency", "markov", "constant", "cycle", "random", repetitions=10).crosstable
    assert table.loc["frequency", "constant"] > 950
    assert table.loc["markov", "cycle"] > 950
    assert table.loc[["frequency", "markov"], "random"].abs().max() < 3 * (800 / 10) ** 0.5


@pytest.mark.parametrize(
    "settings",
    [{"game": "rps101"}, {"game": "penney", "length": 2}, {"game": "humble-nishiyama", "length": 10}],
    ids=str,
)
@pytest.mark.slow
def test_house_bots_play_the_largest_and_smallest_games_without_a_fault(run, settings):
    results = run("house", rounds=30, repetitions=1, **settings)
    assert len(results.standings) >= 4
    assert results.faults.empty
