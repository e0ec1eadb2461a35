"""The organiser's routes for a finished night's files, and for its place in the season."""

from contextlib import suppress
from functools import partial

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import FileResponse

from arena.errors import ArenaError, InputError
from arena.league.league import League
from arena.league.nights.store import Night, State
from arena.league.refusals import NotFound, Refusal
from arena.league.server import tasks
from arena.league.web import responses
from arena.league.web.access import Flag, Number, TheLeague, organiser_only
from arena.league.web.organiser.results_work import results_work
from arena.store import Reader

router = APIRouter(prefix="/organiser", dependencies=[Depends(organiser_only)])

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


def correct_ids(request: Request, league: League, night: Night) -> None:
    """Bring a finished night's folder up to date with the students' IDs. What fails now is tried at its next use."""
    if night.state != State.FINISHED:
        return
    with suppress(InputError, ArenaError):
        stored = Reader(night.folder).student_ids()
        current = {bot: student.student_id for student in league.people.everyone() for bot in student.bot_names}
        corrected = {bot: current[bot] for bot in stored.keys() & current.keys() if current[bot] != stored[bot]}
        if corrected:
            results_work(request).run(partial(tasks.correct_ids, night.folder, corrected))


def finished_night(request: Request, league: League, number: int) -> Night:
    """A night whose folder is ready to be read or graded."""
    if (night := league.nights.numbered(number)).state != State.FINISHED:
        raise Refusal(f"{night.name} has not finished.")
    league.commands.require_no_erasure()
    if damage := league.results.damage(night):
        raise Refusal(f"The results of {night.name} can't be read: {damage}")
    correct_ids(request, league, night)
    return night


@router.post("/nights/{number}/season")
def count_in_season(league: TheLeague, number: Number, counts: Flag = False) -> Response:
    league.nights.set_in_season(number, counts)
    return responses.redirect("/organiser/results")


@router.get("/results")
def results(request: Request, league: TheLeague) -> Response:
    finished = [night for night in reversed(league.nights.all()) if night.state == State.FINISHED]
    nights = [(night, league.results.damage(night)) for night in finished]
    pseudonyms = league.people.policy.pseudonyms
    return responses.page(request, "organiser_results.html", nights=nights, files=FILES, pseudonyms=pseudonyms)


@router.get("/site.zip")
def site(request: Request, league: TheLeague) -> Response:
    league.commands.require_no_erasure()
    content = results_work(request).run(partial(tasks.site, league.database.folder))
    return Response(content, media_type="application/zip", headers=responses.saved_as("site.zip"))


@router.get("/nights/{number}/{name}")
def result_file(request: Request, league: TheLeague, number: Number, name: str) -> Response:
    if name in ("grades", "rows", "season", "rubric"):  # a form's address, from the browser's history
        return responses.redirect("/organiser/results")
    path = finished_night(request, league, number).folder / name
    if name in FILES and not path.exists():
        make = {"report.html": tasks.report, "similar.html": tasks.similar}.get(name, tasks.tables)
        results_work(request).run(partial(make, path.parent))
    if name not in FILES or not path.is_file():
        raise NotFound("There is no such file.")
    return FileResponse(
        path, media_type="application/octet-stream", headers=responses.saved_as(f"night-{number}-{name}")
    )
