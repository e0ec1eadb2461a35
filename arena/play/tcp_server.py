"""The TCP server: it greets clients, and seats together those who asked for the same, as they arrive."""

import asyncio
import socket
from collections.abc import AsyncIterator, Callable, Coroutine, Mapping
from contextlib import asynccontextmanager

from arena.errors import InputError
from arena.games import MatchRules
from arena.games.typed_input import quoted, read_move, read_name
from arena.play import tcp_protocol
from arena.play.house_bots import house_bot_for
from arena.play.lobby import Lobby
from arena.play.table_settings import TableSettings
from arena.play.tcp_connection import Connection, TcpLimits
from arena.play.tcp_match import TcpMatch
from arena.referee import protocol_lines

OwnGames = Callable[[], Mapping[str, MatchRules]]
"""The games that a server offers besides the built-in ones, by name."""


@asynccontextmanager
async def serve_tcp(
    listener: socket.socket, limits: TcpLimits | None = None, own_games: OwnGames = dict
) -> AsyncIterator[None]:
    """Serve on a socket that is bound and listening. On the way out, close it and every connection."""
    handler = _TcpServer(limits or TcpLimits(), own_games)
    loop = asyncio.get_running_loop()
    server = await loop.create_server(handler.new_connection, sock=listener, backlog=handler.limits.connections)
    try:
        yield
    finally:
        server.close()
        await handler.close()


class _TcpServer:
    def __init__(self, limits: TcpLimits, own_games: OwnGames) -> None:
        self.limits = limits
        self._own_games = own_games
        self._connections: set[Connection] = set()
        self._lobby = Lobby[Connection](lambda connection: not connection.gone())
        self._watchers: dict[Connection, asyncio.Task[None]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._open = True

    def new_connection(self) -> Connection:
        return Connection(self.limits, self._arrived)

    async def close(self) -> None:
        self._open = False
        for connection in self._connections:
            connection.send("BYE the server is closing")
            connection.abort()
        for task in self._tasks:
            task.cancel()
        closings = [connection.closed.wait() for connection in self._connections]
        await asyncio.gather(*self._tasks, *closings, return_exceptions=True)

    def _start(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def _arrived(self, connection: Connection) -> None:
        limits = self.limits
        neighbours = sum(other.address == connection.address for other in self._connections)
        if self._open and len(self._connections) < limits.connections and neighbours < limits.connections_an_address:
            self._connections.add(connection)
            self._start(self._serve_client(connection))
        else:
            connection.send("BYE the server is full; try again in a minute")
            connection.abort()

    async def _serve_client(self, connection: Connection) -> None:
        connection.send(tcp_protocol.WELCOME, *tcp_protocol.HELP)
        try:
            async with asyncio.timeout(self.limits.waiting_seconds):
                terms = await self._read_request(connection)
        except TimeoutError:
            connection.close(f"BYE no match was asked for in {self.limits.waiting_seconds:g} seconds")
        else:
            if terms and terms.bot:
                self._start(self._run_match(terms, [connection]))
            elif terms:
                self._enqueue(connection, terms)
        await connection.closed.wait()
        self._connections.discard(connection)

    async def _read_request(self, connection: Connection) -> TableSettings | None:
        """What a client wants to play. A first throw asks for the usual match, and is kept for its first round."""
        for _ in range(self.limits.mistakes):
            line = await connection.peek() or "QUIT"
            word, rest = tcp_protocol.split(line)
            if word == "QUIT":
                connection.close("BYE thanks for coming")
                return None
            usual = tcp_protocol.read_terms("")
            if _is_throw(line, usual):
                return usual
            await connection.read()
            try:
                if word == "PLAY":
                    return await asyncio.to_thread(self._terms_in, rest)
                connection.send(*_answer(connection, word, rest, line))
            except InputError as error:
                connection.send(f"ERROR {error}")
        connection.close(f"BYE no match was asked for in {self.limits.mistakes} lines")
        return None

    def _terms_in(self, text: str) -> TableSettings:
        own = {protocol_lines.one_word(name.lower()): rules for name, rules in self._own_games().items()}
        terms = tcp_protocol.read_terms(text, own)
        if terms.bot:
            house_bot_for(terms.bot, terms.rules.game)
        return terms

    def _enqueue(self, connection: Connection, terms: TableSettings) -> None:
        self._lobby.join(connection, terms)
        self._watchers[connection] = self._start(self._wait(connection, terms))
        if players := self._lobby.take_table(terms):
            for player in players:
                self._watchers.pop(player).cancel()
            self._start(self._run_match(terms, players))
            return
        queue = self._lobby.queue(terms)
        for other in queue:
            other.send(_waiting(len(queue), terms))

    async def _wait(self, connection: Connection, terms: TableSettings) -> None:
        """Take a client out of the queue when they leave or have waited too long. Being seated cancels this."""
        farewell = "BYE thanks for coming"
        try:
            async with asyncio.timeout(self.limits.waiting_seconds):
                word, _ = tcp_protocol.split(await connection.peek() or "QUIT")
                if word != "QUIT":
                    while not connection.ended:
                        connection.changed.clear()
                        await connection.changed.wait()
                    # With moves sent ahead, only a write can tell a client that listens from one that has gone.
                    connection.send(_waiting(len(self._lobby.queue(terms)), terms))
                    await connection.closed.wait()
        except TimeoutError:
            farewell = f"BYE the table did not fill in {self.limits.waiting_seconds:g} seconds"
        self._lobby.leave(connection)
        del self._watchers[connection]
        connection.close(farewell)

    async def _run_match(self, terms: TableSettings, connections: list[Connection]) -> None:
        try:
            await TcpMatch(terms, connections, self.limits).run()
        finally:
            for connection in connections:
                connection.close("BYE the match was stopped")


def _is_throw(line: str, terms: TableSettings) -> bool:
    try:
        return bool(read_move(line, terms.rules.game))
    except InputError:
        return False


def _answer(connection: Connection, word: str, rest: str, line: str) -> tuple[str, ...]:
    if word == "HELP":
        return tcp_protocol.MORE_HELP
    if word != "NAME":
        raise InputError(f"{quoted(line)} is not one gesture, or NAME, PLAY, HELP or QUIT")
    if not rest:
        raise InputError("a name should follow, as in NAME Ada")
    connection.name = read_name(rest)
    return (f"OK {connection.name}",)


def _waiting(here: int, terms: TableSettings) -> str:
    return f"WAITING {here} of {terms.players}"
