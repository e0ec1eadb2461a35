"""Joining, and a student's private page."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response, UploadFile

from arena.entrants import starter
from arena.errors import InputError
from arena.league.league import League
from arena.league.marks.rubrics import opponents_to_try
from arena.league.nights.replays import NO_REPLAY
from arena.league.nights.rules import rules_of
from arena.league.people.students import Student
from arena.league.refusals import Forbidden, NotFound
from arena.league.submissions.drafts import Draft
from arena.league.submissions.uploads import checked_upload
from arena.league.web import responses
from arena.league.web.access import Me, Number, Text, TheLeague, remembered_student
from arena.league.web.student.news import all_versions, is_submitted, news_of, past_nights, practice_details
from arena.text import shorten

router = APIRouter()

_USUAL_FILENAME = "bot.py"
_PREVIEW = 3000
"""Characters of each draft, on the page of earlier code."""
DraftId = Annotated[int, Form(ge=0, lt=1 << 62)]


@dataclass(frozen=True)
class BotForm:
    """The form on a student's page. It holds the editor, and may name a file that is used instead."""

    source: Text = ""
    filename: Text = _USUAL_FILENAME
    begun_from: DraftId = 0
    """The draft that the editor last held."""
    file: UploadFile | None = None
    kept_file: DraftId = 0
    """A file that was chosen earlier, and that the page names as the bot."""
    is_replacement: Annotated[bool, Form()] = False
    """Whether the editor's code was replaced at one stroke, and not changed by typing."""

    @property
    def typed(self) -> str:
        return self.source.replace("\r\n", "\n")


Bot = Annotated[BotForm, Depends()]


@router.post("/join")
def join(request: Request, league: TheLeague, code: Text = "", name: Text = "", student_id: Text = "") -> Response:
    known = remembered_student(request, league)
    if known and (known[0].name.split(), known[0].student_id.split()) == (name.split(), student_id.split()):
        return responses.redirect(f"/s/{known[1]}")
    try:
        _, token = league.people.join(code, name, student_id)
    except InputError as error:
        typed = {"code": code, "name": name, "student_id": student_id}
        return responses.page(request, "join.html", responses.status_of(error), error=error, typed=typed)
    return responses.remember(request, responses.redirect(f"/s/{token}"), responses.student_cookie(league.id), token)


@router.get("/me")
def remembered_page(request: Request, league: TheLeague) -> Response:
    if known := remembered_student(request, league):
        return responses.redirect(f"/s/{known[1]}")
    raise Forbidden("This browser holds no private link that still works. Open yours, or ask the organiser.")


@router.get("/s/{token}")
def own_page(request: Request, league: TheLeague, me: Me, token: str) -> Response:
    page = _own_page(request, league, me, token)
    return responses.remember(request, page, responses.student_cookie(league.id), token)


@router.get("/s/{token}/news")
async def news(request: Request, league: TheLeague, me: Me, token: str) -> Response:
    return responses.page(request, "news.html", **news_of(league, me), base=f"/s/{token}", own=True)


@router.get("/s/{token}/past")
def own_past(request: Request, league: TheLeague, me: Me) -> Response:
    """An open page asks for this when names have changed."""
    return responses.page(request, "own_past.html", **news_of(league, me), past=past_nights(league, me))


@router.get("/s/{token}/practice")
def own_practice(request: Request, league: TheLeague, me: Me, token: str) -> Response:
    return responses.page(request, "own_practice.html", **practice_details(league, me), base=f"/s/{token}")


@router.get("/s/{token}/history")
def history(request: Request, league: TheLeague, me: Me, token: str) -> Response:
    drafts = league.drafts.of(me.number)
    previews = [shorten(league.drafts.text(draft), _PREVIEW) if draft.fits_the_editor else "" for draft in drafts]
    values = all_versions(league, me) | {"drafts": list(zip(drafts, previews, strict=True))}
    return responses.page(request, "history.html", 200, base=f"/s/{token}", own=True, **values)


@router.post("/s/{token}/drafts")
def save_editor(league: TheLeague, me: Me, form: Bot) -> Response:
    """The page's script calls this while the student types, and when they choose a file."""
    drafts = league.drafts
    with league.database.transaction():
        before = drafts.working_copy(me.number)
        if form.file and form.file.filename:
            kept = drafts.keep(me.number, form.file.filename, form.file.file.read())
        else:
            kept = drafts.keep_typing(me.number, form.filename, form.typed, form.begun_from, form.is_replacement)
    displaced = before is not None and before.id not in (form.begun_from, form.kept_file, kept.id)
    saved = {"id": kept.id, "place": kept.place, "filename": kept.filename, "displaced": displaced}
    return responses.as_json(saved | {"is_submitted": is_submitted(league, me, kept)})


