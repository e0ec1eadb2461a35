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
