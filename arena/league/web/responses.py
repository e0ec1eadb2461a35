"""Turning templates into responses. Every value in a page is escaped."""

import secrets
import time
from functools import cache, lru_cache, partial
from typing import Any
from urllib.parse import quote

import jinja2
import segno
from fastapi import Request
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from markupsafe import Markup
from pydantic_core import to_json

from arena.errors import InputError
from arena.league.people import tokens
from arena.league.refusals import Forbidden, NoSandbox, NotFound, Refusal, TooLarge, TooMany
from arena.league.web import repeated_forms, stamps
from arena.report.templating import environment
from arena.text import duration, printable

_COOKIE_SECONDS = 180 * 24 * 3600
_STATUSES: dict[type[InputError], int] = {
    Forbidden: 403,
    NotFound: 404,
    Refusal: 409,
    TooLarge: 413,
    TooMany: 429,
    NoSandbox: 503,
}


def render(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(values)


CONTENT_SECURITY_POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"


def page_with_the_editor(request: Request, template: str, status: int, **values: Any) -> HTMLResponse:
    """CodeMirror adds styles of its own, which carry the page's `nonce`."""
    nonce = secrets.token_urlsafe()
    response = page(request, template, status, nonce=nonce, **values)
    response.headers["Content-Security-Policy"] = f"{CONTENT_SECURITY_POLICY}; style-src 'self' 'nonce-{nonce}'"
    return response


def page(request: Request, template: str, status: int = 200, **values: Any) -> HTMLResponse:
    """`key` is set only for the organiser, whose forms must send it back."""
    token = getattr(request.state, "organiser", None)
    league = request.app.state.league
    shared = {
        "key": token and tokens.form_key(token),
        "remembered": student_cookie(league.id) in request.cookies,
        "stamp": partial(stamps.stamp, league),
        "path": request.url.path,
    }
    return HTMLResponse(render(template, **shared | values), status)


def student_cookie(league_id: str) -> str:
    return f"student-{league_id}"


def remember(request: Request, response: Response, cookie: str, token: str) -> Response:
    secure = request.app.state.league.server_options.address.startswith("https:")
    response.set_cookie(cookie, token, _COOKIE_SECONDS, secure=secure, httponly=True, samesite="lax")
    return response


def status_of(error: InputError) -> int:
    return _STATUSES.get(type(error), 400)


def wants_json(request: Request) -> bool:
    return request.scope["path"].startswith("/api/") or "application/json" in request.headers.get("accept", "")


def problem(request: Request, message: str, status: int) -> Response:
    """JSON for the API and for a page's JavaScript, and a page for people."""
    headers = {"Retry-After": "5"} if status == 429 else {}
    if wants_json(request):
        return JSONResponse({"error": printable(message)}, status, headers)
    response = page(request, "problem.html", status, message=printable(message))
    response.headers.update(headers)
    return response


def as_json(record: object, status: int = 200) -> Response:
    """A dataclass, or a dict or list that holds some, with its fields' names as keys."""
    return Response(to_json(record), status, media_type="application/json")


def redirect(address: str) -> RedirectResponse:
    return RedirectResponse(address, 303)


def download(content: bytes, filename: str) -> Response:
    """Bytes that a browser saves, and never shows or runs."""
    return Response(content, media_type="application/octet-stream", headers=saved_as(filename))


def saved_as(filename: str) -> dict[str, str]:
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(filename, safe='', errors='replace')}"}


@cache
def _templates() -> jinja2.Environment:
    templates = environment("arena.league.web", when=_when, lasting=duration, qr_code=_qr_code)
    templates.globals["new_once"] = repeated_forms.new_field
    return templates


@lru_cache(4)
def _qr_code(address: str) -> Markup:
    return Markup(segno.make_qr(address).svg_inline(light="#fff", omitsize=True, svgclass="qr", title=address))


def _when(seconds: float, form: str = "%a %d %b %Y, %H:%M") -> str:
    return time.strftime(form, time.localtime(seconds))
