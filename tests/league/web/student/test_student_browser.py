"""A student on a phone."""

import json
import re

import pytest
from browsing import (
    PHONE,
    PROJECTOR,
    catch_up,
    look,
    press,
    save,
    see,
    send,
    stop_following,
    submit_from_a_stale_page,
    tap_twice,
)
from traces import eventually
from visitors import add_students, always, check_all, enter, own_settings, play_night, practise

from arena.league import clock as league_clock

CRASH = "def move(view):\n    return view.theirs[-1]\n"


@pytest.fixture
def ada(web, league, tab):
    return tab(f"{web.address}/s/{enter(league, Ada='paper')[0]}", PHONE)


def type_bot(page, code):
    """And wait until the server has it."""
    page.fill("#source", code)
    page.locator("#source").blur()
    see(page, re.compile("^Saved"))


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
    send(phone, "Forget me on this computer")
    assert phone.get_by_label("Your private link").input_value() == own
    send(phone, "I have saved it: forget me")
    see(phone, "The bot league")
    assert "Ada" not in phone.inner_text("main")
    for _ in ("the page with the link", "the student's page"):
        phone.go_back()
        see(phone, "This browser has forgotten")
    phone.goto(own)
    phone.get_by_label("paste your private link").fill(own)
    send(phone, "Open my page")
    see(phone, "Write or paste your bot")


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
    ada.locator("[role=alert]:visible").wait_for()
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
    ada.wait_for_url("**/s/*/practice")
    look(ada, "student-opponents")
    ada.get_by_role("link", name="Bo", exact=True).click()
    see(ada, "Scissors cuts paper")
    for page in ("practice", "help"):
        ada.goto(f"{web.address}/{page}")
        look(ada, page, whole=False)
    assert {"Write your first bot", "view.theirs"} <= set(ada.locator("h2, code").all_inner_texts())

    organiser.choose(rounds=10, repetitions=2, finalists=4, final_matches=20)
    play_night(league)
    ada.goto(own)
    send(ada, "Try it")
    check_all(league)
    catch_up(ada)
    ada.locator("#try").get_by_role("link", name="Watch the replay").wait_for()
    look(ada, "student-try-after-start")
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


def earlier_code(page):
    """What each draft holds, newest first. This leaves the page at the list of them."""
    page.get_by_role("link", name="Earlier code").last.click()
    page.wait_for_selector("#drafts")
    return page.locator("#drafts pre").all_text_contents()


def test_a_notebook_that_was_tried_is_what_submit_enters_and_typed_code_is_kept(ada, league, write):
    cell = {"cell_type": "code", "metadata": {}, "source": always("spock"), "outputs": []}
    notebook = write("mine.ipynb", json.dumps({"nbformat": 4, "metadata": {}, "cells": [cell]}))
    type_bot(ada, CRASH)
    ada.get_by_label("Choose a file").set_input_files(notebook)
    assert (ada.inner_text("#named"), ada.is_visible("#source")) == ("mine.ipynb", False)
    send(ada, "Try it")
    check_all(league)
    catch_up(ada)
    see(ada, "Press Submit when you are ready")
    assert (ada.inner_text("#named"), ada.is_visible("#source")) == ("mine.ipynb", False)
    look(ada, "student-notebook")
    send(ada, "Submit")
    check_all(league)
    ada.reload()
    assert ada.inner_text("#playing").startswith("Version 2 plays (mine.ipynb)")
    press(ada, "Use the editor instead")
    assert (ada.inner_text("#named"), ada.input_value("#source")) == ("bot.py", CRASH)
    see(ada, re.compile("^Saved"))
    ada.reload()
    assert ada.is_visible("#source")


def test_code_is_kept_when_a_file_an_old_version_or_the_starter_takes_its_place(ada, league, write):
    ada.fill("#source", CRASH)
    send(ada, "Try it")
    ada.get_by_label("Choose a file").set_input_files(write("other.py", always("spock")))
    send(ada, "Submit")
    assert (ada.inner_text("#named"), ada.input_value("#source")) == ("other.py", always("spock"))
    check_all(league)
    ada.reload()
    type_bot(ada, always("lizard"))
    ada.locator("#version-1-passed summary").click()
    send(ada, "Enter this one again")
    assert ada.input_value("#source") == always("paper")
    ada.fill("#source", always("rock"))
    press(ada, "Starter")
    see(ada, re.compile("^Saved"))
    starter, *others = earlier_code(ada)
    assert "# My bot." in starter
    assert others == [always("rock"), always("paper"), always("lizard"), always("spock"), CRASH]
    (oldest := ada.locator("#drafts details").last).locator("summary").click()
    look(ada, "student-history")
    oldest.get_by_role("button", name="Work on this again").click()
    assert ada.input_value("#source") == CRASH


def test_an_open_tab_follows_the_working_copy_and_a_space_in_an_older_one_loses_nothing(ada, tab):
    older = tab(ada.url, PHONE)
    stop_following(older)
    following = tab(ada.url, PHONE)
    type_bot(ada, CRASH)
    catch_up(following)
    following.locator("#source", has_text="view.theirs[-1]").wait_for()
    type_bot(older, always("paper") + " ")
    see(older, "You had saved other code")
    look(older, "student-displaced")
    assert earlier_code(older) == [always("paper") + " ", CRASH, always("paper")]


def test_code_typed_just_before_forget_me_is_kept_and_no_tab_stays_open(ada, web, league, tab):
    own = ada.url
    other = tab(own, PHONE, ada.context)
    # The timer never saves, so only leaving the editor can.
    ada.clock.install(time=0)
    ada.clock.pause_at(3600)
    ada.fill("#source", CRASH)
    send(ada, "Forget me on this computer")
    assert eventually(lambda: league.drafts.text(league.drafts.working_copy(1)) == CRASH)
    send(ada, "I have saved it: forget me")
    ada.clock.resume()
    catch_up(other)
    see(other, "This browser has forgotten")
    assert other.evaluate("localStorage.length") == 0


