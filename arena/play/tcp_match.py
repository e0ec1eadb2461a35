"""Running one table on the TCP server: asking for moves, holding the clock, and telling everyone what happened."""

import asyncio
from random import SystemRandom

from arena.errors import InputError
from arena.play import tcp_protocol
from arena.play.house_bots import BOT, HouseOpponent, house_bot_for
from arena.play.table import Table
from arena.play.table_settings import TableSettings
from arena.play.tcp_connection import Connection, TcpLimits
from arena.referee import protocol_lines


class TcpMatch:
    def __init__(self, terms: TableSettings, connections: list[Connection], limits: TcpLimits) -> None:
        self._terms = terms
        self._connections = connections
        self._limits = limits
        self._table = Table(terms.rules, terms.players, SystemRandom())
        self._bot = HouseOpponent(house_bot_for(terms.bot, terms.rules.game), terms.rules) if terms.bot else None
        self._told = 0
        self._asking: dict[int, asyncio.Task[None]] = {}
        self._prompted: set[int] = set()
        """Seats with a prompt unanswered. A second prompt would put a simple client one move ahead for good."""

    async def run(self) -> None:
        """Play the match out. Every client has been sent END and closed when this returns."""
        names = [each.name for each in self._connections]
        if self._bot:
            names.append(self._terms.bot)
        for seat, connection in enumerate(self._connections):
            connection.send(*protocol_lines.start(tcp_protocol.write_terms(self._terms), names, seat))
        while awaited := self._table.awaited:
            # The bot goes first where it can, so its throw is settled before the client's is read.
            if self._bot and BOT in awaited:
                await self._bot.move(self._table)
                self._tell()
            else:
                await self._turn()

    async def _turn(self) -> None:
        """Ask all who may move now, on one clock."""
        table = self._table
        asked = table.awaited
        for seat in set(asked) - self._prompted:
            self._connections[seat].send(self._prompt())
        self._prompted.update(asked)
        self._asking = {seat: asyncio.create_task(self._ask(seat)) for seat in asked}
        try:
            done, _ = await asyncio.wait(self._asking.values(), timeout=self._limits.thinking_seconds)
        finally:
            late = [seat for seat, task in self._asking.items() if task.cancel()]
        for task in done:
            if not task.cancelled():
                task.result()
        self._forfeit(late, "ran out of time")

    async def _ask(self, seat: int) -> None:
        connection = self._connections[seat]
        for _ in range(self._limits.mistakes):
            line = await connection.read()
            if line is None or tcp_protocol.split(line)[0] == "QUIT":
                self._forfeit([seat], "left")
                return
            try:
                move = self._table.play(seat, protocol_lines.move_in(line, self._terms.rules.game))
                connection.send(protocol_lines.taken(move))
            except InputError as error:
                connection.send(f"ERROR {error}", self._prompt())
            else:
                self._prompted.remove(seat)
                self._tell()
                return
        self._forfeit([seat], "sent too many lines that were not moves")

    def _prompt(self) -> str:
        return protocol_lines.prompt(self._terms.rules.game, self._table.facing)

    def _forfeit(self, seats: list[int], reason: str) -> None:
        if not seats:
            return
        table = self._table
        round_before = table.round
        table.forfeit(seats, reason)
        self._tell()
        if table.over or table.round != round_before:
            # The round that the others are thinking about has ended without them.
            for task in self._asking.values():
                task.cancel()

    def _tell(self) -> None:
        table = self._table
        events = table.events[self._told :]
        self._told = len(table.events)
        if not events:
            return
        for seat, connection in enumerate(self._connections):
            lines = [line for event in events for line in tcp_protocol.event_lines(event, seat)]
            connection.send(*lines, protocol_lines.score(table.wins))
            if table.secrets:
                connection.send(f"INFO {table.secrets}")
            if table.over or seat not in table.present:
                connection.close(protocol_lines.end(table.verdict(seat)))
