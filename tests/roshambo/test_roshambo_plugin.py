import runpy
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import arena_roshambo
import pytest

from arena import plugins
from arena.errors import InputError
from arena.testing import BotFault, play

needs_extra = pytest.mark.skipif(not find_spec("pyspiel"), reason="needs the roshambo extra")


@pytest.fixture
def without_extra(monkeypatch):
    monkeypatch.setattr(arena_roshambo, "find_spec", lambda name: None)


@needs_extra
def test_the_plugin_names_all_43_of_openspiels_bots():
    import pyspiel

    assert sorted(arena_roshambo.NAMES) == sorted(pyspiel.roshambo_bot_names())
    assert len(arena_roshambo.NAMES) == 43


@needs_extra
def test_gestures_and_seats_reach_the_bots_the_right_way_round():
    script = ["rock", "scissors", "paper", "rock"]
    assert play("roshambo-rockbot", script, game="rps").moves == ["rock"] * 4
    # Despite its name, copybot throws what beats its opponent's last.
    assert play("roshambo-copybot", script, game="rps").moves[1:] == ["paper", "rock", "scissors"]


@needs_extra
def test_one_seed_repeats_a_match_in_or_out_of_the_sandbox_and_matches_differ(run):
    bots = "roshambo-randbot", "roshambo-switchbot"
    isolated, trusted, other = (
        list(run(*bots, game="rps", rounds=200, repetitions=3, trusted=trusted, seed=seed).matches["score"])
        for trusted, seed in ((False, 1), (True, 1), (True, 2))
    )
    assert isolated == trusted != other
    assert len(set(isolated)) > 1


@needs_extra
def test_a_bot_is_built_for_a_match_longer_than_the_competitions():
    assert play("roshambo-iocainebot", ["rock"] * 1200, game="rps").score > 1150


@needs_extra
def test_the_tournament_scores_ones_own_bot_against_all_43(run, write):
    bot = write("mybot.py", "def move(view): return 'paper'")
    results = run(tournament="roshambo", gauntlet=bot, rounds=20, repetitions=1, trusted=True)
    scores = results.crosstable.loc["mybot"].dropna()
    assert results.faults.empty
    assert (len(scores), scores["roshambo-rockbot"]) == (43, 20)
    assert results.standings.set_index("bot").loc["mybot", "mean_score"] == pytest.approx(scores.mean(), abs=0.01)


@needs_extra
def test_they_play_no_game_but_rps():
    with pytest.raises(BotFault, match="only rps"):
        play("roshambo-greenberg", ["spock"], game="rpsls")


@pytest.mark.usefixtures("without_extra")
@pytest.mark.parametrize("spec", ["roshambo-*", "roshambo-greenberg", "roshambo"])
def test_without_the_extra_asking_for_them_says_what_to_install(run, spec):
    with pytest.raises(InputError, match=r'needs the roshambo extra; .* -m pip install "rpsls-arena\[roshambo\]"'):
        run(spec, "random", game="rps")


@pytest.mark.usefixtures("without_extra")
def test_without_the_extra_nothing_else_mentions_them(run):
    installed = plugins.discover()
    assert not installed.warnings
    assert not [name for name in installed.bots if "roshambo" in name]
    assert "random" in set(run("r*", "cycle", rounds=3, trusted=True).standings["bot"])


def test_finding_plugins_does_not_load_openspiel():
    code = "import sys, arena.plugins; arena.plugins.discover(); sys.exit('pyspiel' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_benchmark_holds_out_the_ten_bots_that_the_docs_name(monkeypatch):
    root = Path(__file__).parents[2]
    monkeypatch.syspath_prepend(root)
    held_out = runpy.run_path(str(root / "benchmarks" / "roshambo.py"))["held_out"](list(arena_roshambo.NAMES))
    page = " ".join((root / "docs" / "researchers" / "champion.md").read_text(encoding="utf-8").split())
    assert ", ".join(held_out) in page
