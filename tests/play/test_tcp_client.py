import socket
import subprocess
import sys
import threading

import pytest
from traces import HANG_SECONDS

from arena.errors import ArenaError, InputError
from arena.play.tcp_client import play_over_tcp

SEATED = b"WELCOME arena 1\nPLAYER 1 me\nPLAYER 2 \x1b[2J\nSEAT 1\n"


def visit_server_that_says(data):
    with socket.create_server(("127.0.0.1", 0)) as listener:

        def serve():
            connection, _ = listener.accept()
            connections.append(connection)
            connection.sendall(data)
            connection.shutdown(socket.SHUT_WR)

        connections = []
        (server := threading.Thread(target=serve)).start()
        try:
            play_over_tcp(f"127.0.0.1:{listener.getsockname()[1]}", "", None, {})
        finally:
            server.join()
            connections[0].close()


def test_the_client_plays_a_table_of_three_with_pictures_and_verbs(server, command):
    for name, throws in (("Bo", "rock\n"), ("Cy", "spock\nscissors\n")):
        rival = server.call(f"NAME {name}\nPLAY best-of=1 players=3\n{throws}", "WAITING")
    flags = ["--connect", f"127.0.0.1:{server.port}", "--name", "Ada", "--players", 3, "--best-of", 1]
    done = command("play", *flags, input="spork\n5\nrock\n")
    for text in (
        "Spock vaporizes rock",
        "throwing again: Cy, you",
        ">()<",
        "Score: you 1, Bo 0, Cy 0",
        "win the match",
    ):
        assert text in done.stdout
    assert (done.returncode, done.stderr, rival.until("PLAYER 3")) == (0, "", "PLAYER 3 Ada")


def test_the_client_ends_without_a_keypress_when_its_rival_leaves(server):
    rival = server.call("NAME Bo\nPLAY\n", "WAITING")
    line = [sys.executable, "-m", "arena", "play", "--connect", f"127.0.0.1:{server.port}"]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as client:
        rival.until("MOVE")
        rival.hang_up()
        assert client.wait(HANG_SECONDS) == 0
        assert "Bo left, and forfeits" in client.stdout.read()


def test_the_servers_text_is_inert(capsys):
    visit_server_that_says(SEATED + b"RESULT win rock lizard\nSAY \x1b]0;x\x07\xff\nTOP 1\nSCORE 1 0\nEND win\n")
    shown = capsys.readouterr().out
    assert "\x1b" not in shown
    assert r"Score: you 1, \x1b[2J 0" in shown


@pytest.mark.parametrize(
    "more",
    [b"", b"END maybe\n", b"LEFT 0 x\n", b"RESULT win rock\nSCORE 1\n", b"RESULT win - -\nSCORE 0 0\n", b"CALL\n"],
)
def test_a_server_that_breaks_the_protocol_gets_a_message(more):
    with pytest.raises(ArenaError):
        visit_server_that_says(SEATED + more)


def test_another_kind_of_server_is_named_as_such():
    with pytest.raises(InputError, match="not an arena's TCP server"):
        visit_server_that_says(b"HTTP/1.1 400 Bad Request\r\n")


def test_a_port_where_nobody_listens_is_explained():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="nobody is listening"):
            play_over_tcp(f"127.0.0.1:{reserved.getsockname()[1]}", "", None, {})


@pytest.mark.parametrize("address", ["localhost", "localhost:0", "localhost:99999", "http://localhost:80", ":1"])
def test_a_malformed_address_is_explained(address):
    with pytest.raises(InputError, match="HOST:PORT"):
        play_over_tcp(address, "", None, {})
