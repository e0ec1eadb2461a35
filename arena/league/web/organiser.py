"""The organiser's page: arranging a night, running it, and taking away its results."""

from datetime import datetime
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Form, Request, Response, UploadFile
from fastapi.responses import FileResponse

from arena.errors import InputError
from arena.games.catalogue import FORM_TITLES
from arena.league import tasks
from arena.league.database import Refusal
from arena.league.league import League
from arena.league.night_settings import NightChoices
from arena.league.nights import Night, State
from arena.league.supervisor import BackgroundTask
from arena.league.web import responses
from arena.league.web.access import Number, Text, TheLeague, cookie_name, organiser_only

entrance = APIRouter()
router = APIRouter(prefix="/organiser", dependencies=[Depends(organiser_only)])

Flag = Annotated[bool, Form()]
Count = Annotated[int | None, Form(ge=0, le=1_000_000)]
FILES = (
    "standings.csv",
    "matches.csv",
    "crosstable.csv",
    "faults.csv",
    "entrants.csv",
    "rejected.csv",
    "report.html",
    "similar.html",
)
_COOKIE_SECONDS = 180 * 24 * 3600


@entrance.get("/o/{token}")
def enter(league: TheLeague, token: str) -> Response:
    if not league.people.is_organiser(token):
        raise Refusal("That link isn't valid. `arena serve` prints a new one each time it starts.", 403)
    return _signed_in(league, token)


@router.post("/revoke")
def revoke(league: TheLeague) -> Response:
    return _signed_in(league, league.people.revoke_organisers())


def _signed_in(league: League, token: str) -> Response:
    response, secure = responses.redirect("/organiser"), league.server_options.address.startswith("https:")
    response.set_cookie(cookie_name(league), token, _COOKIE_SECONDS, secure=secure, httponly=True, samesite="lax")
    return response


@router.get("")
def organiser_page(request: Request, league: TheLeague) -> Response:
    values = _state_of(league)
    choices = None if values["night"].file else NightChoices.of(values["night"].settings)
    values |= {"choices": choices, "policy": league.people.policy, "titles": FORM_TITLES}
    return responses.page(request, "organiser.html", **values)


@router.get("/status")
def status(request: Request, league: TheLeague) -> Response:
    return responses.page(request, "status.html", **_state_of(league))


def _state_of(league: League) -> dict[str, Any]:
    night = league.nights.current()
    live = league.live(night)
    return {
        "night": night,
        "told": league.public_night(night),
        "rules": league.rules_of(night),
        "tournament": live and live.tournament,
        "field": {bot for event in live.tournament.events for bot in event.field} if live else set(),
        "finished": [each for each in reversed(league.nights.all()) if each.state == State.FINISHED],
        "files": FILES,
        "disk_is_full": league.database.is_full,
        "students": league.people.students(),
        "latest": league.versions.latest(night),
        "playing": league.versions.playing(night),
        "late": league.versions.late(night),
        "unchecked": league.versions.unchecked(),
        "server_options": league.server_options,
    }


@router.post("/night")
def arrange(
    league: TheLeague,
    name: Text = "",
    deadline: Text = "",
    game: Text = "rpsls",
    rounds: Count = None,
    repetitions: Count = None,
    schedule: Text = "round-robin",
    finalists: Count = None,
    noise: Annotated[float | None, Form()] = None,
    final_matches: Count = None,
) -> Response:
    night, repetitions = league.nights.current(), 10 if repetitions is None else repetitions
    chosen = NightChoices(game, rounds, repetitions, schedule, finalists or 0, noise, final_matches)
    league.arrange(name, _moment(deadline), night.settings if night.file else chosen.settings(), night.file)
    return responses.redirect("/organiser")


def _moment(text: str) -> float | None:
    try:
        return datetime.fromisoformat(text).timestamp() if text else None
    except (ValueError, OverflowError, OSError):
        raise InputError("Write the deadline like 2030-01-31T18:00.") from None


@router.post("/step")
def step(
    league: TheLeague,
    step: Annotated[Literal["freeze", "reopen", "start", "pause", "next"], Form()],
    carry_over: Flag = False,
) -> Response:
    steps = {"freeze": league.freeze, "reopen": league.reopen, "start": league.start, "pause": league.pause}
    steps.get(step, partial(league.open_next, carry_over))()
    return responses.redirect("/organiser")


@router.post("/policy")
def policy(
    league: TheLeague, pseudonyms: Flag = False, best_nights: Count = None, house_imports: Flag = False
) -> Response:
    league.set_policy(pseudonyms, best_nights or None, house_imports)
    return responses.redirect("/organiser")


@router.get("/nights/{number}/{name}")
def result_file(league: TheLeague, number: Number, name: str) -> Response:
    path = _finished(league, number).folder / name
    if (make := {"report.html": tasks.report, "similar.html": tasks.similar}.get(name)) and not path.exists():
        BackgroundTask(partial(make, path.parent)).result()
    if name not in FILES or not path.is_file():
        raise Refusal("There is no such file.", 404)
    return FileResponse(
        path, media_type="application/octet-stream", headers=responses.saved_as(f"night-{number}-{name}")
    )


@router.post("/nights/{number}/grades")
def grades(
    request: Request,
    league: TheLeague,
    number: Number,
    gradebook: UploadFile,
    column: Text,
    rubric: UploadFile | None = None,
    overrides: UploadFile | None = None,
    classic: Flag = False,
) -> Response:
    night, source = _finished(league, number), gradebook.filename or "gradebook.csv"
    league.require_sandbox()
    book, marking, corrections = (each.file.read() if each else b"" for each in (gradebook, rubric, overrides))
    asked = tasks.GradingRequest(
        source, column, book, marking, corrections, classic, league.people.policy.house_imports
    )
    options = league.server_options
    graded, pages = BackgroundTask(partial(tasks.grades, night.folder, asked, options.jobs, options.sandbox)).result()
    return responses.page(request, "grades.html", night=night, graded=graded, pages=pages, filename=f"graded-{source}")


def _finished(league: League, number: int) -> Night:
    if (night := league.nights.numbered(number)).state != State.FINISHED:
        raise Refusal(f"{night.name} has not finished.")
    return night
