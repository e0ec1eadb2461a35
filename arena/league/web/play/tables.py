"""Browser matches, in memory: who is waiting, who sits where, and whose time has run out.

There are no timers. Clocks are read whenever a seat is looked at, and an open page looks every few seconds.
"""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from random import SystemRandom

from arena.errors import InputError
from arena.league import clock
from arena.league.people.tokens import hashed, same
from arena.league.refusals import TooMany
from arena.play.house_bots import BOT, HouseOpponent, house_bot_for
from arena.play.lobby import Lobby
from arena.play.table import Table
from arena.play.table_settings import TableSettings

MOST_SEATS = 1000
MOST_SEATS_AN_ADDRESS = 400
THINKING_SECONDS = 90
IDLE_SECONDS = 900
POLL_SECONDS = 4
"""The longest that a page's request for news is held."""
AWAY_SECONDS = 2 * POLL_SECONDS
"""A page that has not asked for this long is closed or asleep, and no stranger is seated with it."""


@dataclass(eq=False)
class BrowserSeat:
    """One person's place, in a queue until it has a match."""

    name: str
    terms: TableSettings
    address: str
    invitation: str
    """The code that friends share; empty for someone who will play whoever comes."""
    seen: float
    browser: str
    """The same for all the seats that one browser takes."""
    match: "BrowserMatch | None" = None
    number: int = 0
    version: int = 0
    """Goes up whenever this seat has something new to see."""
    news: asyncio.Event = field(default_factory=asyncio.Event)
    first_turn: int = 0
    """Turns are numbered on through rematches, so that a move that arrives late can't count in the next match."""
    has_moved: bool = False
    successor: "BrowserSeat | None" = None
    """The seat that this person took to play the same people again."""
    friends: "list[BrowserSeat]" = field(default_factory=list)
    """While this seat waits: the others who have waited or played under its invitation."""
    page_is_hidden: bool = False
    has_left: bool = False
    has_new_invitation: bool = False
    """Whether this person has made another invitation since they last looked at this seat."""

    @property
    def shown_name(self) -> str:
        return self.name or (f"Player {self.number + 1}" if self.match else "A player")

    @property
    def latest(self) -> "BrowserSeat":
        """This person's seat after all the rematches that they have asked for."""
        seat = self
        while seat.successor:
            seat = seat.successor
        return seat

    @property
    def turn(self) -> int:
        return self.first_turn + (self.match.table.turn if self.match else 0)

    @property
    def is_away(self) -> bool:
        return self.page_is_hidden or clock.steady() - self.seen >= AWAY_SECONDS

    @property
    def finished(self) -> bool:
        return self.match is not None and (self.match.table.over or self.number not in self.match.table.present)

    def notify(self) -> None:
        self.version += 1
        self.news.set()
        self.news = asyncio.Event()


@dataclass(eq=False)
class BrowserMatch:
    table: Table
    seats: list[BrowserSeat]
    deadline: float = 0
    bot: HouseOpponent | None = None
    bot_is_thinking: bool = False

    @property
    def names(self) -> list[str]:
        people = [seat.shown_name for seat in self.seats]
        return [*people, self.bot.bot.name] if self.bot else people


