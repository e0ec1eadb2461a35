"""The organiser's slips, each undo, and the projector."""

import shutil
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from browsing import PHONE, PROJECTOR, look, press, see, submit_from_a_stale_page, tap_twice
from visitors import always, enter, own_settings, play_night, take

import arena
from arena.league import clock as league_clock
from arena.league import night_runner

ROSTER = "Student ID,Name,Email\n007,Ada,ada@example.org\n010,Bo,bo@example.org\n"


def step(page, name):
    with page.expect_navigation():
        press(page, name)


@pytest.fixture
def finished(league, desk):
    tokens = enter(league, Ada="paper", Bo="rock")
    play_night(league)
    desk.reload()
    return tokens


def test_a_roster_acts_once_and_again_without_its_zeros_adds_only_newcomers(desk, web, league, write):
    see(desk, "Next: add your students")
    look(desk, "desk-empty")
    desk.get_by_label("Or load a roster").set_input_files(write("class.csv", ROSTER))
    web.delay = 0.4
    tap_twice(desk, "Load the roster")
    see(desk, "2 private links")
    links = desk.locator("td code").all_inner_texts()
    desk.reload()
    look(desk, "links")
    with desk.expect_download() as saved:
        press(desk, "Save as CSV")
    assert Path(saved.value.path()).read_text("utf-8-sig").splitlines() == [
        "id,name,link,email",
        f"007,Ada,{links[0]},ada@example.org",
        f"010,Bo,{links[1]},bo@example.org",
    ]
    league.people.amend(1, "Ada Lovelace", "007")
    desk.goto(f"{web.address}/organiser")
    desk.get_by_label("Or load a roster").set_input_files(write("again.csv", "Student ID,Name\n7,Ada\n10,Bo\n11,Cy\n"))
    press(desk, "Load the roster")
    see(desk, "2 students on the roster had joined already")
    assert [student.name for student in league.people.students()] == ["Ada Lovelace", "Bo", "Cy"]
    assert all(league.people.holder_of(link.rpartition("/")[2]) for link in links)


def test_unsaved_settings_are_not_dropped_in_silence_and_a_signed_out_browser_is_told(desk, league):
    enter(league, Ada="paper")
    desk.reload()
    desk.get_by_label("Rounds in a match").fill("77")
    desk.answer = False
    press(desk, "Freeze the entries")
    assert (desk.questions, league.nights.current().state) == (
        ["Your changes under “What is played” are not saved. Go on?"],
        "open",
    )
    league.people.revoke_organisers()
    assert "link" in desk.locator("#offline:visible").inner_text()


def test_a_deadline_lasts_through_its_minute_and_needs_a_whole_year(desk, web, league, tab, clock):
    phone = tab(f"{web.address}/s/{enter(league, Ada='paper')[0]}", PHONE)
    desk.get_by_label("Deadline").fill("0026-01-31T23:59")
    press(desk, "Save the night")
    see(desk, "The deadline is in the year 26")
    desk.goto(f"{web.address}/organiser")
    desk.get_by_label("Deadline").fill("2099-01-31T23:59")
    step(desk, "Save the night")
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
    step(desk, "Discard this night")
    assert league.nights.current().in_season
    assert desk.get_by_label("Rounds in a match").input_value() == "10"
    assert arena.load("data/discarded/night-1-1").event("final").standings["bot"][0] == "Ada"
    take(league, league.commands.freeze)
    desk.goto(f"{web.address}/organiser/students/2")
    desk.get_by_label("Their own deadline").fill(
        f"{datetime.fromtimestamp(league_clock.now()) + timedelta(hours=1):%Y-%m-%dT%H:%M}"
    )
    step(desk, "Set their deadline")
    look(desk, "desk-student")
    phone = tab(f"{web.address}/s/{finished[1]}", PHONE)
    see(phone, "You have an extension")
    phone.fill("#source", always("scissors"))
    step(phone, "Submit")
    with pytest.raises(arena.InputError, match="frozen"):
        league.commands.submit(1, "bot.py", b"late")
    take(league, lambda: None)
    desk.goto(f"{web.address}/organiser")
    settings = desk.inner_text(".settings")
    assert all(words in settings for words in ("10 rounds", "2 matches for each pair", "1 s a move", "Real names"))
    step(desk, "Start")
    night_runner.advance_night(league.database, 1)
    assert arena.load(league.nights.current().folder).event("league").crosstable.loc["Bo", "Ada"] == 10


def test_opening_the_next_night_is_undone_and_bots_are_carried_over_later(desk, league, finished):
    step(desk, "Open the next night")
    league.commands.submit(1, "bot.py", always("spock").encode())
    step(desk, "Undo opening this night")
    see(desk, "Results and grades of Night 1")
    assert league.nights.current().number == 1
    step(desk, "Open the next night")
    step(desk, "Carry over 1 bot from the last night")
    latest = league.versions.latest(league.nights.current())
    assert [league.versions.content(latest[n]).decode() for n in (1, 2)] == [always("spock"), always("rock")]


def test_a_night_is_left_out_of_the_season_and_a_missing_one_spoils_no_other_page(desk, web, league, finished, tab):
    step(desk, "Leave it out of the season")
    season = tab(f"{web.address}/season", PROJECTOR)
    assert "Ada" not in season.inner_text("main")
    step(desk, "Count it in the season")
    season.reload()
    see(season, "Ada")
    look(season, "season")
    league.commands.open_next(carry_over=True)
    shutil.move("data/nights/night-1", "elsewhere")
    league.results._readers.clear()
    pages = ("", "season", "projector", "practice", f"s/{finished[0]}", "nights/1", "organiser")
    assert [desk.goto(f"{web.address}/{page}").status for page in pages] == [200] * len(pages)
    see(desk, "t be read)")


def test_a_corrected_id_reaches_earlier_nights(desk, web, league, finished):
    desk.goto(f"{web.address}/organiser/students/1")
    desk.get_by_label("Student ID").fill("900")
    step(desk, "Save")
    assert arena.load("data/nights/night-1").entrants.set_index("bot")["student_id"]["Ada"] == "900"


def test_the_organiser_returns_from_a_file_to_the_form(desk, league):
    league.commands.arrange("", None, own_settings(game="rps", rounds=7))
    desk.reload()
    step(desk, "Stop using the file, and choose here")
    desk.get_by_label("Rounds in a match").fill("8")
    step(desk, "Save the night")
    assert (league.nights.current().settings.file, "8 rounds" in desk.inner_text("#status")) == ("", True)


def test_pseudonyms_reach_a_final_that_is_already_on_the_projector(web, league, finished, tab):
    projector = tab(f"{web.address}/projector", PROJECTOR)
    projector.get_by_role("button", name="Watch the final").click()
    projector.locator("#bracket").get_by_text("Ada").wait_for()
    league.commands.set_policy(pseudonyms=True, best_nights=None)
    projector.locator("#bracket").get_by_text(league.people.student(1).pseudonym).wait_for()
    press(projector, "Next match")
    projector.wait_for_selector(".story")
    assert "Ada" not in projector.inner_text("main")


def test_28_bots_and_a_final_of_16_are_all_shown_in_turn(web, league, organiser, tab):
    gestures = ("rock", "paper", "scissors", "lizard", "spock")
    enter(league, **{f"Student with a long name {n}": gestures[n % 5] for n in range(25)})
    organiser.post("/night", rounds=3, repetitions=1, finalists=16, final_matches=1, schedule="swiss")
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
