"""Where an order, a winner or a figure may be luck, the results say so."""

import re
import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

import arena
from arena.report import html_page
from arena.text import shorten_apart

FAST = {"trusted": True, "rounds": 100}


def quits(view):
    assert view.round < 40
    return "rock"


def test_one_repetition_has_no_intervals_and_says_why(run):
    results = run("constant", "markov", repetitions=1, **FAST)
    assert results.standings.filter(regex="_low|_high|tied").isna().all(axis=None)
    assert "luck can't be measured" in results.cautions()[0]


def test_few_repetitions_warn_of_a_rare_outcome_and_ten_do_not(run):
    assert "a rare outcome" in run("constant", "markov", repetitions=3, **FAST).cautions()[0]
    assert run("constant", "markov", repetitions=10, **FAST).cautions() == []


def test_penney_ranks_by_score_and_a_folder_keeps_the_rule_that_it_began_with(run):
    settings = {"game": "penney", "repetitions": 10, "trusted": True, "seed": 4}
    assert run(**settings).standings["mean_score"].is_monotonic_decreasing
    run(**settings, rank_by="points", out="old")
    assert arena.load("old").only_event.ranking.by == "points"
    with pytest.raises(arena.InputError, match="the ranking"):
        run(**settings, rank_by="score", out="old")


def test_points_and_score_that_disagree_about_the_top_are_pointed_out(run):
    results = run("constant", "markov", repetitions=10, points={"win": 0, "loss": 3}, **FAST)
    assert "constant is first on points, but markov has the best mean score" in results.cautions()[0]


def test_the_score_of_the_rounds_really_played_leaves_out_a_forfeit(run):
    bots = {"quits": quits, "paper": lambda view: "paper", "rock": lambda view: "rock"}
    table = arena.run(game="rps", bots=bots, repetitions=2, seed=1, jobs=1, progress=False, **FAST).standings
    rock = table.set_index("bot").loc["rock"]
    # It loses 100 rounds to paper, ties 40 with the other, and is given 60.
    assert (rock["mean_score"], rock["played_score"]) == (-20, pytest.approx(-100 * 100 / 140, abs=1e-3))


@pytest.mark.usefixtures("blank_pictures")
def test_a_gauntlet_shows_the_challengers_scores_and_no_league_table(run, command):
    results = run("constant", "random", gauntlet="markov", out="g", **FAST)
    assert results.standings.filter(regex="rating|rank_").isna().all(axis=None)
    lines = results.gauntlet.set_index("opponent")
    assert lines["mean_score"].to_dict() == results.crosstable.loc["markov"].dropna().to_dict()
    assert (lines["wins"]["constant"], list(lines.index)) == (2, ["random", "constant"])
    page = re.sub(r"(?s)<(script|style).*?</\1>", "", html_page.render(results))
    for text in (repr(results), command("analyse", "g").stdout, page):
        assert not {"points", ">Points<", "rating", "Standings", "NaN"} & set(text.replace("</", " ").split())


def test_random_play_is_not_exploitable_and_an_unsettled_nash_average_is_named(run):
    results = run("constant", "cycle", "markov", "random", repetitions=10, **FAST)
    table = results.metrics.set_index("bot")
    assert table["exploitability"]["random"] == table["exploitability_low"]["random"] == 0
    assert table["raw_exploitability"]["random"] > 0
    assert table["nash_weight"][["markov", "random"]].tolist() == pytest.approx([0.5, 0.5])
    assert table["nash_low"]["constant"] < -90 < -10 < table["nash_high"]["constant"]
    assert "don't settle the Nash average of" in results.cautions("metrics")[0]
    assert "don't settle the share of" in results.cautions("evolution")[0]


def test_shares_that_go_round_in_a_circle_are_said_to_be_moving(run):
    results = run("copycat", "win-stay", "frequency", repetitions=10, trusted=True)
    assert "still moving" in results.cautions("evolution")[-1]


@pytest.mark.parametrize("half", [False, True])
def test_a_table_of_win_rates_is_named_and_centred(half):
    rates = np.array([[0.5, 0.8, 0.3], [0.2, 0.5, 0.6], [0.7, 0.4, 0.5]])
    table = pd.DataFrame(np.where(half & (np.tri(3, k=-1) > 0), np.nan, rates), list("abc"), list("abc"))
    with pytest.warns(UserWarning, match="not zero-sum.* add up to 1 "):
        found = arena.metrics(table).set_index("bot")
    assert found["exploitability"].to_dict() == pytest.approx({"a": 0.2, "b": 0.3, "c": 0.1})


@pytest.mark.parametrize("repetitions", [1, 2])
def test_a_profile_takes_rounds_as_evidence_and_says_whom_it_lost_to(run, repetitions):
    profile = run("frequency", "markov", "random", repetitions=repetitions, rounds=300, trusted=True).profile(
        "frequency"
    )
    assert list(profile.exploiters["opponent"]) == ["markov"]
    assert f"{repetitions} to markov" in profile.advice[1]


def test_seeds_that_were_settled_by_lot_are_named(run):
    twins = [{"bot": "constant", "name": name} for name in "abc"]
    final = run(*twins, tournament="league", **FAST).event("final")
    assert final.cautions() == ["a, b, c were level in league, so their seeds were settled by lot."]
    assert set(final.bouts["decided_by"]) == {"bye", "seed"}


def test_long_names_that_start_alike_are_shortened_to_differ():
    names = [f"introduction_to_programming_{group}_assignment_three_{n}" for group in "ab" for n in range(12)]
    short = shorten_apart([*names, "plain"], 24)
    assert len(set(short.values())) == 25
    assert max(map(len, short.values())) <= 32
    assert short["plain"] == "plain"


@pytest.mark.parametrize(
    "text",
    ["bot,a,b,c\na,,70%,40%\nb,,,80%\nc,,,\n", "bot,a,b\na,,0.7\nb,,\n", "bot,a,b,c\na,,300,200\nb,100,,400\nc,,50,\n"],
    ids=["half", "one pair", "points with a gap"],
)
def test_a_score_is_not_guessed_from_its_mirror_image_in_a_table_that_may_hold_win_rates(write, text):
    with pytest.raises(arena.InputError, match="Add each bot's score against itself"):
        arena.metrics(write("half.csv", text))


def test_half_a_table_with_a_diagonal_of_zeros_holds_net_scores(write):
    table = arena.metrics(write("half.csv", "bot,a,b,c\na,0,70,50\nb,,0,10\nc,,,0\n"))
    assert table.set_index("bot")["population_return"].to_dict() == {"a": 40, "b": -20, "c": -20}


def test_an_unfinished_round_robin_has_no_rank_intervals_and_says_why(run):
    run("constant", "cycle", "markov", out="part", **FAST)
    with closing(sqlite3.connect("part/arena.db")) as database, database:
        database.execute("DELETE FROM matches WHERE fixture = 3")
        database.execute("DELETE FROM fixtures WHERE id = 3")
    results = arena.load("part")
    assert results.standings["rank_low"].isna().all()
    assert "unfinished" in results.cautions()[0]
