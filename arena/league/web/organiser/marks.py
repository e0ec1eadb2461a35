"""The organiser's table of a night's marks, and filling in a gradebook from it."""

import os
from collections.abc import Mapping
from concurrent.futures import Future, wait
from dataclasses import replace
from functools import partial

from fastapi import APIRouter, Depends, Request, Response, UploadFile

from arena.classlists.encoding import is_workbook
from arena.errors import ArenaError, InputError
from arena.grading.overrides import Override
from arena.grading.rubric import MOST_MARKS, Rubric
from arena.league.league import League
from arena.league.marks.entered import Entered
from arena.league.marks.rubrics import rubric_of
from arena.league.marks.table import GradesForm, MarksTable
from arena.league.nights.store import Night
from arena.league.people.students import Student, tidy
from arena.league.server import tasks
from arena.league.web import responses
from arena.league.web.access import Number, Text, TheLeague, organiser_only
from arena.league.web.organiser.assignment import rubric_form
from arena.league.web.organiser.forms import Sent, field_text, is_ticked, real_number
from arena.league.web.organiser.night_files import finished_night
from arena.league.web.organiser.results_work import results_work

router = APIRouter(prefix="/organiser/nights/{number}", dependencies=[Depends(organiser_only)])

LONGEST_TEAM, LONGEST_NOTE = 60, 1000
_SECONDS_TO_WAIT = 10
"""After this, the page says that the marks are still being worked out."""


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
    entered = league.entered_marks.of(night.number)
    made_from = night.freeze_key, rubric_of(night), entered, people.everyone(), people.policy.house_imports
    work = partial(tasks.marks_table, league.database.folder, night, league.server_options)
    return results_work(request).marks(night.number, made_from, work)


def _shown_table(league: League, night: Night, table: MarksTable) -> dict[str, object]:
    rubric = rubric_of(night)
    entered = league.entered_marks.of(night.number)
    cells: dict[str, str] = {}
    for row in table.rows:
        cells |= _cells(row.student.number, entered.get(row.student.number, Entered()), rubric)
    return {"table": table, "rubric": rubric, "cells": cells, "longest": {"team": LONGEST_TEAM, "note": LONGEST_NOTE}}


def _cells(student: int, entered: Entered, rubric: Rubric) -> dict[str, str]:
    """One student's fields, by their names in the form."""
    override = entered.override
    values = {"team": entered.team, "late": override.late, "grade": override.grade, "adjust": override.adjust}
    values["note"] = override.note
    values |= {f"by-hand {name}": override.by_hand.get(name) for name in rubric.by_hand}
    return {f"{student} {name}": field_text(value) for name, value in values.items()}


@router.post("/marks")
def save_marks(request: Request, league: TheLeague, number: Number, form: Sent) -> Response:
    night = finished_night(request, league, number)
    rubric = rubric_of(night)
    changes: dict[str, dict[str, str]] = {}
    for field, text in form.changes().items():
        key, _, name = field.partition(" ")
        changes.setdefault(key, {})[name] = text
    with league.database.transaction():
        entered = league.entered_marks.of(number)
        students = {str(student.number): student for student in league.people.everyone()}
        for key, own_changes in changes.items():
            if key not in students:
                raise InputError("One of those students has been erased. Reload the page, and enter the others again.")
            student = students[key]
            changed = _changed(entered.get(student.number, Entered()), own_changes, student, rubric)
            league.entered_marks.set(number, student.number, changed)
    return responses.redirect(f"/organiser/nights/{number}/marks")


def _changed(entered: Entered, changes: Mapping[str, str], student: Student, rubric: Rubric) -> Entered:
    team, override = entered.team, entered.override
    for name, text in changes.items():
        if name == "team":
            team = tidy(text)[:LONGEST_TEAM]
        elif name == "note":
            override = replace(override, note=tidy(text)[:LONGEST_NOTE])
        elif name == "late":
            override = replace(override, late=is_ticked(text) or None)
        elif name == "grade":
            override = replace(override, grade=real_number(text, f"{student.name}'s final mark", 0, MOST_MARKS))
        elif name == "adjust":
            label = f"{student.name}'s adjustment"
            override = replace(override, adjust=real_number(text, label, -rubric.total, rubric.total))
        else:
            override = _with_mark_by_hand(override, name.removeprefix("by-hand "), text, student, rubric)
    if override.grade is not None and override.adjust is not None:
        raise InputError(f"{student.name} has both an adjustment and a final mark. Empty one of them.")
    return Entered(team, override)


def _with_mark_by_hand(override: Override, line: str, text: str, student: Student, rubric: Rubric) -> Override:
    if line not in rubric.by_hand:
        raise InputError(f'The rubric no longer has a line "{line}". Reload the page.')
    by_hand = {name: marks for name, marks in override.by_hand.items() if name != line}
    marks = real_number(text, f"{student.name}'s mark for {line}", 0, rubric.by_hand[line])
    if marks is not None:
        by_hand[line] = marks
    return replace(override, by_hand=by_hand)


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


@router.post("/grades")
def grades(request: Request, league: TheLeague, number: Number, gradebook: UploadFile, column: Text) -> Response:
    night = finished_night(request, league, number)
    league.server_options.require_sandbox()
    form = GradesForm(
        gradebook_name=gradebook.filename or "gradebook.csv",
        column=column,
        gradebook=gradebook.file.read(),
    )
    work = partial(tasks.grades, league.database.folder, night, league.server_options, form)
    graded, pages = results_work(request).run(work)
    filename = f"graded-{form.gradebook_name}"
    if is_workbook(form.gradebook):
        filename = f"{os.path.splitext(filename)[0]}.csv"
    return responses.page(request, "grades.html", night=night, graded=graded, pages=pages, filename=filename)
