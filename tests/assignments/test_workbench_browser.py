"""The workbench, opened from disk with no network."""

import http.server
import re
import threading
from importlib import import_module
from pathlib import Path

import pytest
from browsing import CHROMEBOOK, PHONE, await_work, code_in, look, press, save, see, type_bot
from traces import HANG_SECONDS, eventually

from arena.browser.libraries import SWITCH
from arena.cli.assignment import assignment
from arena.grading.files import rubric_at
from arena.grading.grade_one_bot import assess
from arena.tournament.seeds import PUBLIC_SEED
from arena.tournament.settings import Settings
from arena.tournament.settings_files import read_tournament

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:'telnetlib' is deprecated")]

ROOT = Path(__file__).parents[2]
FOREST = "Bear mauls ninja\nNinja disarms big <b>hunter\nBig <b>hunter shoots bear\n"
FAULTY = "def move(view):\n    print('round', view.round, '<i>')\n    return view.counters(view.theirs[-1])[0]\n"
MENDED = FAULTY.replace("    return", "    if not view.theirs:\n        return 'rock'\n    return")
SHORT_RUBRIC = """
credit = "smooth"
matches = 2
opponents = ["puzzle-favourite", "puzzle-habit"]
[[opponent]]
bot = "challenges/challenge_sum.py"
marks = 10
full = "75%"
[[opponent]]
bot = "markov"
marks = 10
"""
BODIES = [
    "return moves[0]",
    "return view.rng.choice(moves)",
    "return moves[view.round % len(moves)]",
    "return view.theirs[-1] if view.round else moves[1]",
    "import random\n    return random.choices(moves, weights=range(1, len(moves) + 1))[0]",
    "return max(moves, key=view.theirs[-9:].count)",
    "return moves[int(sum([0.1] * 10) * view.round) % len(moves)]",
    "return moves[view.round // 40 * 100]",
    "return 'rok'",
    "moves[0]",
    "return moves[0",
    "import numpy\n    return moves[0]",
    "return input()",
]


def written(folder, game="rpsls", rubric=None, edit=("", "")):
    """The students' folder of a new assignment."""
    with pytest.MonkeyPatch.context() as patch:
        if rubric or any(edit):
            assignment(folder, game)
            settings = folder / "teacher/assignment.toml"
            settings.write_text(settings.read_text().replace(*edit))
        if rubric:
            (folder / "teacher/rubric.toml").write_text(rubric)
        patch.delenv(SWITCH)
        assignment(folder, game)
    return folder.absolute() / "students"


@pytest.fixture(scope="module")
def students(tmp_path_factory):
    return written(tmp_path_factory.mktemp("course"))


@pytest.fixture
def open_workbench(tab, browser):
    def open_workbench(folder, size=CHROMEBOOK):
        return tab((folder / "workbench.html").as_uri(), size, browser.new_context(viewport=size, offline=True))

    return open_workbench


def check(page, code):
    type_bot(page, code)
    press(page, "Check")
    await_work(page, "#stop[hidden] >> xpath=..")


@pytest.mark.parametrize(("name", "size"), [("chromebook", CHROMEBOOK), ("phone", PHONE)])
def test_a_student_reaches_a_fault_mends_it_sees_marks_reloads_and_saves(students, open_workbench, name, size):
    page = open_workbench(students, size)
    see(page, "How to start")
    look(page, f"workbench-{name}-new")
    if size is PHONE:
        press(page, "Your bot")
    check(page, FAULTY)
    see(page, "bot.py, line 3: IndexError")
    look(page, f"workbench-{name}-fault")
    press(page, "Go to line 3")
    assert page.inner_text(".faulty-line").strip().startswith("return")
    page.keyboard.type("if not view.theirs:\nreturn 'rock'\n")
    page.keyboard.press("Backspace")
    assert code_in(page) == MENDED

    page.keyboard.press("ControlOrMeta+Enter")
    await_work(page, "#advice:has-text('The easiest marks left')")
    assert (page.is_visible("#fault"), page.inner_text("#lines .earned >> nth=0")) == (False, "25")
    look(page, f"workbench-{name}-marks")
    page.get_by_label("Replay against markov").click()
    start = int(re.search(r"lost most: \d+ in rounds (\d+)", page.inner_text("#replay-note"))[1])
    assert page.inner_text(".log [aria-current] td:last-child") == f"round {start} <i>"
    look(page, f"workbench-{name}-replay")
    press(page, "Last")
    assert page.inner_text(".log [aria-current] td:last-child") == "round 999 <i>"

    page.reload()
    page.wait_for_selector(".cm-content:has-text('rock')")
    assert save(page, page.locator("#save")).read_text() == MENDED
    check(page, "def move(view):\n    return 'rock'\n")
    assert "Since your last check: \N{MINUS SIGN}" in page.inner_text("#verdict")
    assert not page.is_visible("#outdated")
    page.locator(".cm-content").press("#")
    see(page, "You have changed your code since this check")
    page.click("#earlier > summary")
    assert page.locator("#versions pre").all_text_contents()[1:3] == [MENDED, FAULTY]


