"""Joining, and a student's private page."""

from typing import Any

from fastapi import APIRouter, Request, Response, UploadFile

from arena.errors import InputError
from arena.league.league import League
from arena.league.people import Student
from arena.league.web import responses
from arena.league.web.access import Me, Number, Text, TheLeague

router = APIRouter()

_MOST_LISTED = 20


@router.post("/join")
def join(request: Request, league: TheLeague, code: Text = "", name: Text = "", student_id: Text = "") -> Response:
    try:
        _, token = league.people.join(code, name, student_id)
    except InputError as error:
        typed = {"code": code, "name": name, "student_id": student_id}
        return responses.page(request, "join.html", getattr(error, "status", 400), error=error, typed=typed)
    return responses.redirect(f"/s/{token}")


@router.get("/s/{token}")
def own_page(request: Request, league: TheLeague, me: Me, token: str) -> Response:
    return _own_page(request, league, me, token)


@router.get("/s/{token}/news")
async def news(request: Request, league: TheLeague, me: Me, token: str) -> Response:
    return responses.page(request, "news.html", **progress_of(league, me), base=f"/s/{token}", own=True)


@router.post("/s/{token}/versions")
def submit(
    request: Request, league: TheLeague, me: Me, token: str, file: UploadFile | None = None, source: Text = ""
) -> Response:
    try:
        if file and file.filename and source.strip():
            raise InputError("Choose a file or paste your bot, but not both.")
        name, content = (file.filename, file.file.read()) if file and file.filename else ("bot.py", source.encode())
        league.submit(me.number, name, content)
    except InputError as error:
        return _own_page(request, league, me, token, getattr(error, "status", 400), str(error), source)
    return responses.redirect(f"/s/{token}")


@router.get("/s/{token}/versions/{number}")
def download(league: TheLeague, me: Me, number: Number) -> Response:
    version = league.versions.numbered(me.number, number)
    return responses.download(league.versions.content(version), version.filename)


@router.post("/s/{token}/versions/{number}")
def submit_again(league: TheLeague, me: Me, token: str, number: Number) -> Response:
    version = league.versions.numbered(me.number, number)
    league.submit(me.number, version.filename, league.versions.content(version))
    return responses.redirect(f"/s/{token}")


def _own_page(
    request: Request, league: League, me: Student, token: str, status: int = 200, error: str = "", pasted: str = ""
) -> Response:
    values = progress_of(league, me) | {"base": f"/s/{token}", "own": True, "error": error, "pasted": pasted}
    return responses.page(request, "student.html", status, server_options=league.server_options, **values)


def progress_of(league: League, student: Student) -> dict[str, Any]:
    """One student's versions, and how their bot is doing tonight."""
    night, versions = league.nights.current(), league.versions.of(student.number)
    playing = league.versions.playing(night, student.number).get(student.number)
    listed = versions[:_MOST_LISTED] + [version for version in versions[_MOST_LISTED:] if version == playing]
    progress, names = league.progress(night), league.shown_names()
    boards = progress.boards if progress else []
    return {
        "student": student,
        "shown": names.get(student.bot, student.name),
        "names": names,
        "night": night,
        "rules": league.rules_of(night),
        "playing": playing,
        "versions": [(version, league.versions.report(version)) for version in listed],
        "older": len(versions) - len(listed),
        "lines": [(b, line) for b in boards for line in b.lines if line.bot == student.bot and line.played],
        "faults": [(f, times) for bot, _, f, times in progress.faults if bot == student.bot] if progress else [],
    }
