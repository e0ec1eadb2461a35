import re

import pytest
from browsing import PHONE, look, press, see, tap_twice


@pytest.fixture
def phone(web, tab):
    return lambda address="": tab(address or f"{web.address}/play", PHONE)


def invite(host, name, best_of=1, players=2):
    host.get_by_label("Your name").fill(name)
    host.get_by_label("Length").select_option(str(best_of))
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
    bo = phone(link := invite(ada := phone(), "Ada"))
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
    play_bot(ada := phone(), "rps", "constant")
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
