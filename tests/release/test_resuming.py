"""Each unfinished-* folder was begun by a release, and its matches.csv is how that release finished it."""

import shutil
import sys
from pathlib import Path

import pytest

import arena
from arena.league.nights import runner
from arena.league.database import Database
from arena.league.league import League
from arena.league.server_options import ServerOptions

HERE = Path(__file__).parent
NOTEBOOK = """
from arena import HandView

def hunter(view: HandView) -> str:
    return view.counters(view.theirs[-1])[0] if view.theirs else view.rng.choice(view.gestures)
"""


def resume(*more_bots):
    exec(NOTEBOOK, notebook := {"__name__": "notebook"})
    bots = [notebook["hunter"], "house", *more_bots]
    return arena.run("old/old.toml", bots=bots, seed=1, out="old", jobs=1, progress=False)


@pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="the stored function is Python 3.11 bytecode")
@pytest.mark.usefixtures("changed_house")
def test_a_released_run_with_a_notebook_function_resumes_after_the_house_bots_have_changed():
    shutil.copytree(HERE / "unfinished-run-1", "old", ignore=shutil.ignore_patterns("*.csv"))
    before = Path("old/arena.db").read_bytes()
    assert not arena.load("old").finished
    with pytest.raises(arena.InputError, match="the list of bots"):
        resume("newcomer")
    assert Path("old/arena.db").read_bytes() == before
    assert resume().finished
    assert Path("old/matches.csv").read_bytes() == (HERE / "unfinished-run-1" / "matches.csv").read_bytes()


@pytest.mark.usefixtures("changed_house")
def test_a_released_run_with_noise_and_a_swiss_resumes_after_the_house_bots_have_changed():
    shutil.copytree(HERE / "unfinished-run-2", "old", ignore=shutil.ignore_patterns("*.csv"))
    assert not arena.load("old").finished
    arena.run("old/old.toml", seed=1, out="old", jobs=1, progress=False)
    assert Path("old/matches.csv").read_bytes() == (HERE / "unfinished-run-2" / "matches.csv").read_bytes()


@pytest.mark.parametrize(("league", "night"), [("unfinished-night-1", "night-1"), ("league-2", "night-2")])
@pytest.mark.usefixtures("changed_house")
def test_a_released_night_resumes_after_the_house_bots_have_changed(league, night):
    folder = Path(shutil.copytree(HERE / league, "old"))
    (database := Database(folder)).prepare()
    League(database, ServerOptions("")).commands.start()
    runner.advance_night(database, 1)
    assert (folder / "nights" / night / "matches.csv").read_bytes() == (folder / "matches.csv").read_bytes()


def test_a_house_bot_with_other_params_is_another_tournament(run):
    run({"bot": "markov", "name": "m", "params": {"order": 1}}, "cycle", rounds=2, out="out")
    with pytest.raises(arena.InputError, match='the source of "m"'):
        run({"bot": "markov", "name": "m", "params": {"order": 2}}, "cycle", rounds=2, out="out")


def test_a_released_run_resumes_though_its_class_has_a_file_that_only_now_counts_as_an_entry(write):
    shutil.copytree(HERE / "unfinished-run-2", "old", ignore=shutil.ignore_patterns("*.csv"))
    write("old/class/cat.7z", "7z")
    Path("old/hunter.py").rename("old/class/hunter.py")
    write("old/class/zoe.java", "class Zoe {}")
    settings = Path("old/old.toml").read_text().replace("hunter.py", "class/*")
    with pytest.warns(UserWarning, match="keeps its own entries; to enter cat, zoe as they are now"):
        arena.run(write("old/old.toml", settings), seed=1, out="old", jobs=1, progress=False)
    assert Path("old/matches.csv").read_bytes() == (HERE / "unfinished-run-2" / "matches.csv").read_bytes()


def test_a_finished_folder_of_an_earlier_release_is_not_taken_for_a_class_that_has_changed(write):
    shutil.copytree(HERE / "run-3", ".", dirs_exist_ok=True)
    write("class/cy/aid.py", "def pick(view): return 'rock'")
    with pytest.raises(arena.InputError, match='the source of "cy"'):
        arena.run("teacher/assignment.toml", bots=["class", "markov"], out="night")
