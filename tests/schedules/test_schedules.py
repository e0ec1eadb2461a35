import itertools
from collections import Counter
from dataclasses import replace
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.games import MatchRules, built_in
from arena.records import Event, Ranking, StagePairings
from arena.schedules import pairings, schedule_of
from arena.schedules.interface import pairings_in
from arena.schedules.tally import outcomes_of


def event_of(size, schedule, **options):
    return Event("e", None, 1, Ranking(), tuple(f"{number:02}" for number in range(1, size + 1)), schedule, **options)


def play(event, score_of):
    """Play an adaptive event in which `score_of(a, b)` decides each fixture's one match."""
    schedule, matches = schedule_of(event), []
    chart = StagePairings(schedule.entry_order(event, event.field, str.encode))
    while stage := schedule.next_stage(event, chart, outcomes_of(matches)):
        chart = replace(chart, stages=(*chart.stages, stage))
        for a, b in pairings_in(stage):
            score = score_of(a, b)
            matches.append((a, b, score, (score > 5) - (score < -5), None, None))
    assert len(matches) == schedule.fixtures(event)
    return chart, schedule.table(event, chart, outcomes_of(matches))


@given(st.integers(2, 25))
def test_a_round_robin_has_every_pairing_once_and_nobody_twice_in_a_stage(size):
    event = event_of(size, "round-robin")
    assert sorted(pairings(event, StagePairings())) == list(itertools.combinations(event.field, 2))
    for stage in schedule_of(event).stages(event, StagePairings()):
        assert len({bot for bout in stage for bot in bout}) == size - size % 2


@pytest.mark.parametrize("size", range(2, 34))
def test_the_longest_swiss_never_repeats_a_pairing_or_a_bye(size):
    for seed in range(8):
        luck = Random(seed)
        chart, table = play(event_of(size, "swiss", stages=99), lambda a, b, luck=luck: luck.randint(-20, 20))
        assert len(chart.stages) == size // 2
        assert max(Counter(frozenset(bout) for stage in chart.stages for bout in stage).values()) == 1
        assert {line.played + line.byes for line in table} == {size // 2}


def test_a_swiss_pairs_leaders_together_and_breaks_ties_by_the_opponents_points():
    chart, table = play(event_of(5, "swiss"), lambda a, b: 10)
    assert chart.stages == ((("01", "02"), ("03", "04"), ("05", None)), (("01", "03"), ("05", "02"), ("04", None)))
    # 02 and 03 met opponents with 7 points, and 04 and 05 had byes.
    lines = [(line.rank, line.bot, line.points, line.opponents_points) for line in table]
    assert lines == [(1, "01", 6, 6), (2, "02", 3, 7), (2, "03", 3, 7), (4, "04", 1, 3), (4, "05", 1, 3)]


def test_a_bye_gives_no_lead_in_a_swiss_where_every_match_is_drawn():
    _, table = play(event_of(7, "swiss"), lambda a, b: 1)
    assert ({line.points for line in table}, sum(line.byes for line in table)) == ({3}, 3)


def test_a_knockout_gives_its_byes_to_the_top_seeds_and_keeps_the_first_two_apart():
    chart, table = play(event_of(9, "knockout", top=6), lambda a, b: 10)
    assert chart.stages == (
        (("01", None), ("04", "05"), ("02", None), ("03", "06")),
        (("01", "04"), ("02", "03")),
        (("01", "02"),),
    )
    assert [(line.bot, line.rank) for line in table] == list(zip(chart.order, [1, 2, 3, 3, 5, 5], strict=True))


@pytest.mark.parametrize(("score", "champion"), [(-9, "02"), (-1, "02"), (0, "01")])
def test_a_knockout_tie_goes_by_wins_then_score_then_seed(score, champion):
    assert play(event_of(2, "knockout"), lambda a, b: score)[1][0].bot == champion


def test_more_matches_won_count_before_a_better_score():
    event, matches = event_of(2, "knockout"), [("01", "02", 90, 1, None, None), *[("01", "02", -9, -1, None, None)] * 2]
    assert schedule_of(event).decide(event, ("01", "02"), outcomes_of(matches)) == ("02", "wins")


@pytest.mark.parametrize(
    ("scores", "decision"),
    [
        ([-60, 20, -30, 5, -10, 25], ("01", "seed")),
        ([-1] * 5, ("01", "seed")),
        ([-300] * 9 + [1000], ("02", "wins")),
        ([-1000, -400, -700, -900], ("02", "score")),
        ([-1000, 300], ("01", "seed")),
        ([-900], ("02", "score")),
    ],
)
def test_a_final_goes_to_the_higher_seed_unless_a_lead_is_beyond_luck(scores, decision):
    event = replace(event_of(2, "knockout"), rules=MatchRules.fixed(built_in("rpsls")), beyond_luck=True)
    matches = [("01", "02", score, event.rules.verdict(score), None, None) for score in scores]
    assert schedule_of(event).decide(event, ("01", "02"), outcomes_of(matches)) == decision
