import re
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from traces import HANG_SECONDS

ROOT = Path(__file__).parents[2]


def pair(server, terms="rps best-of=1"):
    first, second = server.call(f"PLAY {terms}\n", "WAITING"), server.call(f"PLAY {terms}\n", "SEAT")
    first.until("SEAT")
    return first, second


def test_the_transcript_in_the_manual_is_what_the_hall_says(server):
    page = (ROOT / "docs" / "reference" / "tcp-protocol.md").read_text(encoding="utf-8")
    transcript = re.search(r"(?ms)^```text\n(WELCOME.*?)^```", page)[1].splitlines()
    ada = server.call("".join(f"{line[2:]}\n" for line in transcript if line.startswith("> ")), "WAITING")
    server.call("NAME Bo\nPLAY rps best-of=1\nrock\nscissors\n")
    ada.until("END")
    assert ada.heard == [line for line in transcript if not line.startswith("> ")]
    assert ada.file.read() == b""


def test_the_client_in_the_manual_plays_a_match(server):
    page = (ROOT / "docs" / "reference" / "tcp-protocol.md").read_text(encoding="utf-8")
    Path("client.py").write_text(re.search(r"(?ms)^(# client.py\n.*?)^```", page)[1])
    rival = server.call("rock\n" * 70, "WAITING")
    line = [sys.executable, "client.py", "127.0.0.1", str(server.port)]
    last = subprocess.run(line, capture_output=True, text=True, timeout=HANG_SECONDS).stdout.splitlines()[-1]
    assert {last, rival.until("END")} == {"END win", "END lose"}


def test_clients_that_only_pipe_in_their_throws_get_a_match(server):
    callers = []
    for throws in (b"\xef\xbb\xbfROCK\r\n\r\n\xff\xfe\nSpock\r\n  liz", b"scissors\npaper\n2\nrock\nrock\n"):
        callers.append(server.call(throws))
        callers[-1].socket.shutdown(socket.SHUT_WR)
        callers[-1].until("WAITING" if len(callers) == 1 else "START")
    assert [caller.until("END") for caller in callers] == ["END win", "END lose"]
    results = [line for line in callers[0].heard if line.startswith("RESULT")]
    assert results == ["RESULT win rock scissors", "RESULT lose spock paper", "RESULT win lizard paper"]


def test_a_line_may_come_in_pieces(server):
    first, second = pair(server)
    first.send("pa")
    second.send("rock\n").until("OK")
    assert first.send("per\r").send("\n").until("END") == "END win"


def test_nobody_hears_of_a_throw_before_all_are_in_and_a_second_line_does_not_change_it(server):
    first, second = pair(server, "rps rounds=1")
    first.send("paper\nscissors\n").until("OK")
    second.until("MOVE")
    second.send("show me\n").until("MOVE")
    second.send("rock\n").until("RESULT")
    assert [line.split()[0] for line in second.heard[-6:]] == ["SEAT", "MOVE", "ERROR", "MOVE", "OK", "RESULT"]
    assert second.heard[-1] == "RESULT lose paper rock"


def test_only_those_who_asked_for_the_same_are_seated_together(server):
    ada = server.call("name Ada\nplay RPS best of 5\n", "WAITING")
    server.call("NAME Bo\nPLAY rps\n", "WAITING")
    server.call("NAME Cy\nPLAY rps3 best-of=5 players=2\n")
    assert ada.until("PLAYER 2") == "PLAYER 2 Cy"


def test_a_penney_caller_is_told_the_first_call(server):
    first, second = pair(server, "penney rounds=1")
    assert first.until("CALL") == "CALL HT 3 -"
    first.send("hht\n")
    assert second.until("CALL") == "CALL HT 3 HHT"
    assert "opponent's call" in second.send("HHT\nTHH\n").until("ERROR")
    flips = second.until("DEAL")
    assert second.until("END") == {"THH": "END win", "HHT": "END lose"}[flips[-3:]]


def test_a_table_plays_on_when_one_leaves_a_tie_break_and_nobody_is_asked_twice(server):
    asking = "PLAY rps players=3\n"
    first, second = server.call(asking + "paper\n", "WAITING"), server.call(asking + "paper\n", "WAITING")
    third = server.call(asking + "rock\n")
    assert third.until("TOP") == "TOP 1 2"
    second.hang_up()
    assert [third.until("LEFT"), third.until("SCORE")] == ["LEFT 2 left", "SCORE 1 0 0"]
    third.send("rock\n")
    assert first.send("paper\n").until("END") == "END win"
    assert sum(line.startswith("MOVE") for line in first.heard) == 2


@pytest.mark.parametrize("last_words", ["", "quit\n", "x" * 201 + "\n", "x" * 5000, "what\n" * 20])
def test_a_client_that_leaves_or_misbehaves_forfeits_only_its_own_match(server, last_words):
    (leaver, rival), (third, fourth) = pair(server), pair(server)
    leaver.send(last_words) if last_words else leaver.hang_up()
    assert rival.until("END") == "END win"
    third.send("rock\n")
    assert fourth.send("scissors\n").until("END") == "END lose"


def test_a_client_that_stalls_forfeits_even_if_it_keeps_sending_blank_lines(server):
    staller, rival = pair(server)
    rival.send("rock\n").until("OK")
    server.use_up(0.6)
    staller.send("\n\n\nwhat\n").until("ERROR")
    server.use_up(0.6)
    assert [rival.until("LEFT"), rival.until("END")] == ["LEFT 1 ran out of time", "END win"]
    assert staller.until("END") == "END lose"


