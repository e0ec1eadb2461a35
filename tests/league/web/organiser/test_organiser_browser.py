"""The organiser's slips, each undo, and the projector."""

import shutil
from datetime import datetime, timedelta
from urllib.parse import urljoin

import pytest
from browsing import (
    PHONE,
    PROJECTOR,
    await_work,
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
from playwright.sync_api import expect
from traces import HANG_SECONDS
from visitors import always, enter, own_settings, play_night, practise, take

import arena
from arena.league import clock as league_clock
from arena.league.nights import runner

ROSTER = "Student ID,Name,Email\n007,Ada,ada@example.org\n010,Bo,bo@example.org\n"
WITHOUT_ZEROS = "Student ID,Name\n7,Ada\n10,Bo\n11,Cy\n"
ONE_WITH_NO_ID = "Student ID,Name\n007,Ada\n010,Bo\n,Eve\n"
ELEMENTS = "fire melts ice\nice freezes water\nwater douses fire\n"
GRADEBOOK = "ID,Name,Night 1\n001,Ada,\n002,Bo,\n003,Cy,\n900,Di,\n"
RUBRIC = """
credit = "threshold"
total = 20
taking_part = 6
matches = 2
opponents = ["constant"]
opponent = [{bot = "stone.py", marks = 5}]
"""
CANVAS = """
Student,ID,SIS User ID,SIS Login ID,Section,Bots (51)
    Points Possible,,,,,100
"Lovelace, Ada",9001,007,ada,A,
Bo,9002,010,bo,A,
Di,9004,012,di,A,
"""


def go(page, task):
    """Open one of the organiser's pages afresh, so that it has no reason to reload itself."""
    page.goto(urljoin(page.url, f"/organiser/{task}".rstrip("/")))


def load_roster(page, file):
    go(page, "students")
    page.get_by_label("Load a roster").set_input_files(file)
    send(page, "Load the roster")


@pytest.fixture
def finished(league, desk):
    tokens = enter(league, Ada="paper", Bo="rock")
    play_night(league)
    desk.reload()
    return tokens


def test_a_roster_acts_once_and_again_in_any_form_adds_only_newcomers(desk, web, league, write):
    see(desk, "Next: add your students")
    look(desk, "desk-empty")
    load_roster(desk, write("class.csv", ROSTER))
    assert ("2 students will be added" in desk.inner_text("main"), league.people.count()) == (True, 0)
    web.delay = 0.4
    tap_twice(desk, "Add them")
    see(desk, "2 private links")
    web.delay = 0
    links = desk.locator("td code").all_inner_texts()
    desk.reload()
    look(desk, "links")
    assert save(desk, desk.get_by_role("button", name="Save as CSV")).read_text("utf-8-sig").splitlines() == [
        "id,name,link,email",
        f"007,Ada,{links[0]},ada@example.org",
        f"010,Bo,{links[1]},bo@example.org",
    ]
    league.people.amend(1, "Ada Lovelace", "007")
    for roster, newcomer in ((WITHOUT_ZEROS, "Cy"), (CANVAS, "Di"), (ONE_WITH_NO_ID, "Eve")):
        load_roster(desk, write("again.csv", roster))
        assert desk.locator("#newcomers label").inner_text().startswith(newcomer)
        send(desk, "Add them")
    see(desk, "2 students on the roster had joined already")
    assert [student.name for student in league.people.students()] == ["Ada Lovelace", "Bo", "Cy", "Di", "Eve"]
    assert all(league.people.holder_of(link.rpartition("/")[2]) for link in links)


def test_unsaved_settings_are_not_dropped_in_silence_and_a_signed_out_browser_is_told(desk, league):
    enter(league, Ada="paper")
    desk.reload()
    desk.get_by_label("The night\N{RIGHT SINGLE QUOTATION MARK}s name").fill("Opening night")
    desk.answer = False
    press(desk, "Freeze the entries")
    assert (desk.questions, league.nights.current().state) == (
        ["Your changes under “Name and deadline” are not saved. Go on?"],
        "open",
    )
    league.people.revoke_organisers()
    catch_up(desk)
    assert "link" in desk.locator("#offline:visible").inner_text()


def test_a_deadline_lasts_through_its_minute_and_needs_a_whole_year(desk, web, league, tab, clock):
    phone = tab(f"{web.address}/s/{enter(league, Ada='paper')[0]}", PHONE)
    desk.get_by_label("Deadline").fill("0026-01-31T23:59")
    press(desk, "Save the night")
    see(desk, "The deadline is in the year 26")
    desk.goto(f"{web.address}/organiser")
    desk.get_by_label("Deadline").fill("2099-01-31T23:59")
    send(desk, "Save the night")
    for moment, answer in (
        (datetime(2099, 1, 31, 23, 59, 40), "#version-2-waiting"),
        (datetime(2099, 2, 1), "[role=alert]"),
    ):
        phone.fill("#source", f"{always('rock')}  # {moment}")
        clock.set(moment.timestamp())
        submit_from_a_stale_page(phone)
        phone.wait_for_selector(answer)
        assert len(league.versions.of(1)) == 2


def test_a_started_night_is_discarded_and_a_late_bot_let_in_after_the_freeze(desk, web, league, finished, tab):
    league.nights.set_in_season(1, False)
    desk.reload()
    send(desk, "Discard this night")
    assert league.nights.current().in_season
    go(desk, "assignment")
    assert desk.get_by_label("Rounds in a match").input_value() == "10"
    assert arena.load("data/discarded/night-1-1").event("final").standings["bot"][0] == "Ada"
    take(league, league.commands.freeze)
    desk.goto(f"{web.address}/organiser/students/2")
    desk.get_by_label("Their own deadline").fill(
        f"{datetime.fromtimestamp(league_clock.now()) + timedelta(hours=1):%Y-%m-%dT%H:%M}"
    )
    send(desk, "Set their deadline")
    look(desk, "desk-student")
    phone = tab(f"{web.address}/s/{finished[1]}", PHONE)
    see(phone, "You have an extension")
    phone.fill("#source", always("scissors"))
    send(phone, "Submit")
    with pytest.raises(arena.InputError, match="frozen"):
        league.commands.submit(1, "bot.py", b"late")
    take(league, lambda: None)
    desk.goto(f"{web.address}/organiser")
    settings = desk.inner_text(".settings")
    assert all(words in settings for words in ("10 rounds", "2 matches for each pair", "1 s a move", "Real names"))
    send(desk, "Start")
    runner.advance_night(league.database, 1)
    assert arena.load(league.nights.current().folder).event("league").crosstable.loc["Bo", "Ada"] == 10


def test_opening_the_next_night_is_undone_and_it_comes_back_as_it_was(desk, league, finished, write):
    send(desk, "Open the next night")
    desk.get_by_label("name").fill("The second")
    desk.get_by_label("Deadline").fill("2099-01-31T23:59")
    send(desk, "Save the night")
    go(desk, "assignment")
    desk.get_by_label("upload your own rules").set_input_files(write("elements.txt", ELEMENTS))
    send(desk, "Save what is played")
    rules = desk.inner_text("#rules")
    assert "elements" in rules.lower()
    go(desk, "")
    league.commands.submit(1, "bot.py", always("spock").encode())
    send(desk, "Undo opening this night")
    see(desk, "Next: show the final")
    assert league.nights.current().number == 1
    send(desk, "Discard this night")
    desk.get_by_label("name").fill("The first, again")
    send(desk, "Save the night")
    play_night(league)
    go(desk, "")
    send(desk, "Open the next night")
    assert desk.get_by_label("name").input_value() == "The second"
    assert desk.get_by_label("Deadline").input_value() == "2099-01-31T23:59"
    assert rules in desk.inner_text("#status")
    send(desk, "Carry over 1 bot from the last night")
    latest = league.versions.latest(league.nights.current())
    assert [league.versions.content(latest[n]).decode() for n in (1, 2)] == [always("spock"), always("rock")]


def test_a_night_is_left_out_of_the_season_and_a_missing_one_spoils_no_other_page(desk, web, league, finished, tab):
    go(desk, "results")
    send(desk, "Leave it out of the season")
    season = tab(f"{web.address}/season", PROJECTOR)
    assert "Ada" not in season.inner_text("main")
    send(desk, "Count it in the season")
    season.reload()
    see(season, "Ada")
    look(season, "season")
    league.commands.open_next(carry_over=True)
    shutil.move("data/nights/night-1", "elsewhere")
    league.results._readers.clear()
    pages = ("", "season", "projector", "practice", f"s/{finished[0]}", "nights/1", "organiser/results")
    assert [desk.goto(f"{web.address}/{page}").status for page in pages] == [200] * len(pages)
    see(desk, "t be read")


def test_a_renamed_student_has_one_name_and_a_removed_one_neither_plays_nor_returns_twice(
    desk, web, league, finished, write
):
    go(desk, "students/1")
    desk.get_by_label("Name").fill("Ada Lovelace")
    send(desk, "Save")
    league.commands.open_next(carry_over=True)
    take(league, league.commands.freeze)
    go(desk, "students/2")
    send(desk, "Remove from the league")
    assert "Their bot will be taken out of Night 2" in desk.questions[-1]
    see(desk, "Their bot is left out of Night 2")
    look(desk, "desk-removed")
    take(league, lambda: None)
    take(league, league.commands.start)
    desk.goto(f"{web.address}/projector")
    on_the_projector = set(desk.locator(".standings bdi").all_inner_texts())
    assert on_the_projector == set(arena.load("data/nights/night-2").event("league").standings["bot"])
    assert on_the_projector & {"Ada", "Ada Lovelace", "Bo"} == {"Ada Lovelace"}

    load_roster(desk, write("class.csv", "Student ID,Name\n001,Ada Lovelace\n002,Bo\n"))
    desk.get_by_label("whom you removed").select_option(label="Bo (002), whom you removed")
    send(desk, "Add them")
    assert [(student.number, student.bot) for student in league.people.students()] == [(1, "Ada Lovelace"), (2, "Bo")]


def test_a_page_does_not_reload_itself_while_it_waits_for_a_forms_answer(desk, web, league):
    enter(league, Ada="paper")
    league.commands.remove(1)
    go(desk, "students/1")
    # It asks for news all the time, and never gives up on the form.
    desk.evaluate("""() => {
        window.setTimeout = () => {};
        setInterval(() => document.dispatchEvent(new Event("visibilitychange")), 50);
    }""")
    web.delay = 0.5
    send(desk, "Bring them back, with a new link")
    assert desk.inner_text("h1") == "1 private link"


def test_marks_are_entered_in_the_table_and_fill_a_gradebook_and_erasing_changes_no_others(desk, league, tab, write):
    enter(league, Ada="paper", Bo="scissors", Cy="paper", Di="paper")
    play_night(league)
    go(desk, "assignment")
    files = [write("rubric.toml", RUBRIC), write("stone.py", always("rock"))]
    desk.get_by_label("upload a rubric file").set_input_files(files)
    desk.get_by_label("Late penalty").fill("3")
    desk.get_by_label("Line 1", exact=True).fill("Report")
    desk.get_by_label("Marks for line 1").fill("4")
    send(desk, "Save the rubric")
    assert desk.locator("[name=choice] :checked").inner_text() == "rubric.toml, which you uploaded"

    def marks(*expected):
        """By name, since the held ones come first."""
        await_work(desk, ".marks")
        for number, mark in enumerate(expected, 1):
            expect(desk.locator(f"#mark-{number}")).to_have_text(mark, timeout=1000 * HANG_SECONDS)

    # Of 20, the report has 4 and taking part 6. Both opponents throw rock, so paper gets the other 10.
    go(desk, "nights/1/marks")
    marks("held", "held", "held", "held")
    look(desk, "marks-held")
    cells = {"Team: Ada": "Red", "Team: Bo": "red", "Report (of 4): Ada": "2.5", "Note: Cy": "See me"}
    cells |= {f"Report (of 4): {name}": "0" for name in ("Bo", "Cy", "Di")}
    for label, text in (cells | {"Late: Cy": "yes"}).items():
        desk.get_by_label(label).fill(text)
    desk.keyboard.press("Tab")
    marks("18.5", "16", "13", "16")
    desk.reload()
    assert [desk.get_by_label(f"{cell}: Cy").input_value() for cell in ("Note", "Late")] == ["See me", "yes"]
    look(desk, "marks-entered")

    def filled():
        book = save(desk, desk.get_by_role("button", name="Save the filled gradebook"))
        return [line.rpartition(",")[2] for line in book.read_text("utf-8-sig").splitlines()[1:]]

    desk.get_by_label("Your gradebook").set_input_files(write("book.csv", GRADEBOOK))
    send(desk, "Fill in grades")
    assert filled() == ["18.5", "16", "13", ""]
    other = tab(urljoin(desk.url, "/organiser/students/4"), PROJECTOR, desk.context)
    other.get_by_label("Student ID").fill("900")
    send(other, "Save")
    assert arena.load("data/nights/night-1").entrants.set_index("bot")["student_id"]["Di"] == "900"
    desk.reload()  # which sends the same form again
    assert filled() == ["18.5", "16", "13", "16"]

    go(desk, "students/4")
    send(desk, "Erase this student")
    desk.get_by_label("I am sure").check()
    send(desk, "Erase them for good")
    see(desk, "The student has been erased")
    go(desk, "nights/1/marks")
    marks("18.5", "16", "13")
    assert desk.get_by_text("Di", exact=True).count() == desk.get_by_text("900", exact=True).count() == 0


def test_the_organiser_returns_from_a_file_to_the_form(desk, league):
    league.commands.arrange("", None, own_settings(game="rps", rounds=7))
    go(desk, "assignment")
    send(desk, "Stop using the file, and choose here")
    desk.get_by_label("Rounds in a match").fill("8")
    send(desk, "Save what is played")
    assert (league.nights.current().settings.file, "8 rounds" in desk.inner_text("#rules")) == ("", True)


def test_pseudonyms_reach_every_open_page_and_an_older_tab_leaves_them_on(desk, web, league, tab):
    enter(league, Ada="paper", Bo="rock")
    practise(league)
    play_night(league)
    paths = ("season", "practice", "nights/1/replay?event=league&a=Ada&b=Bo")
    pages = [tab(f"{web.address}/{path}", PROJECTOR) for path in paths]
    for page in pages:
        see(page, "Ada")
    older = tab(f"{web.address}/organiser/settings", PROJECTOR, desk.context)
    stop_following(older)
    projector = tab(f"{web.address}/projector", PROJECTOR)
    projector.get_by_role("button", name="Watch the final").click()
    projector.locator("#bracket").get_by_text("Ada").wait_for()
    go(desk, "settings")
    desk.get_by_label("Use pseudonyms").check()
    send(desk, "Save the league")
    older.get_by_label("Nights that count").fill("3")
    send(older, "Save the league")
    assert (league.people.policy.pseudonyms, league.people.policy.best_nights) == (True, 3)
    # A real name finds no replay while pseudonyms are on.
    pseudonym = league.people.student(1).pseudonym
    for page, text in zip(pages, (pseudonym, pseudonym, "choose the replay again"), strict=True):
        catch_up(page)
        see(page, text)
        assert "Ada" not in page.inner_text("main")
    projector.locator("#bracket").get_by_text(league.people.student(1).pseudonym).wait_for()
    press(projector, "Next match")
    projector.wait_for_selector(".story")
    assert "Ada" not in projector.inner_text("main")


def test_28_bots_and_a_final_of_16_are_all_shown_in_turn(web, league, organiser, tab):
    gestures = ("rock", "paper", "scissors", "lizard", "spock")
    enter(league, **{f"Student with a long name {n}": gestures[n % 5] for n in range(25)})
    organiser.choose(rounds=3, repetitions=1, finalists=16, final_matches=1, schedule="swiss")
    play_night(league)
    projector = tab(f"{web.address}/projector", PROJECTOR)
    projector.clock.install()
    projector.add_init_script("const jump = scrollTo; scrollTo = ({ top }) => jump(0, top);")
    projector.reload()
    in_view = """rows => rows.flatMap((row, at) => {
        const { top, bottom, right } = row.getBoundingClientRect();
        return top >= 0 && bottom <= innerHeight + 1 && right <= innerWidth ? [at] : [];
    })"""
    for rows, number in ((".standings li", 28), (".bout", 15)):
        projector.wait_for_selector(rows)
        look(projector, f"projector-{number}", whole=False)
        seen = set()
        for _ in range(4):
            seen.update(projector.eval_on_selector_all(rows, in_view))
            projector.clock.fast_forward(8000)
        assert seen == set(range(number))
        if number == 28:
            projector.get_by_role("button", name="Watch the final").click()
