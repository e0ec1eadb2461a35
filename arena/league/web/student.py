"""Joining, and a student's private page."""

from contextlib import suppress

from fastapi import APIRouter, Request, Response, UploadFile

from arena.entrants import starter
from arena.errors import InputError
from arena.league.league import League
from arena.league.night_rules import rules_of
from arena.league.people import Student
from arena.league.refusals import Forbidden, NotFound
from arena.league.replays import NO_REPLAY
from arena.league.web import responses
from arena.league.web.access import Me, Number, Text, TheLeague, remembered_student
from arena.league.web.student_news import news_of, past_nights, practice_details
from arena.text import decode

router = APIRouter()

_LONGEST_IN_THE_EDITOR = 200_000


@router.post("/join")
def join(request: Request, league: TheLeague, code: Text = "", name: Text = "", student_id: Text = "") -> Response:
    known = remembered_student(request, league)
    if known and (known[0].name.split(), known[0].student_id.split()) == (name.split(), student_id.split()):
        return responses.redirect(f"/s/{known[1]}")
    try:
        _, token = league.people.join(code, name, student_id)
    except InputError as error:
        typed = {"code": code, "name": name, "student_id": student_id}
        return responses.page(request, "join.html", responses.status_of(error), error=error, typed=typed)
    return responses.remember(request, responses.redirect(f"/s/{token}"), responses.student_cookie(league.id), token)


@router.get("/me")
def remembered_page(request: Request, league: TheLeague) -> Response:
    if known := remembered_student(request, league):
        return responses.redirect(f"/s/{known[1]}")
    raise Forbidden("This browser holds no private link that still works. Open yours, or ask the organiser.")


@router.post("/s/{token}/forget")
def forget(league: TheLeague, me: Me) -> Response:
    response = responses.redirect("/")
    response.delete_cookie(responses.student_cookie(league.id))
    return response


@router.get("/s/{token}")
def own_page(request: Request, league: TheLeague, me: Me, token: str) -> Response:
    page = _own_page(request, league, me, token)
    return responses.remember(request, page, responses.student_cookie(league.id), token)


@router.get("/s/{token}/news")
async def news(request: Request, league: TheLeague, me: Me, token: str) -> Response:
    return responses.page(request, "news.html", **news_of(league, me), base=f"/s/{token}", own=True)


@router.get("/s/{token}/practice")
def own_practice(request: Request, league: TheLeague, me: Me, token: str) -> Response:
    return responses.page(request, "own_practice.html", **practice_details(league, me), base=f"/s/{token}")


@router.post("/s/{token}/versions")
def submit(
    request: Request, league: TheLeague, me: Me, token: str, file: UploadFile | None = None, source: Text = ""
) -> Response:
    try:
        league.commands.submit(me.number, *_sent(file, source))
    except InputError as error:
        return _own_page(request, league, me, token, error, source)
    return responses.redirect(f"/s/{token}#news")


@router.post("/s/{token}/try")
def try_it(
    request: Request,
    league: TheLeague,
    me: Me,
    token: str,
    file: UploadFile | None = None,
    source: Text = "",
    opponent: Text = "",
) -> Response:
    try:
        league.commands.try_bot(me.number, opponent, *_sent(file, source))
    except InputError as error:
        return _own_page(request, league, me, token, error, source)
    return responses.redirect(f"/s/{token}#actions")


@router.get("/s/{token}/try/replay")
def replay_of_try(request: Request, me: Me, token: str) -> Response:
    return responses.page(request, "replay.html", title="Try it", home=f"/s/{token}", source=f"/s/{token}/try/match")


@router.get("/s/{token}/try/match")
def match_of_try(league: TheLeague, me: Me) -> Response:
    if not (replay := league.tries.replay(me.number)):
        raise NotFound(NO_REPLAY)
    return Response(replay, media_type="application/json")


@router.get("/s/{token}/versions/{number}")
def download(league: TheLeague, me: Me, number: Number) -> Response:
    version = league.versions.numbered(me.number, number)
    return responses.download(league.versions.content(version), version.filename)


@router.post("/s/{token}/versions/{number}")
def submit_again(league: TheLeague, me: Me, token: str, number: Number) -> Response:
    version = league.versions.numbered(me.number, number)
    league.commands.submit(me.number, version.filename, league.versions.content(version))
    return responses.redirect(f"/s/{token}#news")


def _sent(file: UploadFile | None, source: str) -> tuple[str, bytes]:
    """The name and content of the bot in the form. The editor always holds something, so a chosen file wins."""
    return (file.filename, file.file.read()) if file and file.filename else ("bot.py", source.encode())


def _own_page(
    request: Request, league: League, me: Student, token: str, error: InputError | None = None, typed: str = ""
) -> Response:
    """With an `error`, the page says why a form was refused, and the editor keeps what was `typed`."""
    return responses.page(
        request,
        "student.html",
        responses.status_of(error) if error else 200,
        base=f"/s/{token}",
        own=True,
        past=past_nights(league, me),
        error=error,
        typed=typed,
        saved=_last_code(league, me),
        starter=_starter(league),
        league=league,
        **news_of(league, me),
    )


def _last_code(league: League, me: Student) -> str:
    """The last .py file that was submitted or tried, or else the starter."""
    version = next((v for v in league.versions.of(me.number) if v.filename.endswith(".py") and not v.carried), None)
    content = league.versions.content(version) if version else b""
    tried = league.tries.of(me.number)
    if tried and tried.filename.endswith(".py") and (not version or tried.received > version.received):
        content = league.tries.content(tried)
    with suppress(ValueError):
        if 0 < len(content) <= _LONGEST_IN_THE_EDITOR:
            return decode(content)
    return _starter(league)


def _starter(league: League) -> str:
    events = rules_of(league.nights.current().settings).events
    return starter.bot_for([event.rules.game for event in events], "bot.py")
