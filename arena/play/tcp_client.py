"""The bundled client of the TCP server. Nothing that the server sends is trusted."""

import queue
import re
import socket
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from arena.errors import ArenaError, InputError
from arena.games.typed_input import read_move, read_name
from arena.play import tcp_protocol
from arena.play.screen import Screen
from arena.play.table import Forfeit, Reveal
from arena.play.table_settings import USUAL_GAME, TableSettings, public_game, settings_for
from arena.referee import protocol_lines
from arena.report.terminal import say
from arena.text import shorten

CONNECT_SECONDS = 4
_SILENT_SECONDS = 900
"""Longer than the server ever keeps a client waiting."""
_LONGEST_LINE = 65_536
_MOST_STORIES = 12


def play_over_tcp(address: str, name: str, game: str | None, wishes: Mapping[str, Any]) -> None:
    """Play one match on the TCP server at HOST:PORT. `wishes` are the arguments of `settings_for`."""
    terms = settings_for(public_game(game or USUAL_GAME), **wishes)
    with _connect(address) as connection:
        visitor = _TcpClient(connection, terms)
        visitor.greet(address, read_name(name))
        try:
            visitor.play()
        except (InputError, ValueError, LookupError):
            raise ArenaError(f"{address} sent a line that is not in the protocol; is it the same version?") from None


def _connect(address: str) -> socket.socket:
    parts = re.fullmatch(r"\[?([^\s/\[\]]+?)\]?:([0-9]{1,5})", address.strip())
    if not parts or not 0 < int(parts[2]) < 65_536:
        raise InputError(f'--connect takes HOST:PORT, such as localhost:7777, not "{address}"')
    try:
        return socket.create_connection((parts[1], int(parts[2])), CONNECT_SECONDS)
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or error
        advice = "check the address, and that `arena serve --tcp-port PORT` is running there"
        raise InputError(f"nobody is listening at {address} ({cause}); {advice}") from None


class _TcpClient:
    """The keyboard is read in another thread, so that a match that ends while the player thinks says so at once."""

    def __init__(self, connection: socket.socket, terms: TableSettings) -> None:
        self._connection = connection
        self._terms = terms
        self._lines = connection.makefile("rb")
        self._names: list[str] = []
        self._screen: Screen | None = None
        self._reveal: Reveal | None = None
        self._prompts: queue.SimpleQueue[tuple[Screen, str | None]] = queue.SimpleQueue()
        self._typing = self._quit = False

    def greet(self, address: str, name: str) -> None:
        line = self._read()
        if line.startswith("BYE "):
            raise ArenaError(f"{address} says: {shorten(line[4:], 200)}")
        if line != tcp_protocol.WELCOME:
            raise InputError(f"{address} is not an arena's TCP server; give its --tcp-port, and not its web port")
        self._connection.settimeout(_SILENT_SECONDS)
        name_line = f"NAME {name}\n" if name else ""
        self._send(f"{name_line}PLAY {tcp_protocol.write_terms(self._terms)}")

    def play(self) -> None:
        typist = threading.Thread(target=self._type, daemon=True)
        typist.start()
        try:
            self._listen()
        finally:
            # Python aborts if it exits while another thread is halfway through printing a prompt.
            if self._typing:
                typist.join(0.1)

    def _listen(self) -> None:
        while line := self._read():
            word, rest = tcp_protocol.split(line)
            if self._quit:
                say("You left the match. Thanks for playing.")
                return
            if self._typing and word in ("LEFT", "BYE"):
                say()
            if word == "BYE" or (word == "ERROR" and self._screen is None):
                raise ArenaError(f"the server says: {shorten(rest, 200)}")
            if self._screen is None:
                self._before_match(word, rest)
            elif word == "END":
                self._screen.closing(rest)
                return
            else:
                self._in_match(self._screen, word, rest)
        raise ArenaError("the server hung up before the match ended")

    def _before_match(self, word: str, rest: str) -> None:
        if word == "WAITING":
            say(f"Waiting for the table to fill: {shorten(rest, 20)} players are here.")
        elif word == "PLAYER" and len(self._names) < self._terms.players:
            number, name = tcp_protocol.split(rest)
            name = read_name(name)
            confusing = name.lower() in ("you", *map(str.lower, self._names))
            self._names.append(f"{name} ({int(number)})" if confusing else name)
        elif word == "SEAT":
            self._screen = Screen(self._terms, self._names, self._seat(rest))
            self._screen.opening()

    def _in_match(self, screen: Screen, word: str, rest: str) -> None:
        fields = rest.split()
        reveal = self._reveal
        if word in ("MOVE", "CALL") and not self._typing:
            self._typing = True
            self._prompts.put((screen, self._move(fields[2]) if word == "CALL" else None))
        elif word == "INFO" and rest:
            say(shorten(rest, 200))
        elif word == "OK":
            say("Waiting for the others...", "dim")
        elif word == "ERROR":
            say(shorten(rest, 200), "yellow")
        elif word == "LEFT":
            screen.forfeit(Forfeit(self._seat(fields[0]), shorten(" ".join(fields[1:]), 60)))
        elif word == "RESULT":
            moves = tuple(map(self._move, fields[1:]))
            self._reveal = Reveal(moves, deal="", leaders=(), stories=(), wins=())
        elif reveal and word == "DEAL":
            self._reveal = replace(reveal, deal=re.sub("[^HTRB]", "", rest))
        elif reveal and word == "SAY":
            self._reveal = replace(reveal, stories=(*reveal.stories, shorten(rest, 200))[:_MOST_STORIES])
        elif reveal and word == "TOP":
            self._reveal = replace(reveal, leaders=tuple(map(self._seat, fields)))
        elif reveal and word == "SCORE":
            screen.reveal(replace(reveal, wins=tuple(map(int, fields))))
            self._reveal = None

    def _seat(self, number: str) -> int:
        return range(1, len(self._names) + 1).index(int(number))

    def _move(self, field: str) -> str | None:
        return None if field == protocol_lines.SAT_OUT else read_move(field, self._terms.rules.game)

    def _type(self) -> None:
        while not self._quit:
            screen, facing = self._prompts.get()
            move = None
            try:
                move = screen.ask(facing)
            finally:
                self._typing = False
                self._quit = move is None
                self._send(move or "QUIT")

    def _read(self) -> str:
        """The next line, or nothing if the server has gone, stays silent, or never ends a line."""
        with suppress(OSError):
            if (line := self._lines.readline(_LONGEST_LINE)).endswith(b"\n"):
                return line.decode(errors="replace").strip() or "INFO"
        return ""

    def _send(self, line: str) -> None:
        with suppress(OSError):  # The next read will say that the server has gone.
            self._connection.sendall(f"{line}\n".encode())
