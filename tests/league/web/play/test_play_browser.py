import re

import pytest
from browsing import PHONE, look, press, see, tap_twice
from traces import eventually

from arena.league.web.play import routes, tables


@pytest.fixture(autouse=True)
def quick_polls(monkeypatch):
    """A page hears that someone is away only when its request for news runs out."""
    monkeypatch.setattr(routes, "POLL_SECONDS", 0.3)


SKIP_PAUSES = "const wait = setTimeout; window.setTimeout = (act, ms) => wait(act, ms === 700 ? 0 : ms);"


@pytest.fixture
def phone(web, tab, browser):
    """Only a test of the page's pauses between presses need wait for them."""

    def phone(address="", pauses=False):
        context = browser.new_context(viewport=PHONE)
        if not pauses:
            context.add_init_script(f"{{ {SKIP_PAUSES} }}")
        return tab(address or f"{web.address}/play", PHONE, context)

    return phone


def invite(host, name, best_of=1, players=2):
    host.get_by_label("Your name").fill(name)
    host.get_by_label("Length").select_option(str(best_of))
    if players > 2:
        host.get_by_label("Players").select_option(str(players))
    press(host, "Invite a friend")
    return host.locator("#invitation").input_value()


def play_bot(page, game, bot):
    page.get_by_label("Game").select_option(game)
    page.get_by_label("House bot").select_option(bot)
    press(page, "Play the bot")


def test_two_people_play_by_invitation_and_then_one_plays_a_bot(phone):
    bo = phone(invite(ada := phone(), "<i>Ada</i>" + "W" * 14))
    press(bo, "Join the match")
    press(ada, "spock")
    bo.locator("#score li", has_text="<i>Ada</i>").get_by_text("ready").wait_for()
    assert bo.locator("#hands svg").count() == 0
    press(bo, "rock")
    for tab, verdict in ((ada, "You win the match!"), (bo, "You lose the match")):
        see(tab, verdict)
        assert tab.locator("#story").inner_text() == "Spock vaporizes rock"
        assert tab.locator("#hands svg").count() == 2
        look(tab, "play-over")

    ada.get_by_role("link", name="Choose another match").click()
    play_bot(ada, "penney", "penney-optimal")
    press(ada, "heads", "tails", "Undo", "heads", "heads", "Call")
    ada.locator("figcaption", has_text="penney-optimal").get_by_text("THH").wait_for()
    see(ada, "They call")
    winner = ada.locator("#deal bdi").inner_text()
    assert "".join(ada.locator("#deal .called").all_inner_texts()) == {"You": "HHH", "penney-optimal": "THH"}[winner]


def test_double_taps_and_back_seat_nobody_twice_and_a_rematch_is_announced(phone, web):
    bo = phone(link := invite(ada := phone(), "Ada"), pauses=True)
    web.delay = 0.4
    tap_twice(bo, "Join the match")
    see(bo, "Choose your")
    bo.goto(link)
    press(bo, "rock")
    press(ada, "paper")
    tap_twice(bo, "Play again")
    see(ada, "Player 2 asked for a rematch.")
    see(bo, "1 of 2 players are here")
    look(ada, "play-rematch")
    press(ada, "Play again")
    for tab in (ada, bo):
        see(tab, "Choose your")
    assert len(web.app.state.tables._seats) == 2


@pytest.mark.parametrize("delay", [0, 0.4])
def test_a_double_tap_on_a_throw_plays_one_round(phone, web, delay):
    play_bot(ada := phone(pauses=True), "rps", "constant")
    see(ada, "Choose your")
    web.delay = delay
    tap_twice(ada, "paper", gap=250)
    see(ada, "You win the round")
    ada.get_by_role("button", name="paper").click(trial=True)
    ada.reload()
    see(ada, "Choose your")
    assert ada.locator("#score b").all_inner_texts() == ["1", "0"]


def test_each_trick_of_a_card_deal_is_marked_with_its_owner(phone):
    play_bot(ada := phone(), "humble-nishiyama", "penney-optimal")
    press(ada, "red", "red", "red", "Call")
    see(ada, "They call")
    calls = dict(zip(*(ada.locator(f"figcaption {tag}").all_inner_texts() for tag in ("bdi", "b")), strict=True))
    cards = "".join(ada.locator("#deal .call > span").all_inner_texts())
    owners = [name for name in ada.locator("#deal bdi").all_inner_texts() if name != "not taken"]
    assert (len(cards), [calls[name] for name in owners]) == (52, re.findall("|".join(calls.values()), cards))
    ada.get_by_text("The rules").click()
    see(ada, "26 red and 26 black cards is shuffled")
    see(ada, "starts afresh")
    look(ada, "play-cards")


