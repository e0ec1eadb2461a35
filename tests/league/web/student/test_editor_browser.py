"""A student's page with CodeMirror. The other browser tests have the plain text box."""

import re

import pytest
from browsing import PHONE, catch_up, code_in, look, press, see, send, type_bot
from traces import HANG_SECONDS
from visitors import always, check_all, enter, zipped

FAULTY = "def move(view):\n" + "    # more\n" * 60 + "    return view.theirs[-1]\n"


@pytest.fixture(autouse=True)
def _with_codemirror(browser_libraries):
    """Before the league's site is built."""


@pytest.fixture
def ada(web, league, tab):
    web.app.state.codemirror.result(HANG_SECONDS)
    return tab(f"{web.address}/s/{enter(league, Ada='paper')[0]}", PHONE)


def test_the_faulty_line_is_one_press_away_and_undo_takes_back_a_word_even_after_a_try(ada, league):
    type_bot(ada, FAULTY)
    ada.keyboard.type("# one two")
    send(ada, "Try it")
    check_all(league)
    catch_up(ada)
    press(ada, "Go to line 62")
    line = ada.locator(".faulty-line")
    assert line.inner_text().strip() == "return view.theirs[-1]"
    assert 0 < line.bounding_box()["y"] < PHONE["height"]
    look(ada, "student-editor", whole=False)
    press(ada, "Undo")
    assert code_in(ada) == f"{FAULTY}# one"


def test_the_keyboard_alone_indents_and_leaves_the_editor(ada):
    type_bot(ada, "x")
    for key in ("Tab", "Escape", "Tab"):
        ada.keyboard.press(key)
    assert (code_in(ada), ada.inner_text(":focus")) == ("    x", "Indent")


def test_one_changed_line_is_kept_when_the_starter_comes_back(ada):
    press(ada, "Starter")
    starter = code_in(ada)
    ada.locator(".cm-content").press("ControlOrMeta+End")
    ada.keyboard.type("# mine")
    see(ada, re.compile("^Saved"))
    press(ada, "Starter")
    see(ada, re.compile("^Saved"))
    ada.get_by_role("link", name="Earlier code").last.click()
    ada.wait_for_selector("#drafts")
    assert ada.locator("#drafts pre").all_text_contents()[:2] == [starter, f"{starter}# mine"]


def test_a_chosen_file_outlasts_a_reload_and_a_refused_one(ada):
    def choose(name, content):
        ada.set_input_files("[type=file]", {"name": name, "mimeType": "text/plain", "buffer": content})

    with ada.expect_response("**/drafts"):
        choose("mine.zip", zipped(bot=always("spock")))
    ada.reload()
    choose("essay.docx", b"PK")
    ada.wait_for_selector("#refused")
    assert ada.inner_text("#named") == "mine.zip"
    ada.reload()
    assert (ada.inner_text("#named"), ada.is_visible(".cm-content")) == ("mine.zip", False)


def test_an_edit_after_submit_is_said_not_to_be_entered(ada):
    assert not ada.is_visible("#not-entered")
    type_bot(ada, always("rock"))
    see(ada, "Saved, and not entered until you press Submit")
    catch_up(ada)
    ada.wait_for_selector("#not-entered")
    send(ada, "Submit")
    assert not ada.is_visible("#not-entered")


def test_a_tries_replay_has_each_print_beside_its_round(ada, league, organiser):
    organiser.choose(rounds=1000)
    ada.reload()
    type_bot(ada, "def move(view):\n    print('in', view.round, '.' * 40)\n    return 'rock'\n")
    send(ada, "Try it")
    check_all(league)
    catch_up(ada)
    ada.get_by_role("link", name="Watch the replay").click()
    ada.wait_for_selector(".log [aria-current]")
    look(ada, "student-try-replay")
    ada.get_by_role("slider").fill("900")
    assert ada.inner_text(".log [aria-current] td:last-child").startswith("in 900 ")


def test_that_isnt_me_shows_the_link_before_it_forgets(ada, web):
    own = ada.url
    ada.goto(web.address)
    send(ada, "That isn\N{RIGHT SINGLE QUOTATION MARK}t me")
    assert ada.get_by_label("Your private link").input_value() == own
