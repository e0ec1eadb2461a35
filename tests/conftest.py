import functools
import gc
import os
import re
import shutil
import subprocess
import sys
import textwrap
from importlib import metadata
from pathlib import Path

import pytest
import shared_templates
import warm
from hypothesis import settings
from traces import HANG_SECONDS

import arena
import arena.plugins

# Idle BLAS threads spin, and the tests start many processes.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
# Only the tests that ask for `browser_libraries` may fetch them.
os.environ["ARENA_BROWSER_LIBRARIES"] = "off"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")

OWN_ADDRESS = re.compile(r"://127\.0\.0\.1:|^file:|^data:")
LONGEST_FILES = ("test_docs.py", "test_wasm.py", "test_linux.py", "test_default_settings.py", "test_packaging.py")
"""These go first, so that no worker ends up alone with one. One worker then builds the WebAssembly sandbox early."""


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Every test that drives a browser is slow, and so is the suite for other systems."""
    for item in items:
        if "browser" in item.fixturenames or item.path.parent.name == "platforms":
            item.add_marker("slow")
    items.sort(key=lambda item: item.path.name not in LONGEST_FILES)


def pytest_collection_finish():
    """Spare the garbage collector from searching every imported library, again and again."""
    gc.freeze()


@pytest.fixture(autouse=True, scope="session")
def _shared_start_up():
    """Do once what every run would do again: starting the sandbox's templates, and listing the installed plugins."""

    @functools.cache
    def entry_points_on(import_path, group):
        return metadata.entry_points(group=group)

    shared_templates.share(True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(arena.plugins, "entry_points", lambda group: entry_points_on(tuple(sys.path), group))
        yield
    shared_templates.close_all()


@pytest.fixture(autouse=True)
def _cold_start_if_marked(request):
    shared_templates.share(not request.node.get_closest_marker("cold_start"))
    yield
    shared_templates.share(True)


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
    """The real command, in a process of its own. An option other than `input` makes that a wholly new Python."""

    def command(*words, **options):
        if options.keys() <= {"input"}:
            return warm.command(*words, **options)
        line = [sys.executable, "-m", "arena", *map(str, words)]
        return subprocess.run(line, capture_output=True, text=True, timeout=HANG_SECONDS, **options)

    return command


@pytest.fixture
def blank_pictures(monkeypatch):
    """For a test of a report's text. Its figures are made, but not drawn, which is most of a report's time."""
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda figure, file, **options: file.write(b"<svg/>"))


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


@pytest.fixture
def browser_libraries(monkeypatch):
    """CodeMirror and Pyodide, which are fetched if the cache lacks them. Mark a test that uses this as slow."""
    monkeypatch.delenv("ARENA_BROWSER_LIBRARIES")


@pytest.fixture
def tab(browser):
    """Opens a page in a browser of its own. An error, an alert or a request to another server fails the test.

    Questions are kept in `page.questions`, and answered with `page.answer`.
    """
    from browsing import SECONDS_TO_APPEAR, despite_own_reload

    complaints, contexts = [], []

    def tab(address, size, context=None):
        contexts.append(context or browser.new_context(viewport=size))
        page = contexts[-1].new_page()
        page.set_default_timeout(1000 * SECONDS_TO_APPEAR)
        page.set_default_navigation_timeout(1000 * HANG_SECONDS)
        page.questions, page.answer = [], True

        def answer(dialog):
            (page.questions if dialog.type == "confirm" else complaints).append(dialog.message)
            (dialog.accept if page.answer else dialog.dismiss)()

        page.on("console", lambda said: re.search("status of 40[0349]", said.text) or complaints.append(said.text))
        page.on("pageerror", lambda error: complaints.append(error.message))
        page.on("dialog", answer)
        page.on("request", lambda request: OWN_ADDRESS.search(request.url) or complaints.append(request.url))
        page.goto, page.reload = despite_own_reload(page.goto), despite_own_reload(page.reload)
        page.goto(address)
        return page

    yield tab
    for context in set(contexts):
        context.close()
    assert complaints == []


@pytest.fixture
def firefox(tmp_path):
    """Marionette's session with a headless Firefox. Mark a test that uses it as slow."""
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        reason = "there is no firefox-esr or firefox on PATH, so pages can't be tested in Firefox"
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)
    from browsing import SECONDS_TO_APPEAR
    from marionette_driver.marionette import Marionette

    # Marionette switches off updates and telemetry. With no DNS and no proxy, nothing else can find its server.
    offline = {"network.dns.disabled": True, "network.trr.mode": 5, "network.proxy.type": 0}
    downloads = {"browser.download.folderList": 2, "browser.download.dir": str(tmp_path)}
    session = Marionette(
        bin=program,
        app="fxdesktop",
        port=0,
        headless=True,
        prefs=offline | downloads,
        workspace=str(tmp_path),
        gecko_log=str(tmp_path / "firefox.log"),
        startup_timeout=HANG_SECONDS,
    )
    try:
        session.start_session()
        session.timeout.implicit = SECONDS_TO_APPEAR
        yield session
    finally:
        session.cleanup()
