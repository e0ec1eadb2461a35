import os
import shlex
import signal
import sqlite3
import subprocess
import sysconfig
from pathlib import Path

import psutil
import pytest
from pausing import pausing_arena, wait_for_pause
from traces import HANG_SECONDS, eventually, processes_using

import arena
from arena import InputError
from arena.store import Writer

UNRULY = {
    "global": "import random\ndef move(view):\n    return random.choice(view.gestures)",
    "reseeded": "import random\nrandom.seed()\ndef move(view):\n    return random.choice(view.gestures)",
    "instance": "import random\nown = random.Random()\ndef move(view):\n    return own.choice(view.gestures)",
    "secret": "import secrets\ndef move(view):\n    return secrets.choice(view.gestures)",
    "legacy": "import numpy as np\ndef move(view):\n    return np.random.choice(view.gestures)",
    "modern": "import numpy as np\nr = np.random.default_rng()\ndef move(view):\n    return r.choice(view.gestures)",
    "sets": "def move(view):\n    return next(iter({(g, view.round, None) for g in view.gestures}))[0]",
}
EASY = ["constant", "copycat", "cycle", "random", "win-stay"]
FIELD = [word for bot in EASY for word in ("--bot", bot)]
LINE = ["run", "--game", "rpsls", "--bot", "unruly", "--rounds", "30", "--repetitions", "3"]


def tables(folder):
    return [Path(folder, name).read_bytes() for name in ("standings.csv", "matches.csv")]


@pytest.fixture
def unruly(write):
    for name, source in UNRULY.items():
        write(f"unruly/{name}.py", source)


@pytest.fixture
def begin(tmp_path):
    """Start a run, and wait until it has stored one fixture and paused."""
    (tmp_path / "tmp").mkdir()
    started = []

    def begin(*words):
        line, environment = [*pausing_arena(fixtures_stored=1), *words], os.environ | {"TMPDIR": str(tmp_path / "tmp")}
        pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
        started.append(subprocess.Popen(line, env=environment, start_new_session=True, **pipes))
        wait_for_pause(started[-1])
        return started[-1]

    yield begin
    for process in started:
        process.kill()
        process.communicate()


def nothing_is_left(tmp_path):
    return eventually(lambda: not processes_using(tmp_path / "tmp") and not list((tmp_path / "tmp").iterdir()))


@pytest.mark.usefixtures("unruly")
@pytest.mark.slow
def test_one_seed_gives_the_same_bytes_with_any_jobs_and_after_being_killed(command, begin, tmp_path):
    assert command(*LINE, "--seed", 5, "--jobs", 1, "--out", "one").returncode == 0
    victim = begin(*LINE, "--seed", "5", "--jobs", "2", "--out", "results/two")
    victim.kill()
    assert nothing_is_left(tmp_path)
    assert not arena.load("results/two").finished
    assert "Resuming" in command(*LINE, "--seed", 5, "--jobs", 2, "--out", "results/two").stderr
    assert tables("results/two") == tables("one")
    assert arena.load("one").faults.empty


@pytest.mark.slow
def test_ctrl_c_leaves_nothing_behind_and_prints_a_command_that_resumes(command, begin, tmp_path):
    process = begin("run", "--game", "rps", *FIELD, "--rounds", "100", "--jobs", "2")
    os.killpg(process.pid, signal.SIGINT)
    process.send_signal(signal.SIGCONT)
    said = process.communicate(timeout=HANG_SECONDS)[1]
    assert process.returncode == 130
    assert "Traceback" not in said
    assert "Warning" not in said
    assert nothing_is_left(tmp_path)
    words = shlex.split(said.partition("To resume, run: arena")[2])
    seed = arena.load(words[-1]).seed
    assert command(*words).returncode == 0
    assert (arena.load(words[-1]).seed, len(seed)) == (seed, 32)


@pytest.mark.slow
def test_a_killed_worker_costs_no_match(begin, run):
    process = begin("run", "--game", "rps", *FIELD, "--seed", "1", "--jobs", "2", "--out", "results/hit")
    next(child for child in psutil.Process(process.pid).children() if "LokyProcess" in " ".join(child.cmdline())).kill()
    process.send_signal(signal.SIGCONT)
    assert process.wait(HANG_SECONDS) == 0
    assert tables("results/hit") == tables(run(*EASY, game="rps", repetitions=10).folder)


