"""All that one seat's page is told. It holds no move that is still hidden, but for the seat's own."""

from typing import Any

from arena.games import Game
from arena.league import clock
from arena.league.web.play.tables import BrowserMatch, BrowserSeat, BrowserTables
from arena.play.table import Forfeit, Reveal, Table


def view_of(seat: BrowserSeat, tables: BrowserTables) -> dict[str, Any]:
    view: dict[str, Any] = {"version": seat.version, "title": seat.terms.plain_title, "size": seat.terms.players}
    view["absent"] = _absent(seat)
    if seat.match is None:
        queue = tables.queue_of(seat)
        away = sum(other.is_away for other in queue if other is not seat)
        return view | {"stage": "waiting", "here": len(queue), "away": away}
    asking = [other.number for other in seat.match.seats if _wants_a_rematch(other, tables)]
    view |= {"turn": seat.turn, "rematch": asking}
    return view | _match(seat.match, seat.number, seat.finished, clock.steady())


def _absent(seat: BrowserSeat) -> list[dict[str, Any]]:
    """The people whom this seat may be waiting for in vain, and why."""
    others = seat.match.seats if seat.match else seat.friends
    # Someone who has asked for a rematch has two seats, and the first has the name by which they are known.
    by_latest_seat: dict[BrowserSeat, BrowserSeat] = {}
    for other in others:
        by_latest_seat.setdefault(other.latest, other)
    return [
        {"name": other.shown_name, "seat": other.number if seat.match else None, "why": why}
        for latest, other in by_latest_seat.items()
        if seat not in (latest, other) and (why := _why_absent(latest))
    ]


def _why_absent(seat: BrowserSeat) -> str | None:
    if seat.has_new_invitation:
        return "new_invitation"
    if seat.has_left:
        return "left"
    return "away" if seat.is_away else None


def _wants_a_rematch(seat: BrowserSeat, tables: BrowserTables) -> bool:
    """Whether this person has taken a new seat, and is still waiting in it."""
    return seat.successor is not None and seat.successor in tables.queue_of(seat.successor)


def _match(match: BrowserMatch, number: int, done: bool, now: float) -> dict[str, Any]:
    table, names = match.table, match.names
    last = next((event for event in reversed(table.events) if isinstance(event, Reveal)), None)
    return {
        "stage": _stage(table, number, done),
        "verdict": table.verdict(number) if done else None,
        "secrets": table.secrets,
        "seat": number,
        "seconds": None if match.bot or done else max(0, round(match.deadline - now)),
        "held": table.held(number),
        "facing": table.facing,
        "players": [
            {"name": name, "wins": table.wins[other], "awaited": other in table.awaited, "in": other in table.present}
            for other, name in enumerate(names)
        ],
        "contenders": table.contenders,
        "last": last and _reveal(table.rules.game, last, number),
        "won_by_forfeit": last and _won_by_forfeit(table, last),
        "forfeits": [{"seat": e.seat, "reason": e.reason} for e in table.events if isinstance(e, Forfeit)],
    }


def _won_by_forfeit(table: Table, last: Reveal) -> int | None:
    """The seat that has won a round since the last reveal, because the others in its tie are out."""
    return next((seat for seat, wins in enumerate(table.wins) if wins > last.wins[seat]), None)


def _stage(table: Table, number: int, done: bool) -> str:
    if done:
        return "over"
    return "move" if number in table.awaited else "wait"


def _reveal(game: Game, reveal: Reveal, number: int) -> dict[str, Any]:
    a, b = (move or "" for move in reveal.moves[:2])
    return {
        "moves": reveal.moves,
        "leaders": reveal.leaders,
        "verdict": reveal.verdict(number),
        # The page draws the deal, so the story need not spell it out.
        "stories": [game.tell_briefly(a, b, reveal.deal)] if reveal.deal else reveal.stories,
        "deal": reveal.deal[-52:],
        "deal_parts": game.split_deal(a, b, reveal.deal),
    }
