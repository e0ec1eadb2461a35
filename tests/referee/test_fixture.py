import os
import sys

import pytest

from arena import ArenaError
from arena.sandbox.backends import NativeSandbox

FAULTS = {
    "raises": ("1 / 0", "crash"),
    "hangs": ("while time.process_time() < 30: pass", "timeout"),
    "exits": ("sys.exit(3)", "exit"),
    "vanishes": ("os._exit(0)", "exit"),
    "babbles": ("return 'banana'", "illegal move"),
}


@pytest.mark.parametrize("no_fork", ["", "1"], ids=["fork", "no fork"])
def test_a_fault_forfeits_the_match_with_its_file_line_and_round(run, write, monkeypatch, no_fork):
    monkeypatch.setenv("ARENA_NO_FORK", no_fork)
    for name, (deed, _) in FAULTS.items():
        write(
            f"b/{name}.py",
            f"import os, sys, time\ndef move(view):\n  if view.round == 3:\n    {deed}\n  return 'paper'",
        )
    results = run("b", gauntlet="constant", rounds=10, repetitions=1, move_time=0.2)
    recorded = {f.bot: (f.kind, f.file, f.line, f.round) for f in results.faults.itertuples()}
    assert recorded == {name: (kind, f"{name}.py", 4, 3) for name, (_, kind) in FAULTS.items()}
    assert set(results.matches["winner"]) == {"constant"}
    # Three rounds won, then seven forfeited.
    assert set(results.crosstable["constant"].dropna()) == {3 - 7}


def test_a_bot_that_was_far_ahead_still_loses_by_a_fault(run, write):
    late = write("late.py", "def move(view):\n    return 'paper' if view.round < 999 else None")
    match = run(late, "constant").matches.iloc[0]
    assert (match["score"], match["winner"], match["fault_b"]) == (-998, "constant", "illegal move")


def test_when_both_bots_fault_both_lose(run, write):
    source = "def move(view):\n    raise ValueError"
    standings = run(write("a.py", source), write("b.py", source)).standings
    assert standings[["points", "losses", "forfeits", "mean_score"]].values.tolist() == [[0, 2, 2, 0]] * 2


def test_a_crash_in_one_match_spares_the_others_in_its_process(run, write):
    moody = write("moody.py", "def move(view):\n    return 1 / 0 if view.rng.random() < 0.05 else 'paper'")
    together = run(moody, "constant", rounds=10, repetitions=12).matches
    assert 0 < together["fault_b"].notna().sum() < 12
    assert together.equals(run(moody, "constant", rounds=10, repetitions=12, lockstep=1).matches)


def test_a_bot_that_keeps_hanging_forfeits_the_rest_of_the_fixture_unplayed(run, write):
    stuck = write("stuck.py", "import time\ndef move(view):\n    while time.process_time() < 30: pass")
    faults = run(stuck, "constant", repetitions=50, move_time=0.1).faults
    assert list(faults["message"].str.startswith("not played")) == [False] * 2 + [True] * 48


def test_many_slow_moves_run_out_the_match_clock(run, write):
    source = "import time\ndef move(view):\n    end = time.process_time() + 0.01\n"
    slow = write("slow.py", source + "    while time.process_time() < end: pass\n    return 'rock'")
    assert "in one match" in run(slow, "constant", repetitions=1, match_time=0.1).faults["message"][0]


def test_a_slow_bot_is_not_charged_for_its_other_copies(run, write):
    source = "import time\ndef move(view):\n    end = time.process_time() + 0.05\n"
    slow = write("slow.py", source + "    while time.process_time() < end: pass\n    return 'rock'")
    assert run(slow, "constant", rounds=1, repetitions=10, move_time=0.2).faults.empty


def test_every_match_starts_from_a_fresh_copy(run, write):
    counter = """
        calls = []
        class Counter:
            shared = []
            def move(self, view, default=[]):
                assert len(calls) == len(self.shared) == len(default) == view.round
                for memory in (calls, self.shared, default):
                    memory.append(1)
                return "rock"
    """
    for trusted in (False, True):
        assert run(write("counter.py", counter), "cycle", rounds=5, repetitions=3, trusted=trusted).faults.empty


@pytest.mark.cold_start
def test_a_failure_of_the_arena_is_retried_and_never_charged_to_a_bot(run, monkeypatch):
    expected, launch, calls = run("markov", "cycle", rounds=20).matches, NativeSandbox.launch, []

    def flaky(*arguments):
        calls.append(1)
        if len(calls) in (2, 5):
            raise BlockingIOError("no more processes")
        return launch(*arguments)

    monkeypatch.setattr(NativeSandbox, "launch", flaky)
    assert run("markov", "cycle", rounds=20).matches.equals(expected)
    monkeypatch.setattr(NativeSandbox, "launch", lambda *_: os.close(-1))
    with pytest.raises(ArenaError, match="tried 3 times"):
        run("markov", "cycle")


def test_trusted_bots_keep_their_own_helpers_of_one_name(run, write):
    for name in ("rock", "paper"):
        write(f"class/{name}/helpers.py", f"GESTURE = {name!r}")
        write(f"class/{name}/bot.py", "def move(view):\n    import helpers\n    return helpers.GESTURE")
    assert run("class", rounds=5, trusted=True).crosstable.loc["paper", "rock"] == 5
    assert "helpers" not in sys.modules
