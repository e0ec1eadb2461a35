"""The organiser's table of a night's marks, and what they enter in it."""

from concurrent.futures import Future, wait
from functools import partial

from fastapi import APIRouter, Depends, Request, Response

from arena.errors import ArenaError, InputError
from arena.grading.decisions import NO, RIVALS, YES, Decided, Decision, Subject, by_student, with_later
from arena.grading.overrides import lateness_in
from arena.grading.rubric import MOST_MARKS, Rubric
from arena.league.league import League
from arena.league.marks.decisions import key_of
from arena.league.marks.rubrics import rubric_of
from arena.league.marks.table import MarksTable
from arena.league.nights.store import Night
from arena.league.people.students import Student, tidy
from arena.league.server import tasks
from arena.league.web import responses
from arena.league.web.access import Number, TheLeague, organiser_only
from arena.league.web.organiser.assignment import rubric_form
from arena.league.web.organiser.forms import Sent, field_text, real_number
from arena.league.web.organiser.night_files import finished_night
from arena.league.web.organiser.results_work import results_work

router = APIRouter(prefix="/organiser/nights/{number}", dependencies=[Depends(organiser_only)])

LONGEST_TEAM, LONGEST_NOTE = 60, 1000
_SECONDS_TO_WAIT = 10
"""After this, the page says that the marks are still being worked out."""
_BY_HAND = "by-hand "


@router.get("/marks")
def marks_page(request: Request, league: TheLeague, number: Number) -> Response:
    night = finished_night(request, league, number)
    values = {"night": night, "table": None, "problem": "", **rubric_form(night)}
    try:
        work = _table(request, league, night)
        if wait([work], _SECONDS_TO_WAIT).done:
            values |= _shown_table(league, night, work.result())
    except (InputError, ArenaError) as error:
        results_work(request).forget_marks(number)
        values["problem"] = str(error)
    return responses.page(request, "organiser_marks.html", 200, **values)


@router.get("/marks/progress")
def progress(request: Request, league: TheLeague, number: Number) -> Response:
    work = _table(request, league, finished_night(request, league, number))
    return responses.page(request, "stamp.html", value="done" if work.done() else "working")


def _table(request: Request, league: League, night: Night) -> "Future[MarksTable]":
    league.server_options.require_sandbox()
    people = league.people
    decisions = league.decisions.of(night.number)
    made_from = night.freeze_key, rubric_of(night), decisions, people.everyone(), people.policy.house_imports
    work = partial(tasks.marks_table, league.database.folder, night, league.server_options)
    return results_work(request).marks(night.number, made_from, work)


def _shown_table(league: League, night: Night, table: MarksTable) -> dict[str, object]:
    rubric = rubric_of(night)
    decided = by_student(league.decisions.of(night.number), rubric.total)
    cells: dict[str, str] = {}
    for row in table.rows:
        cells |= _cells(row.student.number, decided.get(key_of(row.student.number), Decided()), rubric)
    return {"table": table, "rubric": rubric, "cells": cells, "longest": {"team": LONGEST_TEAM, "note": LONGEST_NOTE}}


def _cells(student: int, decided: Decided, rubric: Rubric) -> dict[str, str]:
    """One student's fields, by their names in the form."""
    values = {"team": decided.team, "late": decided.late, "grade": decided.grade, "adjust": decided.adjust}
    values["note"] = decided.note
    values |= {_BY_HAND + name: decided.by_hand.get(name) for name in rubric.by_hand}
    return {f"{student} {name}": field_text(value) for name, value in values.items()}


