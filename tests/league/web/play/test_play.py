import re
from pathlib import Path

import pytest

from arena.league.web.play import routes as play
from arena.league.web.play import tables
from arena.play.house_bots import house_bots

JSON = {"accept": "application/json"}
SEAT_ROUTES = [("GET", ""), ("GET", "/state"), ("POST", "/move"), ("POST", "/leave"), ("POST", "/again")]


class Player:
    def __init__(self, site, address="/play", **form):
        self.site = site
        self.address = site.post(address, data={"against": "anyone"} | form).headers["location"]

    @property
    def view(self):
        return self.site.get(f"{self.address}/state").json()

    @property
    def invitation(self):
        return re.search(r"/play/join/\w+", self.site.get(self.address).text)[0]

    def move(self, move, **more):
        form = {"move": move, "turn": self.view.get("turn", 0)} | more
        return self.site.post(f"{self.address}/move", data=form, headers=JSON)


def become_another_browser(site):
    site.cookies.clear()
    site.get("/play")


def guest_of(host):
    """Joins from another browser, and leaves the site with the host's cookies."""
    cookies = list(host.site.cookies.jar)
    become_another_browser(host.site)
    guest = Player(host.site, host.invitation)
    for cookie in cookies:
        host.site.cookies.jar.set_cookie(cookie)
    return guest


@pytest.fixture
def wait(clock):
    return clock.advance


def test_every_route_is_covered_by_these_tests():
    routes = {(method, route.path) for route in play.router.routes for method in route.methods}
    open_routes = {(method, path) for method in ("GET", "POST") for path in ("/play", "/play/join/{invitation}")}
    assert routes == open_routes | {(method, "/play/seat/{token}" + end) for method, end in SEAT_ROUTES}


def test_those_who_ask_for_the_same_match_play_it_out(site):
    ada, other, bo = Player(site, name="Ada", best_of=1), Player(site, best_of=5), Player(site, best_of=1)
    ada.move("spock")
    view = bo.move("lizard").json()
    assert (view["last"]["stories"], view["verdict"]) == (["Lizard poisons spock"], "win")
    assert [(player["name"], player["wins"]) for player in view["players"]] == [("Ada", 0), ("Player 2", 1)]
    assert (ada.view["verdict"], other.view["stage"]) == ("lose", "waiting")


def test_nothing_that_a_rival_or_a_stranger_can_fetch_depends_on_a_hidden_throw(site, wait):
    def seen_after(throw):
        site.cookies.clear()
        ada = Player(site, against="friend", players=3)
        invitation = ada.invitation
        bo, cy = Player(site, invitation), Player(site, invitation)
        ada.move(throw)
        assert ada.view["held"] == throw
        answers = [site.get("/play"), site.get(invitation), site.post(invitation), site.get(bo.address)]
        answers += [site.get(f"{bo.address}/state"), bo.move("nonsense"), bo.move("rock"), bo.move("paper")]
        answers += [site.post(f"{ada.address}/leave"), site.get(f"{cy.address}/state"), cy.move("paper")]
        answers += [site.post(f"{bo.address}/again"), site.post(f"{cy.address}/leave")]
        assert ada.address not in "".join(answer.text for answer in answers)
        return [(answer.status_code, re.sub(r"t?[0-9a-f]{32}", "", answer.text)) for answer in answers]

    assert seen_after("spock") == seen_after("lizard")


@pytest.mark.parametrize(("method", "end"), SEAT_ROUTES)
def test_a_seat_opens_only_to_its_own_token(site, method, end):
    ada = Player(site, against="friend")
    code = ada.invitation.rpartition("/")[2]
    bo = Player(site, ada.invitation)
    before = [ada.view["version"], bo.view["version"]]
    for guess in (code, "t" + "0" * 32, *site.app.state.tables._seats):
        assert site.request(method, f"/play/seat/{guess}{end}", data={"move": "rock", "turn": 0}).status_code == 404
    assert [ada.view["version"], bo.view["version"]] == before


def test_tokens_are_kept_only_as_hashes(site):
    token = Player(site).address.rpartition("/")[2]
    assert token not in repr(site.app.state.tables._seats)


def test_a_player_moves_only_for_themselves_and_only_once(site):
    ada, bo = Player(site), Player(site)
    bo.move("rock", seat=0, number=0)
    assert "can't be changed" in bo.move("paper").json()["error"]
    assert (ada.view["held"], bo.view["held"]) == (None, "rock")
    ada.move("rock")
    assert "round is over" in ada.move("rock", turn=0).json()["error"]


