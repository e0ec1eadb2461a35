import itertools
from pathlib import Path
from random import Random

import pytest
from arena_house.champion import Champion
from arena_house.champion.ring import Ring

from arena import HandGame, HandView
from arena.games import built_in
from arena.testing import play

RPS = built_in("rps")
# Each gesture beats those 1, 2 and 4 places behind it. That is fair, but no ordering makes it the cyclic game.
PALEY = HandGame.from_rules("paley", [f"g{(g + step) % 7} beats g{g}" for g in range(7) for step in (1, 2, 4)])


def score_against(opponent, game=RPS, rounds=300):
    """Champion's net score. The opponent is given champion's view, and champion itself once it has moved."""
    champion, view = Champion(), HandView(game, rounds, Random(1))
    for view.round in range(rounds):
        mine = champion.move(view)
        theirs = opponent(view, champion)
        view.mine.append(mine)
        view.theirs.append(theirs)
        view.score += view.payoff(mine, theirs)
    return view.score


def beat_last(view, _):
    return view.counters(view.mine[-1])[0] if view.mine else view.gestures[0]


@pytest.mark.parametrize("name", ["rps", "rpsls", "rps9", "rps101"])
def test_in_a_cyclic_game_each_gesture_beats_the_half_of_the_ring_behind_it(name):
    view = HandView(built_in(name), 1, Random(0))
    ring = Ring(view).gestures
    assert sorted(ring) == sorted(view.gestures)
    for place, step in itertools.product(range(len(ring)), range(1, len(ring) // 2 + 1)):
        assert view.payoff(ring[place], ring[place - step]) == 1


@pytest.mark.parametrize("game", [RPS, built_in("rpsls"), PALEY, built_in("rps25")], ids=lambda game: game.name)
def test_it_learns_to_beat_a_bot_that_answers_its_last_throw_under_any_fair_rules(game):
    assert score_against(beat_last, game, rounds=200) > 150


def test_it_needs_only_a_few_rounds_to_read_a_constant_among_101_gestures():
    assert score_against(lambda view, _: view.gestures[50], built_in("rps101"), rounds=15) > 8


def test_it_wins_nearly_every_repeat_of_a_long_random_sequence():
    script = Random(2).choices(RPS.gestures, k=60) * 5
    assert sum(play("champion", script, game="rps").outcomes[-120:]) > 110


def test_it_takes_most_of_what_a_small_bias_offers():
    # Paper wins 0.45 - 0.25 a round against these odds, so 400 in all, give or take 37.
    script = Random(3).choices(["rock", "paper", "scissors"], [45, 30, 25], k=2000)
    assert play("champion", script, game="rps").score > 250


def test_it_catches_up_soon_after_the_opponent_changes_strategy():
    script = ["rock"] * 200 + ["scissors", "paper"] * 30
    assert play("champion", script, game="rps").outcomes[-40:] == [1] * 40


def test_it_retreats_to_random_play_from_an_opponent_that_knows_its_every_plan():
    def mind_reader(view, champion):
        return view.counters(champion.ring.gestures[champion.judge.plan])[0]

    # Without the retreat it would lose all 1,000 rounds. Random play has a standard deviation of 26.
    assert score_against(mind_reader, rounds=1000) > -100


def test_one_seed_gives_the_same_moves_and_another_gives_others():
    script = Random(4).choices(RPS.gestures, k=60)
    first, again, other = (play("champion", script, game="rps", seed=seed).moves for seed in (1, 1, 2))
    assert first == again != other


def test_it_still_recalls_a_sequence_once_its_oldest_rounds_are_forgotten(monkeypatch):
    monkeypatch.setattr("arena_house.champion.experts.SEARCHED_ROUNDS", 50)
    script = Random(5).choices(RPS.gestures, k=30) * 10
    assert score_against(lambda view, _: script[view.round]) > 220


def test_it_beats_every_other_house_bot_but_random_at_rpsls(run):
    results = run("house", gauntlet="champion", repetitions=1, trusted=True)
    assert results.faults.empty
    assert results.crosstable.loc["champion"].drop(["champion", "random"]).min() > 57


def test_it_plays_the_same_in_the_sandbox(run):
    isolated, trusted = (run("champion", "markov", rounds=100, trusted=trusted) for trusted in (False, True))
    assert isolated.faults.empty
    assert isolated.matches.equals(trusted.matches)


def test_it_beats_a_bot_that_follows_whichever_history_matcher_has_done_best_lately(run):
    partner = {"bot": f"{Path(__file__).parents[2]}/benchmarks/sparring.py:Switcher", "name": "partner"}
    partner |= {"params": {"limits": [30], "rules": ["0.9"]}}
    assert run("champion", partner, game="rps", repetitions=1, trusted=True).crosstable.loc["champion", "partner"] > 200
