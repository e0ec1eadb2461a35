"""The organiser's routes for loading the bots that a class handed in on a course platform."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from fastapi import APIRouter, Depends, Request, Response, UploadFile

from arena.errors import InputError
from arena.grading import lateness
from arena.grading.rubric import Rubric
from arena.league.league import League
from arena.league.marks.deadlines import deadline_for
from arena.league.people.finding import Found, find_students
from arena.league.refusals import Refusal
from arena.league.server import tasks
from arena.league.submissions.handed_in import HandedIn
from arena.league.submissions.loading import load
from arena.league.web import responses
from arena.league.web.access import TheLeague, organiser_only
from arena.league.web.organiser.forms import Sent
from arena.league.web.organiser.results_work import results_work
from arena.league.web.organiser.roster import new_links_page
from arena.league.web.organiser.waiting import keep_waiting, waiting
from arena.league.web.organiser.who_is_who import answers_in, enrolment_questions
from arena.records import Notice
from arena.text import count, moment_in_words

router = APIRouter(prefix="/organiser/download", dependencies=[Depends(organiser_only)])


@dataclass(frozen=True)
class _Download:
    handed_in: Sequence[HandedIn]
    found: Sequence[Found]
    notes: Sequence[Notice]


@router.post("/preview")
def preview(request: Request, league: TheLeague, file: UploadFile) -> Response:
    """Say whose each submission is, and change nothing."""
    students = [student.person for student in league.people.students()]
    work = partial(tasks.read_download, file.filename or "download.zip", file.file.read(), students)
    handed_in, notes = results_work(request).run(work)
    found = find_students([each.person for each in handed_in], league.people.everyone())
    return _preview_page(request, league, _Download(handed_in, found, notes), answers={})


@router.post("/load")
def load_previewed(request: Request, league: TheLeague, form: Sent) -> Response:
    download = waiting(request, form, _Download, "download")
    form.check_is_for(league.nights.current())
    answers = answers_in(form, len(download.found))
    try:
        loaded = load(league, download.handed_in, download.found, answers)
    except Refusal:
        raise
    except InputError as error:
        return _preview_page(request, league, download, answers, str(error))
    text = f"Loaded {count(loaded.versions, 'new version')}. To play them, go to Run the night."
    done = Notice.remark(text if loaded.versions else "Every bot in it had been loaded already.")
    return new_links_page(request, league, loaded.enrolment.invitations, notes=[done])


def _preview_page(
    request: Request, league: League, download: _Download, answers: Mapping[int, str], problem: str = ""
) -> Response:
    authors: dict[str, list[str]] = {}
    for each in download.handed_in:
        authors.setdefault(each.submission, []).append(each.person.name)
    pairs = zip(download.handed_in, download.found, strict=True)
    details = [_in_words(league, each, found, authors[each.submission]) for each, found in pairs]
    in_it = {student for each in download.found for student in (each.student, *dict(each.candidates))}
    return responses.page(
        request,
        "download_preview.html",
        400 if problem else 200,
        night=league.nights.current(),
        problem=problem,
        ticket=keep_waiting(request, download),
        notes=download.notes,
        not_listed=[student for student in league.people.students() if student not in in_it],
        **enrolment_questions(league, download.found, answers, details),
    )


def _in_words(league: League, handed_in: HandedIn, found: Found, authors: Sequence[str]) -> str:
    """Its file, when it came, and why it can't play if it can't."""
    origin = handed_in.origin
    deadline = deadline_for(league.nights.current(), found.student.number if found.student else 0, origin.received)
    late = lateness.as_found(origin, deadline, status="", rubric=Rubric()) or lateness.ON_TIME
    parts = [handed_in.handed_in_as]
    if len(authors) > 1:
        parts.append(f"handed in together by {' and '.join(authors)}")
    if origin.received:
        parts.append(moment_in_words(datetime.fromisoformat(origin.received)))
    if late.fewest:
        parts.append(f"{count(late.fewest, 'day')} late" if late.fewest == late.most else "late")
    elif late.most:
        parts.append("not known to be in time")
    return ", ".join(parts) + (f". It can't play: {handed_in.problem}" if handed_in.problem else "")