@router.post("/marks")
def save_marks(request: Request, league: TheLeague, number: Number, form: Sent) -> Response:
    """The page sends each cell as it is entered. Without JavaScript it sends them all, and each is taken on its own."""
    rubric = rubric_of(finished_night(request, league, number))
    # Emptied cells come first, so that a final mark can take an adjustment's place.
    changes = sorted(form.changes().items(), key=lambda change: bool(change[1].strip()))
    shown = form.shown
    refusals = []

    def with_the_cells(decisions: list[Decision]) -> list[Decision]:
        students = {str(student.number): student for student in league.people.everyone()}
        taken = {decision.cell for decision in decisions if not decision.problem}
        decided = by_student(decisions, rubric.total)
        entered = []
        for field, text in changes:
            student, _, name = field.partition(" ")
            try:
                decision = _decision(students.get(student), name, text, rubric)
                _check_has_no_rival(decision, students[student], taken)
                now = _cells(int(student), decided.get(decision.student, Decided()), rubric)[field]
                _check_replaces_what_was_shown(decision, now, _as_stored(students[student], name, shown[field], rubric))
            except InputError as error:
                refusals.append(str(error))
                continue
            entered.append(decision)
            taken = taken - {decision.cell} if decision.is_empty else taken | {decision.cell}
        return with_later(decisions, entered)

    league.decisions.change(number, with_the_cells)
    if refusals:
        raise InputError(" ".join(refusals) + (" All the other cells were saved." if len(changes) > 1 else ""))
    if responses.wants_json(request):
        return responses.as_json({"saved": len(changes)})
    return responses.redirect(f"/organiser/nights/{number}/marks")


def _decision(student: Student | None, name: str, text: str, rubric: Rubric) -> Decision:
    if student is None:
        raise InputError("That student has been erased. Reload the page.")
    key = key_of(student.number)
    if name == "team":
        return Decision(key, Subject.TEAM, tidy(text)[:LONGEST_TEAM])
    if name == "note":
        return Decision(key, Subject.NOTE, tidy(text)[:LONGEST_NOTE])
    if name == "late":
        late = lateness_in(text) if text.strip() else ""
        if late is None:
            raise InputError(f"For {student.name}'s lateness, write {YES}, {NO} or a whole number of days.")
        return Decision(key, Subject.LATE, late)
    if name == "grade":
        marks = real_number(text, f"{student.name}'s final mark", 0, MOST_MARKS)
        return Decision(key, Subject.GRADE, field_text(marks), out_of=rubric.total)
    if name == "adjust":
        marks = real_number(text, f"{student.name}'s adjustment", -rubric.total, rubric.total)
        return Decision(key, Subject.ADJUST, field_text(marks), out_of=rubric.total)
    line = name.removeprefix(_BY_HAND)
    if line not in rubric.by_hand:
        raise InputError(f'The rubric no longer has a line "{line}". Reload the page.')
    marks = real_number(text, f"{student.name}'s mark for {line}", 0, rubric.by_hand[line])
    return Decision(key, Subject.BY_HAND, field_text(marks), line)


def _as_stored(student: Student, name: str, text: str, rubric: Rubric) -> str:
    """A page remembers a cell as it was typed, such as "7,50"."""
    try:
        return _decision(student, name, text, rubric).value
    except InputError:
        return text


def _check_replaces_what_was_shown(decision: Decision, now: str, shown: str) -> None:
    if now not in (shown, decision.value, ""):
        raise InputError(f'Someone has entered "{now}" there since this page was opened. Reload it to change that.')


def _check_has_no_rival(decision: Decision, student: Student, taken: set[tuple[str, Subject, str]]) -> None:
    if (
        decision.subject in RIVALS
        and not decision.is_empty
        and (decision.student, RIVALS[decision.subject], "") in taken
    ):
        raise InputError(f"{student.name} can't have both an adjustment and a final mark. Empty one of them.")


@router.get("/marks.csv")
def marks_file(request: Request, league: TheLeague, number: Number) -> Response:
    table = _table(request, league, finished_night(request, league, number)).result()
    return responses.download(table.as_csv, f"night-{number}-marks.csv")


@router.get("/feedback.zip")
def feedback_pages(request: Request, league: TheLeague, number: Number) -> Response:
    night = finished_night(request, league, number)
    league.server_options.require_sandbox()
    work = partial(tasks.feedback_pages, league.database.folder, night, league.server_options)
    return responses.download(results_work(request).run(work), f"night-{number}-feedback.zip")
