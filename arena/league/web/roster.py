"""The organiser's routes for people: the roster, the join code and private links."""

import csv
import io
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response, UploadFile

from arena.grading.classlists.roster import read_roster
from arena.league.league import League
from arena.league.people import Invitation
from arena.league.web import responses
from arena.league.web.access import Number, Text, TheLeague, organiser_only
from arena.league.web.student import progress_of
from arena.text import spreadsheet_safe

router = APIRouter(prefix="/organiser", dependencies=[Depends(organiser_only)])


@router.post("/joining")
def joining(league: TheLeague, wanted: Annotated[bool, Form()]) -> Response:
    league.people.set_joining(wanted)
    return responses.redirect("/organiser")


@router.post("/roster")
def roster(request: Request, league: TheLeague, file: UploadFile) -> Response:
    people = read_roster(file.file.read(), file.filename or "the roster")
    invitations = league.people.enrol((person.id, person.name) for person in people)
    return _links(request, league, invitations, len(people) - len(invitations))


@router.post("/links")
def links_for_students_without_a_bot(request: Request, league: TheLeague) -> Response:
    """For when the page of links was lost."""
    with league.database.transaction():
        silent = [student for student in league.people.students() if not league.versions.of(student.number)]
        invitations = [league.people.new_link(student.number) for student in silent]
    return _links(request, league, invitations)


@router.get("/students/{number}")
def student(request: Request, league: TheLeague, number: Number) -> Response:
    values = progress_of(league, league.people.student(number))
    return responses.page(request, "organiser_student.html", base=f"/organiser/students/{number}", own=False, **values)


@router.get("/students/{number}/versions/{version}")
def download(league: TheLeague, number: Number, version: Number) -> Response:
    found = league.versions.numbered(number, version)
    return responses.download(league.versions.content(found), found.filename)


@router.post("/students/{number}")
def amend(league: TheLeague, number: Number, name: Text = "", student_id: Text = "") -> Response:
    league.people.amend(number, name, student_id)
    return responses.redirect("/organiser")


@router.post("/students/{number}/link")
def new_link(request: Request, league: TheLeague, number: Number) -> Response:
    return _links(request, league, [league.people.new_link(number)])


@router.post("/students/{number}/remove")
def remove(league: TheLeague, number: Number) -> Response:
    league.people.remove(number)
    return responses.redirect("/organiser")


def _links(request: Request, league: League, invitations: list[Invitation], known: int = 0) -> Response:
    rows = [(s.student_id, s.name, f"{league.server_options.address}/s/{token}") for s, token in invitations]
    sheet = io.StringIO()
    csv.writer(sheet).writerows([("id", "name", "link"), *([*map(spreadsheet_safe, row)] for row in rows)])
    return responses.page(request, "links.html", rows=rows, known=known, sheet=sheet.getvalue().encode("utf-8-sig"))
