"""The pages that anyone may see: the home page, the projector, replays and the season.

The routes that every viewer polls are async, because they are quicker in the event loop than in a thread.
"""

import asyncio
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse
from markupsafe import Markup

from arena.league import tasks
from arena.league.league import League
from arena.league.nights import Night, State
from arena.league.supervisor import BackgroundTask
from arena.league.web import responses
from arena.league.web.access import Number, TheLeague
from arena.season.web_rows import web_rows

router = APIRouter()


@dataclass
class PageCache:
    """What is costly to make, and the same for every viewer, beside what it was made from."""

    boards: dict[int, tuple[object, str]] = field(default_factory=dict)
    season: tuple[object, Any] = (None, None)
    season_lock: asyncio.Lock = field(default_factory=asyncio.Lock)


@router.get("/")
def home(request: Request, league: TheLeague) -> Response:
    joining, tcp_port = league.people.policy.join_code is not None, league.server_options.tcp_port
    return responses.page(request, "home.html", nights=league.nights.all(), joining=joining, tcp_port=tcp_port)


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
    return responses.page(request, "replay.html", night=league.nights.numbered(number))


@router.get("/season")
async def season(request: Request, league: TheLeague) -> Response:
    shared: PageCache = request.app.state.shared
    nights = [night for night in league.nights.all() if night.state == State.FINISHED and night.folder.is_dir()]
    best, folders = league.people.policy.best_nights, {str(night.number): night.folder for night in nights}
    async with shared.season_lock:
        if folders and shared.season[0] != (folders, best):
            work = partial(tasks.season, folders, best)
            shared.season = (folders, best), await run_in_threadpool(lambda: BackgroundTask(work).result())
    standings, history = shared.season[1] if folders else ([], [])
    rows = web_rows(standings, history, league.shown_names())
    return await run_in_threadpool(responses.page, request, "season.html", nights=nights, rows=rows, best=best)


def _projector(request: Request, league: League, night: Night, source: str) -> Response:
    return responses.page(
        request, "projector.html", night=night, source=source, board=Markup(_board(request, league, night))
    )


def _board(request: Request, league: League, night: Night) -> str:
    """The join code is on the organiser's own screen only, or anyone on the network could read it."""
    told, boards = league.public_night(night), request.app.state.shared.boards
    if not night.frozen and request.state.organiser:
        invitation = {"code": league.people.policy.join_code, "address": league.server_options.address}
        return responses.render("board.html", night=told, **invitation)
    if night.number not in boards or boards[night.number][0] is not told:
        boards[night.number] = told, responses.render("board.html", night=told, code=None)
    return str(boards[night.number][1])
