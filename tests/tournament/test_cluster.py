"""A real scheduler and real workers, on loopback."""

import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from pausing import pausing_arena, wait_for_pause
from traces import HANG_SECONDS, eventually, processes_using

import arena

DICE = "import random\nfrom aid import COUNT\ndef move(view):\n    return random.choice(view.gestures[:COUNT])"
SPY = "def move(view):\n    return open({!r}).read()"
BOTS = ["bots/dice.py", "bots/spy.py", "constant", "copycat", "cycle", "frequency", "markov", "random", "win-stay"]
LINE = ["run", "--game", "rpsls", "--rounds", "100", "--repetitions", "2", "--seed", "1"]
LINE += [word for bot in BOTS for word in ("--bot", bot)]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture
def start(tmp_path):
    """Start a Python module. Dask's own run in a folder from which the bots' files can't be found."""
    (tmp_path / "tmp").mkdir()
    started = []

    def start(*words):
        ours = words[0] == "arena"
        options = {"cwd": "." if ours else "tmp", "stderr": subprocess.PIPE if ours else subprocess.DEVNULL}
        line = [*pausing_arena(fixtures_stored=0), *words[1:]] if ours else [sys.executable, "-m", *words]
        environment = os.environ | {"TMPDIR": str(tmp_path / "tmp")}
        started.append(subprocess.Popen(line, env=environment, stdout=subprocess.DEVNULL, text=True, **options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()
    assert eventually(lambda: not processes_using(tmp_path / "tmp"))


def tables(folder):
    return [Path(folder, name).read_bytes() for name in ("standings.csv", "matches.csv", "faults.csv")]


@pytest.mark.slow
def test_a_cluster_gives_a_local_runs_bytes_though_a_worker_dies_and_says_so_if_the_scheduler_does(start, run, write):
    address, quiet = f"tcp://127.0.0.1:{free_port()}", ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    scheduler = start("dask", "scheduler", "--host", "127.0.0.1", "--port", address.rpartition(":")[2], *quiet)
    worker = ["dask", "worker", address, "--host", "127.0.0.1", "--nthreads", "1", "--no-nanny", *quiet]
    workers = [start(*worker), start(*worker)]
    write("bots/dice.py", DICE)
    write("bots/aid.py", "COUNT = 3")
    write("bots/spy.py", SPY.format(str(Path(write("secret.txt", "rock")).absolute())))
    local = run(*BOTS, rounds=100)
    assert set(local.faults["message"].str.partition(":")[0]) == {"PermissionError"}

    def both_have_joined():
        from distributed import Client

        with Client(address, timeout=HANG_SECONDS) as client:
            client.wait_for_workers(2, timeout=HANG_SECONDS)

    both_have_joined()
    hit = start("arena", *LINE, "--cluster", address, "--out", "hit")
    wait_for_pause(hit)
    workers[0].kill()
    assert not arena.load("hit").finished
    hit.send_signal(signal.SIGCONT)
    assert hit.wait(HANG_SECONDS) == 0
    assert tables("hit") == tables(local.folder)

    cut = start("arena", *LINE, "--cluster", address, "--out", "cut")
    wait_for_pause(cut)
    scheduler.kill()
    scheduler.wait()
    cut.send_signal(signal.SIGCONT)
    said = cut.communicate(timeout=HANG_SECONDS)[1]
    assert (cut.returncode, "Traceback" in said) == (1, False), said
    assert f"scheduler at {address} has stopped answering. What was played is kept." in said


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("127.0.0.1:{}", "nothing answers"),
        ("pigeon://127.0.0.1", "pigeon"),
        ("127.0.0.1", "port"),
        ("127.0.0.1:99999", "port"),
    ],
)
def test_an_unreachable_scheduler_is_named_and_no_folder_is_made(run, monkeypatch, address, cause):
    monkeypatch.setattr("arena.tournament.cluster.SECONDS_TO_CONNECT", 0.3)
    with pytest.raises(arena.InputError, match=f"can't reach a Dask scheduler at .*{cause}"):
        run("random", "cycle", cluster=address.format(free_port()))
    assert not Path("results").exists()


def test_a_cluster_is_never_trusted(run):
    with pytest.raises(arena.InputError, match="can't go with --trusted"):
        run("random", "cycle", cluster="127.0.0.1:1", trusted=True)
