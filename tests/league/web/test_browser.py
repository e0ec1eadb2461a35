"""A whole night in Chromium, with the real command; and the replay page, with made-up matches."""

from pathlib import Path

import pytest
from browsing import PHONE, PROJECTOR, await_work, look, press, save, send

SCRIPT = "<img src=x onerror=alert(1)>"
BROKEN = "def move(view):\n    print('<script>alert(2)</script>')\n    return view.theirs[-1]\n"
HUNTER = "def move(view):\n    return view.counters(view.theirs[-1])[0] if view.theirs else 'spock'\n"


def test_a_night_from_joining_to_grades(serve, tab, write, command):
    server = serve()
    desk = tab(server.link, PROJECTOR)
    assert desk.url == f"{server.address}/organiser"
    desk.get_by_role("link", name="Assignment", exact=True).click()
    desk.get_by_label("Rounds in a match").fill("30")
    desk.get_by_label("Matches for each pair").fill("3")
    send(desk, "Save what is played")
    desk.get_by_role("link", name="Students", exact=True).click()
    send(desk, "Show a join code")
    look(desk, "desk-open")
    projector = tab(f"{server.address}/projector", PROJECTOR, desk.context)
    look(projector, "lobby")

    phone = tab(server.address, PHONE)
    phone.get_by_label("Join code").fill(projector.inner_text(".code").lower())
    phone.get_by_label("Your name").fill("Zoë Ångström")
    phone.get_by_label("Student ID").fill("0042")
    look(phone, "join")
    phone.get_by_role("button", name="Join").click()
    phone.get_by_label("or paste your bot").fill(BROKEN)
    phone.get_by_role("button", name="Submit").click()
    await_work(phone, ".badge.failed")
    assert "bot.py, line 3: IndexError" in phone.inner_text("#versions")
    assert "<script>alert(2)</script>" in phone.inner_text("#versions pre")
    look(phone, "broken")
    phone.get_by_label("Choose a file").set_input_files(write("first.py", f"{HUNTER}# A first try"))
    write("hunter.py", HUNTER)
    send(phone, "Submit")
    assert phone.url.endswith("#news")
    assert "Version 3 is the one that plays" in command("submit", "hunter.py", "--link", phone.url).stdout
    await_work(phone, "text=Version 3 plays")

    tokens = server.organiser.enrol(SCRIPT, "Bartholomew Featherstonehaugh-Cholmondeley III", "Cy", "Di", "Absent")
    for token, gesture in zip(tokens, ("rock", "paper", "lizard", "scissors"), strict=False):
        server.submit(token, f"def move(view):\n    return view.rng.choice(['{gesture}', '{gesture}', 'spock'])")
    desk.goto(f"{server.address}/organiser")
    send(desk, "Freeze the entries")
    await_work(desk, "#estimate")
    desk.reload()  # now, and not by itself in the middle of the next steps
    assert "8 bots and 32 pairs: about" in desk.inner_text("#estimate")
    look(desk, "desk-ready")
    desk.get_by_role("button", name="Start").click()
    await_work(projector, "[data-final]")
    projector.reload()
    assert SCRIPT in projector.inner_text(".standings")
    look(projector, "table")

    projector.get_by_role("button", name="Watch the final").click()
    projector.wait_for_selector(".bout")
    assert "?" in projector.inner_text(".stage:last-child")
    look(projector, "bracket")
    for bout in range(4):
        projector.get_by_role("button", name="Next match").click()
        projector.wait_for_selector("text=Round 1 (from 0 to 29)" if bout == 3 else ".story")
        look(projector, "replay")
        projector.get_by_role("button", name="To the end").click()
        assert projector.inner_text(".verdict")
        look(projector, "replay-end")
        projector.get_by_role("button", name="Back to the bracket").click()
    champion = server.night()["events"][1]["standings"][0]["bot"]
    assert projector.inner_text("#final h1") == f"★ {champion} wins Night 1"
    look(projector, "champion")

    phone.reload()
    phone.locator("#event-1 summary").click()
    look(phone, "own-results")
    phone.get_by_role("link", name="Cy", exact=True).first.click()
    phone.wait_for_selector("text=(from 0 to 29)")
    phone.get_by_role("button", name="Pause").click()
    phone.get_by_label("Round").fill("0")
    assert phone.locator(".side svg").first.get_attribute("aria-label") == "spock"
    assert phone.inner_text(".story") in ("Lizard poisons spock", "Both throw spock")
    look(phone, "replay-phone")
    phone.get_by_role("button", name="Next").click()
    assert phone.inner_text(".round") == "Round 1"
    phone.keyboard.press("End")
    assert phone.inner_text(".round") == "Round 29"
    assert phone.inner_text(".verdict")
    phone.get_by_role("button", name="Back").click()
    assert phone.locator(".toggle, .round, .verdict").all_inner_texts() == ["", "Round 28", "Play"]
    for name, path in (("table-phone", "/projector"), ("season-phone", "/season")):
        phone.goto(server.address + path)
        assert "Zoë Ångström" in phone.inner_text("main")
        look(phone, name)

    Path("book.csv").write_bytes("ID;Name;Mark\r\n0042;Zoë;\r\n005;Absent;1,5\r\n".encode("cp1252"))
    desk.goto(f"{server.address}/organiser/assignment")
    desk.get_by_role("combobox", name="Rubric").select_option("classic")
    send(desk, "Save the rubric")
    desk.goto(f"{server.address}/organiser/nights/1/marks")
    await_work(desk, ".marks")
    desk.locator("[name=gradebook]").set_input_files("book.csv")
    desk.get_by_label("The column to fill").fill("Mark")
    look(desk, "desk-finished")
    send(desk, "Fill in grades")
    filled = save(desk, desk.get_by_role("button", name="Save the filled gradebook"))
    look(desk, "grades")
    header, zoe, absent, _ = filled.read_bytes().decode("cp1252").split("\r\n")
    assert (header, zoe[:9], absent) == ("ID;Name;Mark", "0042;Zoë;", "005;Absent;1,5")
    assert 40 < float(zoe[9:].replace(",", ".")) < 100


