import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
import warm
from hypothesis import settings

import arena

# Idle BLAS threads spin, and the tests start many processes.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Every test that drives a browser is slow, and so is the suite for other systems."""
    for item in items:
        if "browser" in item.fixturenames or item.path.parent.name == "platforms":
            item.add_marker("slow")


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def write():
    """Write a file in the test's folder, and give its path as `--bot` would take it."""

    def write(name, text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return name

    return write


@pytest.fixture
def run():
    """`arena.run`, seeded, small and in this process."""

    def run(*bots, tournament=None, **settings):
        usual = {"seed": 1, "jobs": 1, "progress": False}
        usual |= {} if tournament else {"game": "rpsls", "repetitions": 2}
        return arena.run(tournament, bots=list(bots) or None, **usual | settings)

    return run


@pytest.fixture
def command():
    """The real command, in a process of its own. With `subprocess.run`'s options, that is a wholly new Python."""

    def command(*words, **options):
        if not options:
            return warm.command(*words)
        line = [sys.executable, "-m", "arena", *map(str, words)]
        return subprocess.run(line, capture_output=True, text=True, timeout=120, **options)

    return command


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        reason = "there is no chromium on PATH, so pages can't be tested in a browser"
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)
    from playwright.sync_api import sync_playwright

    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
    with sync_playwright() as playwright:
        yield (started := playwright.chromium.launch(executable_path=program, args=[*quiet, "--disable-gpu"]))
        started.close()
