"""From made-up matches to marks. The expected values are worked out by hand from docs/reference/rubrics.md."""

import pytest

from arena.errors import InputError
from arena.games import MatchRules, built_in
from arena.grading import grading_matches, mark_lines
from arena.grading.evidence import line_for_rank
from arena.grading.reading_scores import scores_of
from arena.grading.rubric import NAMED_RUBRICS, Rubric
from arena.records import Entrant, Event, Limits, Origin, Program, Ranking, Tournament
from arena.store.reading import MatchRow
from arena.students_in_results import Place

ADA = Entrant("ada", Program("ada.py", (("ada.py", b""),)), Origin("ada.py"))


def plan(rubric, games=("rpsls",), rounds=1000):
    events = tuple(Event(game, MatchRules.fixed(built_in(game), rounds), 10, Ranking(), ("ada",)) for game in games)
    return grading_matches.plan(Tournament("night", "1", Limits(), events, (ADA,), marking_seed="1"), [ADA], rubric)


def lines_for(rubric, each_match, faults=0, games=("rpsls",)):
    """Ada's lines, when each bot in `each_match` has that score in every match, and any other has 0."""
    planned = plan(rubric, games)
    matches = [
        MatchRow(
            event.name, bot, opponent, at, 1000, each_match.get(bot.removesuffix(" (scale)"), 0), 0,
            "crash" if bot == "ada" and at < faults else None, None,
        )
        for event in planned.events
        for bot in event.field
        if bot not in event.listed
        for opponent in event.listed
        for at in range(event.repetitions)
    ]  # fmt: skip
    return mark_lines.for_playing(rubric.for_taking_part, scores_of(planned, matches, [], rubric), "ada", {})


def smooth(**keys):
    return Rubric(credit="smooth", opponents="cycle", matches=10, **keys)


@pytest.mark.parametrize(("score", "marks"), [(-500, 0), (0, 0), (225, 15), (450, 30), (900, 60), (1000, 60)])
def test_smooth_marks_grow_evenly_to_nine_tenths_of_the_references_score(score, marks):
    _, for_opponents = lines_for(smooth(), {"ada": score, "ensemble": 1000})
    assert for_opponents.marks == pytest.approx(marks)


@pytest.mark.parametrize(
    ("starter", "begin"),
    [(-300, "+100.0"), (400, "+400.0"), (900, "+707.5"), (950, "+100.0")],
    ids=["below random play", "above it", "at most three quarters of the way", "already full"],
)
def test_smooth_marks_begin_at_the_starters_score(starter, begin):
    _, for_opponents = lines_for(smooth(), {"random": 100, "starter": starter, "ensemble": 1000})
    assert for_opponents.parts[0].detail.endswith(f"marks begin at {begin} and are full at +910.0.")


def test_smooth_credit_is_refused_when_even_the_reference_is_within_luck():
    # Three deviations of 10,000 rounds are 268.3, which is 26.8 a match. Nine tenths of 29 is less.
    with pytest.raises(InputError, match="can't be graded fairly"):
        lines_for(smooth(), {"ensemble": 29})
    assert lines_for(smooth(), {"ensemble": 31, "ada": 31})[1].marks == pytest.approx(60)


@pytest.mark.parametrize(("score", "reason"), [(26, "beating no house bot"), (27, "beating cycle")])
def test_a_threshold_is_three_deviations_of_random_play(score, reason):
    _, for_opponents = lines_for(Rubric(opponents="cycle"), {"ada": score})
    assert (for_opponents.reason, for_opponents.marks) == (reason, 60 if score == 27 else 0)
    assert for_opponents.parts[0].detail.endswith("the marks need +269 or more.")


@pytest.mark.parametrize(("score", "faults", "marks"), [(-30, 0, 60), (-31, 0, 0), (5, 1, 0)])
def test_holding_an_opponent_takes_a_score_within_luck_and_no_fault(score, faults, marks):
    # Every round of Penney's game has a winner, so three deviations of 10,000 are 300.
    lines = lines_for(Rubric(opponents="counter-sequence"), {"ada": score}, faults, games=["penney"])
    assert [line.marks for line in lines] == [40 - 4 * faults, marks]


def test_events_count_equally_and_opponents_by_their_weights():
    rubric = Rubric(opponents={"constant": 3, "cycle": 1, "counter-sequence": 1}, events=["rpsls", "penney"])
    _, *events = lines_for(rubric, {"ada": 500}, games=["rpsls", "penney"])
    assert [event.most for event in events] == pytest.approx([30, 30])
    assert [part.most for part in events[0].parts] == pytest.approx([18, 6, 6])


@pytest.mark.parametrize(("rounds", "matches"), [(10, 300), (200, 150), (1000, 30), (5000, 30)])
def test_the_default_rubric_plays_30000_rounds_in_30_to_300_matches(rounds, matches):
    assert plan(NAMED_RUBRICS["default"], rounds=rounds).events[0].repetitions == matches


def test_marks_for_rank_are_evenly_spaced_and_a_missed_event_earns_none():
    rubric = Rubric(rank=20)
    assert [line_for_rank(rubric, [Place("e", rank, 5)], events=1).marks for rank in (1, 2, 5)] == [20, 15, 0]
    assert line_for_rank(rubric, [Place("e", 1, 1)], events=2).marks == 10
