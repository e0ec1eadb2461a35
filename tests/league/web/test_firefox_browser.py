"""Drafts, Back and Forget me in Firefox, which keeps pages and refills forms in other ways than Chromium."""

import pytest
from visitors import always, enter

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:'telnetlib' is deprecated")]

COMMENT = "  # typed in Firefox"


def see(firefox, text, tag="*"):
    """The element with this text, once there is one."""
    return firefox.find_element("xpath", f"//main//{tag}[starts-with(normalize-space(text()), '{text}')]")


def editor(firefox):
    return firefox.find_element("id", "source")


def press(firefox, name, then):
    see(firefox, name, "button").click()
    see(firefox, then)


def test_drafts_outlast_reloads_and_back_and_forget_me_shuts_the_browser_out(web, league, firefox):
    own = f"{web.address}/s/{enter(league, Ada='paper')[0]}"
    typed = always("paper") + COMMENT
    firefox.navigate(own)
    editor(firefox).send_keys(COMMENT)
    firefox.refresh()
    assert editor(firefox).get_property("value") == typed

    editor(firefox).send_keys("!")
    see(firefox, "Saved")
    press(firefox, "Submit", then="Version 2")
    firefox.navigate(f"{own}/history")
    drafts = [pre.get_property("textContent") for pre in firefox.find_elements("css selector", "#drafts pre")]
    assert (drafts[0], drafts[-1]) == (f"{typed}!", always("paper"))

    # After Back, the editor has the working copy, and not what Firefox remembers of the form.
    league.drafts.keep(1, "bot.py", always("spock").encode())
    firefox.go_back()
    firefox.find_element("xpath", "//textarea[contains(., 'spock')]")
    assert editor(firefox).get_property("value") == always("spock")

    press(firefox, "Forget me on this computer", then="Save your link")
    assert firefox.find_element("id", "link").get_property("value") == own
    press(firefox, "I have saved it", then="The bot league")
    for _ in ("the page with the link", "the student's page"):
        firefox.go_back()
        see(firefox, "This browser has forgotten")
    assert firefox.execute_script("return window.localStorage.length") == 0
    firefox.navigate(own)
    firefox.find_element("name", "link").send_keys(own)
    press(firefox, "Open my page", then="Write or paste your bot")
    assert editor(firefox).get_property("value") == always("spock")
