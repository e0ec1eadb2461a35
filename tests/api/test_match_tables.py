"""Standings and metrics from anyone's table of matches."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import arena

MATCHES = pd.DataFrame(
    [("x", "y", 10), ("y", "x", -14), ("x", "y", 12), ("x", "z", 2), ("z", "x", -4), ("y", "z", -1), ("y", "z", 1)],
    columns=["bot_a", "bot_b", "score"],
)


def test_our_own_matches_file_gives_our_own_standings_and_metrics(run):
    results = run(
        "random", "frequency", "cycle", "markov", game=["rps", "rpsls"], rounds=60, repetitions=10, trusted=True
    )
    table = arena.standings(results.folder / "matches.csv")
    exact = ["event", "rank", "bot", "points", "played", "wins", "draws", "losses", "mean_score", "rating"]
    pd.testing.assert_frame_equal(table[exact], results.standings[exact], check_dtype=False)
    assert np.allclose(table[["score_low", "score_high"]], results.standings[["score_low", "score_high"]], atol=0.02)
    metrics = arena.metrics(results.matches).set_index(["event", "bot"]).sort_index()
    own = results.metrics.set_index(["event", "bot"]).sort_index()
    assert np.allclose(metrics["population_return"], own["population_return"])
    assert metrics["exploitability_high"].notna().all()


def test_pairs_may_be_listed_either_way_round_and_meet_unequally_often():
    table = arena.standings(MATCHES).set_index("bot")
    assert table["mean_score"].to_dict() == {"x": (12 + 3) / 2, "z": (-3 + 0) / 2, "y": (-12 + 0) / 2}
    assert table.loc["x", ["rank", "played", "wins"]].tolist() == [1, 5, 5]
    assert (table["score_low"] < table["mean_score"]).all()
    with pytest.raises(arena.InputError, match="points are unfair"):
        arena.standings(MATCHES, rank_by="points")


def test_the_scores_unit_does_not_matter():
    small, smaller = (arena.standings(MATCHES.assign(score=MATCHES["score"] * unit)) for unit in (0.1, 0.001))
    assert small["rank_high"].equals(smaller["rank_high"])
    assert np.allclose(small["score_high"] / 100, smaller["score_high"], rtol=0.01)


def test_intervals_of_uneven_matches_hold_the_truth():
    rng = np.random.default_rng(1)
    rows = [(f"a{n}", f"b{n}", rng.normal(5, 20)) for n in range(400) for _ in range(rng.integers(6, 15))]
    with pytest.warns(UserWarning, match="not every pair has met"):
        table = arena.standings(pd.DataFrame(rows, columns=["bot_a", "bot_b", "score"]))
    firsts = table[table["bot"].str.startswith("a")]
    assert 0.93 <= ((firsts["score_low"] <= 5) & (firsts["score_high"] >= 5)).mean() <= 0.98


def test_a_file_as_a_spreadsheet_saves_it_reads_like_a_clean_one():
    rows = [f"{a};{b};{score},0;" for a, b, score in MATCHES.to_numpy()]
    Path("m.csv").write_bytes(
        "\r\n".join(["My study;;;", "", "Bot A;BOT-B;Score;Note", *rows, ";;;"]).encode("utf-8-sig")
    )
    assert arena.standings("m.csv").equals(arena.standings(MATCHES))


def test_what_is_left_out_or_has_no_interval_is_named():
    extra = pd.DataFrame([("x", "x", 0), ("x", "y", None), ("w", "x", 1)], columns=MATCHES.columns)
    with pytest.warns(UserWarning, match=".") as warned:
        arena.standings(pd.concat([MATCHES, extra]))
    said = " ".join(str(warning.message) for warning in warned)
    assert all(words in said for words in ("itself, on line 9", "no score, on line 10", "have one: w and x"))


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (MATCHES.drop(columns="score"), "with the columns bot_a, bot_b, score"),
        (MATCHES.head(0), "no matches"),
        (MATCHES.assign(score="won"), 'line 2 has "won" where a score should be'),
        (MATCHES.assign(bot_b=None), "line 2 should name two bots"),
    ],
)
def test_a_table_that_can_not_be_read_is_refused(table, message):
    with pytest.raises(arena.InputError, match=message):
        arena.standings(table)


def test_an_event_of_our_own_with_only_draws_keeps_them():
    table = pd.DataFrame({"bot_a": "A", "bot_b": "B", "score": [3, 1], "winner": "", "fault_a": "", "fault_b": ""})
    assert arena.standings(table)["draws"].tolist() == [2, 2]


def test_a_winner_that_is_neither_bot_is_refused_or_the_whole_column_is_set_aside():
    table = pd.DataFrame({"bot_a": "Ada", "bot_b": "Bo", "score": [5, 4, -1]})
    with pytest.raises(arena.InputError, match="neither of its bots"):
        arena.standings(table.assign(winner=["ada", "draw", "Bo"]))
    with pytest.warns(UserWarning, match="names no bot"):
        assert arena.standings(table.assign(winner=["a", "a", "b"]))["wins"].tolist() == [2, 1]