def test_the_clock_waits_for_a_host_who_is_in_another_app(phone, web, clock):
    link = invite(ada := phone(), "Ada")
    seat = ada.url
    ada.goto(f"{web.address}/help")
    press(bo := phone(link), "Join the match", "rock")
    see(bo, "You chose rock")
    clock.advance(200)
    bo.reload()
    see(bo, "You chose rock")
    ada.goto(seat)
    press(ada, "paper")
    see(ada, "You win the match!")


def test_a_tie_at_a_table_of_three_says_who_throws_again_and_leave_asks_first(phone):
    link = invite(ada := phone(), "Ada", players=3)
    bo, cy = phone(link), phone(link)
    for tab in (bo, cy):
        press(tab, "Join the match")
        tab.locator("#match").wait_for()
    for tab, gesture in ((ada, "paper"), (bo, "paper"), (cy, "rock")):
        press(tab, gesture)
    see(ada, "A tie at the top: You and Player 2 throw again")
    see(cy, "Ada and Player 2 throw again")
    assert "sits out" in cy.locator("#score li").first.inner_text()
    look(cy, "play-three")
    ada.answer = False
    press(ada, "Leave", "scissors")
    press(bo, "paper")
    see(ada, "You win the match!")
    assert ada.questions == ["If you leave now, you lose the match. Go on?"]


def join(page, name):
    page.get_by_label("Your name").fill(name)
    press(page, "Join the match")
    page.locator("#match").wait_for()
    return page


def focused(page):
    return page.evaluate("document.activeElement.dataset.gesture ?? document.activeElement.id")


def press_by_key(page, name):
    button = page.get_by_role("button", name=name, exact=True)
    button.click(trial=True)
    button.press("Enter")


# It presses in the same instant as the control appears, so the machine's speed plays no part.
PRESS_WHAT_APPEARS = """
    window.pressed = { Leave: false };
    new MutationObserver(() => {
        for (const control of document.querySelectorAll("main :is(button, a)")) {
            const name = control.textContent.trim();
            const { x, y, width, height } = control.getBoundingClientRect();
            if (!width || name in pressed) continue;
            const tapped = control.contains(document.elementFromPoint(x + width / 2, y + height / 2));
            const keyed = control.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
            pressed[name] = tapped || keyed;
        }
    }).observe(document.querySelector("main"), { attributes: true, subtree: true });
"""


def test_nothing_that_has_just_appeared_takes_a_tap_or_a_key(phone):
    link = invite(ada := phone(pauses=True), "Ada")
    ada.get_by_role("button", name="Leave").wait_for()
    ada.evaluate(PRESS_WHAT_APPEARS)
    press(join(phone(link), "Bo"), "rock")
    press(ada, "paper")
    see(ada, "You win the match!")
    pressed = ada.evaluate("pressed")
    assert {"rock", "Play again", "Choose another match"} <= set(pressed)
    assert not any(pressed.values())


def test_a_double_tap_on_the_deciding_move_shows_the_result(phone):
    ada = phone(pauses=True)
    ada.get_by_label("Length").select_option("1")
    play_bot(ada, "rps", "constant")
    tap_twice(ada, "paper", gap=250)
    ada.get_by_role("button", name="Play again").click(trial=True)
    assert ada.locator("#status").inner_text() == "You win the match!"


def test_the_keyboard_keeps_its_place_until_the_match_ends(phone):
    play_bot(ada := phone(), "rps", "constant")
    press_by_key(ada, "paper")
    see(ada, "You win the round")
    ada.get_by_role("button", name="paper").click(trial=True)
    assert focused(ada) == "paper"
    ada.keyboard.press("Enter")
    see(ada, "You win the match!")
    ada.get_by_role("button", name="Play again").click(trial=True)
    assert focused(ada) == "status"
    ada.keyboard.press("Tab")
    assert focused(ada) == "play-again"

    ada.get_by_role("link", name="Choose another match").click()
    play_bot(ada, "penney", "penney-optimal")
    for name in ("tails", "Undo"):
        press_by_key(ada, name)
    assert focused(ada) == "undo"
    for name in ("heads", "heads", "heads", "Call"):
        press_by_key(ada, name)
    see(ada, "They call")
    assert focused(ada) == "send"
    ada.get_by_text("The rules").click()
    see(ada, "a fair coin is flipped again and again")
    look(ada, "play-coin")


