"""Using a page in Chromium. With ARENA_SCREENSHOTS set to a folder, `look` saves each page there."""

import os
import re
from contextlib import suppress
from pathlib import Path

from playwright.sync_api import Error
from traces import HANG_SECONDS

PHONE, PROJECTOR = {"width": 360, "height": 720}, {"width": 1280, "height": 720}
CHROMEBOOK = {"width": 1366, "height": 657}
LAPTOP, FULL_HD = {"width": 1366, "height": 768}, {"width": 1920, "height": 1080}

SECONDS_TO_APPEAR = 60
"""For what needs no more than a few requests. Loading a page, and waiting for background work, get HANG_SECONDS."""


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


def send(page, name):
    """Press a form's button, and wait for the page that answers, however much work that takes."""
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).click(no_wait_after=True)


def save(page, control):
    """The path of the file that a link or button gives, however long it takes to make."""
    with page.expect_download(timeout=1000 * HANG_SECONDS) as saved:
        control.click(no_wait_after=True)
    saved.value.save_as(path := Path("downloads", saved.value.suggested_filename).absolute())
    return path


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


def await_work(page, selector):
    """Wait for what a check, a night or a grading has to finish first."""
    page.wait_for_selector(selector, timeout=1000 * HANG_SECONDS)
    page.wait_for_load_state()


def catch_up(page):
    """Save waiting for a page's next poll: it asks at once when its tab is shown again."""
    with suppress(Error):  # It is already reloading.
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def stop_following(page):
    """Make this an older tab, which has not yet heard of whatever happens next."""
    page.add_init_script("Object.defineProperty(document, 'hidden', { value: true })")
    page.reload()


def submit_from_a_stale_page(page):
    """A student's page disables Submit once it hears that entries have closed. This sends the form regardless."""
    with page.expect_navigation():
        page.evaluate("document.querySelector('#submit form').submit()")


def code_in(page):
    return page.input_value("#source")


def type_bot(page, code):
    """In CodeMirror, in place of all that is there."""
    page.locator(".cm-content").press("ControlOrMeta+a")
    page.keyboard.press("Backspace")
    page.keyboard.insert_text(code)
