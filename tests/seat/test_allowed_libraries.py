"""With `libraries`, a bot gets one answer in both sandboxes, and in every command."""

import sys

import pytest

import arena
from arena.sandbox.backends import NativeSandbox
from arena.seat.allowed_libraries import NOT_ON_EVERY_SYSTEM

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

ROCK = "\ndef move(view):\n    return 'rock'\n"
REFUSED = {
    "plain": "import numpy as np" + ROCK,
    "part": "from numpy.random import randint" + ROCK,
    "in_a_move": "def move(view):\n    import yaml\n    return 'rock'",
    "put_together": "__import__('num' + 'py')" + ROCK,
    "by_importlib": "from importlib import import_module\nimport_module('pandas')" + ROCK,
    "by_exec": "exec('import psutil', {})" + ROCK,
    "not_installed": "import no_such_library" + ROCK,
    "system": "import ctypes" + ROCK,
    "thread": "import threading\nthreading.Thread(target=int).start()" + ROCK,
    "arenas_tools": "from arena import testing" + ROCK,
    "house_numpy": "import arena_house.champion" + ROCK,
}
ALLOWED = {
    "usual": "import collections, itertools, math, random, shutil, statistics, uuid, threading" + ROCK,
    "typed": "from arena import HandView" + ROCK,
    "guarded": "try:\n    import numpy\nexcept ImportError:\n    numpy = None\nassert numpy is None" + ROCK,
    "house": "from arena_house.frequency import *\nfrom arena_house.puzzles import echo" + ROCK,
    "kaggle": "from kaggle_environments.envs.rps.utils import get_score\ndef agent(obs, conf): return obs.step % 3",
}


@pytest.mark.parametrize("sandbox", ["native", "wasm"])
def test_with_no_libraries_the_same_bots_play_in_both_sandboxes(run, write, sandbox):
    for name, source in (REFUSED | ALLOWED).items():
        write(f"class/{name}.py", source)
    write("class/helped/bot.py", "import aid" + ROCK)
    write("class/helped/aid.py", "import math")
    write("class/helper_needs/bot.py", "import aid" + ROCK)
    write("class/helper_needs/aid.py", "import numpy")
    results = run("class", libraries=[], sandbox=sandbox, rounds=2, repetitions=1, game="rps")
    reasons = dict(zip(results.rejected["bot"], results.rejected["reason"], strict=True))
    assert set(reasons) == {*REFUSED, "helper_needs"}
    assert results.faults.empty
    assert reasons["plain"].startswith("plain.py, line 1: imports numpy, but here a bot may import only Python's own")


def test_an_allowed_library_brings_what_it_needs_and_no_other(run, write):
    frame = write("frame.py", "import pandas\npandas.DataFrame({'a': [1]}).describe()" + ROCK)
    results = run(frame, write("array.py", "import numpy" + ROCK), "champion", libraries=["Pandas", "math"], rounds=2)
    assert list(results.rejected["bot"]) == ["array"]
    assert results.faults.empty


def test_the_rule_holds_for_a_trusted_run_too(run, write):
    results = run(write("array.py", "import numpy" + ROCK), "cycle", "constant", libraries=[], trusted=True, rounds=2)
    assert list(results.rejected["bot"]) == ["array"]


def test_a_bot_never_plays_without_a_library_that_it_is_allowed(run, write, monkeypatch):
    monkeypatch.setattr(NativeSandbox, "missing_protections", staticmethod(lambda: ["read and write your files"]))
    late = write("late.py", "def move(view):\n    if view.round == 5000:\n        import numpy\n    return 'rock'")
    settings = {"libraries": ["numpy"], "rounds": 2}
    assert "--accept-no-sandbox" in run(late, "cycle", "constant", **settings).rejected["reason"][0]
    assert set(run(late, "cycle", accept_no_sandbox=True, **settings).entrants["sandbox"]) == {"process"}


@pytest.mark.slow
def test_webassembly_has_all_of_pythons_library_that_is_allowed(run, write):
    names = sorted(sys.stdlib_module_names - set(NOT_ON_EVERY_SYSTEM.split()) - {"antigravity", "this"})
    bot = write("every.py", f"for name in {names}:\n    __import__(name)" + ROCK)
    assert run(bot, "cycle", "constant", sandbox="wasm", rounds=1, repetitions=1, move_time=60).rejected.empty


def test_other_libraries_make_another_tournament(run):
    run("cycle", "constant", rounds=2, out="night")
    with pytest.raises(arena.InputError, match="the setting libraries"):
        run("cycle", "constant", rounds=2, out="night", libraries=[])


def test_a_library_is_named_with_no_version(run):
    with pytest.raises(arena.InputError, match="with no version"):
        run("cycle", "constant", libraries=["numpy>=2; rm -r"])
