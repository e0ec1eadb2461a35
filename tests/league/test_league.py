import hashlib
import html
import re
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest
from visitors import add_students, always, bearer, check_all, enter, own_settings, play_night, take, zipped
from workbook_files import workbook

import arena
from arena import InputError
from arena.league.database import LEAGUE_FORMAT, Database
from arena.league.league import League
from arena.league.nights.live_results import LiveResults
from arena.league.nights.rules import rules_of
from arena.league.nights.settings import NightChoices
from arena.league.server_options import ServerOptions
from arena.league.submissions.uploads import safe_filename
from arena.play.tcp_protocol import read_terms
from arena.seasons.page_rows import page_rows, with_public_names
from arena.seasons.standings import season


def test_the_last_good_version_before_the_deadline_plays(site, league, organiser):
    ada, bo, _, _ = organiser.enrol("Ada", "Bo", "random", "Absent")
    for student, source in ((1, always("rock")), (1, always("paper")), (1, always("fish")), (2, "def move(")):
        league.commands.submit(student, "bot.py", source.encode())
    league.commands.submit(3, "bot.py", always("rock").encode())
    late = league.commands.submit(1, "bot.py", always("spock").encode())
    night = league.nights.current()
    league.commands.arrange("", late.received - 1e-6, night.settings)
    refusal = site.post("/api/v1/versions", json={"source": always("rock")}, headers=bearer(bo))
    assert (refusal.status_code, "deadline has passed" in refusal.json()["error"]) == (409, True)
    assert "1 student submitted after this deadline" in organiser.get("").text
    take(league, league.commands.freeze)
    assert site.get("/api/v1/me", headers=bearer(ada)).json()["playing"] == 2
    take(league, league.commands.start)
    results = arena.load(night.folder)
    assert results.event("league").crosstable.loc["Ada", "random #2"] == 10
    assert results.rejected[["bot", "student_id"]].to_numpy().tolist() == [["Bo", "002"]]
    assert list(results.event("final").standings["bot"]) == ["Ada", "random #2"]

    organiser.fill_in("/assignment", "/rubric", {"files": ("r.toml", 'opponents = "constant"')})
    book = workbook({"Class": [["ID", "Name"], [1, "Ada"], ["Total", 1]]})
    files = {"gradebook": ("book.xlsx", book)}
    page = organiser.post(f"/nights/{night.number}/grades", files, column="Bots").text
    assert ('"graded-book.csv"' in page, "book.xlsx: left out 1 row" in page) == (True, True)


@pytest.mark.slow
def test_the_seed_is_sealed_until_the_night_ends_and_then_repeats_it_in_arena_run(site, league, organiser, write):
    for number, gesture in enumerate(("rock", "lizard"), 1):
        organiser.enrol(*["rock", "lizard"][:number])
        league.commands.submit(number, write(f"{gesture}.py", always(gesture)), always(gesture).encode())
    take(league, league.commands.freeze)
    seed = arena.load(folder := league.nights.current().folder).seed
    pages = ("/api/v1/nights/1", "/projector", "/nights/1/board", "/organiser", "/organiser/nights/1/report.html")
    for step in (lambda: None, league.commands.start, league.commands.pause):
        step()
        assert not any(seed in site.get(page).text for page in pages)
    assert site.get(pages[0]).json()["seed_sha256"] == hashlib.sha256(seed.encode()).hexdigest()
    take(league, league.commands.start)
    assert site.get(pages[0]).json()["seed"] == seed
    assert "<h3>Standings</h3>" in site.get(pages[-1]).text
    event = 'name = "league"\ngame = "rpsls"\nrounds = 10\nrepetitions = 2\n'
    bots = ["rock.py", "lizard.py", "random", "frequency", "markov"]
    again = arena.run(write("again.toml", f"[[event]]\n{event}"), bots=bots, seed=seed, jobs=1, progress=False)
    assert again.standings.equals(arena.load(folder).event("league").standings)


def test_the_live_table_counts_only_complete_stages_and_ranks_by_points_a_match(run):
    folder = run("constant", "copycat", "cycle", "frequency", "markov", rounds=100, trusted=True).folder
    whole = [(line.bot, line.points) for line in LiveResults(folder).progress(True).boards[0].lines]
    assert whole == list(arena.load(folder).standings[["bot", "points"]].itertuples(index=False))
    with closing(sqlite3.connect(folder / "arena.db")) as database, database:
        database.execute("DELETE FROM fixtures WHERE id > 5")
    (board,) = LiveResults(folder).progress(False).boards
    assert (board.stages, sorted(line.played for line in board.lines)) == (2, [2, 2, 4, 4, 4])
    rates = [line.points / line.played for line in board.lines]
    assert rates == sorted(rates, reverse=True)