def test_the_same_in_firefox(students, firefox):
    def one(selector):
        return firefox.find_element("css selector", selector)

    def wait_for(element, text):
        return firefox.find_element("xpath", f"//*[@id='{element}'][not(@hidden)][contains(., '{text}')]")

    firefox.timeout.implicit = HANG_SECONDS
    firefox.set_window_rect(width=1366, height=768)
    firefox.navigate((students / "workbench.html").as_uri())
    Path("faulty.py").write_text(FAULTY)
    one(".cm-content")
    firefox.execute_script("document.getElementById('file').hidden = false")  # Marionette can't use a file dialog.
    one("#file").send_keys(str(Path("faulty.py").absolute()))
    firefox.find_element("xpath", "//*[@class='cm-line'][contains(., 'print')]")
    one("#check").click()
    wait_for("fault", "bot.py, line 3: IndexError")
    one("#go-to-line").click()
    backspace = "\ue003"
    firefox.actions.sequence("key", "keys").send_keys(
        f"if not view.theirs:\ue006return 'rock'\ue006{backspace}"
    ).perform()
    one("#check").click()
    wait_for("advice", "The easiest marks left")
    firefox.refresh()
    firefox.find_element("xpath", "//*[@class='cm-line'][contains(., 'rock')]")
    one("#save").click()
    assert eventually(lambda: Path("bot.py").is_file() and Path("bot.py").read_text() == MENDED)


@pytest.mark.parametrize("game", ["rpsls", "forest.txt", "blind-penney"])
def test_its_marks_and_faults_are_those_of_arena_check(open_workbench, write, monkeypatch, game):
    monkeypatch.syspath_prepend(ROOT)
    write("forest.txt", FOREST)
    folder = written(Path("course"), game, SHORT_RUBRIC)
    file = read_tournament(folder / "assignment.toml")
    function, moves = ("choose", "rules.calls") if game == "blind-penney" else ("move", "gestures")
    bots = [f"def {function}(view):\n    moves = view.{moves}\n    {body}\n" for body in BODIES]
    bots += [import_module("benchmarks.lesson_bots").after_lesson(number) for number in (1, 3, 7)]
    page = open_workbench(folder)
    for bot in bots:
        check(page, bot)
        wanted = assess(
            write("bot.py", bot), file, Settings(seed=PUBLIC_SEED), rubric_at(file.rubric), as_an_estimate=True
        )
        assert page.inner_text("#verdict").startswith(wanted.verdict("press Check fully")), bot
        if wanted.passed:
            assert page.locator("#lines .detail").all_inner_texts() == [part.output for part in wanted.parts]
        else:
            assert page.inner_text("#fault-text").split("\n")[0] == wanted.parts[0].output.split("\n")[0]


@pytest.mark.parametrize("line", ["while view.round == 3: pass", "import time; time.sleep(60 * (view.round == 3))"])
def test_an_endless_loop_is_stopped_at_its_line_and_the_next_check_works(students, open_workbench, line):
    endless = f"def move(view):\n    {line}\n    return 'rock'\n"
    page = open_workbench(students)
    check(page, endless)
    assert re.search(r"in round 3: bot.py, line 2: .* for a move", page.inner_text("#fault-text"))
    assert code_in(page) == endless
    check(page, MENDED)
    assert not page.is_visible("#fault")


def test_a_bot_reaches_neither_the_page_nor_the_network(students, browser):
    asked = []

    class Listener(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    server = http.server.HTTPServer(("127.0.0.1", 0), Listener)
    threading.Thread(target=server.serve_forever).start()
    address = f"http://127.0.0.1:{server.server_port}"
    # As if a bot had got out of Python, and could run any script in its worker.
    attempts = f"""async () => {{
        const attempts = [
            () => document.title,
            () => localStorage.length,
            () => indexedDB.open("x"),
            () => import("{address}/import"),
            () => {{ const ask = new XMLHttpRequest(); ask.open("GET", "{address}/xhr", false); ask.send(); }},
            () => WorkerGlobalScope.prototype.fetch.call(self, "{address}/fetch", {{ mode: "no-cors" }}),
        ];
        return (await Promise.allSettled(attempts.map(async (attempt) => attempt()))).map((each) => each.status);
    }}"""
    page = browser.new_page()
    try:
        page.goto(f"{address}/reachable")
        with page.expect_worker(timeout=1000 * HANG_SECONDS) as started:
            page.goto((students / "workbench.html").as_uri())
        assert started.value.evaluate(attempts) == ["rejected"] * 6
    finally:
        page.close()
        server.shutdown()
        server.server_close()
    assert set(asked) - {"/favicon.ico"} == {"/reachable"}


def test_it_is_under_10_mb_and_has_numpy_only_where_that_is_allowed(students, open_workbench):
    assert (students / "workbench.html").stat().st_size < 10_000_000
    page = open_workbench(
        written(Path("course"), rubric=SHORT_RUBRIC, edit=("libraries = []", 'libraries = ["numpy"]'))
    )
    check(page, "import numpy\ndef move(view):\n    return view.gestures[numpy.argmax([0, 1])]\n")
    assert (page.is_visible("#fault"), page.inner_text("#lines .earned >> nth=0")) == (False, "40")