@pytest.mark.parametrize("best_of", [1, 3], ids=["the same match", "another match"])
def test_a_new_invitation_is_announced_and_is_no_rematch(phone, best_of):
    bo = join(phone(invite(ada := phone(), "Ada")), "Bo")
    press(bo, "rock")
    press(ada, "paper")
    ada.get_by_role("link", name="Choose another match").click()
    link = invite(ada, "Ada", best_of)
    see(bo, "Ada has made a new invitation")
    assert not re.search("rematch|Play again", bo.locator("main").inner_text())
    look(bo, "play-new-invitation")
    bo.goto(link)
    join(bo, "Bo")
    see(ada, "Choose your")


def test_the_others_are_told_who_has_closed_the_lobby_or_left_it(phone, clock):
    link = invite(ada := phone(), "Ada", players=3)
    bo = join(phone(link), "Bo")
    press(bo, "Leave")
    see(ada, "Bo left.")
    bo.goto(link)
    join(bo, "Bo")
    see(bo, "2 of 3 players are here")
    ada.close()
    clock.advance(tables.AWAY_SECONDS)
    see(bo, "Ada is away")
    see(bo, "1 of 3 players are here")
    look(bo, "play-away-lobby")
    join(phone(link), "Cy")
    see(bo, "They lose the match unless they move within 15 min.")
    assert bo.locator("#score li", has_text="Ada").locator("small").inner_text() == "away"
    look(bo, "play-away")


def test_the_others_are_told_how_a_tie_stands_when_a_tied_player_leaves(phone):
    link = invite(ada := phone(), "Ada", best_of=3, players=4)
    bo, cy, di = (join(phone(link), name) for name in ("Bo", "Cy", "Di"))
    for tab, gesture in ((ada, "paper"), (bo, "paper"), (cy, "paper"), (di, "rock")):
        press(tab, gesture)
    see(di, "Ada, Bo and Cy throw again")
    press(cy, "Leave")
    see(di, "A tie at the top: Ada and Bo throw again")
    press(bo, "Leave")
    see(ada, "You won the round, as the only one left in the tie")
    see(di, "Bo left.")
    assert di.locator("#outcome").inner_text() == "Ada won the round, as the only one left in the tie"
    look(di, "play-tie-left")


def test_a_stale_form_is_refused_in_the_words_of_the_page(phone):
    ada = phone()
    ada.get_by_label("Players").evaluate("(list) => (list.selectedOptions[0].value = 'two')")
    press(ada, "Play whoever comes")
    assert ada.get_by_role("alert").inner_text().startswith("Your choice did not arrive whole.")


# `faults.move` and `faults.state` say how those requests go wrong. They time out only when the test calls `timeOut`.
BAD_NETWORK = """
    window.faults = {};
    window.hanging = [];
    const realFetch = fetch;
    const timers = new Map();
    AbortSignal.timeout = () => {
        const timer = new AbortController();
        timers.set(timer.signal, timer);
        return timer.signal;
    };
    window.timeOut = () => hanging.splice(0).forEach((signal) => timers.get(signal)?.abort());
    window.fetch = async (address, options) => {
        const fault = faults[address.match(/(move|state)\\b/)[1]];
        if (!fault) return realFetch(address, options);
        if (fault.arrives) await realFetch(address, options);
        if (fault.hangs) {
            hanging.push(options.signal);
            await new Promise((resume) => options.signal?.addEventListener("abort", resume));
        }
        throw new TypeError("Failed to fetch");
    };
"""


@pytest.fixture
def on_bad_network(phone):
    def on_bad_network(game, bot):
        page = phone()
        page.add_init_script(f"{{ {BAD_NETWORK} }}")
        play_bot(page, game, bot)
        page.locator("#choices").wait_for()
        return page

    return on_bad_network


@pytest.mark.parametrize("hangs", [False, True], ids=["lost", "hanging"])
def test_a_throw_whose_reply_does_not_come_is_shown_and_play_goes_on(on_bad_network, hangs):
    ada = on_bad_network("rps", "constant")
    ada.evaluate("(hangs) => (faults.move = { arrives: true, hangs })", hangs)
    press(ada, "paper")
    see(ada, "You win the round")
    ada.get_by_role("button", name="paper").click(trial=True)
    ada.evaluate("timeOut()")
    assert ada.locator("#trouble").inner_text() == ""
    press(ada, "paper")
    see(ada, "You win the match!")


def test_a_call_that_hangs_on_its_way_can_be_sent_again_with_one_press(on_bad_network):
    ada = on_bad_network("penney", "penney-optimal")
    ada.evaluate("faults.move = { hangs: true }")
    press(ada, "heads", "heads", "tails", "Call")
    ada.evaluate("faults = {}; timeOut()")
    see(ada, "The server has not answered")
    look(ada, "play-no-answer", whole=False)
    press(ada, "Call")
    ada.locator("figcaption", has_text="You").get_by_text("HHT").wait_for()
    assert ada.locator("#trouble").inner_text() == ""


