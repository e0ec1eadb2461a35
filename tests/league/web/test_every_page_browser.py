"""Every page of a league, and every page that is read from the disk, at the sizes of a phone, a laptop and a projector.

The `tab` fixture fails a test on a script's error.
"""

import re
import zipfile
from pathlib import Path

from browsing import FULL_HD, LAPTOP, PHONE, await_work, look, press, save, send
from visitors import always, check_all, enter, play_night, practise

from arena.cli.assignment import assignment
from arena.league.web import app
from arena.league.web.play import routes

NAME = "Bartholomew Featherstonehaugh-Cholmondeley the Third of Kent"
UNBROKEN_NAME = "Wolfeschlegelsteinhausenbergerdorff" + "w" * 25
EMAIL = "bartholomew.featherstonehaugh.cholmondeley.the.third@students.engineering.example.org"
ROSTER = f"ID,Name,Email\n001,{NAME},{EMAIL}\n777,{UNBROKEN_NAME},w{EMAIL}\n{'8' * 36},New {NAME[:50]},n{EMAIL}\n"
GRADEBOOK = f"ID,Name,Night 1\n001,{NAME},\n002,{UNBROKEN_NAME},\n{'9' * 36},Absent,\n"
RUBRIC = 'credit = "threshold"\nmatches = 2\nopponents = ["constant"]\n[by_hand]\n"A written report" = 10\n'
COPIED = """
def move(view):
    counts = {}
    for place, gesture in enumerate(view.theirs):
        counts[gesture] = counts.get(gesture, 0) + place * 3 + 1
    if len(counts) < 2 or view.round % 7 == 3:
        return sorted(view.gestures, key=len)[view.round % 2]
    likely = max(sorted(counts), key=lambda gesture: counts[gesture] - len(gesture))
    return view.counters(likely)[sum(counts.values()) % 2]
"""

GET_ROUTES = [
    route.path for router in (*app.ROUTERS, routes.router) for route in router.routes if "GET" in route.methods
]
NOT_PAGES = re.compile(r"^/api/|^/o/|/\{name\}$|\.(csv|zip)$")
"""JSON, signing in, and downloads. What any other route gives is opened if it is a whole page."""

HIDDEN_BY_MISTAKE = """() => {
    document.querySelectorAll("details").forEach((details) => (details.open = true));
    const main = document.querySelector("main") ?? document.body;
    const meant = [main, ...main.querySelectorAll("h1, h2, section, table, form")];
    const isShown = (each) => each.checkVisibility({ visibilityProperty: true }) && each.offsetHeight > 0;
    const missing = meant.filter((each) => (each === main || !each.closest("[hidden]")) && !isShown(each));
    return main.innerText.trim() ? missing.map((each) => each.outerHTML.slice(0, 80)) : ["all of its text"];
}"""
CUT_OFF_TABLES = """tables => tables
    .filter((table) => table.offsetWidth > table.parentElement.clientWidth)
    .map((table) => table.rows[0].textContent)"""


def look_at_each_size(page, name):
    for size in (PHONE, LAPTOP, FULL_HD):
        page.set_viewport_size(size)
        assert page.evaluate(HIDDEN_BY_MISTAKE) == [], f"{name} hides content at {size}"
        assert page.eval_on_selector_all("table.people", CUT_OFF_TABLES) == [], f"{name} cuts off a table at {size}"
        look(page, f"page-{name}-{size['width']}")


def open_each_route(page, web, values, play_values):
    """Give the routes that were whole pages. A route with a new kind of value in its address is a KeyError."""
    opened = set()
    for route in GET_ROUTES:
        if NOT_PAGES.search(route):
            continue
        address = web.address + route.format_map(play_values if route.startswith("/play") else values)
        if route.endswith("/replay"):
            address += f"?event=league&a={NAME}&b={UNBROKEN_NAME}"
        answer = page.request.get(address, timeout=0)
        assert answer.ok, f"{route}: {answer.text()}"
        if answer.text().startswith("<!doctype"):
            page.goto(address)
            if route.endswith("/replay"):
                press(page, "To the end")
            if route.endswith("/marks"):
                await_work(page, ".marks")
            look_at_each_size(page, re.sub(r"\W+", "-", route).strip("-") or "home")
            opened.add(route)
    return opened