def test_a_form_from_another_site_does_nothing(site):
    ada, host = Player(site), Player(site, against="friend")
    Player(site)
    for address in ("/play", host.invitation, *(ada.address + end for end in ("/move", "/leave", "/again"))):
        form = {"against": "anyone", "move": "rock", "turn": 0}
        assert site.post(address, data=form, headers={"origin": "http://elsewhere.example"}).status_code == 403
    assert (ada.view["stage"], host.view["here"]) == ("move", 1)


def test_an_invitation_seats_only_its_holders_and_friends_can_meet_again(site):
    ada = Player(site, against="friend", name="<b>Ada")
    assert Player(site).view["stage"] == "waiting"
    assert site.post("/play/join/wrong").status_code == site.get("/play/join/wrong").status_code == 404
    invitation = ada.invitation
    assert "&lt;b&gt;Ada" in site.get(invitation).text
    bo = Player(site, invitation, name="Bo")
    site.cookies.clear()
    assert site.post(invitation).status_code == 404
    for _ in range(2):
        ada.move("paper")
        bo.move("rock")
    assert ada.view["rematch"] == []
    Player(site, f"{bo.address}/again")
    assert (ada.view["rematch"], Player(site, f"{bo.address}/again").view["here"]) == ([1], 1)
    Player(site, f"{ada.address}/again")
    assert [player["name"] for player in ada.view["players"]] == ["Bo", "<b>Ada"]


def test_whoever_leaves_or_stalls_forfeits(site, wait):
    ada, bo, cy = (Player(site, players=3) for _ in range(3))
    site.post(f"{cy.address}/leave")
    ada.move("rock")
    wait(89)
    assert ada.view["stage"] == "wait"
    wait(2)
    assert ada.view["forfeits"] == [{"seat": 2, "reason": "left"}, {"seat": 1, "reason": "ran out of time"}]
    assert (ada.view["verdict"], bo.view["verdict"]) == ("win", "lose")


def test_the_clock_waits_for_a_host_who_is_still_sending_the_invitation(site, wait):
    ada = Player(site, against="friend")
    bo = Player(site, ada.invitation)
    bo.move("rock")
    wait(300)
    assert (bo.view["forfeits"], ada.move("rock").json()["turn"]) == ([], 1)
    bo.move("rock")
    wait(91)
    assert bo.view["forfeits"] == [{"seat": 0, "reason": "ran out of time"}]


def test_a_browser_that_asks_again_gets_the_seat_that_it_has(site):
    site.get("/play")
    first, second = Player(site), Player(site)
    assert (first.address, second.view["here"]) == (second.address, 1)
    invitation = Player(site, against="friend", players=3).invitation
    become_another_browser(site)
    guest, again = Player(site, invitation, name="Bo"), Player(site, invitation, name="Bob")
    assert (again.address, site.get(invitation).headers["location"], guest.view["here"]) == (guest.address,) * 2 + (2,)


def test_nobody_is_seated_with_a_page_that_has_gone_quiet_until_it_comes_back(site, wait):
    asleep = Player(site)
    wait(9)
    awake = Player(site)
    assert [awake.view["stage"], asleep.view["stage"], awake.view["stage"]] == ["waiting", "move", "move"]


def test_seats_are_capped_and_idle_ones_expire(site, wait, monkeypatch):
    monkeypatch.setattr(tables, "MOST_SEATS", 2)
    first, _ = Player(site), Player(site)
    assert site.post("/play", data={"against": "anyone"}).status_code == 429
    wait(901)
    assert site.get(first.address).status_code == 404
    assert Player(site).view["stage"] == "waiting"


def test_a_house_bot_remembers_the_match(site):
    ada = Player(site, against="bot", bot="copycat", best_of=9)
    theirs = [ada.move(throw).json()["last"]["moves"][1] for throw in ("spock", "lizard", "paper", "rock")]
    assert theirs[1:] == ["spock", "lizard", "paper"]


def test_a_bot_answers_a_call_and_then_calls_first(site):
    view = Player(site, against="bot", bot="penney-optimal", game="penney").move("HHH").json()
    assert (view["last"]["moves"], view["stage"], len(view["facing"])) == (["HHH", "THH"], "move", 3)


@pytest.mark.parametrize("game", play.GAMES)
def test_every_house_bot_on_offer_can_be_played(site, game):
    rules = play.GAMES[game]
    for bot in (bot for bot in house_bots().values() if bot.plays(rules)):
        ada = Player(site, against="bot", bot=bot.name, game=game, best_of=9)
        for _ in range(3):
            view = ada.move(next(move for move in rules.moves if move != ada.view["facing"])).json()
        assert (view["turn"], view["forfeits"]) == (3, []), bot.name


