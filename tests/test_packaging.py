import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import arena

ROOT = Path(__file__).parent.parent


@pytest.mark.slow
def test_the_wheel_and_the_example_plugin_work_outside_the_checkout(tmp_path, write):
    for part in ("arena", "bots", "docs", "roshambo", "tournaments", "examples"):
        shutil.copytree(ROOT / part, tmp_path / "source" / part, ignore=shutil.ignore_patterns("__pycache__"))
    for part in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / part, tmp_path / "source")
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-index", "--no-build-isolation", "--target"]
    subprocess.run([*pip, "site", "./source", "./source/examples/arena-example-plugin"], check=True)
    shutil.rmtree("source")
    write("club/bots/mine.py", "def move(view):\n    return view.gestures[0]")
    # Without `site`, the checkout's editable install is out of sight.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path / "site"), sysconfig.get_path("purelib")])}

    def command(*words):
        subprocess.run([sys.executable, "-S", "-m", "arena", *words], cwd="club", env=environment, check=True)

    command("new")
    command("run", "--rounds", "10", "--repetitions", "1", "--out", "all")
    command("run", "elements", "--game", "bear-hunter-ninja", "--bot", "contrarian", "--bot", "bots", "--out", "own")
    assert arena.load("club/all").events == ("rpsls", "penney", "humble-nishiyama")
    own = arena.load("club/own")
    assert (own.events, set(own.standings["bot"]), len(own.faults)) == (
        ("bear-hunter-ninja",),
        {"contrarian", "mine"},
        0,
    )


def test_importing_the_package_or_asking_for_help_loads_no_large_library():
    code = "import sys, arena, arena.cli, arena.sandbox.linux.template\n"
    code += "print({'numpy', 'pandas', 'joblib'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