class BrowserTables:
    def __init__(self) -> None:
        self._lobby = Lobby(self._is_present)
        self._seats: dict[str, BrowserSeat] = {}
        """By the hash of each one's token, oldest first."""

    def enter(self, token: str, name: str, terms: TableSettings, address: str, browser: str, invitation: str) -> None:
        """Seat the holder of a token, unless they are waiting or playing already."""
        if (earlier := self.find(token)) and not earlier.finished:
            return
        self._make_room(address)
        seat = BrowserSeat(name, terms, address, invitation, seen=clock.steady(), browser=browser)
        self._seats[hashed(token)] = seat
        if earlier and earlier.match:
            earlier.successor = seat
            seat.first_turn = earlier.turn + 1
            # The page may still be asking with the old seat's version, which the next line raises by one.
            seat.version = earlier.version + 2
            self._notify(earlier.match.seats)
        if terms.bot:
            self._begin([seat])
        else:
            if invitation:
                self._introduce(seat, earlier)
            self._lobby.join(seat, terms, invitation)
            self._notify(self.queue_of(seat))
            self._seat_queue(seat)

    def find(self, token: str) -> BrowserSeat | None:
        """The seat that a token holds, brought up to date."""
        seat = self._seats.get(hashed(token))
        if seat is None or clock.steady() - seat.seen > IDLE_SECONDS:
            return None
        seat.seen = clock.steady()
        if seat.match is None:
            self._seat_queue(seat)
        elif not seat.match.bot and seat.match.table.awaited and clock.steady() > seat.match.deadline:
            self._forfeit(seat.match, seat.match.table.awaited, "ran out of time")
        return seat

    def note_new_invitation(self, token: str) -> None:
        """Tell the friends at this person's other seats that they have made the invitation at this one."""
        host = self._seats[hashed(token)]
        for seat in self._seats.values():
            if seat.browser == host.browser and seat.invitation not in ("", host.invitation):
                seat.has_new_invitation = True
                self._notify(seat.match.seats if seat.match else seat.friends)

    def note_page(self, seat: BrowserSeat, hidden: bool) -> None:
        """Note whether a seat's open page is in sight, or behind another tab or app."""
        seat.page_is_hidden = hidden
        if not hidden:
            seat.has_new_invitation = False

    def host_of(self, invitation: str) -> BrowserSeat | None:
        """Someone who is still waiting under this invitation."""
        return next((s for s in self._lobby.waiting() if s.invitation and same(s.invitation, invitation)), None)

    def unused_invitation(self, browser: str, terms: TableSettings) -> str | None:
        """An open invitation to this match that this browser has made, and that nobody has taken up."""
        for seat in self._lobby.waiting():
            if seat.invitation and seat.browser == browser and seat.terms == terms and not seat.friends:
                return seat.invitation
        return None

    def queue_of(self, seat: BrowserSeat) -> list[BrowserSeat]:
        return self._lobby.queue(seat.terms, seat.invitation)

    def play(self, seat: BrowserSeat, move: str, turn: int) -> None:
        """`turn` is the one that the page shows, so that a double tap or a retry can't become the next throw."""
        if (match := seat.match) is None:
            raise InputError("the match has not begun")
        if turn != seat.turn:
            raise InputError("that round is over")
        match.table.play(seat.number, move)
        seat.has_moved = True
        if turn != seat.turn or match.table.facing:
            self._restart_clock(match)
        self._notify(match.seats)

    def leave(self, token: str) -> None:
        if seat := self._seats.pop(hashed(token), None):
            seat.has_left = True
            if seat.match:
                self._forfeit(seat.match, [seat.number], "left")
            else:
                self._lobby.leave(seat)
                self._notify(self.queue_of(seat))

    async def let_bot_move(self, seat: BrowserSeat) -> None:
        """If this seat plays a house bot, make the bot's moves, once the person has made any move that is due."""
        if (match := seat.match) is None or match.bot is None or match.bot_is_thinking:
            return
        table = match.table
        match.bot_is_thinking = True
        try:
            while BOT in table.awaited and (table.held(seat.number) or seat.number not in table.awaited):
                await match.bot.move(table)
                seat.notify()
        finally:
            match.bot_is_thinking = False

    def step_away(self, seat: BrowserSeat) -> None:
        """Note that a seat's page has closed. It may come back."""
        seat.seen = min(seat.seen, clock.steady() - AWAY_SECONDS)

    def _is_present(self, seat: BrowserSeat) -> bool:
        """A host may be away for longer, sending the invitation."""
        if seat.has_new_invitation:
            return False
        return clock.steady() - seat.seen < (IDLE_SECONDS if seat.invitation else AWAY_SECONDS)

    def _introduce(self, seat: BrowserSeat, earlier: BrowserSeat | None) -> None:
        """Let a newcomer and their friends hear of each other. Someone new takes the place of any who left."""
        queue = self.queue_of(seat)
        rivals = earlier.match.seats if earlier and earlier.match else []
        seat.friends = [*rivals, *queue]
        for other in queue:
            if not rivals:
                other.friends = [friend for friend in other.friends if not friend.latest.has_left]
            other.friends.append(seat)

    def _seat_queue(self, seat: BrowserSeat) -> None:
        if players := self._lobby.take_table(seat.terms, seat.invitation):
            self._begin(players)

    def _begin(self, seats: list[BrowserSeat]) -> None:
        terms = seats[0].terms
        bot = HouseOpponent(house_bot_for(terms.bot, terms.rules.game), terms.rules) if terms.bot else None
        match = BrowserMatch(Table(terms.rules, terms.players, SystemRandom()), seats, bot=bot)
        for number, seat in enumerate(seats):
            seat.match, seat.number = match, number
            seat.friends = []
        self._restart_clock(match)
        self._notify(seats)

    def _restart_clock(self, match: BrowserMatch) -> None:
        """Someone who has sent an invitation may still be in another app, so friends have longer for a first move."""
        awaited = [seat for seat in match.seats if seat.number in match.table.awaited]
        patient = any(seat.invitation and not seat.has_moved for seat in awaited)
        match.deadline = clock.steady() + (IDLE_SECONDS if patient else THINKING_SECONDS)

    def _forfeit(self, match: BrowserMatch, numbers: list[int], reason: str) -> None:
        """Take these players out of the match. If that brings a new turn, the rest get a fresh clock."""
        table = match.table
        awaited = table.awaited
        table.forfeit(numbers, reason)
        if table.awaited != [number for number in awaited if number not in numbers]:
            self._restart_clock(match)
        self._notify(match.seats)

    def _make_room(self, address: str) -> None:
        """Forget seats that have gone quiet, sooner if the server is full. Refuse a newcomer if it still is."""
        self._forget(lambda seat, quiet: quiet > IDLE_SECONDS)
        if self._is_full(address):
            self._forget(lambda seat, quiet: quiet > (POLL_SECONDS if seat.finished else THINKING_SECONDS))
        if self._is_full(address):
            raise TooMany("Too many people are playing just now. Try again in a minute.")

    def _is_full(self, address: str) -> bool:
        neighbours = sum(seat.address == address for seat in self._seats.values())
        return len(self._seats) >= MOST_SEATS or neighbours >= MOST_SEATS_AN_ADDRESS

    def _forget(self, is_stale: Callable[[BrowserSeat, float], bool]) -> None:
        now = clock.steady()
        for key in [key for key, seat in self._seats.items() if is_stale(seat, now - seat.seen)]:
            self._lobby.leave(self._seats.pop(key))

    def _notify(self, seats: list[BrowserSeat]) -> None:
        for seat in seats:
            seat.notify()
