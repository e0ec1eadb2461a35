"""People playing in the browser. A seat's token is in its address, so no cookie gives another site a way in.

The token is made from a browser's cookie and what it asked for, so asking again leads to the same seat.
Each invitation has seats of its own.
"""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response
from fastapi.responses import JSONResponse

from arena.errors import InputError
from arena.games.catalogue import FORM_TITLES
from arena.games.typed_input import LONGEST_NAME, read_name
from arena.league.people.tokens import derived, new_token
from arena.league.refusals import NotFound
from arena.league.web import responses
from arena.league.web.access import Text, TheLeague
from arena.league.web.play.seat_state import view_of
from arena.league.web.play.tables import POLL_SECONDS, BrowserSeat, BrowserTables
from arena.play.house_bots import house_bots
from arena.play.table_settings import TableSettings, public_game, settings_for

GAMES = {name: public_game(name) for name in FORM_TITLES}
LENGTHS = (1, 3, 5, 7, 9)
TABLE_SIZES = range(2, 9)
_RIVALS = ("bot", "friend", "anyone")
_COOKIE = "player"

router = APIRouter(prefix="/play")


async def _tables(request: Request) -> BrowserTables:
    tables: BrowserTables = request.app.state.tables
    return tables


TheTables = Annotated[BrowserTables, Depends(_tables)]


async def _seat(token: str, tables: TheTables) -> BrowserSeat:
    if (seat := tables.find(token)) is None:
        raise NotFound("This match has closed, or its address is not whole. Start another under Play.")
    return seat


def _host(invitation: str, tables: BrowserTables) -> BrowserSeat:
    if (host := tables.host_of(invitation)) is None:
        raise NotFound(
            "Nobody is waiting under that invitation: the match has begun, or was given up. Ask for a new link."
        )
    return host


MySeat = Annotated[BrowserSeat, Depends(_seat)]
Whole = Annotated[int, Form()]


@router.get("")
async def choose(request: Request) -> Response:
    bots = await asyncio.to_thread(house_bots)
    offers = {"games": GAMES, "titles": FORM_TITLES, "bots": bots.values(), "lengths": LENGTHS, "sizes": TABLE_SIZES}
    return _with_cookie(request, responses.page(request, "play.html", 200, longest=LONGEST_NAME, **offers))


@router.post("")
async def start(
    request: Request,
    tables: TheTables,
    against: Text,
    game: Text = "rpsls",
    best_of: Whole = 3,
    players: Whole = 2,
    bot: Text = "",
    name: Text = "",
) -> Response:
    if game not in GAMES or best_of not in LENGTHS or players not in TABLE_SIZES or against not in _RIVALS:
        raise InputError("That match is not on offer here. Choose from the lists under Play.")
    rival = bot if against == "bot" else ""
    if against == "bot":
        await _check_bot(bot, game)
    elif players > GAMES[game].most_players:
        raise InputError("That game is for two players. Choose 2 under Players, or choose another game.")
    terms = settings_for(GAMES[game], best_of, players=2 if rival else players, bot=rival)
    if against == "friend":
        return _invite(request, tables, name, terms)
    token = _token(request, f"{against} {game} {best_of} {terms.players} {rival}")
    return _seated(request, tables, token, name, terms, invitation="")


@router.get("/join/{invitation}")
async def invited(request: Request, tables: TheTables, invitation: str) -> Response:
    """Looking takes no seat, since chat programs fetch the links that pass through them."""
    host_token = _host_token(request, invitation)
    if tables.find(host_token):
        return responses.page(request, "play_own_invitation.html", seat=f"/play/seat/{host_token}")
    token = _token(request, invitation)
    if tables.find(token):
        return responses.redirect(f"/play/seat/{token}")
    host = _host(invitation, tables)
    page = responses.page(request, "play_join.html", host=host.name, terms=host.terms.plain_title, longest=LONGEST_NAME)
    return _with_cookie(request, page)


