"""Replays in the league and in the report, the projector, and tables on a phone."""

import json
import warnings

import pytest
from browsing import FULL_HD, PHONE, PROJECTOR, look, press, see
from pydantic_core import to_json
from visitors import always, check_all, enter, own_settings, play_night

import arena
from arena.league.nights.replays import night_replay
from arena.report import html_page, replay_output
from arena.store import Reader

LONG_NAMES = ("Bartholomew Featherstonehaugh-Cholmondeley the Third", "Wilhelmina Montgomery-Wolfeschlegelstein Junior")

# Each bot's call shows whether it called first: only then does it begin with the first symbol twice.
CALLER = """
def choose(view):
    one, other = view.symbols
    return one + one + other if view.opponent is None else other + one + one
"""
FILES = {
    "ada.py": CALLER + "def move(view):\n    return 'rock'",
    "bo.py": CALLER + "def move(view):\n    assert view.round < 3 or len(view.gestures) == 3\n    return 'scissors'",
    "weighted.toml": "gestures = ['rock', 'paper', 'scissors']\npayoffs = [[0, -1, 2], [1, 0, -3], [-2, 3, 0]]",
    "night.toml": """
        bots = ["ada.py", "bo.py"]
        rounds = 12
        repetitions = 2
        event = [
            {name = "cards", game = "humble-nishiyama"},
            {name = "coins", game = "penney", heads = 0.2},
            {name = "noise", game = "weighted.toml", noise = 0.3},
            {name = "payoffs", game = "weighted.toml"},
            {name = "fault", game = "rpsls"},
        ]
    """,
}
EVENTS = ("cards", "coins", "noise", "payoffs", "fault")


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    home = tmp_path_factory.mktemp("replays")
    for name, text in FILES.items():
        (home / name).write_text(text)
    with warnings.catch_warnings(action="ignore"):
        return arena.run(home / "night.toml", seed="replays", out=home / "out", trusted=True, progress=False)


@pytest.fixture(scope="module")
def report(played):
    html_page.write(played, played.folder / "report.html")
    return played.folder / "report.html"


def match_of(played, event, bots=("ada", "bo"), repetition=0):
    """As the API gives it."""
    tournament = Reader(played.folder).tournament
    return json.loads(to_json(night_replay(played.folder, tournament, {}, event, list(bots), repetition)))


@pytest.fixture
def watch(web, tab):
    """Opens the league's replay page on a match, paused at round 0."""
    page = tab(web.address, PHONE)

    def watch(match):
        page.route("**/api/v1/practice/replay?*", lambda route: route.fulfill(json=match))
        page.goto(f"{web.address}/practice/replay?a=ada&b=bo")
        page.get_by_role("slider").press("Home")
        return page.locator("#replay")

    return watch


@pytest.fixture(params=["league", "report"])
def replay(request, played):
    """Opens an event's replay on a phone: in the league, and then in the report from the disk."""
    if request.param == "league":
        watch = request.getfixturevalue("watch")
        yield lambda event: watch(match_of(played, event))
        return
    page = request.getfixturevalue("browser").new_page(viewport=PHONE, offline=True)
    complaints = []
    page.on("console", lambda said: complaints.append(said.text))
    page.on("pageerror", lambda error: complaints.append(error.message))
    page.goto(request.getfixturevalue("report").as_uri())
    yield lambda event: page.locator(f"#e{EVENTS.index(event) + 1} .player").first
    page.close()
    assert complaints == []


def steps(player, rounds):
    """Shows each round in turn, and gives its two moves and the remarks under them."""
    return player.evaluate(
        """(player, rounds) => Array.from({ length: rounds }, () => {
            const moves = [...player.querySelectorAll(".move")];
            const shown = {
                moves: moves.map((move) => move.textContent || move.firstChild.getAttribute("aria-label")),
                remarks: [...player.querySelectorAll(".remark")].map((remark) => remark.innerText),
                next: JSON.stringify(player.querySelector("[data-step=next]").getBoundingClientRect()),
            };
            player.querySelector("[data-step=next]").click();
            return shown;
        })""",
        rounds,
    )


