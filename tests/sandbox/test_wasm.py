"""The WebAssembly sandbox. The shelf of misbehaving bots meets it in test_linux.py."""

import os
import signal
import textwrap
import time
from pathlib import Path

import pytest

import arena
from arena.referee.sandboxed_player import SandboxedPlayer
from arena.sandbox.backends import NativeSandbox

FORMATS = {
    "native.py": """
        import csv, io, random, statistics
        weights = {}
        def move(view):
            for gesture in view.gestures:
                weights[gesture] = weights.get(gesture, []) + [random.choice([0.1, 0.2, 0.3])]
            return max(weights, key=lambda gesture: sum(weights[gesture]))
    """,
    "kaggle.py": """
        import secrets
        from kaggle_environments.envs.rps.utils import get_score
        def agent(observation, configuration):
            return secrets.randbelow(3) if observation.step % 2 == 0 else observation.lastOpponentAction
    """,
    "camp.py": "from random import *\ndef player(prev_play, s=['R']):\n    s += prev_play\n    return choice(s)",
    "contest.py": "import random\noutput = input if input and random.random() < 0.5 else random.choice('RPS')",
    "udacity.py": """
        import random
        class Reflect:
            last = "rock"
            def move(self): return random.choice([self.last, "paper"])
            def learn(self, my_move, their_move): self.last = their_move
    """,
    "pltw.py": "def move(my_history, their_history):\n    return their_history[-1:] or 's'",
    "helped/bot.py": """
        import json, pickle, tempfile
        from parts import thinking
        TABLE = json.load(open("table.json"))
        def move(view):
            with tempfile.TemporaryFile() as file:
                pickle.dump(view.round, file)
            return thinking.pick(TABLE)
    """,
    "helped/parts/thinking.py": "import random\ndef pick(table):\n    return random.choice(table)",
    "helped/table.json": '["rock", "paper"]',
}
NUMERIC = "import numpy\ndef move(view):\n    return 'paper'"


@pytest.fixture
def like_a_mac(monkeypatch):
    monkeypatch.setattr(NativeSandbox, "missing_protections", staticmethod(lambda: ["read and write your files"]))


def test_every_format_plays_the_same_matches_as_natively(run, write):
    for name, source in FORMATS.items():
        write(f"class/{name}", source)
    for sandbox in ("native", "wasm"):
        results = run("class", "markov", game="rps", rounds=100, sandbox=sandbox, out=sandbox)
        assert results.faults.empty
        assert sorted(results.entrants["sandbox"]) == ["native"] + [sandbox] * 7
    assert Path("wasm/matches.csv").read_bytes() == Path("native/matches.csv").read_bytes()


@pytest.mark.parametrize("settings", [{"game": "penney", "heads": 0.6}, {"game": "humble-nishiyama"}], ids=str)
def test_penney_bots_get_their_hints(run, write, settings):
    source = "choose = lambda view: view.rules.best_reply(view.opponent or view.rules.best_opening())"
    native, wasm = (run(write("a.py", source), "random", rounds=9, sandbox=s, **settings) for s in ("native", "wasm"))
    assert wasm.faults.empty
    assert wasm.matches.equals(native.matches)


@pytest.mark.slow
def test_the_usual_standard_library_is_there(run, write):
    modules = """abc argparse ast base64 calendar colorsys configparser contextlib difflib encodings.cp437 getpass glob
        graphlib gzip html inspect operator platform shelve shutil sqlite3 timeit tomllib unittest uuid weakref
        xml.etree.ElementTree zipfile zlib concurrent.futures doctest pdb socket subprocess"""
    source = f"import {', '.join(modules.split())}\nprint('\\xe9'.encode('cp850'))\nmove = lambda view: 'rock'"
    assert run(write("a.py", source), "cycle", "random", rounds=1, repetitions=1, sandbox="wasm").rejected.empty


def test_deep_recursion_through_a_cache_works_as_it_does_natively(run, write):
    source = "import functools\nf = functools.cache(lambda n: n and 1 + f(n - 1))\nf(400)\nmove = lambda view: 'rock'"
    assert run(write("a.py", source), "cycle", "random", rounds=1, repetitions=1, sandbox="wasm").rejected.empty


