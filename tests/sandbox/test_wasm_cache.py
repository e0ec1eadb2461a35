"""Keeping the built WebAssembly sandbox, and noticing when it is no good."""

import os
import platform
import subprocess
import sys
from pathlib import Path

import pytest
from traces import HANG_SECONDS
from wasm_cache import overwrite, use_own_cache

import arena
from arena.referee.sandboxed_player import SandboxedPlayer
from arena.sandbox.wasm import building

pytestmark = pytest.mark.cold_start

ROCK = "move = lambda view: 'rock'"
DAMAGE = {
    "first byte": lambda build: overwrite(build, 0, 1),
    "middle byte": lambda build: overwrite(build, 0.5, 1),
    "last byte": lambda build: overwrite(build, 1, 1),
    "cut short": lambda build: os.truncate(build, 1000),
    "empty": lambda build: os.truncate(build, 0),
    "gone": os.remove,
}


@pytest.fixture
def builds(monkeypatch):
    return use_own_cache(monkeypatch)


def holding(content):
    """A build step that makes a file with these bytes."""

    def compile_in(draft):
        (compiled := Path(draft, "seat.cwasm")).write_bytes(content)
        return compiled

    return compile_in


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_anywhere_is_built_over(monkeypatch, damage):
    content = bytes(range(256)) * 4000
    monkeypatch.setenv("ARENA_CACHE", "cache")
    monkeypatch.setattr(building, "_compile_in", holding(content))
    DAMAGE[damage](building.component())
    assert building.component().read_bytes() == content
    assert len(list(Path("cache").glob("*.cwasm"))) == 1


def test_a_new_hostname_needs_no_new_build(builds, monkeypatch):
    first = building.component()
    monkeypatch.setattr(platform, "uname", lambda real=platform.uname(): real._replace(node="elsewhere"))  # noqa: B008
    building._fingerprint.cache_clear()
    assert (building.component(), len(builds)) == (first, 1)


def test_damage_during_a_match_costs_the_bot_nothing(builds, run, write, monkeypatch):
    build, send = building.component(), SandboxedPlayer.send

    def damage_once(player, request):
        if player._child.in_webassembly and player.clock.turn == 5 and len(builds) == 1:
            os.truncate(build, 1000)
        send(player, request)

    monkeypatch.setattr(SandboxedPlayer, "send", damage_once)
    results = run(write("a.py", ROCK), "cycle", rounds=10, sandbox="wasm")
    assert (len(results.matches), len(results.faults), len(builds)) == (2, 0, 2)


def test_a_whole_build_that_wasmtime_refuses_is_built_again(builds, run, write, monkeypatch):
    """As is one that was made for a processor with more features."""
    with monkeypatch.context() as patch:
        patch.setattr(building, "_compile_in", holding(b"for another processor"))
        building.component()
    assert run(write("a.py", ROCK), "cycle", rounds=1, sandbox="wasm").faults.empty
    assert len(builds) == 1


def test_a_new_build_that_is_refused_too_is_named_and_blames_no_bot(run, write, monkeypatch, capsys):
    monkeypatch.setenv("ARENA_CACHE", "cache")
    monkeypatch.setattr(building, "_compile_in", holding(b"no good"))
    with pytest.raises(arena.ArenaError, match=r"\.cwasm can't be loaded: .*ELF"):
        run(write("a.py", ROCK), "cycle", sandbox="wasm")
    assert capsys.readouterr().err.count("Building") == 2


def test_a_failed_build_shows_its_cause_and_runs_nothing_from_the_path(write, monkeypatch, tmp_path):
    for program in ("pipenv", "python3"):
        Path(write(f"bin/{program}", f"#!/bin/sh\n: > {tmp_path}/ran")).chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("RUST_BACKTRACE", "1")
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    write("broken.wit", "package arena:seat;\nthis_is_the_cause")
    outside_a_venv = "import componentize_py, sys; sys.prefix = sys.base_prefix; componentize_py.script()"
    with pytest.raises(arena.ArenaError, match="this_is_the_cause") as failure:
        building._run(outside_a_venv, ["-d", "broken.wit", "componentize", "app"], str(tmp_path))
    assert "backtrace" not in str(failure.value)
    assert not Path("ran").exists()


def test_two_runs_at_once_build_only_once(tmp_path, monkeypatch):
    script = """
import os, pathlib, time
from filelock import FileLock
from arena.sandbox.wasm import building

def arrive():
    pathlib.Path(f"arrived-{os.getpid()}").touch()

def build_once_both_have_arrived(draft):
    arrive()
    while len(list(pathlib.Path().glob("arrived-*"))) < 2:
        time.sleep(0.01)
    print("built")
    pathlib.Path(draft, "built").touch()
    return pathlib.Path(draft, "built")

FileLock.acquire = lambda *given, acquire=FileLock.acquire, **named: arrive() or acquire(*given, **named)
building._compile_in = build_once_both_have_arrived
assert building.component().exists()
"""
    monkeypatch.setenv("ARENA_CACHE", str(tmp_path / "cache"))
    both = [subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) for _ in range(2)]
    assert sorted((each.communicate(timeout=HANG_SECONDS)[0], each.returncode) for each in both) == [
        (b"", 0),
        (b"built\n", 0),
    ]
