"""A failure of the machine is retried or reported, and changes no result."""

import errno
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from arena import ArenaError
from arena.referee.sandboxed_player import SandboxedPlayer


@pytest.mark.parametrize("no_fork", ["", "1"], ids=["fork", "no fork"])
@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT], ids=lambda number: number.name)
def test_a_seat_killed_from_outside_plays_again(run, monkeypatch, no_fork, number):
    settings = {"rounds": 20, "repetitions": 1}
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


@pytest.mark.parametrize(
    "deed",
    [
        "try: press_ctrl_c()\n    except: pass",
        "for _ in range(1000):\n        try: think()\n        except: pass",
        "with contextlib.suppress(BaseException): press_ctrl_c()",
    ],
    ids=["bare except", "in a loop", "suppress"],
)
def test_ctrl_c_stops_a_trusted_bot_that_catches_everything(command, write, deed):
    source = f"""
import contextlib, os, signal
presses = [signal.SIGINT]
def press_ctrl_c():
    if presses:
        signal.raise_signal(presses.pop())
def think():
    try: press_ctrl_c()
    except: pass
def move(view):
    if not os.path.exists("bot.py"):
        return "rock"  # This is its trial, in the sandbox.
    {deed}
    for _ in range(1000): think()
    open("went-on", "w").close()
    return "rock"
"""
    done = command("run", "--bot", write("bot.py", source), "--bot", "cycle", "--game", "rps", "--trusted")
    assert done.returncode == 130
    assert not Path("went-on").exists()
    assert "Stopped." in done.stderr
    assert "Traceback" not in done.stderr