def test_check_shows_prints_and_the_line_of_a_fault(command, write):
    write("a/helper.py", "def pick(view):\n    print('thinking of \u00e9')\n    return 1 / 0")
    write("a/a.py", "import helper\ndef move(view):\n    return helper.pick(view)")
    said = command("check", "a", "--sandbox", "wasm", "--rounds", 3).stdout
    assert "thinking of \u00e9" in said
    assert "helper.py, line 3: ZeroDivisionError" in said


@pytest.mark.slow
def test_a_timeout_names_its_line_and_falls_in_the_same_round_on_a_busy_machine(run, write, monkeypatch):
    bot = write("slower.py", "def move(view):\n    for n in range(8000 * view.round):\n        pass\n    return 'rock'")

    def timeout():
        faults = run(bot, "cycle", move_time=0.01, rounds=250, repetitions=1, sandbox="wasm").faults
        return faults[["kind", "round", "line"]].to_numpy().tolist()

    ((kind, number, line),) = idle = timeout()
    assert (kind, number > 5, line in (2, 3)) == ("timeout", True, True)
    send = SandboxedPlayer.send

    def send_and_keep_waiting(player, request):
        """Each of the first moves takes longer than the limit. The clock is held, since it takes a pause for sleep."""
        if not player._child.in_webassembly or player.clock.turn > 8:
            return send(player, request)
        with player.clock._lock:
            os.kill(player._child.pid, signal.SIGSTOP)
            send(player, request)
            time.sleep(0.03)
            return os.kill(player._child.pid, signal.SIGCONT)

    monkeypatch.setattr(SandboxedPlayer, "send", send_and_keep_waiting)
    assert timeout() == idle


@pytest.mark.parametrize("reply", ["''", "'\\0' * 100_000", "'\\xff\\0\\0\\0\\2{}' + '\\xfe' * 600", "'\\xfe'"])
def test_a_forged_reply_costs_the_next_bot_in_that_host_nothing(run, write, reply):
    source = f"""
        import sys
        sys.modules["arena.sandbox.wasm.guest"]._step = lambda *_: {reply}
        def move(view):
            return "rock"
    """
    honest = [write(name, "def move(view):\n    return 'paper'") for name in ("b.py", "c.py")]
    faults = run(write("a.py", source), *honest, rounds=3, repetitions=1, sandbox="wasm").faults
    assert faults[["bot", "kind"]].to_numpy().tolist() == [["a", "illegal move"]] * 2


def test_nothing_that_one_bot_writes_is_there_for_the_next(run, write):
    source = "import os\nassert not os.listdir()\nkept = open('notes', 'w')\nmove = lambda view: 'rock'"
    results = run(write("a.py", source), write("b.py", source), rounds=1, sandbox="wasm")
    assert (len(results.matches), len(results.faults)) == (2, 0)


def test_wasm_rejects_a_numpy_bot_with_the_ways_out(run, write):
    with pytest.warns(UserWarning, match='rejected a: a.py, line 1: needs "numpy".*--sandbox native.*WSL2'):
        run(write("a.py", NUMERIC), "cycle", "random", rounds=1, sandbox="wasm")


@pytest.mark.usefixtures("like_a_mac")
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(("accepted", "expected"), [(True, ["process"]), (False, [])])
def test_only_a_bot_that_needs_numpy_leaves_webassembly_when_that_is_accepted(run, write, accepted, expected):
    pure = write("pure.py", "try: import numpy\nexcept ImportError: pass\nmove = lambda view: 'rock'")
    results = run(write("numeric.py", NUMERIC), pure, "cycle", rounds=1, accept_no_sandbox=accepted)
    assert list(results.entrants["sandbox"]) == ["process", *expected, "wasm"]


def test_a_run_resumes_in_the_sandbox_that_it_began_in(run, command, write):
    bots = write("a.py", "import sys\nassert sys.platform == 'wasi'\nmove = lambda view: 'rock'"), "cycle"
    run(*bots, rounds=1, sandbox="wasm", out="out")
    assert command("replay", "out", "--rerun").returncode == 0
    with pytest.raises(arena.InputError, match="not begun with --sandbox native"):
        run(*bots, rounds=1, sandbox="native", out="out")


