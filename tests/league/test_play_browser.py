import pytest


@pytest.fixture
def phone(browser):
    """Opens a page of a phone's size. Any console message or error fails the test."""
    complaints = []

    def phone(address):
        tab = browser.new_page(viewport={"width": 360, "height": 700}, reduced_motion="reduce")
        tab.on("console", lambda message: complaints.append(message.text))
        tab.on("pageerror", lambda error: complaints.append(error.message))
        tab.goto(address)
        return tab

    yield phone
    assert complaints == []


def press(tab, *names):
    for name in names:
        tab.get_by_role("button", name=name, exact=True).click()


def test_two_people_play_by_invitation_and_then_one_plays_a_bot(serve, phone):
    ada = phone(serve().address + "/play")
    ada.get_by_label("Your name").fill("<i>Ada</i>" + "W" * 14)
    ada.get_by_label("Length").select_option("1")
    press(ada, "Invite a friend")
    bo = phone(ada.locator("#invitation").input_value())
    press(bo, "Join the match")
    press(ada, "spock")
    bo.locator("#score li", has_text="<i>Ada</i>").get_by_text("ready").wait_for()
    assert bo.locator("#hands svg").count() == 0
    press(bo, "rock")
    for tab, verdict in ((ada, "You win the match!"), (bo, "You lose the match")):
        tab.get_by_text(verdict).wait_for()
        assert tab.locator("#story").inner_text() == "Spock vaporizes rock"
        assert tab.locator("#hands svg").count() == 2
        assert tab.evaluate("document.documentElement.scrollWidth") == 360

    ada.get_by_role("link", name="Choose another match").click()
    ada.get_by_label("Game").select_option("penney")
    ada.get_by_label("House bot").select_option("penney-optimal")
    press(ada, "Play the bot", "heads", "tails", "Undo", "heads", "heads", "Call")
    ada.locator("figcaption", has_text="penney-optimal").get_by_text("THH").wait_for()
    ada.get_by_text("They call").wait_for()
