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
from arena.league.web import night_files, responses
from arena.league.web.access import Number, TheLeague, remembered_student
from arena.season.web_rows import web_rows

router = APIRouter()


@dataclass
class PageCache:
    """What is costly to make, and the same for every viewer, beside what it was made from."""

    boards: dict[int, tuple[object, str]] = field(default_factory=dict)
    season: tuple[object, Any] = (None, None)
    season_lock: asyncio.Lock = field(default_factory=asyncio.Lock)


@router.get("/")
def home(request: Request, league: TheLeague, code: str = "") -> Response:
    """The projector's QR code fills in `code`."""
    values = {"nights": league.nights.all(), "policy": league.people.policy, "typed": {"code": code}}
    known, tcp_port = remembered_student(request, league), league.server_options.tcp_port
    return responses.page(request, "home.html", 200, known=known, tcp_port=tcp_port, **values)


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
    title, source = league.nights.numbered(number).name, f"/api/v1/nights/{number}/replay"
    return responses.page(request, "replay.html", title=title, home=f"/nights/{number}", source=source)


@router.get("/season")
async def season(request: Request, league: TheLeague) -> Response:
    shared: PageCache = request.app.state.shared
    async with shared.season_lock:
        return await run_in_threadpool(_season_page, request, league, shared)


def _season_page(request: Request, league: League, shared: PageCache) -> Response:
    finished, best = (
        [night for night in league.nights.all() if night.state == State.FINISHED],
        league.people.policy.best_nights,
    )
    counted = [night for night in finished if night.in_season and not league.damage(night)]
    ids = {student.bot: student.student_id for student in league.people.everyone()}
    made_from = [(n.number, n.freezes) for n in counted], best, ids
    if counted and shared.season[0] != made_from:
        for night in counted:
            night_files.correct_ids(league, night)
        work = partial(tasks.season, {str(night.number): night.folder for night in counted}, best)
        shared.season = made_from, BackgroundTask(work).result()
    standings, history = shared.season[1] if counted else ([], [])
    read = {row["night"] for row in history}
    nights = [night for night in counted if str(night.number) in read]
    rows, left_out = web_rows(standings, history, league.shown_names()), [n for n in finished if n not in nights]
    return responses.page(request, "season.html", nights=nights, left_out=left_out, rows=rows, best=best)


def _projector(request: Request, league: League, night: Night, source: str) -> Response:
    return responses.page(
        request, "projector.html", night=night, source=source, board=Markup(_board(request, league, night))
    )


def _board(request: Request, league: League, night: Night) -> str:
    """The join code is on the organiser's own screen only, or anyone on the network could read it."""
    told, boards, address = league.public_night(night), request.app.state.shared.boards, league.server_options.address
    if not night.frozen and request.state.organiser:
        return responses.render("board.html", night=told, code=league.people.policy.join_code, address=address)
    if night.number not in boards or boards[night.number][0] is not told:
        boards[night.number] = told, responses.render("board.html", night=told, code=None, address=address)
    return str(boards[night.number][1])
