import re
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def pair(hall, terms="rps best-of=1"):
    first, second = hall.call(f"PLAY {terms}\n", "WAITING"), hall.call(f"PLAY {terms}\n", "SEAT")
    first.until("SEAT")
    return first, second


def test_the_transcript_in_the_manual_is_what_the_hall_says(hall):
    page = (ROOT / "docs" / "play.md").read_text(encoding="utf-8")
    transcript = re.search(r"(?ms)^```text\n(WELCOME.*?)^```", page)[1].splitlines()
    ada = hall.call("".join(f"{line[2:]}\n" for line in transcript if line.startswith("> ")), "WAITING")
    hall.call("NAME Bo\nPLAY rps best-of=1\nrock\nscissors\n")
    ada.until("END")
    assert ada.heard == [line for line in transcript if not line.startswith("> ")]
    assert ada.file.read() == b""


def test_the_client_in_the_manual_plays_a_match(hall):
    page = (ROOT / "docs" / "play.md").read_text(encoding="utf-8")
    Path("client.py").write_text(re.search(r"(?ms)^(# client.py\n.*?)^```", page)[1])
    rival = hall.call("rock\n" * 70, "WAITING")
    line = [sys.executable, "client.py", "127.0.0.1", str(hall.port)]
    last = subprocess.run(line, capture_output=True, text=True, timeout=60).stdout.splitlines()[-1]
    assert {last, rival.until("END")} == {"END win", "END lose"}


def test_clients_that_only_pipe_in_their_throws_get_a_match(hall):
    callers = []
    for throws in (b"\xef\xbb\xbfROCK\r\n\r\n\xff\xfe\nSpock\r\n  liz", b"scissors\npaper\n2\nrock\nrock\n"):
        callers.append(hall.call(throws))
        callers[-1].socket.shutdown(socket.SHUT_WR)
        callers[-1].until("WAITING" if len(callers) == 1 else "START")
    assert [caller.until("END") for caller in callers] == ["END win", "END lose"]
    results = [line for line in callers[0].heard if line.startswith("RESULT")]
    assert results == ["RESULT win rock scissors", "RESULT lose spock paper", "RESULT win lizard paper"]


def test_a_line_may_come_in_pieces(hall):
    first, second = pair(hall)
    first.send("pa")
    second.send("rock\n").until("OK")
    assert first.send("per\r").send("\n").until("END") == "END win"


def test_nobody_hears_of_a_throw_before_all_are_in_and_a_second_line_does_not_change_it(hall):
    first, second = pair(hall, "rps rounds=1")
    first.send("paper\nscissors\n").until("OK")
    second.until("MOVE")
    second.send("show me\n").until("MOVE")
    second.send("rock\n").until("RESULT")
    assert [line.split()[0] for line in second.heard[-6:]] == ["SEAT", "MOVE", "ERROR", "MOVE", "OK", "RESULT"]
    assert second.heard[-1] == "RESULT lose paper rock"


def test_only_those_who_asked_for_the_same_are_seated_together(hall):
    ada = hall.call("name Ada\nplay RPS best of 5\n", "WAITING")
    hall.call("NAME Bo\nPLAY rps\n", "WAITING")
    hall.call("NAME Cy\nPLAY rps3 best-of=5 players=2\n")
    assert ada.until("PLAYER 2") == "PLAYER 2 Cy"


def test_a_penney_caller_is_told_the_first_call(hall):
    first, second = pair(hall, "penney rounds=1")
    assert first.until("CALL") == "CALL HT 3 -"
    first.send("hht\n")
    assert second.until("CALL") == "CALL HT 3 HHT"
    assert "opponent's call" in second.send("HHT\nTHH\n").until("ERROR")
    flips = second.until("DEAL")
    assert second.until("END") == {"THH": "END win", "HHT": "END lose"}[flips[-3:]]


def test_a_table_plays_on_when_one_leaves_a_tie_break_and_nobody_is_asked_twice(hall):
    asking = "PLAY rps players=3\n"
    first, second = hall.call(asking + "paper\n", "WAITING"), hall.call(asking + "paper\n", "WAITING")
    third = hall.call(asking + "rock\n")
    assert third.until("TOP") == "TOP 1 2"
    second.hang_up()
    assert [third.until("LEFT"), third.until("SCORE")] == ["LEFT 2 left", "SCORE 1 0 0"]
    third.send("rock\n")
    assert first.send("paper\n").until("END") == "END win"
    assert sum(line.startswith("MOVE") for line in first.heard) == 2


