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
        (MATCHES.drop(columns="score"), "needs the columns bot_a, bot_b and score"),
        (MATCHES.head(0), "no matches"),
        (MATCHES.assign(score="won"), 'line 2 has "won" where a score should be'),
        (MATCHES.assign(bot_b=None), "line 2 should name two bots"),
        (MATCHES.assign(bot_b=["Y", *MATCHES["bot_b"][1:]]), '"Y" and "y" may be one bot'),
        (MATCHES.assign(event=["", *"aaaaaa"]), "line 2 has no event"),
        (MATCHES.assign(winner=""), "the column winner is empty"),
        (MATCHES.assign(Score=1), "more than one column score"),
    ],
)
def test_a_table_that_can_not_be_read_is_refused(table, message):
    with pytest.raises(arena.InputError, match=message):
        arena.standings(table)


def test_an_event_of_our_own_with_only_draws_keeps_them():
    table = pd.DataFrame({"bot_a": "A", "bot_b": "B", "score": [3, 1], "winner": "", "fault_a": "", "fault_b": ""})
    assert arena.standings(table)["draws"].tolist() == [2, 2]


def table_of(rows):
    return pd.DataFrame(rows, columns=["bot_a", "bot_b", "score", "winner"][: len(rows[0])])


def from_both_sides(matches):
    swapped = matches.assign(bot_a=matches["bot_b"], bot_b=matches["bot_a"], score=-matches["score"])
    return pd.concat([matches, swapped], ignore_index=True)


def football(seed, spread):
    """Twenty teams meet at home and away. A team's true lead in goals over another is the difference in `strengths`."""
    rng = np.random.default_rng(seed)
    strengths = np.linspace(spread / 2, -spread / 2, 20)
    home, away = np.nonzero(~np.eye(20, dtype=bool))
    leads = strengths[home] - strengths[away]
    names = np.array([f"t{n:02}" for n in range(20)])
    scores = rng.poisson(1.5 + leads / 2) - rng.poisson(1.5 - leads / 2)
    return pd.DataFrame({"bot_a": names[home], "bot_b": names[away], "score": scores}), strengths * 20 / 19


@pytest.mark.parametrize("winners", [["ada", "draw", "Bo"], ["a", "a", "b"]])
def test_a_winner_that_is_neither_bot_is_refused(winners):
    table = pd.DataFrame({"bot_a": "Ada", "bot_b": "Bo", "score": [5, 4, -1], "winner": winners})
    with pytest.raises(arena.InputError, match="neither of its bots"):
        arena.standings(table)


def test_matches_that_are_all_called_draws_are_draws():
    assert arena.standings(MATCHES.assign(winner="draw"))["wins"].sum() == 0


@pytest.mark.parametrize(
    "rows",
    [
        [("weak", "strong", 0), ("weak", "strong", 0.5)],
        [("a", "b", 1), ("a", "b", 0)],
        [("a", "b", 3), ("b", "a", 1), ("a", "b", 0)],
        [("a", "b", "55%"), ("a", "b", "40%")],
        [("a", "b", 1, "a"), ("a", "b", 0, "b")],
        [("a", "b", 1, "a"), ("a", "b", 0.5, "draw")],
    ],
    ids=["chess", "wins", "football", "rates", "a loss of 0", "a draw of a half"],
)
def test_scores_that_may_be_points_are_refused(rows):
    for read in (arena.standings, arena.metrics, arena.evolve):
        with pytest.raises(arena.InputError, match="may be points"):
            read(table_of(rows))


def test_a_column_of_winners_shows_that_scores_with_no_loss_are_net_scores():
    table = arena.standings(table_of([("a", "b", 4, "a"), ("a", "b", 0, "draw")]))
    assert table[["bot", "wins", "draws", "mean_score"]].values.tolist() == [["a", 1, 1, 2], ["b", 0, 1, -2]]


@pytest.mark.parametrize("missing", [0, 3])
def test_matches_that_are_listed_from_both_sides_are_refused(missing):
    twice = from_both_sides(football(1, spread=2.5)[0]).sample(frac=1, random_state=1)
    with pytest.raises(arena.InputError, match="listed twice"):
        arena.standings(twice.iloc[missing:])


def test_names_that_differ_only_in_case_are_two_bots_if_they_met():
    assert list(arena.standings(table_of([("Ada", "ada", 3), ("Ada", "ada", -1)]))["bot"]) == ["Ada", "ada"]


@pytest.mark.parametrize("flags", [[], ["--csv", "standings"]])
@pytest.mark.parametrize("text", ["white,black,result\na,b,1\nb,a,-1\n", "one,two,won\na,b,a\nb,c,c\na,c,a\nb,a,b\n"])
def test_a_table_with_other_headings_is_told_of_the_right_ones(command, write, text, flags):
    done = command("analyse", write("games.csv", text), *flags)
    assert done.returncode == 2
    assert "bot_a, bot_b and score" in done.stderr


@pytest.mark.filterwarnings("ignore:intervals for ratings")
@pytest.mark.parametrize("postponed", [0, 1])
def test_two_matches_for_each_pair_tell_the_best_of_twenty_from_the_worst(postponed):
    table = arena.standings(football(1, spread=2.5)[0].iloc[postponed:])
    best, worst = table.iloc[0], table.iloc[-1]
    assert best["rank_high"] < 15
    assert worst["rank_low"] > 6
    # A match has a variance of 3, and a team plays 38.
    assert (table["score_high"] - table["score_low"]).mean() < 1.2 * 2 * 2.03 * np.sqrt(3 / 38)


@pytest.mark.parametrize("spread", [0, 2.5])
def test_those_intervals_hold_the_truth(spread):
    scores, ranks = [], []
    places = np.arange(1, 21)
    best, worst = (places, places) if spread else (1, 20)
    for seed in range(25):
        matches, truth = football(seed, spread)
        table = arena.standings(matches).sort_values("bot")
        scores += list((table["score_low"] <= truth) & (truth <= table["score_high"]))
        ranks += list((table["rank_low"] <= best) & (table["rank_high"] >= worst))
    assert np.mean(scores) >= 0.94
    assert np.mean(ranks) >= 0.95