@pytest.mark.slow
def test_a_season_follows_students_across_nights(site, league, organiser):
    organiser.enrol("Ada", "Bo")
    for number, gesture in ((1, "paper"), (2, "rock")):
        league.commands.submit(number, "bot.py", always(gesture).encode())
    for night in (1, 2):
        take(league, league.commands.freeze)
        take(league, league.commands.start)
        if night == 1:
            organiser.step("next", carry_over="true")
            organiser.fill_in("/students/1", "/students/1", name="Ada Renamed", student_id="900")
            add_students(league, [("003", "<i>Cy</i>")])
            league.commands.submit(3, "bot.py", always("spock").encode())
    rows = re.findall(r"(?s)<tr>\s*<td>(.*?)</tr>", site.get("/season").text)
    words = [" ".join(re.sub("<[^>]*>", " ", row).split()) for row in rows]
    assert len(words) == 3
    assert any("Ada Renamed" in line and "100.0 place 1" in line for line in words)
    assert any(re.search(r"&lt;i&gt;Cy&lt;/i&gt; \S+ not joined", line) for line in words)


def test_the_seasons_page_shows_no_name_or_id_of_a_student_whose_id_changed(run, write):
    write("first/ada_7_1_bot.py", always("rock"))
    write("second/ada_8_1_bot.py", always("rock"))
    whole = season({name: run(name, "cycle", rounds=2, trusted=True) for name in ("first", "second")})
    assert set(whole.standings["bot"]) == {"ada (7)", "ada (8)"}
    assert [row.bot for row in with_public_names(page_rows(whole), {"ada": "Jade Owl"})] == ["Jade Owl"] * 2


def test_a_check_under_the_old_rules_is_not_recorded_over_one_under_the_new(league):
    add_students(league, [("1", "Ada")])
    league.commands.submit(1, "bot.py", b"x")
    stale = league.versions.claim(1)
    league.versions.check_again(league.nights.current())
    fresh = league.versions.claim(2)
    for version, passed in ((stale, True), (fresh, False)):
        league.versions.record(version, passed, "", "", 0)
    assert league.versions.of(1)[0].status == "failed"


def test_changing_the_game_checks_every_version_again(league, organiser):
    organiser.enrol("Ada")
    league.commands.submit(1, "bot.py", always("spock").encode())
    check_all(league)
    organiser.fill_in("", "/night", name="Renamed")
    organiser.choose(finalists=0)
    assert league.versions.of(1)[0].status == "passed"
    organiser.choose(game="rps")
    check_all(league)
    assert "a move is one of rock, paper, scissors" in league.versions.of(1)[0].summary


def test_a_carried_bot_that_cannot_play_the_new_game_is_no_entry_rather_than_a_rejected_one(league, organiser):
    organiser.enrol("Ada", "Bo", "Cy")
    league.commands.submit(1, "bot.py", always("rock").encode())
    check_all(league)
    league.database.rows("UPDATE nights SET state = 'finished'")
    league.commands.open_next(carry_over=True)
    organiser.choose(game="penney")
    league.commands.submit(2, "bot.py", always("rock").encode())
    league.commands.submit(3, "bot.py", b"def choose(view):\n    return view.rules.best_reply(view.opponent or 'HHH')")
    take(league, league.commands.freeze)
    (rejected,) = arena.load(league.nights.current().folder).rejected.itertuples()
    assert (rejected.bot, "no choose(view) function" in rejected.reason) == ("Bo", True)


def test_an_organisers_own_file_is_played_with_the_students_added(league, write):
    write("club/elements.txt", "fire melts ice\nice blocks water\nwater douses fire")
    file = write("club/night.toml", 'game = "elements.txt"\nrounds = 5\nrepetitions = 1\nschedule = "swiss"')
    own = League(league.database, ServerOptions(""), Path(file))
    add_students(own, [("1", "Ada"), ("2", "Bo")])
    for number, gesture in ((1, "fire"), (2, "ice")):
        own.commands.submit(number, "bot.py", always(gesture).encode())
    take(own, own.commands.freeze)
    take(own, own.commands.start)
    assert list(arena.load(own.nights.current().folder).matches["score"]) == [5]


def test_a_night_that_cannot_be_played_opens_again_with_the_reason(league, organiser):
    league.commands.arrange("", None, own_settings(game="rps"))
    take(league, league.commands.freeze)
    assert "No student has a bot" in organiser.get("").text
    organiser.enrol("Ada")
    league.commands.submit(1, "bot.py", always("rock").encode())
    take(league, league.commands.freeze)
    assert league.nights.current().state == "open"
    assert "rps needs at least two bots" in organiser.get("").text


