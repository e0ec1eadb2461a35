"""The web application: its routes, behind its guards, with every refusal explained."""

import mimetypes
import sqlite3
from urllib.parse import quote

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from arena.errors import ArenaError, InputError, described
from arena.league.cache import Cache
from arena.league.league import League
from arena.league.web import api, responses
from arena.league.web.organiser import (
    assignment,
    download,
    gradebook,
    league_settings,
    marks,
    night_files,
    one_student,
    roster,
    tonight,
)
from arena.league.web.organiser.results_work import ResultsWork
from arena.league.web.play import routes
from arena.league.web.play.tables import BrowserTables
from arena.league.web.public import help_page, pages, practice
from arena.league.web.repeated_forms import RepeatedForms
from arena.league.web.request_guards import Guards
from arena.league.web.student import editor_library, forgetting, own_page

ROUTERS = (
    pages.router,
    help_page.router,
    practice.router,
    own_page.router,
    forgetting.router,
    editor_library.router,
    api.router,
    tonight.entrance,
    tonight.router,
    assignment.router,
    league_settings.router,
    marks.router,  # before night_files, which takes any other name under a night for a file
    gradebook.router,
    night_files.router,
    download.router,
    roster.router,
    one_student.router,
)


def build(league: League) -> FastAPI:
    # Windows takes these types from its registry, where other programs leave wrong ones.
    for suffix, kind_of_file in {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}.items():
        mimetypes.add_type(kind_of_file, suffix)
    app = FastAPI(openapi_url=None)
    app.state.league = league
    app.state.codemirror = editor_library.fetch_meanwhile()
    app.state.shared = pages.PageCache()
    app.state.tables = BrowserTables()
    app.state.links = roster.RecentLinks()
    app.state.waiting_uploads = Cache(roster.SECONDS_KEPT)
    app.state.results_work = ResultsWork()
    for router in (*ROUTERS, routes.router):
        app.include_router(router)
    # The report's folder has the replay player, and the browser's the editor.
    app.mount(
        "/static",
        StaticFiles(packages=[(__package__, "static"), ("arena.report", "static"), ("arena.browser", "static")]),
    )
    for kind in (InputError, ArenaError, HTTPException, RequestValidationError, sqlite3.Error, OSError):
        app.add_exception_handler(kind, _explain)
    app.add_middleware(RepeatedForms)
    app.add_middleware(Guards, league=league)
    return app


async def _explain(request: Request, error: Exception) -> Response:
    match error:
        case InputError():
            return responses.problem(request, str(error), responses.status_of(error))
        case HTTPException(status_code=405) if request.method == "GET" and "/api/" not in request.url.path:
            # A form's address, from a bookmark or the history, leads to the page that the form was on.
            return responses.redirect(quote("/" + request.url.path.rpartition("/")[0].lstrip("/")))
        case HTTPException():
            message = "There is no such page." if error.status_code == 404 else str(error.detail)
            return responses.problem(request, message, error.status_code)
        case RequestValidationError() if "/api/" not in request.url.path:
            message = "Your choice did not arrive whole. Reload the page and choose again."
            return responses.problem(request, message, 400)
        case RequestValidationError():
            first = error.errors()[0]
            field = next((str(step) for step in reversed(first["loc"]) if isinstance(step, str)), "request")
            return responses.problem(request, f"{field}: {first['msg']}", 400)
    return responses.problem(request, f"The server could not do that: {described(error)}", 503)
