import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from importlib import metadata
from pathlib import Path

import pytest

import arena
from arena.errors import missing_extra

ROOT = Path(__file__).parent.parent


def left_out_of_the_wheel():
    """The files under `source` that are not under `site`. The docs' pictures are left out on purpose."""
    folders = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["package-dir"]
    return [
        path
        for package, folder in folders.items()
        for path in Path("source", folder).rglob("*.*")
        if path.suffix != ".png" and not Path("site", package, path.relative_to(Path("source", folder))).exists()
    ]


@pytest.mark.slow
def test_the_wheel_and_the_example_plugin_work_outside_the_checkout(tmp_path, write):
    for part in ("arena", "bots", "docs", "roshambo", "tournaments", "examples"):
        shutil.copytree(ROOT / part, tmp_path / "source" / part, ignore=shutil.ignore_patterns("__pycache__"))
    write("source/arena/league/newcomer/__init__.py", "")
    write("source/arena/league/newcomer/pages/new.html", "")
    for part in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / part, tmp_path / "source")
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-index", "--no-build-isolation", "--target"]
    subprocess.run([*pip, "site", "./source", "./source/examples/arena-example-plugin"], check=True)
    assert left_out_of_the_wheel() == []
    shutil.rmtree("source")
    write("club/bots/mine.py", "def move(view):\n    return view.gestures[0]")
    # Without `site`, the checkout's editable install is out of sight.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path / "site"), sysconfig.get_path("purelib")])}

    def command(*words):
        subprocess.run([sys.executable, "-S", "-m", "arena", *words], cwd="club", env=environment, check=True)

    command("new")
    command("run", "--rounds", "10", "--repetitions", "1", "--out", "all")
    command("run", "elements", "--game", "bear-hunter-ninja", "--bot", "contrarian", "--bot", "bots", "--out", "own")
    assert arena.load("club/all").event_names == ("rpsls", "penney", "humble-nishiyama")
    own = arena.load("club/own")
    assert (own.event_names, set(own.standings["bot"]), len(own.faults)) == (
        ("bear-hunter-ninja",),
        {"contrarian", "mine"},
        0,
    )


def test_importing_the_package_or_asking_for_help_loads_no_large_library():
    code = "import sys, arena, arena.cli, arena.sandbox.linux.template\n"
    code += "print({'numpy', 'pandas', 'joblib'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_the_installed_package_and_the_command_give_the_version_in_the_source(command):
    assert metadata.version("rpsls-arena") == arena.__version__
    assert command("--version").stdout == f"arena {arena.__version__}\n"


@pytest.mark.slow
def test_the_hint_for_a_missing_extra_works_with_no_clone_and_no_index():
    hint = missing_extra("web").partition("run: ")[2]
    done = subprocess.run(f"{hint} --dry-run --no-index", shell=True, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "fastapi" in done.stdout
