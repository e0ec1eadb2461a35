"""The organiser's routes for one student: their versions, their details, and removing or erasing them."""

from functools import partial

from fastapi import APIRouter, Depends, Request, Response

from arena.erasing import OUT_OF_REACH, WHAT_IT_DOES
from arena.errors import InputError
from arena.league.league import League
from arena.league.people.students import Student
from arena.league.server import tasks
from arena.league.web import responses
from arena.league.web.access import Number, Text, TheLeague, organiser_only
from arena.league.web.organiser import night_files
from arena.league.web.organiser.forms import Sent, is_ticked, moment, moment_text
from arena.league.web.organiser.results_work import results_work
from arena.league.web.organiser.roster import new_links_page
from arena.league.web.organiser.waiting import forget_all_waiting
from arena.league.web.student.news import all_versions, news_of, past_nights

router = APIRouter(prefix="/organiser", dependencies=[Depends(organiser_only)])

_OTHER_ID = "also "
"""Before each of a student's other IDs, it names the box that is unticked to drop it."""


@router.get("/students/{number}")
def entry(request: Request, league: TheLeague, number: Number) -> Response:
    student = league.people.student(number, even_if_removed=True)
    if student.neutral_name:
        return responses.redirect("/organiser/students")
    night = league.nights.current()
    live = league.results.live(night) if night.started else None
    in_play = live is not None and any(bot.name in student.bot_names for bot in live.tournament.entrants)
    return responses.page(
        request,
        "organiser_student.html",
        200,
        base=f"/organiser/students/{number}",
        own=False,
        past=past_nights(league, student),
        fields=_fields(student),
        deadline=moment_text(night.extensions.get(number)),
        in_play=in_play,
        **news_of(league, student),
    )


def _fields(student: Student) -> dict[str, str]:
    other_ids = {_OTHER_ID + known: "true" for known in student.other_ids}
    return {"name": student.name, "student_id": student.student_id, "email": student.email, **other_ids}


@router.get("/students/{number}/history")
def history(request: Request, league: TheLeague, number: Number) -> Response:
    values = all_versions(league, league.people.student(number, even_if_removed=True))
    return responses.page(request, "history.html", 200, base=f"/organiser/students/{number}", own=False, **values)


@router.get("/students/{number}/versions/{version}")
def download(league: TheLeague, number: Number, version: Number) -> Response:
    found = league.versions.numbered(number, version)
    return responses.download(league.versions.content(found), found.filename)


@router.post("/students/{number}")
def amend(request: Request, league: TheLeague, number: Number, form: Sent) -> Response:
    changes = form.changes()
    with league.database.transaction():
        fields = _fields(league.people.student(number)) | changes
        league.commands.amend(number, fields["name"], fields["student_id"])
        league.people.forget_ids(
            number, [name.removeprefix(_OTHER_ID) for name in changes if name.startswith(_OTHER_ID)]
        )
        if "email" in changes:
            league.people.set_email(number, fields["email"])
    for night in league.nights.all():
        night_files.correct_ids(request, league, night)
    return responses.redirect("/organiser/students")


@router.post("/students/{number}/deadline")
def extend(league: TheLeague, number: Number, form: Sent) -> Response:
    form.check_is_for(league.nights.current())
    changes = form.changes()
    if "deadline" in changes:
        league.commands.extend(number, moment(changes["deadline"]))
    return responses.redirect(f"/organiser/students/{number}")


@router.post("/students/{number}/link")
def new_link(request: Request, league: TheLeague, number: Number) -> Response:
    return new_links_page(request, league, [league.people.new_link(number)])


@router.post("/students/{number}/remove")
def remove(league: TheLeague, number: Number) -> Response:
    league.commands.remove(number)
    return responses.redirect(f"/organiser/students/{number}")


@router.post("/students/{number}/bring-back")
def bring_back(request: Request, league: TheLeague, number: Number) -> Response:
    return new_links_page(request, league, [league.commands.bring_back(number)])


@router.get("/students/{number}/erase")
def ask_before_erasing(request: Request, league: TheLeague, number: Number) -> Response:
    student = league.people.student(number, even_if_removed=True)
    return responses.page(request, "erase.html", student=student, does=WHAT_IT_DOES, out_of_reach=OUT_OF_REACH)


@router.post("/students/{number}/erase")
def erase(request: Request, league: TheLeague, number: Number, sure: Text = "") -> Response:
    if not is_ticked(sure):
        raise InputError("Tick the box to say that you are sure. Nothing was erased.")
    (neutral_name,) = league.commands.begin_erasing([number])
    return _erased(request, league, neutral_name)


@router.post("/erasure")
def finish_erasing(request: Request, league: TheLeague) -> Response:
    return _erased(request, league, neutral_name="")


def _erased(request: Request, league: League, neutral_name: str) -> Response:
    forget_all_waiting(request)
    notices = results_work(request).run(partial(tasks.finish_erasing, league.database.folder))
    return responses.page(request, "erased.html", neutral_name=neutral_name, notices=notices, out_of_reach=OUT_OF_REACH)
