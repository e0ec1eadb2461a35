"""A class that handed in on a course platform, from its download to its gradebook, in a browser."""

from pathlib import Path
from urllib.parse import urljoin

import pytest
from browsing import PHONE, await_work, look, save, see, send
from playwright.sync_api import expect
from traces import HANG_SECONDS, eventually
from visitors import always, enter, play_night

import arena
from arena.files import zipped

pytestmark = pytest.mark.slow

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Bots (51)
    Points Possible,,,,,20
"Lovelace, Ada",9001,007,ada,A,{}
"Chen, Bo",9002,010,bo,A,{}
"Young, Cy",9003,011,cy,A,{}
"<b>Dunn, Di",9004,012,di,A,{}
"Ely, Eve",9005,013,eve,A,{}
"""
CRASHES_AGAINST_CYCLE = "def move(view):\n    return 1 / 0 if 'spock' in view.theirs else 'paper'"
DOWNLOAD = {
    "lovelaceada_9001_70001_bot.py": "import aid\n" + always("paper"),
    "lovelaceada_9001_70002_aid.py": "N = 1",
    "chenbo_LATE_9002_70003_bot.py": always("paper"),
    "younglee_9003_70004_bot.py": CRASHES_AGAINST_CYCLE,
    "bdunndi_9004_70005_bot.py": "def move(view:",
}
RUBRIC = 'credit = "threshold"\nmatches = 9\nopponents = "constant"\nlate_penalty = 10'


def go(page, task):
    page.goto(urljoin(page.url, f"/organiser/{task}".rstrip("/")))


def test_a_canvas_zip_goes_through_a_league_to_a_filled_gradebook(desk, league, organiser, write):
    organiser.load_roster(CANVAS.format(*[""] * 5))
    organiser.fill_in("/assignment", "/rubric", files={"files": ("r.toml", RUBRIC)})
    Path("submissions.zip").write_bytes(zipped({name: text.encode() for name, text in DOWNLOAD.items()}))
    for _ in range(2):
        go(desk, "")
        desk.get_by_label("load the platform").set_input_files("submissions.zip")
        send(desk, "Load the download")
        see(desk, "chenbo_LATE_9002_70003_bot.py, late")
        see(desk, "It can't play: bot.py, line 1: SyntaxError")
        doubtful = desk.locator("#questions select")
        assert doubtful.input_value() == ""
        look(desk, "download")
        doubtful.select_option(label="Young, Cy (9003)")
        send(desk, "Load the bots")
    assert [len(league.versions.of(number)) for number in range(1, 6)] == [1, 1, 1, 1, 0]

    play_night(league)
    assert "final" in arena.load("data/nights/night-1").event_names
    desk.goto(urljoin(desk.url, "/projector"))
    see(desk, "Young, Cy")
    go(desk, "nights/1/marks")
    await_work(desk, ".marks")
    desk.get_by_label("Your gradebook").set_input_files(write("book.csv", CANVAS.format(*[""] * 5)))
    desk.get_by_label("The column to fill").fill("Bots")
    send(desk, "Fill in grades")
    look(desk, "download-graded")
    filled = save(desk, desk.get_by_role("button", name="Save the filled gradebook"))
    assert filled.read_text() == CANVAS.format(20, 18, 20, 0, "")


def test_each_cell_is_saved_as_it_is_left_and_a_refused_one_costs_no_other(desk, league, organiser):
    enter(league, Ada="paper", Bo="rock")
    organiser.fill_in("/assignment", "/rubric", files={"files": ("r.toml", RUBRIC)})
    play_night(league)
    desk.set_viewport_size(PHONE)
    go(desk, "nights/1/marks")
    await_work(desk, ".marks")
    patiently = {"timeout": 1000 * HANG_SECONDS}

    desk.get_by_label("Adjustment: Ada").fill("-5")
    desk.get_by_label("Adjustment: Bo").fill("2,5")
    expect(desk.locator("#mark-1")).to_have_text("95", **patiently)
    desk.get_by_label("Final mark: Ada").fill("70")
    desk.keyboard.press("Tab")
    see(desk, "Not saved. Ada can't have both")
    look(desk, "marks-refused")
    desk.get_by_label("Adjustment: Ada").fill("")
    desk.keyboard.press("Tab")
    expect(desk.locator("#mark-1")).to_have_text("70", **patiently)

    desk.get_by_label("Note: Bo").fill("Typed last")
    desk.get_by_role("link", name="Bo", exact=True).click()
    assert eventually(lambda: any(each.value == "Typed last" for each in league.decisions.of(1)))
    desk.go_back()
    await_work(desk, ".marks")
    typed = [desk.get_by_label(label).input_value() for label in ("Final mark: Ada", "Adjustment: Bo", "Note: Bo")]
    assert typed == ["70", "2.5", "Typed last"]
