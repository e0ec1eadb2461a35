"""Making a shared computer forget a student, and letting them back in on it.

The private link stays in the browser's history, and must go on working elsewhere. So the browser gets a cookie that
makes the server refuse that link from it, until the link is pasted in whole.
"""

from fastapi import APIRouter, Request, Response

from arena.league.people import tokens
from arena.league.refusals import Forbidden
from arena.league.web import responses
from arena.league.web.access import Me, Text, TheLeague, forgetting_cookie

router = APIRouter()


@router.get("/s/{token}/forget")
def offer_the_link(request: Request, league: TheLeague, me: Me, token: str) -> Response:
    base = f"/s/{token}"
    return responses.page(request, "forget.html", base=base, link=league.server_options.address + base)


@router.post("/s/{token}/forget")
def forget(request: Request, league: TheLeague, me: Me, token: str) -> Response:
    response = responses.redirect("/")
    response.delete_cookie(responses.student_cookie(league.id))
    return responses.remember(request, response, forgetting_cookie(token), "1")


@router.get("/forgotten")
def forgotten(request: Request) -> Response:
    return responses.page(request, "forgotten.html")


@router.post("/forgotten")
def come_back(league: TheLeague, link: Text = "") -> Response:
    _, token = tokens.read_link(link) or ("", "")
    if league.people.holder_of(token) is None:
        raise Forbidden("That isn't a private link that works. Paste all of it, or ask the organiser for a new one.")
    response = responses.redirect(f"/s/{token}")
    response.delete_cookie(forgetting_cookie(token))
    return response