@router.get("/s/{token}/drafts/{number}")
def download_draft(league: TheLeague, me: Me, number: Number) -> Response:
    draft = league.drafts.find(me.number, number)
    return responses.download(league.drafts.content(draft), draft.filename)


@router.post("/s/{token}/drafts/{number}")
def restore_draft(league: TheLeague, me: Me, token: str, number: Number) -> Response:
    draft = league.drafts.find(me.number, number)
    league.drafts.keep(me.number, draft.filename, league.drafts.content(draft))
    return responses.redirect(f"/s/{token}")


@router.post("/s/{token}/versions")
def submit(request: Request, league: TheLeague, me: Me, token: str, form: Bot) -> Response:
    try:
        league.commands.submit(me.number, *_bot_in(form, league, me))
    except InputError as error:
        return _own_page(request, league, me, token, error, form)
    return responses.redirect(f"/s/{token}#news")


@router.post("/s/{token}/try")
def try_it(request: Request, league: TheLeague, me: Me, token: str, form: Bot, opponent: Text = "") -> Response:
    try:
        league.commands.try_bot(me.number, opponent, *_bot_in(form, league, me))
    except InputError as error:
        return _own_page(request, league, me, token, error, form)
    # Once the night has started, the news is above the editor.
    return responses.redirect(f"/s/{token}#{'news' if league.nights.current().started else 'actions'}")


@router.get("/s/{token}/try/replay")
def replay_of_try(request: Request, me: Me, token: str) -> Response:
    return responses.page(request, "replay.html", title="Try it", home=f"/s/{token}", source=f"/s/{token}/try/match")


@router.get("/s/{token}/try/match")
def match_of_try(league: TheLeague, me: Me) -> Response:
    if not (replay := league.tries.replay(me.number)):
        raise NotFound(NO_REPLAY)
    return Response(replay, media_type="application/json")


@router.get("/s/{token}/versions/{number}")
def download(league: TheLeague, me: Me, number: Number) -> Response:
    version = league.versions.numbered(me.number, number)
    return responses.download(league.versions.content(version), version.filename)


@router.post("/s/{token}/versions/{number}")
def submit_again(league: TheLeague, me: Me, token: str, number: Number) -> Response:
    version = league.versions.numbered(me.number, number)
    league.commands.submit(me.number, version.filename, league.versions.content(version))
    return responses.redirect(f"/s/{token}#news")


def _bot_in(form: BotForm, league: League, me: Student) -> tuple[str, bytes]:
    """The name and content of the bot that the page named. The editor's code is kept even if that is a file."""
    drafts = league.drafts
    if form.file and form.file.filename:
        # If the file is refused, the working copy must stay as it is.
        file = checked_upload(form.file.filename, form.file.file.read())
    elif form.kept_file:
        kept = drafts.find(me.number, form.kept_file)
        file = kept.filename, drafts.content(kept)
    else:
        typed = drafts.keep_typing(me.number, form.filename, form.typed, form.begun_from, form.is_replacement)
        return typed.filename, drafts.content(typed)
    if form.typed.strip() not in ("", _starter(league).strip()):
        drafts.keep_typing(me.number, form.filename, form.typed, form.begun_from)
    return file


def _own_page(
    request: Request,
    league: League,
    me: Student,
    token: str,
    error: InputError | None = None,
    refused: BotForm | None = None,
) -> Response:
    """With an `error`, the page says why a form was `refused`, and the editor keeps what was typed."""
    latest_news = news_of(league, me)
    drafts = league.drafts.of(me.number)
    in_the_editor: Draft | None = next((draft for draft in drafts if draft.fits_the_editor), None)
    saved = league.drafts.text(in_the_editor) if in_the_editor else _starter(league)
    return responses.page_with_the_editor(
        request,
        "student.html",
        responses.status_of(error) if error else 200,
        base=f"/s/{token}",
        own=True,
        past=past_nights(league, me),
        error=error,
        typed=refused.typed if refused else "",
        saved=saved,
        filename=in_the_editor.filename if in_the_editor else _USUAL_FILENAME,
        begun_from=in_the_editor.id if in_the_editor else 0,
        kept_file=drafts[0] if drafts and drafts[0] != in_the_editor else None,
        starter=_starter(league),
        opponents=opponents_to_try(league.nights.current()),
        league=league,
        **latest_news | {"working_copy": drafts[0] if drafts else None},
    )


def _starter(league: League) -> str:
    events = rules_of(league.nights.current().settings).events
    return starter.bot_for([event.rules.game for event in events], "bot.py")
