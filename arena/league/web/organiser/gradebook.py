"""Filling in the organiser's own gradebook from a night's marks, and asking whose the doubtful rows are."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from fastapi import APIRouter, Depends, Request, Response, UploadFile

from arena.classlists.encoding import is_workbook
from arena.classlists.people import Person
from arena.grading.decisions import LEAVE, NO, YES, Decision, Subject
from arena.league.league import League
from arena.league.marks.decisions import key_of
from arena.league.marks.table import GradesForm
from arena.league.refusals import Refusal
from arena.league.server import tasks
from arena.league.web import responses
from arena.league.web.access import Number, Text, TheLeague, organiser_only
from arena.league.web.organiser.forms import Sent
from arena.league.web.organiser.night_files import finished_night
from arena.league.web.organiser.results_work import results_work
from arena.league.web.organiser.waiting import keep_waiting, waiting
from arena.league.web.organiser.who_is_who import Choice, Question, choice_of

if TYPE_CHECKING:
    from arena.grading.gradebook_rows import RowMatch

router = APIRouter(prefix="/organiser/nights/{number}", dependencies=[Depends(organiser_only)])


@dataclass(frozen=True)
class _Filled:
    """A gradebook that waits for the organiser's answers."""

    form: GradesForm
    people: Sequence[Person]


@router.post("/grades")
def grades(request: Request, league: TheLeague, number: Number, gradebook: UploadFile, column: Text) -> Response:
    form = GradesForm(gradebook.filename or "gradebook.csv", column, gradebook.file.read())
    return _filled_page(request, league, number, form)


@router.post("/rows")
def answer(request: Request, league: TheLeague, number: Number, form: Sent) -> Response:
    """The answers are kept, for this gradebook and for any later export with the same rows."""
    filled = waiting(request, form, _Filled, "gradebook")
    changes = form.changes()
    answers = []
    for at, person in enumerate(filled.people):
        if chosen := changes.get(f"row {at}"):
            answers.append(_answer(league, person, chosen))
    return _filled_page(request, league, number, replace(filled.form, answers=answers))


def _answer(league: League, person: Person, chosen: str) -> Decision:
    if chosen in (NO, LEAVE):
        return Decision(person.key, Subject.ROW, chosen, person=person)
    if not chosen.isdecimal():
        raise Refusal("Choose each row's student from its list.")
    student = league.people.student(int(chosen[:18]), even_if_removed=True)
    return Decision(key_of(student.number), Subject.ROW, YES, person=person)


def _filled_page(request: Request, league: League, number: int, form: GradesForm) -> Response:
    night = finished_night(request, league, number)
    league.server_options.require_sandbox()
    work = partial(tasks.grades, league.database.folder, night, league.server_options, form)
    graded, pages = results_work(request).run(work)
    filename = f"graded-{form.gradebook_name}"
    if is_workbook(form.gradebook):
        filename = f"{os.path.splitext(filename)[0]}.csv"
    choices = {key_of(student.number): choice_of(student) for student in league.people.everyone()}
    questions = [_question(at, row, choices) for at, row in enumerate(graded.rows)]
    return responses.page(
        request,
        "grades.html",
        night=night,
        graded=graded,
        pages=pages,
        filename=filename,
        ticket=keep_waiting(request, _Filled(replace(form, answers=()), [row.person for row in graded.rows])),
        questions=questions,
        selected={f"row {question.at}": question.answer for question in questions},
        everyone=list(map(choice_of, league.people.students())),
        otherwise=[Choice(NO, "Nobody in this league"), Choice(LEAVE, "Leave this row out")],
    )


def _question(at: int, row: "RowMatch", choices: dict[str, Choice]) -> Question:
    if row.doubt:
        candidates = [(choices[each.key], likeness) for each, likeness in row.candidates if each.key in choices]
        return Question(at, row.person, candidates=candidates)
    if row.key in choices and not row.is_left_out:
        return Question(at, row.person, answer=choices[row.key].value, found=choices[row.key])
    return Question(at, row.person, answer=LEAVE if row.is_left_out else NO)
