"""Running one table in the hall: asking for moves, holding the clock, and telling everyone what happened."""

import asyncio
from random import SystemRandom

from arena.errors import InputError
from arena.inperson import protocol
from arena.inperson.guest import Guest, HallLimits
from arena.inperson.table import Table
from arena.inperson.terms import Terms


class Umpire:
    def __init__(self, terms: Terms, guests: list[Guest], limits: HallLimits) -> None:
        self._terms, self._guests, self._limits = terms, guests, limits
        self._table = Table(terms.rules, terms.players, SystemRandom())
        self._told = 0
        self._asking: dict[int, asyncio.Task[None]] = {}
        self._prompted: set[int] = set()
        """Seats with a prompt unanswered. A second prompt would put a simple client one move ahead for good."""

    async def run(self) -> None:
        """Play the match out. Every guest has been sent END and closed when this returns."""
        players = [f"PLAYER {seat} {guest.name or f'player {seat}'}" for seat, guest in enumerate(self._guests, 1)]
        for seat, guest in enumerate(self._guests, 1):
            guest.send(f"START {protocol.write_terms(self._terms)}", *players, f"SEAT {seat}")
        while self._table.awaited:
            await self._turn()

    async def _turn(self) -> None:
        """Ask all who may move now, on one clock."""
        table, asked = self._table, self._table.awaited
        for seat in set(asked) - self._prompted:
            self._guests[seat].send(protocol.prompt(table))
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
        guest = self._guests[seat]
        for _ in range(self._limits.mistakes):
            line = await guest.read()
            if line is None or protocol.split(line)[0] == "QUIT":
                self._forfeit([seat], "left")
                return
            try:
                guest.send(f"OK {self._table.play(seat, line)}")
            except InputError as error:
                guest.send(f"ERROR {error}", protocol.prompt(self._table))
            else:
                self._prompted.remove(seat)
                self._tell()
                return
        self._forfeit([seat], "sent too many lines that were not moves")

    def _forfeit(self, seats: list[int], reason: str) -> None:
        if not seats:
            return
        table, round_before = self._table, self._table.round
        table.forfeit(seats, reason)
        self._tell()
        if table.over or table.round != round_before:
            # The round that the others are thinking about has ended without them.
            for task in self._asking.values():
                task.cancel()

    def _tell(self) -> None:
        table = self._table
        events, self._told = table.events[self._told :], len(table.events)
        for seat, guest in enumerate(self._guests if events else []):
            guest.send(*(line for event in events for line in protocol.news(event, seat)), protocol.score(table))
            if table.over or seat not in table.present:
                guest.close(f"END {table.verdict(seat)}")