def test_every_page_shows_its_content_and_fits_each_screen(desk, web, league, organiser, tab, write):
    token, *_ = enter(league, **{NAME: "paper", UNBROKEN_NAME: "rock", "Cy": "spock"})
    league.people.set_email(1, EMAIL)
    league.people.set_joining(True)
    for student in (1, 2):
        league.commands.submit(student, f"{'a_long_file_name_' * 3}.py", COPIED.encode())
    league.commands.try_bot(1, "cycle", "bot.py", always("rock").encode())
    check_all(league)
    assert organiser.fill_in("/assignment", "/rubric", {"files": ("rubric.toml", RUBRIC)}).status_code == 303
    play_night(league)
    for path in ("organiser", "projector", f"s/{token}"):
        desk.goto(f"{web.address}/{path}")
        look_at_each_size(desk, f"finished-{path.partition('/')[0]}")
    league.commands.open_next(carry_over=True)
    league.commands.try_bot(1, "cycle", "bot.py", always("rock").encode())
    check_all(league)
    practise(league)

    host = tab(f"{web.address}/play", PHONE)
    host.get_by_label("Your name").fill(UNBROKEN_NAME)
    send(host, "Invite a friend")
    seat = {"token": host.url.rpartition("/")[2], "invitation": host.input_value("#invitation").rpartition("/")[2]}
    opened = open_each_route(desk, web, {"token": token, "number": 1, "version": 1}, seat)
    assert {"/", "/season", "/s/{token}", "/organiser/nights/{number}/marks", "/play/seat/{token}"} <= opened

    desk.goto(f"{web.address}/organiser/results")
    from_the_disk = [save(desk, desk.get_by_role("link", name=name)) for name in ("report.html", "similar.html")]
    desk.goto(f"{web.address}/organiser/nights/1/marks")
    await_work(desk, "text=May be a copy")
    for cell in desk.get_by_label("A written report").all():
        with desk.expect_response(lambda answer: answer.request.method == "POST"):
            cell.fill("7")
            cell.blur()
    desk.get_by_label("Your gradebook").set_input_files(write("book.csv", GRADEBOOK))
    send(desk, "Fill in grades")
    look_at_each_size(desk, "grades")
    with zipfile.ZipFile(save(desk, desk.get_by_role("button", name="Save the feedback pages"))) as pages:
        feedback = min(name for name in pages.namelist() if name.endswith(".html"))
        from_the_disk.append(Path(pages.extract(feedback)).rename("feedback.html"))

    desk.goto(f"{web.address}/organiser/students")
    desk.get_by_label("Load a roster").set_input_files(write("class.csv", ROSTER))
    send(desk, "Load the roster")
    look_at_each_size(desk, "roster-preview")
    for question in desk.locator("select[required]").all():
        question.select_option("new")
    send(desk, "Add them")
    look_at_each_size(desk, "new-links")
    desk.goto(f"{web.address}/organiser/students/3/erase")
    desk.get_by_label("I am sure").check()
    send(desk, "Erase them for good")
    look_at_each_size(desk, "erased")
    desk.goto(web.address)
    for label in ("Join code", "Your name"):
        desk.get_by_label(label).fill("wrong")
    send(desk, "Join")
    look_at_each_size(desk, "join-refused")
    desk.goto(f"{web.address}/no-such-page")
    look_at_each_size(desk, "problem")

    host.close()
    assignment(Path("course"))
    desk.context.set_offline(True)
    for file in (*from_the_disk, Path("course/students/handout.html")):
        desk.goto(file.absolute().as_uri())
        look_at_each_size(desk, f"disk-{file.stem}")