@pytest.mark.parametrize(
    "form",
    [
        {"bot": "mine.py"},
        {"bot": "roshambo-rockbot", "game": "rps"},
        {"bot": "markov", "game": "penney"},
        {"bot": "markov", "game": "rules.txt"},
        {"bot": "markov", "best_of": 999},
        {"against": "anyone", "game": "penney", "players": 3},
        {"against": "nobody"},
    ],
)
def test_only_house_bots_and_the_matches_on_offer_can_be_chosen(site, form):
    Path("mine.py").write_text("def move(view):\n    return 'rock'")
    answer = site.post("/play", data={"against": "bot"} | form, headers=JSON)
    assert answer.status_code == 400
    assert re.fullmatch(r"That [\w ]+\. Choose [\w ,]+\.", answer.json()["error"])


def test_a_malformed_request_is_refused_without_naming_a_field(site):
    seat = Player(site).address
    answers = [
        site.post("/play", headers=JSON),
        site.post("/play", data={"against": "bot", "best_of": "x"}, headers=JSON),
        site.post(f"{seat}/move", data={"move": "rock"}, headers=JSON),
        site.get(f"{seat}/state?after=x", headers=JSON),
    ]
    refusals = {(answer.status_code, answer.json()["error"]) for answer in answers}
    assert refusals == {(400, "Your choice did not arrive whole. Reload the page and choose again.")}


def test_a_host_whose_page_is_hidden_or_silent_is_away_until_it_is_back(site, wait):
    ada = Player(site, against="friend", name="Ada")
    bo = Player(site, ada.invitation)
    away = [{"name": "Ada", "seat": 0, "why": "away"}]
    site.get(f"{ada.address}/state?hidden=true")
    assert bo.view["absent"] == away
    assert ada.view["absent"] == bo.view["absent"] == []
    wait(9)
    assert bo.view["absent"] == away


def test_a_new_invitation_gives_up_the_old_one_until_the_host_returns_to_it(site):
    site.get("/play")
    old = Player(site, against="friend")
    invitation = old.invitation
    Player(site, against="friend", best_of=5)
    become_another_browser(site)
    assert site.get(invitation).status_code == 404
    assert old.view["stage"] == "waiting"
    assert site.get(invitation).status_code == 200


def test_someone_who_waits_for_a_rematch_is_told_of_a_new_invitation(site):
    site.get("/play")
    ada = Player(site, against="friend", name="Ada", best_of=1)
    bo = guest_of(ada)
    ada.move("rock")
    bo.move("paper")
    Player(site, f"{bo.address}/again")
    Player(site, against="friend", name="Ada", best_of=1)
    assert bo.view["absent"] == [{"name": "Ada", "seat": None, "why": "new_invitation"}]


@pytest.mark.parametrize("players", [2, 3], ids=["in a match", "in the lobby"])
def test_inviting_again_gives_a_new_link_once_a_friend_has_used_the_old_one(site, players):
    site.get("/play")
    first = Player(site, against="friend", players=players)
    assert Player(site, against="friend", players=players).invitation == first.invitation
    bo = guest_of(first)
    second = Player(site, against="friend", players=players)
    assert [absent["why"] for absent in bo.view["absent"]] == ["new_invitation"]
    assert second.invitation != first.invitation
    assert (second.view["stage"], second.view["here"]) == ("waiting", 1)


def test_nobody_can_join_their_own_invitation(site):
    site.get("/play")
    ada = Player(site, against="friend")
    answer = site.post(ada.invitation, follow_redirects=True)
    assert "This is your own invitation" in answer.text
    assert ada.view["here"] == 1


def test_a_throw_that_arrives_late_does_not_count_in_the_rematch(site):
    ada = Player(site, against="bot", bot="constant", best_of=1)
    ada.move("paper", turn=0)
    site.post(f"{ada.address}/again")
    assert ada.move("paper", turn=0).status_code == 400
    assert ada.move("paper").json()["verdict"] == "win"


def test_a_throw_sent_again_does_not_count_in_the_round_after_a_forfeit(site):
    ada, bo, cy = (Player(site, players=3) for _ in range(3))
    for player, gesture in ((ada, "paper"), (bo, "paper"), (cy, "rock")):
        player.move(gesture)
    turn = ada.move("spock").json()["turn"]
    site.post(f"{bo.address}/leave")
    assert ada.move("spock", turn=turn).status_code == 400
    assert ada.move("rock").json()["held"] == "rock"
