"""The organiser's routes for people: the roster, the join code and private links."""

import csv
import io
from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response, UploadFile

from arena.grading.classlists.roster import read_roster
from arena.league.cache import Cache
from arena.league.league import League
from arena.league.people import Invitation
from arena.league.web import night_files, responses
from arena.league.web.access import Number, Text, TheLeague, organiser_only
from arena.league.web.organiser import moment
from arena.league.web.student_news import news_of, past_nights
from arena.records import Notice
from arena.text import spreadsheet_safe

router = APIRouter(prefix="/organiser", dependencies=[Depends(organiser_only)])

_SECONDS_SHOWN = 3600


class RecentLinks:
    """The links made in the last hour, in memory only, so that Back or a closed tab doesn't lose them."""

    def __init__(self) -> None:
        self._tokens: Cache[str] = Cache(_SECONDS_SHOWN)

    def add(self, invitations: list[Invitation]) -> None:
        for student, token in invitations:
            self._tokens.put(student.number, token)

    def of(self, league: League) -> list[Invitation]:
        """Those that still work."""
        return [(student, token) for token in self._tokens.values() if (student := league.people.holder_of(token))]


@router.post("/joining")
def joining(league: TheLeague, wanted: Annotated[bool, Form()]) -> Response:
    league.people.set_joining(wanted)
    return responses.redirect("/organiser")


@router.post("/roster")
def roster(request: Request, league: TheLeague, file: UploadFile) -> Response:
    loaded = read_roster(file.file.read(), file.filename or "the roster")
    invitations = league.people.enrol((person.id, person.name, person.email) for person in loaded.people)
    return _links(request, league, invitations, known=len(loaded.people) - len(invitations), notes=loaded.notes)


@router.get("/links")
def recent_links(request: Request, league: TheLeague) -> Response:
    return _page_of(request, league, request.app.state.links.of(league))


@router.post("/links")
def links_for_students_without_a_bot(request: Request, league: TheLeague) -> Response:
    """For when the page of links was lost."""
    with league.database.transaction():
        silent = [student for student in league.people.students() if not league.versions.of(student.number)]
        invitations = [league.people.new_link(student.number) for student in silent]
    return _links(request, league, invitations)


@router.get("/students/{number}")
def student(request: Request, league: TheLeague, number: Number) -> Response:
    found = league.people.student(number)
    values = news_of(league, found) | {"past": past_nights(league, found)}
    return responses.page(
        request, "organiser_student.html", 200, base=f"/organiser/students/{number}", own=False, **values
    )


@router.get("/students/{number}/versions/{version}")
def download(league: TheLeague, number: Number, version: Number) -> Response:
    found = league.versions.numbered(number, version)
    return responses.download(league.versions.content(found), found.filename)


@router.post("/students/{number}")
def amend(league: TheLeague, number: Number, name: Text = "", student_id: Text = "") -> Response:
    league.people.amend(number, name, student_id)
    for night in league.nights.all():
        night_files.correct_ids(league, night)
    return responses.redirect("/organiser")


@router.post("/students/{number}/deadline")
def extend(league: TheLeague, number: Number, deadline: Text = "") -> Response:
    league.commands.extend(number, moment(deadline))
    return responses.redirect(f"/organiser/students/{number}")


@router.post("/students/{number}/link")
def new_link(request: Request, league: TheLeague, number: Number) -> Response:
    return _links(request, league, [league.people.new_link(number)])


@router.post("/students/{number}/remove")
def remove(league: TheLeague, number: Number) -> Response:
    league.people.remove(number)
    return responses.redirect("/organiser")


def _links(
    request: Request, league: League, invitations: list[Invitation], known: int = 0, notes: Sequence[Notice] = ()
) -> Response:
    request.app.state.links.add(invitations)
    return _page_of(request, league, invitations, known, notes)


def _page_of(
    request: Request, league: League, invitations: list[Invitation], known: int = 0, notes: Sequence[Notice] = ()
) -> Response:
    """The page that lists private links. `known` is how many people on a roster were in the league already."""
    rows = [(s.student_id, s.name, f"{league.server_options.address}/s/{token}", s.email) for s, token in invitations]
    columns = 4 if any(student.email for student, _ in invitations) else 3
    sheet = io.StringIO()
    for row in [("id", "name", "link", "email"), *rows]:
        csv.writer(sheet).writerow(map(spreadsheet_safe, row[:columns]))
    earlier = len(request.app.state.links.of(league)) - len(rows)
    content = sheet.getvalue().encode("utf-8-sig")
    return responses.page(request, "links.html", rows=rows, known=known, notes=notes, earlier=earlier, sheet=content)
