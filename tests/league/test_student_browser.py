"""A student on a phone."""

import pytest
from browsing import PHONE, PROJECTOR, look, press, see, submit_from_a_stale_page, tap_twice
from visitors import always, check_all, enter, play_night, practise

from arena.league import clock as league_clock

CRASH = "def move(view):\n    return view.theirs[-1]\n"


@pytest.fixture
def ada(web, league, tab):
    return tab(f"{web.address}/s/{enter(league, Ada='paper')[0]}", PHONE)


def test_joining_acts_once_and_the_browser_remembers_until_told_to_forget(web, league, tab):
    league.people.set_joining(True)
    phone = tab(f"{web.address}/?code={league.people.policy.join_code}", PHONE)
    phone.get_by_label("Your name").fill("Ada")
    phone.get_by_label("Student ID").fill("7")
    web.delay = 0.4
    tap_twice(phone, "Join")
    see(phone, "Write or paste your bot")
    own = phone.url
    assert "def move(view)" in phone.input_value("#source")
    look(phone, "student-new")
    phone.go_back()
    phone.get_by_label("Your name").fill("Ada")
    phone.get_by_label("Student ID").fill("7")
    press(phone, "Join")
    phone.wait_for_url(own)
    assert league.people.count() == 1
    phone.goto(web.address)
    look(phone, "home")
    phone.get_by_role("link", name="Go on as Ada").click()
    press(phone, "Forget me on this computer")
    see(phone, "The bot league")
    assert "Ada" not in phone.inner_text("main")


def test_trying_a_bot_enters_nothing_and_its_traceback_can_be_read_on_a_phone(ada, league):
    assert ada.input_value("#source") == always("paper")
    ada.fill("#source", CRASH)
    with ada.expect_navigation():
        press(ada, "Try it")
    check_all(league)
    see(ada, "bot.py, line 2: IndexError")
    assert ada.locator("#try pre").evaluate("pre => parseFloat(getComputedStyle(pre).fontSize)") >= 13
    look(ada, "student-try")
    ada.fill("#source", always("paper"))
    ada.get_by_label("Opponent").select_option("constant")
    with ada.expect_navigation():
        press(ada, "Try it")
    check_all(league)
    ada.get_by_role("link", name="Watch the replay").click()
    see(ada, "Paper covers rock")
    assert len(league.versions.of(1)) == 1


@pytest.mark.parametrize("by", ["the freeze", "the deadline"])
def test_when_entries_close_the_draft_is_kept_and_the_bookmark_still_works(ada, web, league, tab, by):
    own = ada.url
    ada.fill("#source", CRASH)
    if by == "the freeze":
        league.commands.freeze()
    else:
        league.commands.arrange("", league_clock.now(), league.nights.current().settings)
    submit_from_a_stale_page(ada)
    ada.locator("[role=alert]").wait_for()
    see(ada, "Entries are closed; version 1 plays")
    look(ada, "student-closed")
    assert (ada.url, ada.input_value("#source")) == (own, CRASH)
    ada.goto(f"{own}/versions")
    assert (ada.url, ada.input_value("#source")) == (own, CRASH)
    see(tab(f"{web.address}/projector", PROJECTOR), "Entries are closed")
    assert tab(web.address, PHONE).inner_text(".badge") != "open"


def test_an_open_page_says_that_entries_have_closed_and_that_its_link_was_replaced(ada, league):
    ada.clock.install()
    ada.reload()
    ada.fill("#source", CRASH)
    league.commands.freeze()
    ada.clock.fast_forward(6000)
    see(ada, "Entries are closed; version 1 plays")
    league.people.new_link(1)
    ada.clock.fast_forward(6000)
    assert "link" in ada.locator("#offline:visible").inner_text()
    assert ada.input_value("#source") == CRASH


def test_a_student_follows_practice_and_then_learns_why_they_lost(ada, web, league, organiser):
    own = ada.url
    enter(league, Bo="scissors", Cy="rock")
    practise(league)
    ada.reload()
    see(ada, "of 6, after meeting 5 opponents")
    look(ada, "student-practice")
    ada.get_by_role("link", name="Whom you beat and lose to").click()
    look(ada, "student-opponents")
    ada.get_by_role("link", name="Bo", exact=True).click()
    see(ada, "Scissors cuts paper")
    for page in ("practice", "help"):
        ada.goto(f"{web.address}/{page}")
        look(ada, page, whole=False)
    assert {"Write your first bot", "view.theirs"} <= set(ada.locator("h2, code").all_inner_texts())

    organiser.post("/night", rounds=10, repetitions=2, finalists=4, final_matches=20)
    play_night(league)
    league.commands.open_next(carry_over=False)
    ada.goto(own)
    see(ada, "Version 1 played.")
    assert ada.locator("#night-1-event-2 summary").inner_text().startswith("final: ")
    ada.locator("#night-1-event-1 summary").click()
    look(ada, "student-past")
    ada.locator("#night-1-event-1").get_by_role("link", name="Bo", exact=True).click()
    ada.get_by_label("Match").select_option("1")
    assert ada.locator("#matches option").all_inner_texts() == ["Match 1: lost, -10", "Match 2: lost, -10"]
    see(ada, "Scissors cuts paper")
    look(ada, "student-replay")


def test_a_draft_says_when_newer_code_has_been_sent_from_elsewhere(ada, league):
    press(ada, "Starter")
    ada.reload()
    assert ("# My bot." in ada.input_value("#source"), ada.is_visible("#older")) == (True, False)
    league.commands.submit(1, "bot.py", always("spock").encode())
    ada.reload()
    see(ada, "This draft is older")
    press(ada, "Drop it")
    assert (ada.input_value("#source"), ada.is_visible("#older")) == (always("spock"), False)
