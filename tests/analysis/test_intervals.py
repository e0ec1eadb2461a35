import itertools

import numpy as np
import pytest

from arena.analysis import intervals, ratings, sequential_test
from arena.analysis.event_scores import EventScores
from arena.games import MatchRules, built_in
from arena.records import Ranking

RULES = MatchRules.fixed(built_in("rpsls"), draw_margin=0)


def league(scores, size):
    a, b = np.array(list(itertools.combinations(range(size), 2))).T
    scores = np.array(scores, float)
    return EventScores(
        list("abcdefghijkl"[:size]), a, b, scores, np.sign(scores).astype(int), np.zeros(scores.shape, bool), RULES
    )


def separate_leagues(scores, size):
    """Many round robins of this size in one event, which is much quicker than an event for each."""
    pairs = list(itertools.combinations(range(size), 2))
    bots = range(len(scores) // len(pairs) * size)
    a, b = np.array([(first + a, first + b) for first in bots[::size] for a, b in pairs]).T
    verdicts = np.sign(scores).astype(int)
    return EventScores(list(map(str, bots)), a, b, scores, verdicts, np.zeros(scores.shape, bool), RULES)


def test_mean_score_intervals_hold_the_truth_95_times_in_100():
    rng, truth = np.random.default_rng(1), np.array([15, 0, -15])
    scores = rng.normal([[10], [20], [10]], [[5], [30], [30]], (500, 3, 6)).reshape(-1, 6)
    table = intervals.intervals(separate_leagues(scores, 3), None)
    truths = np.tile(truth, 500)
    assert 0.93 <= np.mean((table["score_low"] <= truths) & (truths <= table["score_high"])) <= 0.97


def test_equal_bots_are_shown_as_tied_and_a_clear_loser_is_not():
    table = intervals.intervals(league([[3, -3] * 5, [90] * 10, [90] * 10], 3), Ranking())
    assert table["tied_with"].fillna("").tolist() == ["b", "a", ""]
    assert table[["rank_low", "rank_high"]].values.tolist() == [[1, 2], [1, 2], [3, 3]]


def test_one_repetition_claims_no_interval():
    assert intervals.intervals(league([[5]], 2), Ranking()).isna().all(axis=None)


def test_odds_of_ten_to_one_are_400_rating_points():
    table = ratings.ratings(league([[1] * 1000 + [-1] * 100], 2))
    assert list(table["rating"]) == [1700, 1300]
    # The binomial error of the log-odds, halved between the two bots: 1.96 * sqrt(1/1000 + 1/100) * 173.7 / 2.
    assert table["rating_high"]["a"] == pytest.approx(1700 + 17.9, abs=1)


def test_an_unbeaten_bot_has_a_finite_rating_and_a_wide_interval():
    best = ratings.ratings(league([[1] * 10, [1] * 10, [1, -1] * 5], 3)).loc["a"]
    assert 1700 < best["rating"] < 2500
    assert best["rating_high"] - best["rating_low"] > 200


def test_luck_alone_rarely_makes_any_win_significant():
    rng = np.random.default_rng(2)
    assert np.mean([len(league(rng.normal(0, 28, (15, 10)), 6).significant_wins()) > 0 for _ in range(500)]) < 0.07


@pytest.mark.parametrize("scores", [[1, -1], [0.05] * 20 + [-1]], ids=["a coin", "small wins and a rare forfeit"])
def test_the_sequential_test_rarely_finds_a_winner_between_equals_however_often_it_looks(scores):
    contests = np.random.default_rng(3).choice(scores, (500, 200))
    assert np.mean([any(sequential_test.verdict(c[:n], 1) for n in range(10, 201, 20)) for c in contests]) <= 0.05


def test_the_sequential_test_finds_a_real_edge_and_brackets_it():
    scores = np.random.default_rng(4).normal(-20, 28, 1000)
    low, high = sequential_test.interval(scores, 1000)
    assert sequential_test.verdict(scores, 1000) == -1
    assert -30 < low < -20 < high < -10


def test_two_matches_leave_a_rating_no_less_certain_than_the_prior(run):
    table = run("constant", "cycle", rounds=5, repetitions=2, trusted=True).standings
    # The prior's spread is 700, so its own interval is 1.96 times that on each side.
    assert (table["rating_high"] - table["rating"]).between(1, 1373).all()


@pytest.mark.parametrize("repetitions", [2, 3, 5])
@pytest.mark.parametrize("by", ["points", "score"])
def test_a_few_matches_between_equal_bots_hold_the_truth_and_show_a_tie(repetitions, by):
    """Each of 300 bots meets only its own partner, so one table holds 300 separate contests."""
    scores = np.random.default_rng(5).normal(0, 28, (300, repetitions)).round()
    table = intervals.intervals(separate_leagues(scores, 2), Ranking(by=by))
    firsts, partners = table.iloc[::2], table.index[1::2]
    assert ((firsts["score_low"] <= 0) & (firsts["score_high"] >= 0)).mean() >= 0.93
    ties = firsts["tied_with"].fillna("").str.split(", ")
    assert np.mean([partner not in tied for partner, tied in zip(partners, ties, strict=True)]) <= 0.07


def test_two_scores_are_not_their_own_interval_and_two_routs_are_no_tie():
    close = intervals.intervals(league([[7, 21]], 2), Ranking()).loc["a"]
    assert close["score_low"] < -70
    assert close["score_high"] > 100
    assert intervals.intervals(league([[990, 1000]], 2), Ranking(by="score"))["tied_with"].isna().all()


@pytest.mark.parametrize("by", ["points", "score"])
def test_among_twelve_equal_bots_few_rank_intervals_rule_anything_out(by):
    rng = np.random.default_rng(6)
    tables = [intervals.intervals(league(rng.normal(0, 28, (66, 10)).round(), 12), Ranking(by=by)) for _ in range(100)]
    assert np.mean([(table["rank_low"] > 1) | (table["rank_high"] < 12) for table in tables]) <= 0.07


def test_twelve_clearly_different_bots_each_have_one_rank():
    gaps = [[60 * (b - a)] for a, b in itertools.combinations(range(12), 2)]
    table = intervals.intervals(league(np.random.default_rng(7).normal(gaps, 28, (66, 10)), 12), Ranking(by="score"))
    assert table["rank_low"].tolist() == table["rank_high"].tolist() == list(range(1, 13))


def test_a_pairings_interval_is_students_and_stops_at_what_the_game_allows():
    scores = [[-30, 30] * 15, [1000, 994] * 15, [0, 0] * 15]
    low, high = intervals.pairing_intervals(league(scores, 3))
    # Student's 2.045 for 29 degrees of freedom, times the standard error of 30 / sqrt(29).
    assert (low[0], high[0]) == pytest.approx((-11.39, 11.39), abs=0.01)
    assert intervals.pairing_intervals(league([[1000, 994, 997]], 2))[1] == [1000]


def test_every_mean_of_a_run_has_an_interval_within_the_rules(run):
    results = run("constant", "frequency", "random", rounds=40, repetitions=3, noise=0.05, trusted=True)
    standings = results.standings.set_index("bot")
    low, mean, high = results.score_by_round_low, results.score_by_round, results.score_by_round_high
    assert ((low <= mean) & (mean <= high)).all(axis=None)
    assert high.le(high.index + 1, axis=0).all(axis=None)
    assert low.iloc[-1].to_dict() == pytest.approx(standings["score_low"].to_dict(), abs=0.011)
    for table, name, estimate in (
        (results.pairings, "score", "mean_score"),
        (results.luck, "expected", "expected_score"),
    ):
        assert table[estimate].between(table[f"{name}_low"], table[f"{name}_high"]).all()
        assert table[[f"{name}_low", f"{name}_high"]].abs().le(40).all(axis=None)