@pytest.fixture
def fault_in(run, write):
    """The one fault of a bot that does this in round 1, or None. Its deed begins on line 4."""

    def fault_in(deed, sandbox="wasm", **settings):
        head = "import logging, os, pathlib, queue, sys, threading, time\ndef move(view):\n if view.round == 1:\n"
        bot = write("a.py", f"{head}{textwrap.indent(deed, '  ')}\n return 'rock'")
        results = run(bot, "cycle", rounds=2, repetitions=1, sandbox=sandbox, **settings)
        return next(results.faults.itertuples(), None)

    return fault_in


@pytest.mark.parametrize("sandbox", ["native", "wasm"])
def test_devnull_takes_everything_and_gives_nothing(fault_in, sandbox):
    deed = """
with open(os.devnull, "w") as sink:
    for _ in range(40): print("x" * 2**20, file=sink)
pathlib.Path("/dev/null").write_bytes(b"x")
logging.FileHandler(os.devnull).emit(logging.makeLogRecord({}))
os.write(os.open(os.devnull, os.O_WRONLY), b"x")
assert (open(os.devnull).read(), open(os.devnull, "rb").read(), os.listdir()) == ("", b"", [])
"""
    assert fault_in(deed, sandbox) is None


@pytest.mark.parametrize("opening", ["open('log', 'a')", "os.open('log', os.O_WRONLY | os.O_CREAT)"])
def test_files_left_open_run_out_as_they_do_natively(fault_in, opening):
    for sandbox in ("native", "wasm"):
        fault = fault_in(f"kept = [{opening} for _ in range(25)]\nkept += [{opening} for _ in range(5)]", sandbox)
        assert (fault.line, "Too many open files: 'log' (close each file" in fault.message) == (5, True)


def test_memory_that_grows_in_small_steps_is_stopped_at_its_line(fault_in):
    fault = fault_in("view.hoard = []\nwhile True: view.hoard.append('x' * 1000 + str(len(view.hoard)))", memory=64)
    assert (fault.line, fault.message) == (5, "used more memory than the limit")


def test_recursion_past_the_stack_states_the_limit_and_a_way_out_that_works(fault_in):
    deep = "import functools; sys.setrecursionlimit(20_000)\n"
    fault = fault_in(deep + "f = functools.cache(lambda n: n and 1 + f(n - 1)); f(5000)")
    assert (fault.line, "stack is 1 MB" in fault.message) == (5, True)
    with_a_dict = (
        "known = {0: 0}\nf = lambda n: known[n] if n in known else known.setdefault(n, 1 + f(n - 1)); f(15_000)"
    )
    assert fault_in(deep + with_a_dict) is None


@pytest.mark.parametrize("wait", ["threading.Event().wait(3600)", "queue.Queue().get()"])
def test_a_long_wait_is_a_timeout_at_its_line(fault_in, wait):
    fault = fault_in(wait)
    assert (fault.kind, fault.line) == ("timeout", 4)


def test_a_short_wait_takes_its_time_and_the_cpu_clock_counts_up_from_zero(fault_in):
    deed = """
began, used = time.monotonic(), time.process_time()
assert not threading.Event().wait(0.05)
assert time.monotonic() - began >= 0.05
assert 0 <= used <= time.process_time() <= time.monotonic() - 0.05
assert min(time.process_time_ns(), time.thread_time(), os.times().user) > 0
"""
    assert fault_in(deed) is None


@pytest.mark.parametrize("sandbox", ["native", "wasm"])
def test_asking_for_input_in_a_move_gets_no_advice_about_main(fault_in, sandbox):
    fault = fault_in("input('move? ')", sandbox)
    assert fault.message == "called input(), but a bot can't ask for input in a match; it must choose by itself"


def test_hashes_of_text_are_not_drawn_at_random_when_the_sandbox_is_built(run, write):
    bot = write("a.py", "import sys\ndef move(view):\n    raise ValueError(sys.flags.hash_randomization, hash('rock'))")
    assert set(run(bot, "cycle", rounds=1, sandbox="wasm").faults["message"]) == {"ValueError: (0, 337463927)"}