def test_a_page_that_hears_nothing_throws_once_and_catches_up(on_bad_network):
    ada = on_bad_network("rps", "constant")
    ada.evaluate("faults = { state: { hangs: true }, move: { arrives: true } }")
    assert eventually(lambda: ada.evaluate("hanging.length"))
    press(ada, "paper")
    see(ada, "The server has not answered")
    ada.evaluate("delete faults.move")
    press(ada, "paper")
    see(ada, "That round is over.")
    ada.evaluate("faults = {}; timeOut()")
    see(ada, "You win the round")
    assert ada.locator("#score b").all_inner_texts() == ["1", "0"]
    assert ada.locator("#trouble").inner_text() == ""


def test_a_page_that_was_cut_off_and_finds_its_match_closed_says_only_that(on_bad_network, clock):
    ada = on_bad_network("rps", "constant")
    ada.evaluate("faults.state = {}")
    see(ada, "The server isn\N{RIGHT SINGLE QUOTATION MARK}t answering")
    assert out_of_view(ada, "#choices button") == []
    look(ada, "play-offline", whole=False)
    clock.advance(tables.IDLE_SECONDS + 1)
    ada.evaluate("faults = {}")
    see(ada, "This match has closed")
    assert ada.locator("#offline").is_hidden()
    assert ada.locator("#choices").is_hidden()


def test_a_host_is_told_that_an_invitation_is_their_own_and_can_make_another(phone, web):
    link = invite(ada := phone(), "Ada")
    ada.goto(link)
    see(ada, "This is your own invitation")
    look(ada, "play-own-invitation")
    ada.get_by_role("link", name="Go to your match").click()
    join(phone(link), "Bo").close()
    see(ada, "Bo is away")
    ada.goto(f"{web.address}/play")
    join(phone(invite(ada, "Ada")), "Cy")
    ada.locator("#score").get_by_text("Cy").wait_for()


WIDER_PHONE = {"width": 390, "height": 720}
OUT_OF_VIEW = """(parts) => parts.filter((part) => {
    const { x, width, top, bottom } = part.getBoundingClientRect();
    const isOnTop = (y) => part.contains(document.elementFromPoint(x + width / 2, y));
    return !isOnTop(top + 2) || !isOnTop(bottom - 2);
}).map((part) => part.textContent)"""


def out_of_view(page, selector):
    """The text of each of these parts that is covered, or off the screen, at the top of the page."""
    page.locator("#match:not(.paused)").wait_for()
    page.evaluate("scrollTo(0, 0)")
    return page.locator(selector).evaluate_all(OUT_OF_VIEW)


def seat_friends(phone, game, best_of=3, players=2):
    host = phone()
    host.get_by_label("Game").select_option(game)
    link = invite(host, "Ada", best_of, players)
    host.set_viewport_size(WIDER_PHONE)
    return [host, *(join(phone(link), f"Friend {number}") for number in range(1, players))]


def make_move(page, move):
    buttons = {"H": "heads", "T": "tails", "R": "red", "B": "black"}
    if move.isupper():
        press(page, *(buttons[symbol] for symbol in move), "Call")
    else:
        press(page, move)


@pytest.mark.parametrize("game", routes.GAMES)
def test_the_result_and_the_next_move_are_in_view_on_a_phone(phone, game):
    ada, bo = seat_friends(phone, game)
    moves = routes.GAMES[game].moves
    make_move(ada, moves[0])
    make_move(bo, moves[-1])
    ada.locator("#hands figure").first.wait_for()
    assert out_of_view(ada, "#outcome, #story, #status, #choices button") == []
    look(ada, f"play-fold-{game}", whole=False)
    press(bo, "Leave")
    see(ada, "You win the match!")
    look(ada, f"play-fold-{game}-over", whole=False)
    assert out_of_view(ada, "#status, #play-again") == []


def test_the_result_and_the_next_throw_are_in_view_at_a_table_of_eight(phone):
    pages = seat_friends(phone, "rpsls", players=8)
    for page, gesture in zip(pages, routes.GAMES["rpsls"].moves * 2, strict=False):
        press(page, gesture)
    ada = pages[0]
    ada.locator("#hands figure").first.wait_for()
    look(ada, "play-fold-eight", whole=False)
    assert out_of_view(ada, "#outcome, #status, #choices button") == []
