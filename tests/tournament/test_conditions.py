"""One field under each combination of settings, and the tables that merge on them."""

import numpy as np
import pandas as pd
import pytest

import arena

FIELD = {"bots": ["random", "frequency", "cycle"], "seed": 1, "trusted": True, "progress": False, "repetitions": 2}


@pytest.fixture(scope="module")
def grid(tmp_path_factory):
    conditions = {"noise": np.array([0, 0.1]), "rounds": [10, 30]}
    return arena.run(game="rps", conditions=conditions, out=tmp_path_factory.mktemp("grid"), **FIELD)


def test_each_combination_is_an_event_whose_settings_merge_with_any_table(grid):
    assert grid.events[["noise", "rounds"]].to_numpy().tolist() == [[0, 10], [0, 30], [0.1, 10], [0.1, 30]]
    for table in (grid.standings, grid.pairings, grid.metrics):
        merged = table.merge(grid.events, on="event")
        assert (len(merged), type(merged)) == (len(table), pd.DataFrame)
    assert type(grid.events.merge(grid.standings, on="event")) is pd.DataFrame
    assert pd.read_csv(grid.folder / "events.csv")["noise"].tolist() == [0, 0, 0.1, 0.1]


def test_conditions_share_their_luck_with_each_other_and_with_a_plain_run(grid):
    plain = arena.run(game="rps", rounds=30, out=False, **FIELD)
    short, long = (grid.event(f"rps (noise=0, rounds={n})").rounds("random", "cycle") for n in (10, 30))
    assert long.equals(plain.rounds("random", "cycle"))
    assert short.equals(long[long["round"] < 10].reset_index(drop=True))


def test_the_events_are_a_plain_table(grid):
    assert type(grid.events) is pd.DataFrame
    assert {"event", "noise", "rounds"} <= set(grid.events)


def test_a_file_varies_the_game_and_a_final_follows_its_own_league(write):
    write("club/elements.txt", "fire melts ice\nice blocks water\nwater douses fire")
    events = '[[event]]\nname = "league"\n[[event]]\nname = "final"\nschedule = "knockout"\nseeding = "league"\n'
    write("club/games.toml", 'rounds = 5\n[conditions]\ngame = ["rps", "elements.txt"]')
    write("club/finals.toml", f'game = "rps"\n{events}[conditions]\nrounds = [5, 9]')
    assert list(arena.run("club/games.toml", out=False, **FIELD).events["event"]) == ["rps", "elements"]
    finals = arena.run("club/finals.toml", out=False, **FIELD).tournament.events[1::2]
    assert [event.seeding for event in finals] == ["league (rounds=5)", "league (rounds=9)"]
    assert list(arena.run("club/finals.toml", rounds=7, out=False, **FIELD).events["event"]) == ["league", "final"]


@pytest.mark.parametrize(
    ("conditions", "message"),
    [
        ({"nois": [0]}, 'did you mean "noise"'),
        ({"seed": [1, 2]}, 'can\'t vary "seed"'),
        ({"noise": []}, "noise has no values"),
        ({"noise": [0, 0.0]}, "has the value 0 twice"),
        ({"rounds": [5, 0]}, "conditions: rounds should be greater"),
        ({"repetitions": [2, 3]}, "both on its own and in conditions"),
        ({"length": [3, 4]}, "length is a setting of"),
        ({"rounds": range(1, 202)}, "up to 200 combinations"),
    ],
)
def test_mistaken_conditions_are_refused(conditions, message):
    with pytest.raises(arena.InputError, match=message):
        arena.run(game="rps", conditions=conditions, out=False, **FIELD)


def test_each_matchs_secret_bias_is_in_the_data_even_with_no_replay():
    settings = FIELD | {"bots": ["random", "frequency"], "game": "penney", "rounds": 2, "out": False}
    kept = arena.run(conditions={"heads": [0.5, [0.2, 0.8]]}, **settings)
    event = kept.tournament.events[1]
    matches = kept.reader.matches(event.name, "frequency", "random", range(2))
    drawn = [event.rules.game.secrets_in(match.moves).heads for match in matches]
    assert kept.matches["secret_heads"].fillna(0).tolist() == [0, 0, *drawn]
    assert arena.run(heads=[0.2, 0.8], replays=0, **settings).matches["secret_heads"].tolist() == drawn
    assert "secret_heads" not in arena.run(**settings).matches


def test_a_condition_never_silently_replaces_an_events_own_setting():
    with pytest.raises(arena.InputError, match="noise is set both"):
        arena.run(event=[{"game": "rps", "noise": 0.2}], conditions={"noise": [0, 0.1]}, out=False, **FIELD)
