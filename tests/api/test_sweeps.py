from pathlib import Path

import numpy as np
import pytest

import arena
from arena import InputError

SMALL = {"rounds": 100, "repetitions": 6, "seed": 1, "jobs": 1, "progress": False}
LEANING = """
    def move(view, paper=0.5, label=""):
        return "paper" if view.rng.random() < paper else view.rng.choice(view.gestures)
"""
pytestmark = pytest.mark.filterwarnings("ignore:the best of")


def test_a_row_for_each_combination_best_first_with_a_warning_and_no_folder(write):
    with pytest.warns(UserWarning, match="the best of 4 scores is flattered"):
        table = arena.sweep(
            write("lean.py", LEANING), {"paper": np.array([0.5, 1]), "label": ["a", "z"]}, ["constant"], **SMALL
        )
    assert table[["paper", "label"]].to_numpy().tolist() == [[1, "a"], [1, "z"], [0.5, "a"], [0.5, "z"]]
    assert table["mean_score"][0] == 100
    assert table["score_low"][2] < 50 < table["score_high"][2]
    assert [path.name for path in Path().iterdir()] == ["lean.py"]


def test_candidates_that_differ_only_in_name_get_identical_scores():
    def dice(view, label):
        return view.rng.choice(view.gestures)

    table = arena.sweep(dice, {"label": ["a", "a", "zz"]}, ["random", "markov"], noise=0.1, **SMALL)
    assert len(table) == 3
    assert table["mean_score"].nunique() == 1
    assert (table[["behind", "behind_low", "behind_high"]] == 0).all(axis=None)


def test_the_interval_for_a_difference_is_narrower_than_from_separate_runs(write):
    bot = write("lean.py", "def move(view, every=1):\n    return ['rock', 'paper'][view.round % every == 0]")
    settings = SMALL | {"repetitions": 12}
    together = arena.sweep(bot, {"every": [25, 50]}, ["random"], **settings).iloc[1]
    apart = [arena.sweep(bot, {"every": n}, ["random"], **settings | {"seed": n}).iloc[0] for n in (25, 50)]
    separate = np.hypot(*(row["score_high"] - row["score_low"] for row in apart))
    assert 0 < together["behind_high"] - together["behind_low"] < separate / 2


def test_the_winner_is_measured_again_on_a_fresh_seed_and_held_out_opponents(write, recwarn):
    table = arena.sweep(
        write("lean.py", LEANING), {"paper": [0, 1]}, ["constant", "random"], held_out=["copycat"], **SMALL
    )
    best = table.iloc[0]
    assert (best["paper"], abs(best["held_out_score"]) <= 1, best["fresh_score"] != best["mean_score"]) == (
        1,
        True,
        True,
    )
    assert best["fresh_low"] < 50 < best["fresh_high"]
    assert (table.iloc[1].filter(regex="fresh|held").isna().all(), len(recwarn)) == (True, 0)


def test_a_sweeps_folder_says_how_it_is_ranked():
    arena.sweep("markov", {"order": 1}, ["cycle"], out="kept", **SMALL)
    assert "ranked by mean score" in " ".join(arena.load("kept").cautions())


@pytest.mark.parametrize(
    ("grid", "more", "cause"),
    [
        ({"order": []}, {}, 'no values for "order"'),
        ([1, 2], {}, "the grid should give"),
        ({"a": range(100), "b": range(100)}, {}, "this grid has 10,000"),
        ({"ordre": 1}, {}, "can't start with its params|ordre"),
        ({"order": 1}, {"game": "penney"}, "can't play penney: only plays blind"),
        ({"order": 1}, {"held_out": ["cycle"]}, "cycle is both held out and among the opponents"),
        ({"order": 1}, {"schedule": "swiss"}, 'sweep has no setting "schedule"'),
    ],
)
def test_a_mistaken_sweep_is_refused(grid, more, cause):
    with pytest.raises(InputError, match=cause):
        arena.sweep("markov", grid, ["cycle", "random", "frequency"], **SMALL | more)


def test_the_command_reads_numbers_and_words_and_resumes_its_folder(command, write):
    line = [
        "sweep",
        write("lean.py", LEANING),
        "--param",
        "paper=0,1",
        "--param",
        "label==cmd",
        "--against",
        "constant",
    ]
    line += ["--rounds", 10, "--jobs", 1, "--out", "kept"]
    rows = command(*line, "--csv").stdout.splitlines()
    assert rows[0].startswith("paper,label,mean_score,score_low,score_high")
    assert rows[1].startswith("1,'=cmd,10.0,")
    assert command(*line, "--csv").stdout.splitlines() == rows
    assert "On a fresh seed, the best scores +10.0" in command(*line, "--confirm").stdout


def test_a_list_of_grids_keeps_whole_numbers_and_two_equal_gaps_are_not_certainty():
    grids = [{"order": [0, 1]}, {}]
    table = arena.sweep("markov", grids, ["cycle"], **SMALL | {"repetitions": 2, "trusted": True})
    assert (table.attrs["best"], str(table["order"][0])) == ({"order": 1}, "1")
    assert table["behind_high"].iloc[-1] - table["behind_low"].iloc[-1] > 20


def test_a_baseline_is_played_and_measured_from_and_the_saved_ranks_are_the_tables(write):
    source = "USUAL = 0\ndef move(view, shift=USUAL, name='x'):\n    return view.gestures[shift]"
    grids = [{"shift": [1, 2]}, {"name": "y", "shift": 2}]
    settings = {"game": "rps", "rounds": 10, "seed": 1, "trusted": True, "progress": False, "confirm": True}
    table = arena.sweep(write("mine.py", source), grids, ["constant"], baseline={}, out="kept", **settings)
    assert table[["shift", "name", "behind"]].to_numpy().tolist() == [
        [1, "x", -10],
        [0, "x", 0],
        [2, "x", 10],
        [2, "y", 10],
    ]
    saved = arena.load("kept").standings
    assert saved[["rank", "mean_score"]].to_numpy().tolist()[:4] == [[1, 10], [2, 0], [3, -10], [3, -10]]
    assert len(arena.sweep("mine.py", {"shift": [0, 1]}, ["constant"], baseline={"name": "x"}, **settings)) == 2


def test_an_opponents_forfeit_is_not_taken_for_a_candidates_skill(write):
    broken = write("broken.py", "def move(view): return 'rock' if view.round < 3 else None")
    with pytest.raises(arena.InputError, match=r"an opponent forfeited.*broken against"):
        arena.sweep("markov", {"order": [0, 1]}, against=[broken], rounds=5, jobs=1, progress=False)
