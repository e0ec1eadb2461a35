"""A small run is quick because of what it doesn't load or start."""

import subprocess
import sys

import pytest

from arena.api import tournaments
from arena.sandbox.linux import backend
from arena.tournament.workers import Workers

TINY_RUN = """
import sys
import arena.api.tournaments
from arena.cli import main

def show_loaded(*names):
    print("loaded:", [name for name in names if name in sys.modules])

show_loaded("numpy", "pandas", "scipy", "joblib")
try:
    main()
finally:
    show_loaded("joblib", "matplotlib", "jinja2", "scipy.linalg", "scipy.optimize", "scipy.sparse", "scipy.stats")
"""
TWO = ["copycat", "win-stay"]


class Stop(Exception):
    """Ends a run before anything is played."""


def workers_of(monkeypatch, **arguments):
    seen = []

    def record(proposal, seeded, options, workers, *rest):
        seen.append(workers)
        raise Stop

    monkeypatch.setattr(tournaments, "play_proposal", record)
    with pytest.raises(Stop):
        tournaments.run(**{"game": "rps", "out": False} | arguments)
    return seen[0]


def test_a_tiny_run_loads_large_libraries_late_or_never(tmp_path):
    words = ["run", "--game", "rpsls", "--bot", "copycat", "--bot", "win-stay", "--rounds", "5", "--seed", "1"]
    command = [sys.executable, "-c", TINY_RUN, *words]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout.splitlines()
    assert printed[0] == b"loaded: []"
    assert printed[-1] == b"loaded: []"


@pytest.mark.parametrize(
    ("arguments", "jobs"),
    [
        ({"bots": TWO}, 1),
        ({"bots": TWO, "jobs": 3}, 3),
        ({"bots": TWO, "jobs": -1}, 8),
        ({"bots": TWO, "repetitions": 11}, 8),
        ({"bots": TWO, "rounds": 5, "game": ["rps", "rpsls"]}, 8),
        ({"bots": [*TWO, "frequency"], "rounds": 5}, 8),
    ],
)
def test_only_one_short_fixture_does_without_workers_and_only_by_default(monkeypatch, arguments, jobs):
    monkeypatch.setattr("joblib.cpu_count", lambda: 8)
    monkeypatch.setattr(Workers, "sandbox", property(lambda _: backend.ProcessSandbox()))
    assert workers_of(monkeypatch, **arguments).jobs == jobs


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has templates")
def test_a_tiny_run_starts_its_template_before_the_libraries_load(monkeypatch):
    started = []
    monkeypatch.delenv("ARENA_NO_FORK", raising=False)
    monkeypatch.setattr(backend.LinuxSandbox, "_template_for", lambda _, program: started.append(program.package))
    workers_of(monkeypatch, bots=TWO)
    assert started == ["arena_house", "arena_house"]
