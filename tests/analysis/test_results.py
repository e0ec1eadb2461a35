import pytest

import arena
from arena.store import Reader, Writer


def constant(gesture):
    return {"bot": "constant", "name": gesture, "params": {"gesture": gesture}}


def test_three_stubborn_bots_make_a_cycle_that_evolution_never_leaves(run):
    results = run(*map(constant, ["rock", "paper", "scissors"]), rounds=50, trusted=True)
    assert results.cycles.values.tolist() == [["rpsls", ("paper", "rock", "scissors"), 50, False]]
    assert list(results.metrics["exploitability"]) == [50] * 3
    assert list(results.evolution.iloc[-1]) == pytest.approx([1 / 3] * 3)
    assert list(results.standings["rank"]) == [1] * 3


def test_a_gauntlet_measures_its_challenger_against_the_field_alone(run):
    results = run(
        constant("rock"), constant("spock"), constant("lizard"), gauntlet=lambda view: "paper", rounds=30, trusted=True
    )
    assert results.metrics.iloc[0][["bot", "population_return", "exploitability"]].tolist() == ["lambda", 10, 30]
    assert results.metrics["population_return"].count() == 1
    assert results.evolution.empty
    assert results.score_by_round["lambda"][8] == 3


def test_the_luck_free_score_is_the_exact_worth_of_the_calls():
    bots = {"weak": lambda view: "HHT", "strong": lambda view: "THH"}
    luck = arena.run(game="penney", bots=bots, seed=1, trusted=True, progress=False).luck
    assert list(luck["expected_score"]) == pytest.approx([50, -50])
    assert list(luck["luck"]) == pytest.approx(list(luck["mean_score"] - [50, -50]))


def test_a_profile_finds_the_habit_the_exploiter_and_the_round(run):
    def ambusher(view):
        return view.rng.choice(view.gestures) if view.round < 300 else view.counters(view.counters(view.mine[-1])[0])[0]

    results = run("beat-last", ambusher, "random", repetitions=10, trusted=True)
    profile = results.profile("beat-last")
    (exploiter,) = profile.exploiters.itertuples()
    assert (exploiter.opponent, exploiter.from_round) == ("ambusher", pytest.approx(300, abs=10))
    assert profile.predictability.set_index("knowing")["guessed"]["the opponent's last throw"] == 1
    assert set(profile.reactions.query('does == "throws what beats the opponent\'s throw"')["share"]) == {1}
    assert "Knowing the opponent's last throw, one fixed rule guesses 100%" in profile.advice[-1]
    assert results.profile("random").advice == ("These matches show no weakness beyond chance.",)


def test_a_penney_profile_names_the_better_reply(run):
    results = run(
        lambda view: "TTT" if view.opponent == "HTH" else "HTT", "penney-optimal", game="penney", trusted=True
    )
    # Conway: TTT beats HTH 5 times in 12, and HHT beats it 2 times in 3.
    assert any(
        "Facing HTH, its replies are worth -0.17 a round, and HHT is worth +0.33" in a
        for a in results.profile("lambda").advice
    )


def test_figures_that_forfeits_touch_are_marked(run):
    results = run(
        "cycle",
        "random",
        lambda view: 1 / 0 if view.theirs[:2] == ["rock", "paper"] else "rock",
        seed=2,
        rounds=9,
        trusted=True,
    )
    assert results.metrics.set_index("bot")["distorted"].to_dict() == {"cycle": True, "lambda": True, "random": False}
    assert "fix this first" in results.profile("lambda").advice[0]


def test_a_run_with_nothing_played_yet_still_has_every_table(run, tmp_path):
    tournament = Reader(run("random", "frequency", game=None, rounds=1, trusted=True).folder).tournament
    writer = Writer(tmp_path / "empty")
    writer.begin(tournament, {})
    writer.close()
    results = arena.load("empty")
    assert (results.finished, set(results.standings["played"]), len(results.cycles)) == (False, {0}, 0)
    for event in map(results.event, results.events["event"]):
        assert (len(event.metrics), len(event.profiles), len(event.evolution), len(event.score_by_round)) == (
            2,
            2,
            0,
            0,
        )
    assert results.luck["expected_score"].isna().all()
    with pytest.raises(arena.InputError, match="choose one event"):
        results.profile("random")
