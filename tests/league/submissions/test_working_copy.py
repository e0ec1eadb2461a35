"""A student's working copy, their link, and what their page says of them, with no browser."""

import html

import pytest
from page_forms import form_on
from visitors import add_students, always, check_all, enter, practise

from arena.league.nights.store import State
from arena.league.people.tokens import read_link
from arena.league.submissions import drafts

NOTEBOOK = b'{"cells": [{"cell_type": "code", "source": "def move(view):\\n    return 1"}], "metadata": {}}'


@pytest.fixture
def ada(league):
    return f"/s/{enter(league, Ada='paper')[0]}"


def kept(league):
    return [league.drafts.text(draft) for draft in league.drafts.of(1)]


def test_a_file_that_was_tried_is_what_submit_enters_and_the_editors_code_is_kept(site, league, ada):
    form = form_on(site.get(ada), "/versions")
    form.send(site, {"source": always("spock"), "opponent": "cycle"}, {"file": ("mine.ipynb", NOTEBOOK)}, f"{ada}/try")
    page = site.get(ada)
    assert '<bdi id="named">mine.ipynb</bdi>' in page.text
    form_on(page, "/versions").send(site)
    assert league.versions.of(1)[0].filename == "mine.ipynb"
    assert kept(league)[1:] == [always("spock"), always("paper")]


def test_typing_makes_one_draft_and_replacing_the_code_makes_another(league, ada):
    last = league.drafts.working_copy(1)
    for text in (f"{always('paper')}\n# a", f"{always('paper')}\n# ab", f"{always('rock')}\n# ab"):
        last = league.drafts.keep_typing(1, "bot.py", text, last.id)
    assert len(kept(league)) == 2
    league.drafts.keep_typing(1, "bot.py", "x = 1", last.id)
    assert kept(league)[:2] == ["x = 1", f"{always('rock')}\n# ab"]


def test_an_older_tab_takes_nothing_away_and_is_told(site, league, ada):
    older = form_on(site.get(ada), "/versions")
    older.send(site, {"source": always("spock")}, to=f"{ada}/drafts")
    answer = older.send(site, {"source": always("paper") + " "}, to=f"{ada}/drafts").json()
    assert (answer["displaced"], kept(league)[1]) == (True, always("spock"))
    site.post(f"{ada}/drafts/{league.drafts.of(1)[1].id}")
    assert form_on(site.get(ada), "/versions").fields["source"] == always("spock").replace("\n", "\r\n")


def test_only_the_oldest_drafts_go_at_the_limit(league, ada, monkeypatch):
    monkeypatch.setattr(drafts, "MOST_DRAFTS", 2)
    for text in ("a", "b", "c"):
        league.drafts.keep(1, "bot.py", text.encode())
    assert kept(league) == ["c", "b"]


def test_a_version_that_is_still_being_checked_at_the_deadline_arrived_in_time(site, league, clock):
    ((_, token),) = add_students(league, [("1", "Ada")])
    league.commands.arrange("", clock.now() + 2, league.nights.current().settings)
    league.commands.submit(1, "bot.py", always("rock").encode())
    clock.advance(3)
    page = site.get(f"/s/{token}").text
    assert ("version 1 arrived in time" in page, "o bot is entered" in page) == (True, False)


def test_a_try_after_the_start_shows_its_result(site, league, ada):
    league.nights.move((State.OPEN,), State.RUNNING)
    league.commands.try_bot(1, "constant", "bot.py", always("paper").encode())
    check_all(league)
    assert "It beat constant" in site.get(ada).text


def test_a_crash_that_only_practice_meets_is_on_the_students_page(site, league, organiser, ada):
    enter(league, Bo="rock")
    league.commands.submit(2, "bot.py", b"def move(view):\n    return 'rock' if view.round < 3 else 1 / 0")
    league.versions.record(league.versions.claim(1), True, "No faults", "", 0.01)
    practise(league)
    page = html.unescape(site.get(f"/s/{league.people.new_link(2)[1]}").text)
    assert ("has faults in practice" in page, "ZeroDivisionError" in page) == (True, True)


def test_every_version_can_be_opened(site, league, organiser, ada):
    for _ in range(21):
        league.commands.submit(1, "bot.py", always("rock").encode())
        league.versions.record(league.versions.claim(1), True, "", "", 0)
    assert "See 2 older versions" in site.get(ada).text
    for page in (site.get(f"{ada}/history"), organiser.get("/students/1/history")):
        assert page.text.count("<b>Version ") == 22


def test_a_forgotten_link_is_refused_in_that_browser_until_it_is_pasted_in(site, league, ada):
    form = form_on(site.get(ada), "/versions")
    assert f"http://testserver{ada}" in site.get(f"{ada}/forget").text
    site.post(f"{ada}/forget")
    assert {site.get(ada).headers["location"], form.send(site).headers["location"]} == {"/forgotten"}
    assert (len(league.versions.of(1)), "Ada" in site.get("/").text) == (1, False)
    site.post("/forgotten", data={"link": f"http://testserver{ada}"})
    assert site.get(ada).status_code == 200


@pytest.mark.parametrize("link", ["{}#news", "{}/", "{}/practice", "{}?x=1#actions", " <{}> ", "{}."])
def test_a_link_is_understood_however_it_was_copied(link):
    assert read_link(link.format("http://laptop:8000/s/t0a1")) == ("http://laptop:8000", "t0a1")
