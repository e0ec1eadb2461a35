"""Using a page in Chromium. With ARENA_SCREENSHOTS set to a folder, `look` saves each page there."""

import os
import re
from pathlib import Path

from playwright.sync_api import Error

PHONE, PROJECTOR = {"width": 360, "height": 720}, {"width": 1280, "height": 720}


def look(page, name, whole=True):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), f"{name} is wider than the screen"
    if folder := os.environ.get("ARENA_SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"), full_page=whole, animations="disabled")


def despite_own_reload(navigate):
    """A live page reloads itself when the night changes, which may cut short a test's own navigation."""

    def again(*address):
        # On a busy machine, the reload that cut one try short may still be under way at the next.
        for _ in range(10):
            try:
                return navigate(*address)
            except Error as error:
                if not re.search("interrupted by another navigation|ERR_ABORTED", error.message):
                    raise
                navigate.__self__.wait_for_load_state()
        return navigate(*address)

    return again


def press(page, *names):
    for name in names:
        page.get_by_role("button", name=name, exact=True).click()


def tap_twice(page, name, gap=150):
    """At one spot, whatever has come to be there by the second tap."""
    (button := page.get_by_role("button", name=name, exact=True)).click(trial=True)
    button.evaluate(
        """(button, gap) => {
            const { x, y, width, height } = button.getBoundingClientRect();
            const tap = () => document.elementFromPoint(x + width / 2, y + height / 2).closest("button")?.click();
            tap();
            setTimeout(tap, gap);
        }""",
        gap,
    )


def see(page, text):
    page.get_by_text(text).locator("visible=true").first.wait_for()


def submit_from_a_stale_page(page):
    """A student's page disables Submit once it hears that entries have closed. This sends the form regardless."""
    with page.expect_navigation():
        page.evaluate("document.querySelector('#submit form').submit()")
