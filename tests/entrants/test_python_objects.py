import os
import subprocess
import sys
import threading

import pytest

import arena
from arena import InputError

NOTEBOOK = """
import random
seen = []
def helper(view):
    return view.counters(view.theirs[-1])[0] if view.theirs else random.choice(view.gestures)
def chaser(view):
    assert len(seen) == view.round
    seen.append(1)
    return helper(view)
class Keeper:
    memory = []
    def move(self, view):
        assert len(self.memory) == view.round
        self.memory.append(1)
        return "rock"
"""


def cell():
    namespace = {"__name__": "__main__"}
    exec(NOTEBOOK, namespace)
    return namespace


@pytest.mark.parametrize("trusted", [False, True])
def test_a_function_and_a_class_with_no_file_play_from_fresh_copies(run, trusted):
    session = cell()
    results = run(session["chaser"], session["Keeper"], rounds=20, trusted=trusted)
    assert results.faults.empty
    assert results.crosstable.loc["chaser", "Keeper"] >= 18
    assert session["seen"] == session["Keeper"].memory == []


def test_running_the_cell_again_resumes_the_same_tournament(run):
    first, second = (run(session["chaser"], session["Keeper"], rounds=5, out="out") for session in (cell(), cell()))
    assert first.matches.equals(second.matches)


def test_a_dict_names_its_bots():
    bots = {"p": lambda view: "paper", "r": "constant"}
    assert arena.run(game="rps", bots=bots, rounds=5, jobs=1, progress=False).crosstable.loc["p", "r"] == 5


def test_what_cannot_be_frozen_is_explained(run):
    lock = threading.Lock()
    with pytest.raises(InputError, match="put it in a file"):
        run(lambda view: lock and "rock", "cycle")


@pytest.mark.parametrize(
    "dice",
    [
        "import random\npick = lambda: random.choice(G)",
        "from random import choice\npick = lambda: choice(G)",
        "from numpy.random import randint\npick = lambda: G[randint(3)]",
        "import numpy\nown = numpy.random.default_rng()\npick = lambda: own.choice(G)",
    ],
)
def test_a_sessions_generators_follow_the_seed_and_differ_between_matches(run, dice):
    scores = []
    for trusted in (False, True):
        exec(
            f"G = ['rock', 'paper', 'scissors']\n{dice}\ndef bot(view): return pick()",
            session := {"__name__": "__main__"},
        )
        scores.append(list(run(session["bot"], "constant", repetitions=3, trusted=trusted).matches["score"]))
    assert scores[0] == scores[1]
    assert len(set(scores[0])) > 1


def test_a_sets_order_in_the_session_is_no_part_of_a_bots_hash():
    code = "from arena.entrants.python_objects import freeze\nS = set('abcdefgh')\nprint(freeze(lambda view: S).digest)"
    hashes = {
        subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": n}) for n in "12"
    }
    assert len(hashes) == 1


def test_a_fault_names_the_line_in_the_users_own_file(run):
    def bad(view):
        return view.theirs[0]

    fault = run(bad, "cycle").faults.iloc[0]
    assert (fault["file"], fault["line"]) == ("test_python_objects.py", bad.__code__.co_firstlineno + 1)
