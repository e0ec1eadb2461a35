"""The organiser's routes for the class: the roster, the join code and private links."""

import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response, UploadFile

from arena.classlists.roster import read_roster
from arena.errors import InputError
from arena.league.cache import Cache
from arena.league.league import League
from arena.league.people.enrolment import enrol
from arena.league.people.finding import Found, find_students
from arena.league.people.students import Invitation
from arena.league.refusals import Refusal
from arena.league.web import responses
from arena.league.web.access import TheLeague, organiser_only
from arena.league.web.organiser.forms import Sent
from arena.league.web.organiser.waiting import keep_waiting, waiting
from arena.league.web.organiser.who_is_who import answers_in, enrolment_questions
from arena.records import Notice
from arena.text import count, listed, spreadsheet_safe

router = APIRouter(prefix="/organiser", dependencies=[Depends(organiser_only)])

SECONDS_KEPT = 3600
"""For new links, and for an upload that waits for the organiser's answers."""


@dataclass(frozen=True)
class _Previewed:
    found: Sequence[Found]
    notes: Sequence[Notice]


class RecentLinks:
    """The links made in the last hour, in memory only, so that Back or a closed tab doesn't lose them."""

    def __init__(self) -> None:
        self._tokens: Cache[str] = Cache(SECONDS_KEPT)

    def add(self, invitations: list[Invitation]) -> None:
        for student, token in invitations:
            self._tokens.put(student.number, token)

    def of(self, league: League) -> list[Invitation]:
        """Those that still work."""
        return [(student, token) for token in self._tokens.values() if (student := league.people.holder_of(token))]


@router.get("/students")
def students_page(request: Request, league: TheLeague) -> Response:
    return responses.page(
        request,
        "organiser_students.html",
        policy=league.people.policy,
        address=league.server_options.address,
        students=league.people.students(),
        removed=[student for student in league.people.everyone() if student.removed and not student.neutral_name],
        recent_links=len(request.app.state.links.of(league)),
    )


@router.post("/joining")
def joining(league: TheLeague, wanted: Annotated[bool, Form()]) -> Response:
    """An older tab must not replace the code that is on the projector."""
    if not (wanted and league.people.policy.join_code):
        league.people.set_joining(wanted)
    return responses.redirect("/organiser/students")


@router.post("/students/preview")
def preview_roster(request: Request, league: TheLeague, file: UploadFile) -> Response:
    """Say what loading it would do, and change nothing."""
    roster = read_roster(file.file.read(), file.filename or "the roster")
    found = find_students(roster.people, league.people.everyone())
    return _preview_page(request, league, _Previewed(found, roster.notes), answers={})


@router.post("/students/load")
def load_previewed_roster(request: Request, league: TheLeague, form: Sent) -> Response:
    roster = waiting(request, form, _Previewed, "roster")
    answers = answers_in(form, len(roster.found))
    try:
        done = enrol(league, roster.found, answers)
    except Refusal:
        raise
    except InputError as error:
        return _preview_page(request, league, roster, answers, str(error))
    notes = list(roster.notes)
    if names := [each.person.name for each, student in zip(roster.found, done.students, strict=True) if not student]:
        notes.append(Notice.remark(f"Left out {count(len(names), 'student')}: {listed(names, 20)}."))
    return new_links_page(request, league, done.invitations, known=done.known, notes=notes)


def _preview_page(
    request: Request, league: League, roster: _Previewed, answers: Mapping[int, str], problem: str = ""
) -> Response:
    on_the_roster = {student for each in roster.found for student in (each.student, *dict(each.candidates))}
    return responses.page(
        request,
        "roster_preview.html",
        400 if problem else 200,
        problem=problem,
        ticket=keep_waiting(request, roster),
        notes=roster.notes,
        not_listed=[student for student in league.people.students() if student not in on_the_roster],
        **enrolment_questions(league, roster.found, answers, details=[""] * len(roster.found)),
    )


@router.get("/links")
def recent_links(request: Request, league: TheLeague) -> Response:
    return _page_of(request, league, request.app.state.links.of(league))


@router.post("/links")
def links_for_students_without_a_bot(request: Request, league: TheLeague) -> Response:
    """For when the page of links was lost."""
    with league.database.transaction():
        silent = [student for student in league.people.students() if not league.versions.of(student.number)]
        invitations = [league.people.new_link(student.number) for student in silent]
    return new_links_page(request, league, invitations)


def new_links_page(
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
