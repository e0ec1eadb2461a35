"""Who is asking. A student shows a token in the address or a header; the organiser, in a cookie.

The organiser's screen is often the projector's, so their token must not stay in the address bar.
"""

import re
from typing import Annotated

from fastapi import Depends, Form, Path, Query, Request

from arena.league.league import League
from arena.league.people import tokens
from arena.league.people.students import Student
from arena.league.refusals import Forbidden
from arena.league.web import responses
from arena.league.web.organiser.forms import Sent

_LINK = re.compile(r"/s/([^/]*)")
_PRIVATE = re.compile(r"/(s|organiser|api/v1/(me|versions))(/|$)")


def cookie_name(league: League) -> str:
    """Cookies ignore ports, so two leagues on one machine need a name each."""
    return f"organiser-{league.id}"


def find_student(request: Request, league: League) -> Student | None:
    """The student whose token is in the address or, for the API, in the header."""
    if link := _LINK.match(request.scope["path"]):
        return league.people.holder_of(link[1])
    kind, _, token = request.headers.get("authorization", "").partition(" ")
    return league.people.holder_of(token.strip()) if kind.lower() == "bearer" else None


def find_organiser(request: Request, league: League) -> str | None:
    """The organiser's token, if this is their browser."""
    token = request.cookies.get(cookie_name(league))
    return token if token and league.people.is_organiser(token) else None


def remembered_student(request: Request, league: League) -> tuple[Student, str] | None:
    """The student whose link this browser last opened. The cookie only leads to that link, and no form accepts it."""
    token = request.cookies.get(responses.student_cookie(league.id), "")
    student = league.people.holder_of(token) if token and forgetting_cookie(token) not in request.cookies else None
    return (student, token) if student else None


def forgetting_cookie(token: str) -> str:
    """The name of the cookie by which a browser refuses a link that is still in its history."""
    return f"forgot-{tokens.hashed(token)[:16]}"


def is_forgotten_here(request: Request) -> bool:
    link = _LINK.match(request.scope["path"])
    return link is not None and forgetting_cookie(link[1]) in request.cookies


def is_private(request: Request) -> bool:
    return bool(_PRIVATE.match(request.scope["path"]))


def refusal_for(request: Request) -> str:
    if request.scope["path"].startswith("/organiser"):
        return "This is for the organiser, and this browser is signed out. Open the link that `arena serve` printed."
    return "That private link isn't valid: it has been replaced, or is not whole. Ask the organiser for a new one."


async def _league(request: Request) -> League:
    league: League = request.app.state.league
    return league


async def _student(request: Request) -> Student:
    student: Student | None = request.state.student
    if student is None:
        raise Forbidden(refusal_for(request))
    return student


async def organiser_only(request: Request, form: Sent) -> None:
    if (token := request.state.organiser) is None:
        raise Forbidden(refusal_for(request))
    if request.method == "POST" and not tokens.same(form.text("key"), tokens.form_key(token)):
        raise Forbidden("That form is out of date, or came from another site. Reload the page and try again.")


TheLeague = Annotated[League, Depends(_league)]
Me = Annotated[Student, Depends(_student)]
Text = Annotated[str, Form()]
Flag = Annotated[bool, Form()]
Repetition = Annotated[int, Query(ge=0, lt=10**6)]
Number = Annotated[int, Path(ge=0, lt=1 << 31)]