@pytest.mark.parametrize("last_words", ["", "quit\n", "x" * 201 + "\n", "x" * 5000, "what\n" * 20])
def test_a_client_that_leaves_or_misbehaves_forfeits_only_its_own_match(hall, last_words):
    (leaver, rival), (third, fourth) = pair(hall), pair(hall)
    leaver.send(last_words) if last_words else leaver.hang_up()
    assert rival.until("END") == "END win"
    third.send("rock\n")
    assert fourth.send("scissors\n").until("END") == "END lose"


def test_a_client_that_stalls_forfeits_even_if_it_keeps_sending_blank_lines(start_hall):
    hall = start_hall(thinking_seconds=0.3)
    staller, rival = hall.call("PLAY\n" + "\n" * 3000, "WAITING"), hall.call("rock\n")
    assert [rival.until("LEFT"), rival.until("END")] == ["LEFT 1 ran out of time", "END win"]
    assert staller.until("END") == "END lose"


@pytest.mark.parametrize("first", ["PLAY\n", "rock\n"])
def test_nobody_is_seated_with_a_client_that_hung_up_while_waiting(hall, first):
    hall.call(first, "WAITING").hang_up()
    hall.call("HELP\n", "INFO").send("NAME Other\n").until("OK")
    ada = hall.call("NAME Ada\nPLAY\n", "WAITING")
    hall.call("PLAY\n")
    assert ada.until("PLAYER") == "PLAYER 1 Ada"


@pytest.mark.parametrize(("first", "why"), [("", "no match was asked for"), ("rock\n", "did not fill")])
def test_waiting_has_a_limit(start_hall, first, why):
    assert why in start_hall(waiting_seconds=0.2).call(first).until("BYE")


def test_a_client_that_never_reads_is_dropped(start_hall):
    hall = start_hall(lines_a_second=1e6)
    asking = "PLAY rps101 rounds=999\n" + "rock\n" * 999
    deaf = hall.call()
    deaf.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    deaf.send(asking)
    reader = hall.call(asking)
    assert reader.until("LEFT").endswith(" left")
    assert reader.until("END") == "END win"


def test_a_flood_is_left_unread(hall):
    flooder = hall.call("rock\n", "WAITING")
    flooder.socket.settimeout(0.3)
    with pytest.raises(TimeoutError):
        flooder.send(b"rock\n" * 10_000_000)
    assert pair(hall)


@pytest.mark.parametrize("limit", ["connections", "connections_an_address"])
def test_a_full_hall_says_so(start_hall, limit):
    hall = start_hall(**{limit: 2})
    pair(hall)
    assert "full" in hall.call().until("BYE")


def test_a_name_cannot_forge_a_line_or_act_on_a_terminal(hall):
    hall.call("NAME a\rEND win\u2028\x1b[2J\nPLAY\n", "WAITING")
    assert hall.call("PLAY\n").until("PLAYER") == r"PLAYER 1 a END win \x1b[2J"


def test_closing_the_hall_closes_every_connection(hall):
    callers = [*pair(hall), hall.call("PLAY\n", "WAITING"), hall.call(until="WELCOME")]
    hall.close()
    for caller in callers:
        assert caller.until("BYE") == "BYE the server is closing"
        with suppress(ConnectionResetError):
            assert caller.file.read() == b""


def test_a_hundred_matches_at_once_all_end_correctly():
    done = subprocess.run([sys.executable, ROOT / "benchmarks" / "tcp.py"], capture_output=True, text=True)
    assert (done.stdout[:10], done.stderr) == ("100 of 100", "")


def test_the_released_protocol_keeps_its_words(hall):
    ada = hall.call("HELP\nNAME Ada\nPLAY penney rounds=2 players=2 length=2 scoring=first\n", "WAITING")
    hall.call("PLAY penney rounds=2 length=2\nTT\nQUIT\n")
    ada.send("x\nHT\n").until("END")
    bo = hall.call("PLAY rps best-of=1\nrock\n", "WAITING")
    hall.call("PLAY rps best-of=1\npaper\n")
    bo.until("END")
    assert hall.call("QUIT\n").until("BYE")
    assert {line.split()[0] for line in ada.heard} >= {"INFO", "OK", "ERROR", "DEAL", "LEFT"}
    assert {"START penney rounds=2 players=2 length=2 scoring=first", "CALL HT 2 -", "PLAYER 1 Ada"} <= set(ada.heard)
    assert [line for line in bo.heard if not line.startswith("INFO")] == [
        "WELCOME arena 1", "WAITING 1 of 2", "START rps best-of=1 players=2", "PLAYER 1 player 1", "PLAYER 2 player 2",
        "SEAT 1", "MOVE rock paper scissors", "OK rock", "RESULT lose rock paper", "SAY Paper covers rock", "TOP 2",
        "SCORE 0 1", "END lose",
    ]  # fmt: skip