@pytest.fixture
def watch(web, tab):
    """Opens the replay page on a match that Ada won by 1, with these fields changed."""

    def watch(**changes):
        match = {"repetition": 0, "matches": [], "bots": ["Ada", "Bo"], "hand": True, "deals": [], "secrets": ""}
        match |= {"cut": False, "score": 1, "verdict": 1, "forfeits": [None, None], "fault_round": None}
        match |= {"brief_stories": [], "first_callers": [], "chosen": [], "payoffs": None}
        page = tab(web.address, PHONE)
        page.route("**/api/v1/practice/replay?*", lambda route: route.fulfill(json=match | changes))
        page.goto(f"{web.address}/practice/replay?a=Ada&b=Bo")
        press(page, "To the end")
        return page

    return watch


def test_a_replays_tally_counts_points_where_wins_differ_in_worth(watch):
    page = watch(rounds=[["rock", "scissors", 3, ""], ["rock", "paper", -2, ""]])
    assert page.locator(".tally, .verdict").all_inner_texts() == ["3", "2", "Ada wins by 1."]


@pytest.mark.parametrize(
    ("stored", "story"), [({"brief_stories": ["THH comes first"]}, "THH comes first"), ({}, "THH comes first in TTHH")]
)
def test_a_replay_tells_the_brief_story_if_there_is_one(watch, stored, story):
    rounds = [["THH", "HHH", 1, "THH comes first in TTHH"]]
    page = watch(hand=False, rounds=rounds, deals=[[["T", "THH", 0]]], **stored)
    assert page.inner_text(".story") == story
    assert page.inner_text(".deal bdi") == "Ada"


def test_a_replay_with_no_rounds_still_gives_its_verdict(watch):
    page = watch(rounds=[], forfeits=[None, "crash"], fault_round=0)
    assert page.locator(".tally, .verdict").all_inner_texts() == ["0", "0", "Bo forfeits in round 0 (crash). Ada wins."]
