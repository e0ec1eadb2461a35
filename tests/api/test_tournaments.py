"""`arena.run` as a notebook uses it."""

import pickle
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure

import arena
from arena import HandGame, InputError

QUICK = {"rounds": 5, "trusted": True}
READER = "def move(view, weights='w.txt'):\n    return open(weights).read()"


def throw(view, gesture="rock"):
    return gesture


class Thrower:
    def __init__(self, gesture):
        self.move = partial(throw, gesture=gesture)


def test_out_false_keeps_nothing_on_disk_and_every_table_still_works(run):
    results = pickle.loads(pickle.dumps(run({"bot": "cycle", "name": "<b>"}, "constant", out=False, **QUICK)))
    assert (list(Path().iterdir()), results.folder.exists()) == ([], False)
    assert (len(results.score_by_round), results.profile("constant").bot) == (5, "constant")
    assert "<td>&lt;b&gt;</td>" in results._repr_html_()
    assert "<b>" not in results._repr_html_()


def test_rounds_are_from_the_side_of_the_bot_named_first(run):
    results = run(partial(throw, gesture="paper"), "constant", "cycle", **QUICK)
    ours, theirs = (
        results.rounds("throw(gesture=paper)", "constant"),
        results.rounds("constant", "throw(gesture=paper)"),
    )
    assert list(ours.columns) == ["repetition", "round", "move", "opponent_move", "outcome"]
    assert ours.to_numpy().tolist() == [[r, n, "paper", "rock", 1] for r in range(2) for n in range(5)]
    assert theirs.iloc[0].tolist() == [0, 0, "rock", "paper", -1]
    with pytest.raises(InputError, match='did you mean "cycle"'):
        results.rounds("constant", "cycel")
    with pytest.raises(InputError, match="did not meet"):
        results.rounds("cycle", "cycle")


def test_several_events_each_with_its_own_settings_and_a_game_of_ones_own(run):
    elements = HandGame.from_rules("elements", ["fire melts ice", "ice blocks water", "water douses fire"])
    results = run(
        "random", "frequency", game=None, event=[{"game": elements, "rounds": 7}, {"game": "penney"}], **QUICK
    )
    assert results.matches.groupby("event")["rounds"].max().to_dict() == {"elements": 7, "penney": 5}
    assert results.event("penney").rounds("random", "frequency")["deal"].str.fullmatch("[HT]+").all()
    assert run("random", "cycle", game=["rps", elements], **QUICK).event_names == ("rps", "elements")


def test_numpy_numbers_and_a_partial_class_make_bots_and_params_are_listed(run):
    bots = {"deep": {"bot": "markov", "params": {"order": np.int64(3)}}, "spock": partial(Thrower, "spock")}
    results = arena.run(game="rpsls", bots=bots, rounds=np.int64(5), repetitions=1, jobs=1, progress=False)
    assert (results.entrants["params"].tolist(), results.faults.empty) == ([{"order": 3}, {}], True)
    assert '"{""order"": 3}"' in (results.folder / "entrants.csv").read_text()


def test_a_bot_named_twice_plays_itself_and_others_can_be_left_out(run):
    assert sorted(run("random", "random", **QUICK).standings["bot"]) == ["random", "random #2"]
    assert list(run("c*", without=["champion", "co*"], gauntlet="markov", **QUICK).entrants["bot"]) == [
        "cycle",
        "markov",
    ]
    named = {"bot": "markov", "name": "tuned"}
    assert list(run("markov", "cycle", named, without="markov", **QUICK).entrants["bot"]) == ["cycle", "tuned"]
    with pytest.raises(InputError, match='not among the bots; did you mean "champion"'):
        run("house", without="champoin")


def test_topping_up_plays_only_the_new_repetitions_and_gives_a_whole_runs_matches(run, monkeypatch):
    whole, first = (run("random", "markov", repetitions=n, out=False, **QUICK) for n in (5, 3))
    played, play = [], arena.referee.fixture.play_in_lockstep
    monkeypatch.setattr("arena.referee.fixture.play_in_lockstep", lambda f, r, s: played.extend(r) or play(f, r, s))
    topped = run("random", "markov", repetitions=5, reuse=first, **QUICK)
    assert played == [3, 4]
    assert topped.rounds("random", "markov").equals(whole.rounds("random", "markov"))
    assert topped.standings.equals(whole.standings)


def test_a_weights_file_travels_from_beside_a_bot_or_from_params(run, write, tmp_path):
    write("bots/w.txt", "paper")
    far = tmp_path / write("far/away.txt", "spock")
    bots = [write("bots/beside.py", READER), {"bot": "bots/beside.py", "name": "far", "params": {"weights": far}}]
    bots += [
        {"bot": lambda view, weights: Path(weights).read_text(), "name": "object", "params": {"weights": "bots/w.txt"}}
    ]
    bots += [{"bot": partial(lambda view, weights: Path(weights).read_text(), weights=far), "name": "partial"}]
    results = run(*bots, "constant", gauntlet="constant", rounds=1)
    expected = {"beside": "paper", "far": "spock", "object": "paper", "partial": "spock"}
    assert {bot: results.rounds(bot, "constant")["move"][0] for bot in expected} == expected


def test_a_tournament_file_cannot_hand_a_bot_a_file_from_outside_its_folder(run, write, tmp_path):
    secret = tmp_path / write("secret.txt", "rock")
    write("theirs/bot.py", READER)
    write("theirs/t.toml", f"game = 'rps'\nbots = ['cycle', {{bot = 'bot.py', params = {{weights = '{secret}'}}}}]")
    assert run(tournament="theirs/t.toml", repetitions=1).faults["message"].str.contains(
        "PermissionError"
    ).tolist() == [True]


def test_a_function_brings_what_it_uses_from_another_of_the_users_modules(run, write, monkeypatch):
    write("own_aid.py", "def pick():\n    return 'paper'")
    write("own_bot.py", "import own_aid\ndef move(view):\n    return own_aid.pick()")
    monkeypatch.syspath_prepend(Path.cwd())
    try:
        assert run(__import__("own_bot").move, "constant", rounds=3).standings["mean_score"][0] == 3
    finally:
        del sys.modules["own_aid"], sys.modules["own_bot"]


def test_each_plot_draws_on_the_axes_given(run):
    results, figure = run("cycle", "constant", "markov", **QUICK), Figure()
    of_one_event = ["crosstable", "evolution", "score_by_round", "standings"]
    for ax, name in zip(figure.subplots(2, 2).flat, of_one_event, strict=True):
        assert (getattr(arena.plots, name)(results, ax=ax), ax.has_data()) == (figure, True)
    assert len(arena.plots.evolution(arena.evolve(results)).axes[0].lines) == 3


def test_the_installed_bots_are_a_table():
    assert arena.bots().set_index("bot").loc["random", ["plugin", "games"]].tolist() == ["house", "hand, Penney"]


def test_a_bot_that_forfeits_every_match_is_warned_of(run):
    agent = arena.env("rps", ["cycle"]).as_bot(lambda observation: 0)
    with pytest.warns(UserWarning, match="agent forfeited every match: ValueError: agent was trained on a game with"):
        run(agent, "cycle", **QUICK)