@router.post("/join/{invitation}")
async def join(request: Request, tables: TheTables, invitation: str, name: Text = "") -> Response:
    if tables.find(_host_token(request, invitation)):
        return responses.redirect(f"/play/join/{invitation}")
    token = _token(request, invitation)
    # Someone who presses twice has a seat already, and by then the host may no longer be waiting.
    seat = tables.find(token) or _host(invitation, tables)
    return _seated(request, tables, token, name, seat.terms, invitation)


@router.get("/seat/{token}")
async def table(request: Request, league: TheLeague, token: str, seat: MySeat) -> Response:
    game = seat.terms.rules.game
    link = seat.invitation and f"{league.server_options.address}/play/join/{seat.invitation}"
    here = f"/play/seat/{token}"
    return responses.page(
        request, "play_table.html", here=here, game=game, terms=seat.terms.plain_title, invitation=link
    )


@router.get("/seat/{token}/state")
async def state(request: Request, tables: TheTables, seat: MySeat, after: int = -1, hidden: bool = False) -> Response:
    """Answers once there is something newer than the version `after`, or else in a few seconds."""
    await request.body()
    tables.note_page(seat, hidden)
    if seat.version == after:
        news = asyncio.ensure_future(seat.news.wait())
        hung_up = asyncio.ensure_future(request.receive())
        try:
            await asyncio.wait([news, hung_up], timeout=POLL_SECONDS, return_when=asyncio.FIRST_COMPLETED)
            if hung_up.done():
                tables.step_away(seat)
        finally:
            news.cancel()
            hung_up.cancel()
    await tables.let_bot_move(seat)
    return JSONResponse(view_of(seat, tables))


@router.post("/seat/{token}/move")
async def move(tables: TheTables, seat: MySeat, move: Text, turn: Whole) -> Response:
    tables.play(seat, move, turn)
    await tables.let_bot_move(seat)
    return JSONResponse(view_of(seat, tables))


@router.post("/seat/{token}/leave")
async def leave(tables: TheTables, token: str, seat: MySeat) -> Response:
    tables.leave(token)
    return responses.redirect("/play")


@router.post("/seat/{token}/again")
async def again(request: Request, tables: TheTables, token: str, seat: MySeat) -> Response:
    """The same terms and the same bot; friends who all ask meet again."""
    return _seated(request, tables, token, seat.name, seat.terms, seat.invitation)


async def _check_bot(name: str, game: str) -> None:
    bot = (await asyncio.to_thread(house_bots)).get(name)
    if bot is None or not bot.plays(GAMES[game]):
        raise InputError("That bot does not play that game. Choose another under House bot.")


def _with_cookie(request: Request, response: Response) -> Response:
    if _COOKIE not in request.cookies:
        response.set_cookie(_COOKIE, new_token(), path="/play", httponly=True, samesite="lax")
    return response


def _token(request: Request, wish: str) -> str:
    """A seat's token, which is the same whenever this browser asks for the same match."""
    return derived(request.cookies.get(_COOKIE) or new_token(), wish)


def _host_token(request: Request, invitation: str) -> str:
    """The token of the seat that this browser has if it made the invitation."""
    return _token(request, f"host {invitation}")


def _browser(request: Request) -> str:
    return _token(request, "browser")


def _invite(request: Request, tables: BrowserTables, name: str, terms: TableSettings) -> Response:
    """Someone who presses twice keeps their link, which they may have sent already."""
    invitation = tables.unused_invitation(_browser(request), terms) or new_token()
    token = _host_token(request, invitation)
    response = _seated(request, tables, token, name, terms, invitation)
    tables.note_new_invitation(token)
    return response


def _seated(
    request: Request, tables: BrowserTables, token: str, name: str, terms: TableSettings, invitation: str
) -> Response:
    address = request.client.host if request.client else ""
    tables.enter(token, read_name(name), terms, address, _browser(request), invitation)
    return responses.redirect(f"/play/seat/{token}")
