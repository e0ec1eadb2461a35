"""The JSON API, which docs/reference/league-api.md describes."""

from datetime import UTC, datetime

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse
from pydantic import Base64Bytes, BaseModel, ConfigDict

from arena.errors import InputError
from arena.league.nights.replays import NO_REPLAY, night_replay
from arena.league.refusals import NotFound
from arena.league.submissions.versions import Version
from arena.league.web import responses
from arena.league.web.access import Me, Number, Repetition, TheLeague

router = APIRouter(prefix="/api/v1")


class Joining(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    code: str
    name: str
    student_id: str = ""


class Upload(BaseModel):
    model_config = ConfigDict(extra="forbid")

    filename: str = "bot.py"
    source: str | None = None
    base64: Base64Bytes | None = None


@router.post("/join")
def join(league: TheLeague, joining: Joining) -> Response:
    _, token = league.people.join(joining.code, joining.name, joining.student_id)
    return JSONResponse({"token": token, "link": f"{league.server_options.address}/s/{token}"}, 201)


@router.get("/me")
def me(league: TheLeague, me: Me) -> Response:
    night = league.nights.current()
    playing = league.versions.playing(night, me.number).get(me.number)
    return JSONResponse(
        {
            "name": me.name,
            "student_id": me.student_id,
            "shown_as": league.public.names().get(me.bot, me.name),
            "night": night.number,
            "accepting": night.accepts(me.number),
            "playing": playing and playing.number,
            "versions": [_described(version) for version in league.versions.of(me.number)],
        }
    )


@router.post("/versions")
def submit(league: TheLeague, me: Me, upload: Upload) -> Response:
    if (upload.source is None) == (upload.base64 is None):
        raise InputError('Send either "source" or "base64".')
    content = upload.base64 or (upload.source or "").encode(errors="replace")
    return JSONResponse(_described(league.commands.submit(me.number, upload.filename, content)), 201)


@router.get("/versions/{number}")
def version(league: TheLeague, me: Me, number: Number) -> Response:
    found = league.versions.numbered(me.number, number)
    return JSONResponse(_described(found) | {"report": league.versions.report(found)})


@router.get("/nights/{number}")
async def night(league: TheLeague, number: Number) -> Response:
    return responses.as_json(league.public.night(league.nights.numbered(number)).for_the_api())


@router.get("/nights/{number}/replay")
def replay(league: TheLeague, number: Number, event: str, a: str, b: str, repetition: Repetition = 0) -> Response:
    night = league.nights.numbered(number)
    live = league.results.live(night)
    if live is None:
        raise NotFound(NO_REPLAY)
    names = league.public.names()
    return responses.as_json(night_replay(night.folder, live.tournament, names, event, [a, b], repetition))


def _described(version: Version) -> dict[str, object]:
    return {
        "number": version.number,
        "night": version.night,
        "filename": version.filename,
        "status": version.status,
        "summary": version.summary,
        "received": datetime.fromtimestamp(version.received, UTC).isoformat(timespec="seconds"),
    }
