from pathlib import Path

import pytest

import arena
from arena import InputError
from arena.report import html_page
from arena.store import Reader

FIELD = ["mine.py", "cycle", "markov", "random"]
LINE = ["run", "--game", "rps", "--rounds", "30", "--repetitions", "2", "--jobs", "1"]
LINE += [word for bot in FIELD for word in ("--bot", bot)]


def tables(folder):
    return [Path(folder, name).read_bytes() for name in ("standings.csv", "matches.csv", "faults.csv")]


def test_a_resubmission_replays_only_its_own_fixtures_and_gives_a_fresh_runs_bytes(command, run, write):
    write("mine.py", "def move(view):\n    return 'rock'")
    earlier = run(*FIELD, game="rps", rounds=30, seed=None, out="first")
    write("mine.py", "def move(view):\n    return 'paper'")
    assert "Reused 3 fixtures from first" in command(*LINE, "--reuse", "first", "--out", "second").stdout
    assert tables("second") == tables(run(*FIELD, game="rps", rounds=30, seed=earlier.seed).folder) != tables("first")
    assert command("replay", "second", "cycle", "markov", "--rerun").returncode == 0


def test_faults_are_reused_and_so_are_the_first_of_more_repetitions(run, write, monkeypatch):
    write("mine.py", "def move(view):\n    return ['rock'][view.round]")
    run(*FIELD, rounds=5, repetitions=3, out="first")
    fresh = tables(run(*FIELD, rounds=5).folder)
    monkeypatch.setattr("arena.tournament.dispatching.play_block", None)
    assert tables(run(*FIELD, rounds=5, reuse="first").folder) == fresh


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"seed": 2}, "another seed"), ({"move_time": 1}, "other limits"), ({"rounds": 6}, "same name and rules")],
)
def test_a_folder_with_nothing_to_reuse_is_refused(run, change, cause):
    run("cycle", "random", rounds=5, trusted=True, out="first")
    with pytest.raises(InputError, match=cause):
        run("cycle", "random", **{"rounds": 5, "trusted": True, "reuse": "first", "out": "second"} | change)
    assert not Path("second").exists()


@pytest.mark.parametrize("game", ["rpsls", "penney"])
@pytest.mark.parametrize("replays", [0, 1])
@pytest.mark.usefixtures("blank_pictures")
def test_keeping_fewer_replays_changes_no_result_and_the_rest_can_be_played_again(run, command, game, replays):
    settings = {"game": game, "rounds": 200, "repetitions": 4, "trusted": True}
    rival = "constant" if game == "rpsls" else "counter-sequence"
    whole = run("frequency", rival, "random", **settings, out="all")
    run("frequency", rival, "random", **settings, replays=replays, out="few")
    assert tables("few") == tables("all")
    assert len(list(Reader(Path("few")).moves(game, (), 4))) == 3 * replays
    assert ("<h3>Replays</h3>" in html_page.render(arena.load("few"))) == bool(replays)
    if replays == 0 and game == "rpsls":
        told = [command("replay", f, "frequency", rival, "--repetition", 3).stdout for f in (whole.folder, "few")]
        assert told[1].startswith(told[0])
        assert "played again from the frozen sources, to the same score" in told[1]