def test_next_stays_put_and_each_kind_of_game_shows_what_its_moves_do_not(replay, request):
    seen = {}
    for event in EVENTS[:4]:
        player = replay(event)
        player.get_by_role("button", name="Next").scroll_into_view_if_needed()
        player.evaluate("player => player.scrollIntoView()")
        seen[event] = steps(player, 12)
        assert len({step["next"] for step in seen[event]}) == 1, event
        look(player.page, f"{request.node.callspec.id}-{event}", whole=False)

    for step in seen["cards"] + seen["coins"]:
        assert step["remarks"] == ["called first" if call in ("RRB", "HHT") else "" for call in step["moves"]]

    for seat, chosen in enumerate(("rock", "scissors")):
        made = [step["moves"][seat] for step in seen["noise"]]
        assert len(set(made)) > 1
        expected = ["" if move == chosen else f"noise changed its {chosen} to {move}" for move in made]
        assert [step["remarks"][seat] for step in seen["noise"]] == expected

    assert player.locator(".tally").all_inner_texts() == ["24 points", "0 points"]
    rows = [row.replace("\N{MINUS SIGN}", "-").split() for row in player.locator(".payoffs tr").all_inner_texts()]
    assert rows[0] == ["rock", "paper", "scissors"]
    assert rows[1:] == [["rock", "0", "-1", "+2"], ["paper", "+1", "0", "-3"], ["scissors", "-2", "+3", "0"]]
    assert player.locator(".payoffs [aria-current]").all_inner_texts() == ["+2"]

    player = replay("fault")
    player.get_by_role("slider").fill("3")
    assert player.locator(".round").inner_text() == "Round 3"
    assert player.locator(".remark").all_inner_texts() == ["", "fault: crash"]
    assert player.locator(".payoffs").is_hidden()
    assert "in round 3" in player.locator("..").inner_text()
    look(player.page, f"{request.node.callspec.id}-fault", whole=False)


@pytest.mark.parametrize("bots", [("ada", "bo"), ("bo", "ada")])
def test_the_first_caller_and_the_chosen_throws_are_right_from_either_side(played, bots):
    for repetition in (0, 1):
        match = match_of(played, "coins", bots, repetition)
        assert match["first_callers"] == [row.index("HHT") for row in match["rounds"]]
    throws = {"ada": "rock", "bo": "scissors"}
    assert match_of(played, "noise", bots)["chosen"] == [[throws[bot] for bot in bots]] * 12


def test_the_terminal_also_says_who_called_first_and_whose_throw_was_changed(played, capsys):
    reader = Reader(played.folder)
    for event in reader.tournament.events[1:3]:
        match = reader.match(event.name, "ada", "bo", 0)
        replay_output.show(event.rules, ("ada", "bo"), match, swapped=True, wanted=range(match.rounds))
    lines = capsys.readouterr().out.splitlines()
    assert lines[2].split()[:3] == ["0", "THH", "HHT"]
    assert lines[2].endswith("; ada called first")
    assert any("noise changed bo's scissors to" in line for line in lines)


def test_a_faults_round_is_shown_last_or_only_named_when_it_is_past_the_last_shown(played, watch):
    match = match_of(played, "fault")
    player = watch(match)
    press(player, "To the end")
    assert player.locator(".round, .verdict").all_inner_texts() == [
        "bo forfeits in round 3 (crash). ada wins.",
        "Round 3",
    ]
    player = watch(match | {"cut": True, "fault_round": 2500})
    press(player, "To the end")
    assert player.locator(".round").inner_text() == "Round 2"
    see(player, "Only the first 3 rounds are shown. bo forfeits in round 2500")


def test_a_replays_broken_address_is_explained_in_plain_words(web, tab):
    page = tab(f"{web.address}/practice/replay?a=Ada&repetition=last", PHONE)
    see(page, "name a match. Follow a replay")


def overflowing(page, selector):
    """The text of each element that passes a side of the screen or of a box that holds it."""
    return page.eval_on_selector_all(
        selector,
        """elements => elements.filter((element) => {
            const { left, right } = element.getBoundingClientRect();
            for (let box = element.parentElement; box; box = box.parentElement) {
                const clips = getComputedStyle(box).overflowX !== "visible";
                if (clips && right > box.getBoundingClientRect().right + 1) return true;
            }
            return left < 0 || right > innerWidth;
        }).map((element) => element.textContent)""",
    )


def seed_the_night(league):
    keys = json.loads(league.nights.current().settings.stored)
    league.commands.arrange("", None, own_settings(**keys, seed="projector"))