@pytest.mark.parametrize("first", ["PLAY\n", "rock\n"])
def test_nobody_is_seated_with_a_client_that_hung_up_while_waiting(server, first):
    server.call(first, "WAITING").hang_up()
    server.call("HELP\n", "INFO").send("NAME Other\n").until("OK")
    ada = server.call("NAME Ada\nPLAY\n", "WAITING")
    server.call("PLAY\n")
    assert ada.until("PLAYER") == "PLAYER 1 Ada"


@pytest.mark.parametrize(("first", "why"), [("", "no match was asked for"), ("rock\n", "did not fill")])
def test_waiting_has_a_limit(server, first, why):
    caller = server.call(first, "WAITING" if first else "WELCOME")
    server.use_up(1)
    assert why in caller.until("BYE")


def test_a_client_that_never_reads_is_dropped(start_server):
    server = start_server(lines_a_second=1e6)
    asking = "PLAY rps101 rounds=999\n" + "rock\n" * 999
    deaf = server.call()
    deaf.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    deaf.send(asking)
    reader = server.call(asking)
    assert reader.until("LEFT").endswith(" left")
    assert reader.until("END") == "END win"


def test_a_flood_is_left_unread(server):
    flooder = server.call("rock\n", "WAITING")
    flooder.socket.settimeout(0.3)
    with pytest.raises(TimeoutError):
        flooder.send(b"rock\n" * 10_000_000)
    assert pair(server)


@pytest.mark.parametrize("limit", ["connections", "connections_an_address"])
def test_a_full_hall_says_so(start_server, limit):
    server = start_server(**{limit: 2})
    pair(server)
    assert "full" in server.call().until("BYE")


def test_a_name_cannot_forge_a_line_or_act_on_a_terminal(server):
    server.call("NAME a\rEND win\u2028\x1b[2J\nPLAY\n", "WAITING")
    assert server.call("PLAY\n").until("PLAYER") == r"PLAYER 1 a END win \x1b[2J"


def test_closing_the_hall_closes_every_connection(server):
    callers = [*pair(server), server.call("PLAY\n", "WAITING"), server.call(until="WELCOME")]
    server.close()
    for caller in callers:
        assert caller.until("BYE") == "BYE the server is closing"
        with suppress(ConnectionResetError):
            assert caller.file.read() == b""


def test_a_hundred_matches_at_once_all_end_correctly():
    done = subprocess.run([sys.executable, ROOT / "benchmarks" / "tcp.py"], capture_output=True, text=True)
    assert (done.stdout[:10], done.stderr) == ("100 of 100", "")


def test_the_released_protocol_keeps_its_words(server):
    ada = server.call("HELP\nNAME Ada\nPLAY penney rounds=2 players=2 length=2 scoring=first\n", "WAITING")
    server.call("PLAY penney rounds=2 length=2\nTT\nQUIT\n")
    ada.send("x\nHT\n").until("END")
    bo = server.call("PLAY rps best-of=1\nrock\n", "WAITING")
    server.call("PLAY rps best-of=1\npaper\n")
    bo.until("END")
    assert server.call("QUIT\n").until("BYE")
    assert {line.split()[0] for line in ada.heard} >= {"INFO", "OK", "ERROR", "DEAL", "LEFT"}
    assert {"START penney rounds=2 players=2 length=2 scoring=first", "CALL HT 2 -", "PLAYER 1 Ada"} <= set(ada.heard)
    assert [line for line in bo.heard if not line.startswith("INFO")] == [
        "WELCOME arena 1", "WAITING 1 of 2", "START rps best-of=1 players=2", "PLAYER 1 player 1", "PLAYER 2 player 2",
        "SEAT 1", "MOVE rock paper scissors", "OK rock", "RESULT lose rock paper", "SAY Paper covers rock", "TOP 2",
        "SCORE 0 1", "END lose",
    ]  # fmt: skip


def test_clients_can_ask_for_a_games_options(server):
    ada = server.call("PLAY penney rounds=1 blind=true heads=0.2-0.8\nHHT\n", "WAITING")
    server.call("play PENNEY heads=1/5-4/5 blind=yes rounds=1\nhht\n")
    assert ada.until("END") == "END draw"
    assert "START penney rounds=1 players=2 length=3 scoring=first blind=true heads=0.2-0.8" in ada.heard
    assert ada.heard[-2].startswith("INFO The coin's secret chance of heads was")
    assert "should be a chance" in server.call("PLAY penney heads=lots\n").until("ERROR")


def test_a_client_plays_a_long_match_against_a_house_bot(start_server):
    caller = start_server(lines_a_second=100_000).call("PLAY rpsls vs=constant rounds=1000\n" + "paper\n" * 1000)
    assert (caller.until("END"), caller.heard[-2]) == ("END win", "SCORE 1000 0")
    assert {"START rpsls rounds=1000 players=2 vs=constant", "PLAYER 2 constant"} <= set(caller.heard)


def test_a_client_plays_a_puzzle(start_server):
    caller = start_server().call("PLAY rpsls vs=puzzle-song rounds=3\n" + "paper\n" * 3)
    caller.until("END")
    assert "PLAYER 2 puzzle-song" in caller.heard


@pytest.mark.parametrize(
    ("terms", "advice"),
    [("vs=markof", "markov"), ("penney vs=markov", "penney"), ("vs=../bot.py", "bot"), ("vs=", "name")],
)
def test_only_a_house_bot_that_plays_the_game_can_be_asked_for(server, terms, advice):
    assert advice in server.call(f"PLAY {terms}\n").until("ERROR")
