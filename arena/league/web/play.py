"""People playing in the browser. A seat's token is in its address, so no cookie gives another site a way in."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated

from fastapi import APIRouter, Depends, FastAPI, Form, Request, Response
from fastapi.responses import JSONResponse

from arena.errors import InputError
from arena.games.catalogue import FORM_TITLES, VARIANTS
from arena.league.database import Refusal
from arena.league.tokens import new_token
from arena.league.web import responses
from arena.league.web.access import Text, TheLeague
from arena.league.web.play_bots import HouseBot, house_bots
from arena.league.web.play_state import view_of
from arena.league.web.play_tables import POLL_SECONDS, BrowserSeat, BrowserTables
from arena.play.table_settings import TableSettings, public_game, settings_for
from arena.play.typed_input import LONGEST_NAME, quoted, read_name
from arena.tournament.settings import configured

GAMES = {
    name: configured(public_game(keys["game"]), {key: keys.get(key) for key in ("blind", "heads")})
    for name, keys in ((name, VARIANTS.get(name, {"game": name})) for name in FORM_TITLES)
}
LENGTHS = (1, 3, 5, 7, 9)
TABLE_SIZES = range(2, 9)


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    app.state.tables = tables = BrowserTables()
    try:
        yield
    finally:
        await tables.bot_runner.close()


router = APIRouter(prefix="/play", lifespan=_lifespan)


async def _tables(request: Request) -> BrowserTables:
    tables: BrowserTables = request.app.state.tables
    return tables


TheTables = Annotated[BrowserTables, Depends(_tables)]


async def _seat(token: str, tables: TheTables) -> BrowserSeat:
    if (seat := tables.find(token)) is None:
        raise Refusal("This match has closed, or its address is not whole. Start another under Play.", 404)
    return seat


async def _host(invitation: str, tables: TheTables) -> BrowserSeat:
    if (host := tables.host_of(invitation)) is None:
        raise Refusal("Nobody is waiting under that invitation: the match has begun, or was given up.", 404)
    return host


MySeat = Annotated[BrowserSeat, Depends(_seat)]
Host = Annotated[BrowserSeat, Depends(_host)]
Whole = Annotated[int, Form()]


@router.get("")
async def choose(request: Request) -> Response:
    bots = await asyncio.to_thread(house_bots)
    offers = {"games": GAMES, "titles": FORM_TITLES, "bots": bots.values(), "lengths": LENGTHS, "sizes": TABLE_SIZES}
    return responses.page(request, "play.html", 200, longest=LONGEST_NAME, **offers)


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
    if game not in GAMES or best_of not in LENGTHS or players not in TABLE_SIZES:
        raise InputError("That match is not on offer here. Choose from the lists under Play.")
    if against not in ("bot", "friend", "anyone"):
        raise InputError(f"against should be bot, friend or anyone, not {quoted(against)}")
    terms = settings_for(GAMES[game], best_of, players=2 if against == "bot" else players)
    rival = await _house_bot(bot, terms) if against == "bot" else None
    return _seated(request, tables, name, terms, new_token() if against == "friend" else "", rival)


@router.get("/join/{invitation}")
async def invited(request: Request, host: Host) -> Response:
    """Looking takes no seat, since chat programs fetch the links that pass through them."""
    return responses.page(request, "play_join.html", host=host.name, terms=host.terms.title, longest=LONGEST_NAME)


@router.post("/join/{invitation}")
async def join(request: Request, tables: TheTables, host: Host, name: Text = "") -> Response:
    return _seated(request, tables, name, host.terms, host.invitation, None)


@router.get("/seat/{token}")
async def table(request: Request, league: TheLeague, token: str, seat: MySeat) -> Response:
    game = seat.terms.rules.game
    link = seat.invitation and f"{league.server_options.address}/play/join/{seat.invitation}"
    here = f"/play/seat/{token}"
    return responses.page(request, "play_table.html", here=here, game=game, terms=seat.terms.title, invitation=link)


@router.get("/seat/{token}/state")
async def state(request: Request, tables: TheTables, seat: MySeat, after: int = -1) -> Response:
    """Answers once there is something newer than the version `after`, or else in a few seconds."""
    await request.body()
    if seat.version == after:
        news, hung_up = asyncio.ensure_future(seat.news.wait()), asyncio.ensure_future(request.receive())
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
    tables.leave(token)
    return _seated(request, tables, seat.name, seat.terms, seat.invitation, seat.match.bot if seat.match else None)


async def _house_bot(name: str, terms: TableSettings) -> HouseBot:
    game = terms.rules.game
    able = {bot.name: bot for bot in (await asyncio.to_thread(house_bots)).values() if bot.plays(game)}
    if name not in able:
        raise InputError(f"{quoted(name)} is not a house bot that plays {game.name}; choose from {', '.join(able)}")
    return able[name]


def _seated(
    request: Request, tables: BrowserTables, name: str, terms: TableSettings, invitation: str, bot: HouseBot | None
) -> Response:
    address = request.client.host if request.client else ""
    return responses.redirect(f"/play/seat/{tables.enter(read_name(name), terms, address, invitation, bot)}")