def test_the_projector_cuts_off_no_ranks_and_no_verdict(web, league, tab, played):
    seed_the_night(league)
    enter(league, **{f"{LONG_NAMES[n % 2]} {n}": ("rock", "paper", "spock")[n % 3] for n in range(8)})
    play_night(league)
    page = tab(f"{web.address}/projector", PROJECTOR)
    assert page.locator(".who:has(small)", has_text="Bartholomew").count()
    for size in (PHONE, PROJECTOR, FULL_HD):
        page.set_viewport_size(size)
        assert overflowing(page, ".standings :is(small, .record, .points)") == []
        look(page, f"ranks-{size['width']}", whole=False)

    page.get_by_role("button", name="Watch the final").click()
    ending = {"forfeits": [None, "illegal move"], "verdict": 1, "fault_round": 500}
    for event in ("cards", "noise", "fault"):
        match = match_of(played, event) | ending
        page.route("**/replay?*", lambda route, _, match=match: route.fulfill(json=match))
        page.locator(".bout").first.click()
        for size in (PROJECTOR, FULL_HD):
            page.set_viewport_size(size)
            page.get_by_role("slider").press("Home")
            look(page, f"final-{event}-{size['width']}", whole=False)
            press(page, "To the end")
            look(page, f"verdict-{event}-{size['width']}", whole=False)
            verdict = page.locator(".verdict").bounding_box()
            assert len(page.inner_text(".verdict")) > 200
            assert verdict["y"] + verdict["height"] <= page.locator(".controls").bounding_box()["y"] + 1
            assert page.evaluate("document.documentElement.scrollHeight") == size["height"]
        press(page, "Back to the bracket")


def test_the_final_keeps_the_keyboards_focus_and_its_round_when_a_name_changes(web, league, tab):
    seed_the_night(league)
    enter(league, Ada="paper", Bo="rock")
    play_night(league)
    page = tab(f"{web.address}/projector", PROJECTOR)

    def focused():
        return page.locator(":focus").inner_text()

    def rename_ada(name):
        league.people.amend(1, name, "001")
        see(page.locator("#final"), name)

    page.get_by_role("button", name="Watch the final").click()
    page.locator(".bout").focus()
    rename_ada("Adele")
    assert "Adele" in focused()
    page.keyboard.press("Enter")
    page.locator("#replay").wait_for()
    assert focused() == "Back to the bracket"
    page.get_by_role("slider").press("Home")
    press(page, "Next →")
    rename_ada("Adriana")
    assert (focused(), page.inner_text(".round")) == ("Next →", "Round 1")
    assert "Adele" not in page.inner_text("main")
    press(page, "To the end", "Back to the bracket")
    assert focused() == "Standings"
    page.keyboard.press("Enter")
    assert "Watch the final" in focused()


def test_helps_tables_fit_a_phone_and_only_the_manual_shows_flags(web, tab):
    page = tab(f"{web.address}/help", PHONE)
    assert overflowing(page, ".manual td, .manual td code") == []
    meaning = page.locator("td", has_text="faults and replays count")
    assert meaning.bounding_box()["width"] > 280
    assert meaning.evaluate("cell => getComputedStyle(cell, '::before').content") == '"meaning: "'
    check = page.locator("pre", has_text="ms a move")
    assert lines_taken(check, "ms a move") == 1
    for name, part in (("help-view", meaning), ("help-check", check)):
        part.evaluate("part => part.scrollIntoView({ block: 'center' })")
        look(page, name, whole=False)
    own_words = page.locator("section:not(.manual), #opponents").all_text_contents()
    assert " --" not in " ".join(own_words)


def lines_taken(pre, words):
    """How many lines of the screen the report's line with these words takes; 0 if it runs off the edge."""
    return pre.evaluate(
        """(pre, words) => {
            const text = (pre.querySelector("code") ?? pre).firstChild;
            const line = text.data.split("\\n").find((each) => each.includes(words)).trimEnd();
            const range = new Range();
            range.setStart(text, text.data.indexOf(line));
            range.setEnd(text, text.data.indexOf(line) + line.length);
            const pieces = [...range.getClientRects()];
            return pieces.some((piece) => piece.right > pre.getBoundingClientRect().right) ? 0 : pieces.length;
        }""",
        words,
    )


OLD_REPORT = """bot.py at rpsls, 12 rounds a match, drawn within 6
opponent   result            score  ms a move
─────────────────────────────────────────────
constant   forfeit: timeout    -12
beat-last  draw                 -1      0.211"""


def test_a_checks_table_keeps_each_row_on_one_line_of_a_phone(web, league, organiser, tab):
    (token,) = organiser.enrol("Ada")
    league.commands.submit(1, "bot.py", always("rock").encode())
    league.versions.record(league.versions.claim(1), False, "An earlier release's.", OLD_REPORT, 0.01)
    league.commands.try_bot(1, "second-guess", "bot.py", always("dynamite").encode())
    check_all(league)
    page = tab(f"{web.address}/s/{token}", PHONE)
    look(page, "check-tables")
    for selector, words in (("#try pre", "second-guess  forfeit"), ("#versions pre", "beat-last")):
        assert [lines_taken(page.locator(selector), each) for each in ("opponent", "──", words)] == [1, 1, 1]
