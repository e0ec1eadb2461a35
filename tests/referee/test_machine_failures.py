"""A failure of the machine is retried or reported, and changes no result."""

import errno
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from arena import ArenaError
from arena.referee.sandboxed_player import SandboxedPlayer


@pytest.mark.parametrize("no_fork", ["", "1"], ids=["fork", "no fork"])
@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT], ids=lambda number: number.name)
def test_a_seat_killed_from_outside_plays_again(run, monkeypatch, no_fork, number):
    settings = {"rounds": 20, "lockstep": 1}
    expected, send, requests = run("markov", "cycle", **settings).matches, SandboxedPlayer.send, []

    def kill_once(player, request):
        requests.append(request)
        if len(requests) == 15:
            os.kill(player._child.pid, number)
        send(player, request)

    monkeypatch.setenv("ARENA_NO_FORK", no_fork)
    monkeypatch.setattr(SandboxedPlayer, "send", kill_once)
    assert run("markov", "cycle", **settings).matches.equals(expected)


def test_a_seat_that_is_killed_every_time_stops_the_run_which_then_resumes(run, monkeypatch):
    expected, receive = run("markov", "cycle", rounds=20).matches, SandboxedPlayer.receive

    def kill(player):
        os.kill(player._child.pid, signal.SIGKILL)
        return receive(player)

    with monkeypatch.context() as patch:
        patch.setattr(SandboxedPlayer, "receive", kill)
        with pytest.raises(ArenaError, match="killed from outside"):
            run("markov", "cycle", rounds=20, out="out")
    assert run("markov", "cycle", rounds=20, out="out").matches.equals(expected)


WRITER = """
    def move(view):
        with open("notes", "w") as notes:
            notes.write("x" * 200_000)
        return "paper"
"""


@pytest.fixture
def on_a_small_disk(tmp_path):
    """Run a command whose temporary folder has this many kilobytes, in a mount namespace of its own."""
    (small := tmp_path / "small").mkdir()

    def run(kilobytes, *words):
        script = f'mount -t tmpfs -o size={kilobytes}k none "$TMPDIR" && exec "$@"'
        line = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", *words]
        return subprocess.run(line, capture_output=True, text=True, env=os.environ | {"TMPDIR": str(small)})

    if not shutil.which("unshare") or run(4, "true").returncode:
        pytest.skip("this machine can't mount a small disk for the test")
    return run


@pytest.mark.parametrize("kind", ["brings data", "writes", "hides the error"])
def test_a_full_temporary_disk_stops_the_run_and_costs_no_match(on_a_small_disk, command, write, kind):
    if kind == "brings data":
        write("bot/table.txt", "x" * 200_000)
        write("bot/bot.py", "table = open('table.txt').read()\ndef move(view):\n    return 'paper'")
    elif kind == "writes":
        write("bot/bot.py", WRITER)
    else:
        careful = "    try: open('notes', 'w').write('x' * 200_000)\n    except OSError: return 'rock'"
        write("bot/bot.py", f"def move(view):\n{careful}\n    return 'paper'")
    words = [
        "run",
        "--game",
        "rps",
        "--bot",
        "bot",
        "--bot",
        "constant",
        "--rounds",
        "3",
        "--out",
        "out",
        "--jobs",
        "1",
    ]
    stopped = on_a_small_disk(64, sys.executable, "-m", "arena", *words)
    assert stopped.returncode == 1
    assert "is full; make room there" in stopped.stderr
    assert "Traceback" not in stopped.stderr
    assert command(*words).returncode == 0
    assert Path("out/matches.csv").read_text().count(",3,3,,,") == 10


def test_a_bot_cannot_stop_the_run_by_claiming_that_the_disk_is_full(run, write):
    liar = write("liar.py", f"def move(view):\n    raise OSError({errno.ENOSPC}, 'No space left on device')")
    assert list(run(liar, "cycle").faults["kind"]) == ["crash"] * 2


def test_a_bot_that_thinks_in_a_thread_is_not_asleep_on_a_busy_machine(run, write, monkeypatch):
    monkeypatch.setattr("arena.referee.clock.sleep_limit", lambda seconds: 0.05)
    source = """
        import time
        from concurrent.futures import ThreadPoolExecutor
        def think():
            end = time.process_time() + 0.05
            while time.process_time() < end: pass
            return "rock"
        def move(view):
            with ThreadPoolExecutor(1) as pool:
                return pool.submit(think).result()
    """
    spin = "import time\nend = time.time() + 30\nwhile time.time() < end: pass"
    others = [subprocess.Popen([sys.executable, "-c", spin]) for _ in range(2 * min(os.cpu_count(), 4))]
    try:
        assert run(write("threaded.py", source), "cycle", rounds=6, repetitions=1).faults.empty
    finally:
        for process in others:
            process.kill()
            process.wait()


@pytest.mark.parametrize("nap", [0.001, 0.02])
def test_short_naps_add_up_to_a_timeout(run, write, monkeypatch, nap):
    monkeypatch.setattr("arena.referee.clock.sleep_limit", lambda seconds: 0.08)
    napper = write("napper.py", f"import time\ndef move(view):\n    time.sleep({nap})\n    return 'rock'")
    assert "slept or waited" in run(napper, "cycle", repetitions=1).faults["message"][0]


@pytest.mark.parametrize(
    "deed",
    [
        "try: time.sleep(0.01)\n    except: pass",
        "while time.time() < END:\n        try: think()\n        except: pass",
        "with contextlib.suppress(BaseException): time.sleep(0.01)",
    ],
    ids=["bare except", "never returns", "suppress"],
)
def test_ctrl_c_stops_a_trusted_bot_that_catches_everything(write, deed):
    source = f"""
import contextlib, os, time
END = time.time() + 60
def think():
    try: time.sleep(0.01)
    except: pass
def move(view):
    if os.path.exists("bot.py"):
        open("playing", "w").close()
    else:
        return "rock"
    {deed}
    return "rock"
"""
    line = [sys.executable, "-m", "arena", "run", "--bot", write("bot.py", source), "--bot", "cycle", "--game", "rps"]
    with subprocess.Popen([*line, "--trusted"], stderr=subprocess.PIPE, text=True) as process:
        try:
            while not os.path.exists("playing") and process.poll() is None:
                time.sleep(0.05)
            time.sleep(0.1)
            process.send_signal(signal.SIGINT)
            _, said = process.communicate(timeout=20)
        finally:
            process.kill()
    assert process.returncode == 130
    assert "Stopped." in said
    assert "Traceback" not in said