@pytest.mark.parametrize(
    ("filename", "content", "summary"),
    [
        ("C:\\Users\\me\\My Bot.PY", always("rock").encode("utf-16"), "No faults"),
        ("both.zip", zipped(bot="from aid import G\ndef move(view):\n    return G", aid="G = 'rock'"), "No faults"),
        ("two.zip", zipped(a=always("rock"), b=always("paper")), "several files hold a bot (a.py, b.py)"),
        ("bomb.zip", zipped(bot="#" * (17 << 20)), "bomb.zip unpacks to more than 16 MB"),
        ("fake.zip", b"not a zip", "fake.zip "),
        ("deep.py", b"x = " + b"(" * 9000, "deep.py"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_upload_is_checked_or_gets_a_reason_without_the_servers_paths(league, organiser, filename, content, summary):
    organiser.enrol("Ada")
    league.commands.submit(1, filename, content)
    check_all(league)
    assert league.versions.of(1)[0].summary.startswith(summary)


@pytest.mark.parametrize(("given", "safe"), [("../../x.py", "x.py"), ("NUL.py", "bot.py"), ("a\0:b.zip", "a__b.zip")])
def test_an_uploads_name_is_one_plain_file(given, safe):
    assert safe_filename(given) == safe


def test_a_file_that_keeps_killing_its_checker_is_given_up(league):
    add_students(league, [("1", "Ada")])
    league.commands.submit(1, "bot.py", b"x")
    statuses = []
    for _ in range(3):
        league.versions.claim(7)
        league.versions.release(7)
        statuses.append(league.versions.of(1)[0].status)
    assert statuses == ["waiting", "waiting", "failed"]


def test_joining_needs_the_code_and_an_id_that_nobody_has(site, league, organiser):
    organiser.enrol("Ada")

    def join(**fields):
        return site.post("/api/v1/join", json={"code": league.people.policy.join_code or "", "name": "Bo"} | fields)

    assert join().status_code == 403
    organiser.post("/joining", wanted="true")
    assert [join(**f).status_code for f in ({"code": "x"}, {"student_id": "1"}, {"name": " "})] == [403, 409, 400]
    assert site.get(join(student_id="007").json()["link"]).status_code == 200


def test_a_roster_as_excel_saves_it_enrols_the_same_people_and_its_links_hold_no_formula(league, organiser):
    roster = "Class list;;\r\n\r\nSTUDENT ID;NAME;Mark\r\n007;Zoë;1,5\r\n;;\r\n010;=cmd();\r\n".encode("cp1252")
    sheet = re.search(r'data-save="(\w+)"', organiser.load_roster(roster).text)[1]
    assert [(s.student_id, s.name) for s in league.people.students()] == [("010", "=cmd()"), ("007", "Zoë")]
    assert "010,'=cmd(),http" in bytes.fromhex(sheet).decode("utf-8-sig")


def test_the_page_after_a_roster_names_the_rows_left_out_and_the_names_that_may_be_garbled(organiser):
    roster = "ID,Name\n1,Łukasz\nTotal,1\n".encode("cp1250")
    page = html.unescape(organiser.load_roster(roster).text)
    assert 'left out 1 row (a total or a comment): line 3 "Total, 1"' in page
    assert "as .xlsx or CSV UTF-8: £ukasz" in page


@pytest.mark.parametrize(
    ("page", "mistake"),
    [
        ("", {"deadline": "soon"}),
        ("/assignment", {"rounds": "0"}),
        ("/assignment", {"game": "/etc/passwd"}),
        ("/assignment", {"finalists": "1"}),
        ("/assignment", {"rounds": "5", "shown": None}),
    ],
)
def test_a_mistaken_night_is_refused_and_changes_nothing(league, organiser, page, mistake):
    before = league.nights.current()
    assert organiser.fill_in(page, "/night", **mistake).status_code == 400
    assert league.nights.current() == before


def test_a_deadline_is_read_by_the_machines_clock(league, organiser):
    organiser.fill_in("", "/night", deadline="2031-02-03T18:30")
    assert time.localtime(league.nights.current().deadline)[:5] == (2031, 2, 3, 18, 30)
    assert NightChoices.of(league.nights.current().settings) == NightChoices("rpsls", 10, 2, "round-robin", 2, None, 20)


@pytest.mark.parametrize("version", [1, 2])
def test_a_league_stored_in_any_released_format_opens_whole(version):
    """Each of these folders was written in that format, and is never regenerated."""
    shutil.copytree(Path(__file__).with_name(f"format-{version}"), "old")
    (database := Database(Path("old"))).prepare()
    league = League(database, ServerOptions(""))
    ada = league.people.holder_of("t" + "1" * 32)
    assert (ada.name, ada.student_id) == ("Ada", "001")
    assert (
        league.versions.content(league.versions.playing(league.nights.current())[ada.number])
        == always("paper").encode()
    )
    assert league.drafts.content(league.drafts.working_copy(ada.number)) == always("paper").encode()
    assert league.public.night(league.nights.current()).events[1].standings[0].bot == "Ada"


def test_a_migrated_league_has_the_tables_of_a_new_one_and_no_practice(league):
    shutil.copytree(Path(__file__).with_name("format-1"), "old")
    (old := Database(Path("old"))).prepare()
    query = 'SELECT t.name, c.name, c.type, c."notnull" FROM sqlite_schema t, pragma_table_info(t.name) c'
    assert sorted(old.rows(query)) == sorted(league.database.rows(query))
    assert (League(old, ServerOptions("")).people.policy.practice, league.people.policy.practice) == (False, True)


def test_a_league_in_a_newer_format_is_refused(league):
    league.database.rows(f"PRAGMA user_version = {LEAGUE_FORMAT.version + 1}")
    with pytest.raises(InputError, match="newer format"):
        Database(Path("data")).prepare()


@pytest.mark.parametrize(
    ("form", "title", "flags"),
    [
        ({"game": "blind-penney"}, "blind, no hints", "--blind --no-hints"),
        ({"game": "secret-coin"}, "a secret chance of heads", "--heads 0.2-0.8 --no-hints"),
        ({"game": "rps", "noise": 0.1}, "10% noise", "--noise 0.1"),
    ],
)
def test_a_night_can_have_a_games_options(site, league, organiser, form, title, flags):
    assert organiser.choose(**form, finalists=0).status_code == 303
    page = organiser.get("/assignment").text
    assert f'value="{form["game"]}" selected' in page
    assert page.index('value="blind-penney"') < page.index('value="secret-coin"') < page.index('value="penney"')
    (ada,) = organiser.enrol("Ada")
    assert flags in site.get(f"/s/{ada}").text
    source = "choose = lambda view: 'HTH' if view.opponent != 'HTH' else 'HHT'\nmove = lambda view: 'rock'"
    league.commands.submit(1, "bot.py", source.encode())
    take(league, league.commands.freeze)
    take(league, league.commands.start)
    night = site.get("/api/v1/nights/1").json()
    assert (night["state"], title in night["events"][0]["rules"]) == ("finished", True)
    replay = site.get("/api/v1/nights/1/replay", params={"event": "league", "a": "Ada", "b": "random"}).json()
    assert (len(replay["rounds"]), bool(replay["secrets"])) == (10, form["game"] == "secret-coin")


def test_a_form_that_arrives_twice_acts_once_and_gets_the_same_answer(site, league, organiser):
    league.people.set_joining(True)
    form = {"once": "a" * 32, "code": league.people.policy.join_code, "name": "Ada", "student_id": "7"}
    places = []
    for _ in range(2):
        site.cookies.clear()
        places.append(site.post("/join", data=form).headers["location"])
    assert (places[0], league.people.count()) == (places[1], 1)


def test_the_season_keeps_a_rating_for_each_game(site, league, organiser):
    enter(league, Ada="paper", Bo="rock")
    play_night(league)
    league.commands.open_next(carry_over=True)
    organiser.choose(game="rps")
    play_night(league)
    history = season({night.name: arena.load(night.folder) for night in league.nights.all()}).history
    alone = arena.load(league.nights.current().folder).event("league").standings.set_index("bot")["rating"]
    assert history[history["bot"] == "Ada"]["rating"].iloc[-1] == pytest.approx(alone["Ada"], abs=1)


def test_the_tcp_server_offers_tonights_own_game(league, write):
    write("elements.txt", "fire melts ice\nice blocks water\nwater douses fire")
    own = League(league.database, ServerOptions(""), Path(write("night.toml", 'game = "elements.txt"\nrounds = 5')))
    for name in ("league", "elements"):
        rules = read_terms(f"{name} vs=cycle", rules_of(own.nights.current().settings).games_by_name()).rules
        assert (set(rules.game.moves), rules.rounds) == ({"fire", "ice", "water"}, 5)


def test_a_carried_bot_never_takes_the_place_of_a_newer_one_in_play_or_in_the_editor(site, league, organiser):
    (ada,) = enter(league, Ada="paper")
    league.database.rows("UPDATE nights SET state = 'finished'")
    league.commands.open_next(carry_over=False)
    league.commands.submit(1, "bot.py", always("spock").encode())
    organiser.choose(game="rps")
    check_all(league)
    league.commands.carry_over()
    organiser.choose(game="rpsls")
    check_all(league)
    assert league.versions.playing(league.nights.current())[1].number == 2
    assert "spock" in re.search(r"(?s)<textarea.*</textarea>", site.get(f"/s/{ada}").text)[0]