def test_a_bot_sent_just_before_the_deadline_has_arrived_in_time(web, league, tab, clock):
    ((_, token),) = add_students(league, [("1", "Ada")])
    league.commands.arrange("", league_clock.now() + 2, league.nights.current().settings)
    phone = tab(f"{web.address}/s/{token}", PHONE)
    send(phone, "Submit")
    clock.advance(120)
    catch_up(phone)
    see(phone, "Entries are closed")
    assert "arrived in time" in phone.inner_text("#playing")
    assert "no bot is entered" not in phone.inner_text("main").lower()
    check_all(league)
    catch_up(phone)
    see(phone, "Version 1 plays (bot.py)")


def test_a_crash_that_only_practice_meets_is_on_the_students_page(ada, league):
    enter(league, Bo="rock")
    league.commands.submit(1, "bot.py", CRASH.encode())
    league.versions.record(league.versions.claim(1), True, "No faults", "", 0.01)
    practise(league)
    ada.reload()
    assert "Version 2 has faults in practice" in ada.inner_text("#practice")
    assert "IndexError" in ada.inner_text("#practice")
    look(ada, "student-practice-fault")


def test_live_updates_keep_the_keyboards_place_and_a_version_past_the_20th_opens(ada, league, clock):
    def submit_again(comment):
        clock.advance(3600)
        league.versions.submit(1, "bot.py", f"{always('rock')}  # {comment}".encode())
        league.versions.record(league.versions.claim(1), True, "No faults", f"Report {comment}", 0.01)

    submit_again(2)
    ada.reload()
    ada.locator("#version-2-passed summary").press("Enter")
    ada.keyboard.press("Tab")
    focused = ada.get_attribute(":focus", "href")
    assert focused.endswith("/versions/2")
    for number in range(3, 23):
        submit_again(number)
        if number == 3:
            catch_up(ada)
            see(ada, "Version 3 plays")
            assert ada.evaluate("document.activeElement.getAttribute('href')") == focused
    ada.reload()
    ada.get_by_role("link", name="See 2 older versions").click()
    ada.locator("#version-2-passed summary").click()
    see(ada, re.compile("^Report 2$"))
    download = ada.locator("#version-2-passed").get_by_role("link", name="Download")
    assert save(ada, download).read_text().endswith("# 2")


def lose_name(page, name):
    """Wait until no element holds it, whether shown or folded away."""
    catch_up(page)
    page.locator("main", has_not_text=name).wait_for()


@pytest.mark.parametrize("change", ["pseudonyms", "erasure"])
def test_a_classmates_name_leaves_every_open_page_and_nothing_typed_is_lost(ada, web, league, organiser, tab, change):
    own = ada.url
    enter(league, Zinnia="rock")
    play_night(league)
    league.commands.open_next(carry_over=True)
    check_all(league)
    practise(league)
    ada.goto(own)
    public = ("practice", "season", "nights/1", "nights/1/replay?event=league&a=Ada&b=Zinnia")
    others = [tab(address, PHONE) for address in (f"{own}/practice", *(f"{web.address}/{path}" for path in public))]
    for page in others:
        see(page, "Zinnia")
    ada.locator("#night-1-event-1 summary").click()
    see(ada, "Zinnia")
    ada.fill("#source", CRASH)
    ada.get_by_label("Opponent").select_option("constant")
    ada.set_input_files("[type=file]", {"name": "mine.py", "mimeType": "text/plain", "buffer": b"# mine"})

    if change == "pseudonyms":
        league.commands.set_policy(pseudonyms=True, best_nights=None)
    else:
        organiser.post("/students/2/erase", sure="true")
    for page in (ada, *others):
        lose_name(page, "Zinnia")
    see(ada, league.people.student(2).pseudonym if change == "pseudonyms" else "erased-")
    assert ada.input_value("#source") == CRASH
    assert ada.get_by_label("Opponent").input_value() == "constant"
    assert ada.inner_text("#named") == "mine.py"


def test_an_erased_students_own_pages_lose_every_name_and_keep_what_is_typed(web, league, organiser, tab):
    token, _ = enter(league, Zinnia="paper", Quill="rock")
    play_night(league)
    league.commands.open_next(carry_over=True)
    check_all(league)
    practise(league)
    own = tab(f"{web.address}/s/{token}", PHONE)
    league.people.set_joining(True)
    addresses = (f"{own.url}/history", f"{own.url}/practice", web.address)
    history, practice, home = (tab(address, PHONE, own.context) for address in addresses)
    see(home, "Go on as Zinnia")
    home.get_by_label("Your name").fill("Cy")
    own.fill("#source", CRASH)

    organiser.post("/students/1/erase", sure="true")
    for page in (own, history, practice, home):
        lose_name(page, re.compile("Zinnia|Quill"))
    assert own.input_value("#source") == CRASH
    assert home.get_by_label("Your name").input_value() == "Cy"


def test_pseudonyms_reach_the_bracket_of_a_night_that_has_no_table(web, league, tab):
    league.commands.arrange(
        "", None, own_settings(game="rps", rounds=10, event=[{"name": "cup", "schedule": "knockout"}])
    )
    enter(league, Zinnia="paper", Quill="rock")
    play_night(league)
    projector = tab(f"{web.address}/projector", PROJECTOR)
    with projector.expect_response("**/projector/board"):
        projector.get_by_role("button", name="Watch the cup").click()
    see(projector, "Zinnia")
    league.commands.set_policy(pseudonyms=True, best_nights=None)
    lose_name(projector, "Zinnia")