@pytest.mark.parametrize("game", ["rpsls", "humble-nishiyama"])
def test_the_way_that_bots_are_run_changes_no_result(run, write, monkeypatch, game):
    dice = write(
        "dice.py", UNRULY["global"] + "\ndef choose(view):\n    return view.rules.best_reply(view.opponent or 'RRR')"
    )
    settings = {"game": game, "rounds": 50, "repetitions": 3}
    usual = tables(run(dice, "random", "frequency", **settings).folder)
    assert tables(run("frequency", "random", dice, lockstep=2, **settings).folder) == usual
    assert tables(run(dice, "random", "frequency", trusted=True, **settings).folder) == usual
    assert tables(run(dice, "random", "frequency", seed=2, **settings).folder) != usual
    monkeypatch.setenv("ARENA_NO_FORK", "1")
    assert tables(run(dice, "random", "frequency", **settings).folder) == usual


def test_adding_a_bot_changes_no_other_pairing(run):
    few = tables(run("markov", "random", "win-stay", rounds=100).folder)[1].splitlines()
    more = tables(run("markov", "random", "win-stay", "copycat", rounds=100).folder)[1].splitlines()
    assert [line for line in more if b"copycat" not in line] == few


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"seed": 2}, "the seed"),
        ({"rounds": 6}, "match length"),
        ({"game": "rps"}, "list of events"),
        ({}, "source of"),
    ],
)
def test_a_different_tournament_is_refused_and_nothing_is_overwritten(run, write, change, named):
    run(write("mine.py", "def move(view): return 'rock'"), "cycle", rounds=5, out="out")
    before = {path: path.read_bytes() for path in Path("out").iterdir()}
    if not change:
        write("mine.py", "def move(view): return 'paper'")
    with pytest.raises(InputError, match=f"different tournament.*{named}"):
        run("mine.py", "cycle", **{"rounds": 5, "out": "out"} | change)
    assert {path: path.read_bytes() for path in Path("out").iterdir()} == before


def test_a_second_run_on_one_folder_is_refused(command):
    first = Writer(Path("out"))
    second = command("run", "--game", "rps", "--bot", "c*", "--out", "out")
    first.close()
    assert (second.returncode, second.stderr) == (
        2,
        "arena: another run is using out; wait for it, or choose another --out\n",
    )


def test_a_folder_from_a_newer_format_is_refused(run):
    run("cycle", "random", rounds=1, out="out")
    database = sqlite3.connect("out/arena.db")
    database.execute("PRAGMA user_version = 999")
    database.close()
    for attempt in (lambda: arena.load("out"), lambda: run("cycle", "random", rounds=1, out="out")):
        with pytest.raises(InputError, match="newer format"):
            attempt()


@pytest.mark.parametrize(
    ("existing", "out", "complaint"),
    [
        ("out", "out", "is a file"),
        ("file", "file/out", "can't write results"),
        ("out/standings.csv", "out", "already holds a standings.csv"),
        ("out/arena.db", "out", "not an arena database"),
    ],
)
def test_an_unusable_folder_is_refused_untouched(run, write, existing, out, complaint):
    write(existing, "someone's own work")
    with pytest.raises(InputError, match=complaint):
        run("cycle", "random", out=out)
    assert Path(existing).read_text() == "someone's own work"


@pytest.mark.cold_start
def test_students_files_in_the_working_folder_are_never_imported_by_the_arena(command, write):
    for name in ("random", "pickle", "numpy", "bots/__init__", "tournaments/__init__"):
        write(f"{name}.py", "open('imported', 'w')")
    assert command("run", "--game", "rps", "--bot", "c*", "--rounds", 5, "--jobs", 2).returncode == 0
    assert command("run", "--game", "rps", "--bot", "c*", "--jobs", 2, "--out", "random.py").returncode == 2
    assert not Path("imported").exists()


def test_results_are_not_kept_where_bots_may_read(run):
    with pytest.raises(InputError, match="which bots may read"):
        run("cycle", "constant", out=Path(sysconfig.get_path("purelib"), "night"))
