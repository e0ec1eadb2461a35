"""The pages that anyone may see: the home page, the projector, replays and the season.

The routes that every viewer polls are async, because they are quicker in the event loop than in a thread.
"""

import asyncio
from dataclasses import dataclass, field
from functools import partial

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse
from markupsafe import Markup

from arena.league.league import League
from arena.league.nights.store import Night, State
from arena.league.server import tasks
from arena.league.server.background_task import BackgroundTask
from arena.league.web import responses, stamps
from arena.league.web.access import Number, TheLeague, remembered_student
from arena.seasons.page_rows import PageRow, with_public_names

router = APIRouter()


@dataclass
class PageCache:
    """What is costly to make, and the same for every viewer, beside what it was made from."""

    boards: dict[int, tuple[object, str]] = field(default_factory=dict)
    season_rows: list[PageRow] = field(default_factory=list)
    season_made_from: object = None
    season_lock: asyncio.Lock = field(default_factory=asyncio.Lock)


@router.get("/")
def home(request: Request, league: TheLeague, code: str = "") -> Response:
    """The projector's QR code fills in `code`."""
    return responses.page(
        request,
        "home.html",
        nights=league.nights.all(),
        policy=league.people.policy,
        typed={"code": code},
        known=remembered_student(request, league),
        tcp_port=league.server_options.tcp_port,
    )


@router.get("/stamp")
async def stamp(league: TheLeague, of: str = "") -> Response:
    return HTMLResponse(responses.render("stamp.html", value=stamps.stamp(league, of.split())))


@router.get("/projector")
def projector(request: Request, league: TheLeague) -> Response:
    return _projector(request, league, league.nights.current(), "/projector/board")


@router.get("/projector/board")
async def current_board(request: Request, league: TheLeague) -> Response:
    return HTMLResponse(_board(request, league, league.nights.current()))


@router.get("/nights/{number}")
def night(request: Request, league: TheLeague, number: Number) -> Response:
    return _projector(request, league, league.nights.numbered(number), f"/nights/{number}/board")


@router.get("/nights/{number}/board")
async def board(request: Request, league: TheLeague, number: Number) -> Response:
    return HTMLResponse(_board(request, league, league.nights.numbered(number)))


@router.get("/nights/{number}/replay")
def replay(request: Request, league: TheLeague, number: Number) -> Response:
    title = league.nights.numbered(number).name
    source = f"/api/v1/nights/{number}/replay"
    return responses.page(request, "replay.html", title=title, home=f"/nights/{number}", source=source)


@router.get("/season")
async def season(request: Request, league: TheLeague) -> Response:
    shared: PageCache = request.app.state.shared
    async with shared.season_lock:
        return await run_in_threadpool(_season_page, request, league, shared)


def _season_page(request: Request, league: League, shared: PageCache) -> Response:
    finished = [night for night in league.nights.all() if night.state == State.FINISHED]
    wanted = [night for night in finished if night.in_season and not league.results.damage(night)]
    rows = _season_rows(league, wanted, shared) if wanted else []
    read = {cell.night for row in rows for cell in row.nights}
    return responses.page(
        request,
        "season.html",
        links=[(night.name, f"/nights/{night.number}") for night in finished if str(night.number) in read],
        left_out=[night for night in finished if str(night.number) not in read],
        rows=with_public_names(rows, league.public.names()),
        best=league.people.policy.best_nights,
    )


def _season_rows(league: League, nights: list[Night], shared: PageCache) -> list[PageRow]:
    """They are worked out again only when a night, or the number of nights that count, has changed."""
    best = league.people.policy.best_nights
    made_from = [night.freeze_key for night in nights], best
    if shared.season_made_from != made_from:
        numbers = {name: student.number for student in league.people.everyone() for name in student.bot_names}
        folders = {str(night.number): night.folder for night in nights}
        shared.season_rows = BackgroundTask(partial(tasks.season, folders, best, numbers)).result()
        shared.season_made_from = made_from
    return shared.season_rows


def _projector(request: Request, league: League, night: Night, source: str) -> Response:
    board = Markup(_board(request, league, night))
    return responses.page(request, "projector.html", night=night, source=source, board=board)


def _board(request: Request, league: League, night: Night) -> str:
    """The join code is on the organiser's own screen only, or anyone on the network could read it."""
    names_stamp = stamps.stamp(league, ["names"])
    public = league.public.night(night)
    address = league.server_options.address
    render = partial(responses.render, "board.html", night=public, address=address, names_stamp=names_stamp)
    if request.state.organiser and not night.frozen:
        return render(code=league.people.policy.join_code)
    shared: PageCache = request.app.state.shared
    made_from, board = shared.boards.get(night.number, (None, ""))
    if made_from != (public, names_stamp):
        board = render(code=None)
    shared.boards[night.number] = (public, names_stamp), board
    return board
