"""The TCP hall: it greets clients, and seats together those who asked for the same, as they arrive."""

import asyncio
import socket
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager

from arena.errors import InputError
from arena.inperson import protocol
from arena.inperson.guest import Guest, HallLimits
from arena.inperson.lobby import Lobby
from arena.inperson.terms import Terms
from arena.inperson.typed import quoted, read_move, read_name
from arena.inperson.umpire import Umpire


@asynccontextmanager
async def open_hall(listener: socket.socket, limits: HallLimits | None = None) -> AsyncIterator[None]:
    """Serve on a socket that is bound and listening. On the way out, close it and every connection."""
    hall = _Hall(limits or HallLimits())
    loop = asyncio.get_running_loop()
    server = await loop.create_server(hall.new_guest, sock=listener, backlog=hall.limits.connections)
    try:
        yield
    finally:
        server.close()
        await hall.close()


class _Hall:
    def __init__(self, limits: HallLimits) -> None:
        self.limits = limits
        self._guests: set[Guest] = set()
        self._lobby = Lobby[Guest](lambda guest: not guest.gone())
        self._watchers: dict[Guest, asyncio.Task[None]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._open = True

    def new_guest(self) -> Guest:
        return Guest(self.limits, self._arrived)

    async def close(self) -> None:
        self._open = False
        for guest in self._guests:
            guest.send("BYE the server is closing")
            guest.abort()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, *(guest.closed.wait() for guest in self._guests), return_exceptions=True)

    def _start(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)
        return task

    def _arrived(self, guest: Guest) -> None:
        limits = self.limits
        neighbours = sum(other.address == guest.address for other in self._guests)
        if self._open and len(self._guests) < limits.connections and neighbours < limits.connections_an_address:
            self._guests.add(guest)
            self._start(self._host(guest))
        else:
            guest.send("BYE the hall is full; try again in a minute")
            guest.abort()

    async def _host(self, guest: Guest) -> None:
        guest.send(protocol.WELCOME, *protocol.HELP)
        try:
            async with asyncio.timeout(self.limits.waiting_seconds):
                terms = await self._hear(guest)
        except TimeoutError:
            guest.close(f"BYE no match was asked for in {self.limits.waiting_seconds:g} seconds")
        else:
            if terms:
                self._enqueue(guest, terms)
        await guest.closed.wait()
        self._guests.discard(guest)

    async def _hear(self, guest: Guest) -> Terms | None:
        """What a guest wants to play. A first throw asks for the usual match, and is kept for its first round."""
        for _ in range(self.limits.mistakes):
            word, rest = protocol.split(line := await guest.peek() or "QUIT")
            if word == "QUIT":
                guest.close("BYE thanks for coming")
                return None
            if _is_throw(line, usual := protocol.read_terms("")):
                return usual
            await guest.read()
            try:
                if word == "PLAY":
                    return protocol.read_terms(rest)
                guest.send(*_answer(guest, word, rest, line))
            except InputError as error:
                guest.send(f"ERROR {error}")
        guest.close(f"BYE no match was asked for in {self.limits.mistakes} lines")
        return None

    def _enqueue(self, guest: Guest, terms: Terms) -> None:
        self._lobby.join(guest, terms)
        self._watchers[guest] = self._start(self._wait(guest, terms))
        if players := self._lobby.take_table(terms):
            for player in players:
                self._watchers.pop(player).cancel()
            self._start(self._umpire(terms, players))
            return
        for other in (queue := self._lobby.queue(terms)):
            other.send(_waiting(len(queue), terms))

    async def _wait(self, guest: Guest, terms: Terms) -> None:
        """Take a guest out of the queue when they leave or tire. Being seated cancels this."""
        farewell = "BYE thanks for coming"
        try:
            async with asyncio.timeout(self.limits.waiting_seconds):
                if protocol.split(await guest.peek() or "QUIT")[0] != "QUIT":
                    while not guest.ended:
                        guest.changed.clear()
                        await guest.changed.wait()
                    # With moves sent ahead, only a write can tell a client that listens from one that has gone.
                    guest.send(_waiting(len(self._lobby.queue(terms)), terms))
                    await guest.closed.wait()
        except TimeoutError:
            farewell = f"BYE the table did not fill in {self.limits.waiting_seconds:g} seconds"
        self._lobby.leave(guest)
        del self._watchers[guest]
        guest.close(farewell)

    async def _umpire(self, terms: Terms, guests: list[Guest]) -> None:
        try:
            await Umpire(terms, guests, self.limits).run()
        finally:
            for guest in guests:
                guest.close("BYE the match was stopped")


def _is_throw(line: str, terms: Terms) -> bool:
    try:
        return bool(read_move(line, terms.rules.game))
    except InputError:
        return False


def _answer(guest: Guest, word: str, rest: str, line: str) -> tuple[str, ...]:
    if word == "HELP":
        return protocol.HELP
    if word != "NAME":
        raise InputError(f"{quoted(line)} is not one gesture, or NAME, PLAY, HELP or QUIT")
    if not rest:
        raise InputError("a name should follow, as in NAME Ada")
    guest.name = read_name(rest)
    return (f"OK {guest.name}",)


def _waiting(here: int, terms: Terms) -> str:
    return f"WAITING {here} of {terms.players}"
