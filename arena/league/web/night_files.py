"""The organiser's routes for a finished night: its files, its grades and its place in the season."""

import os
from contextlib import suppress
from functools import partial

from fastapi import APIRouter, Depends, Request, Response, UploadFile
from fastapi.responses import FileResponse

from arena.errors import ArenaError, InputError
from arena.grading.classlists.encoding import is_workbook
from arena.league import tasks
from arena.league.background_task import BackgroundTask
from arena.league.league import League
from arena.league.nights import Night, State
from arena.league.refusals import NotFound, Refusal
from arena.league.web import responses
from arena.league.web.access import Flag, Number, Text, TheLeague, organiser_only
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


def correct_ids(league: League, night: Night) -> None:
    """Bring a finished night's folder up to date with the students' IDs. What fails now is tried at its next use."""
    if night.state != State.FINISHED:
        return
    with suppress(InputError, ArenaError):
        stored = Reader(night.folder).student_ids()
        current = {student.bot: student.student_id for student in league.people.everyone() if student.bot in stored}
        corrected = {bot: student_id for bot, student_id in current.items() if student_id != stored[bot]}
        if corrected:
            BackgroundTask(partial(tasks.correct_ids, night.folder, corrected)).result()


@router.post("/nights/{number}/season")
def count_in_season(league: TheLeague, number: Number, counts: Flag = False) -> Response:
    league.nights.set_in_season(number, counts)
    return responses.redirect("/organiser")


@router.get("/nights/{number}/{name}")
def result_file(league: TheLeague, number: Number, name: str) -> Response:
    if name in ("grades", "season"):  # a form's address, from the browser's history
        return responses.redirect("/organiser")
    path = _finished(league, number).folder / name
    if name in FILES and not path.exists():
        make = {"report.html": tasks.report, "similar.html": tasks.similar}.get(name, tasks.tables)
        BackgroundTask(partial(make, path.parent)).result()
    if name not in FILES or not path.is_file():
        raise NotFound("There is no such file.")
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
    teams: UploadFile | None = None,
    classic: Flag = False,
) -> Response:
    night = _finished(league, number)
    league.server_options.require_sandbox()
    form = tasks.GradesForm(
        gradebook_name=gradebook.filename or "gradebook.csv",
        column=column,
        gradebook=gradebook.file.read(),
        rubric=_content(rubric),
        overrides=_content(overrides),
        teams=_content(teams),
        classic=classic,
        house_imports=league.people.policy.house_imports,
    )
    options = league.server_options
    work = partial(tasks.grades, night.folder, night.settings, form, options.jobs, options.sandbox)
    graded, pages = BackgroundTask(work).result()
    filename = f"graded-{form.gradebook_name}"
    if is_workbook(form.gradebook):
        filename = f"{os.path.splitext(filename)[0]}.csv"
    return responses.page(request, "grades.html", night=night, graded=graded, pages=pages, filename=filename)


def _content(file: UploadFile | None) -> bytes | None:
    """None if no file was chosen, for which a browser sends one with no name."""
    return file.file.read() if file and file.filename else None


def _finished(league: League, number: int) -> Night:
    if (night := league.nights.numbered(number)).state != State.FINISHED:
        raise Refusal(f"{night.name} has not finished.")
    if damage := league.results.damage(night):
        raise Refusal(f"The results of {night.name} can't be read: {damage}")
    correct_ids(league, night)
    return night
