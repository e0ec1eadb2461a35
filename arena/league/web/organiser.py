"""The organiser's page: arranging a night, running it, and undoing a step."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, Request, Response, UploadFile

from arena.errors import InputError
from arena.games.catalogue import FORM_TITLES
from arena.grading.opponents import check_bots_of
from arena.grading.rubric import LARGEST_RUBRIC, NAMED_RUBRICS
from arena.league.league import League
from arena.league.night_rules import rules_of
from arena.league.night_settings import NightChoices
from arena.league.nights import State
from arena.league.postponing import delays
from arena.league.refusals import Forbidden
from arena.league.rubrics import OF_THE_NIGHT, rubric_in
from arena.league.web import night_files, responses
from arena.league.web.access import Flag, Text, TheLeague, cookie_name, organiser_only
from arena.text import decode

entrance = APIRouter()
router = APIRouter(prefix="/organiser", dependencies=[Depends(organiser_only)])

Count = Annotated[int | None, Form(ge=0, le=1_000_000)]
_YEARS = range(2000, 2200)


@entrance.get("/o/{token}")
def enter(request: Request, league: TheLeague, token: str) -> Response:
    if not league.people.is_organiser(token):
        raise Forbidden("That link isn't valid. `arena serve` prints a new one each time it starts.")
    return _signed_in(request, league, token)


@router.post("/revoke")
def revoke(request: Request, league: TheLeague) -> Response:
    return _signed_in(request, league, league.people.revoke_organisers())


def _signed_in(request: Request, league: League, token: str) -> Response:
    return responses.remember(request, responses.redirect("/organiser"), cookie_name(league), token)


@router.get("")
def organiser_page(request: Request, league: TheLeague) -> Response:
    settings = league.nights.current().settings
    finished = [night for night in reversed(league.nights.all()) if night.state == State.FINISHED]
    return responses.page(
        request,
        "organiser.html",
        choices=None if settings.file else NightChoices.of(settings),
        titles=FORM_TITLES,
        finished=[(night, league.results.damage(night)) for night in finished],
        files=night_files.FILES,
        recent_links=len(request.app.state.links.of(league)),
        rubrics=NAMED_RUBRICS,
        **_state_of(league),
    )


@router.get("/status")
def status(request: Request, league: TheLeague) -> Response:
    return responses.page(request, "status.html", **_state_of(league))


def _state_of(league: League) -> dict[str, Any]:
    """The values for status.html, which is the part of the organiser's page that keeps itself up to date."""
    night = league.nights.current()
    live = league.results.live(night)
    students = league.people.students()
    behind = set()
    if night.number > 1 and night.state == State.OPEN:
        earlier = league.nights.numbered(night.number - 1)
        behind = {version.student for version in league.versions.left_behind(earlier, night)}
    return {
        "night": night,
        "public": league.public.night(night),
        "rules": rules_of(night.settings),
        "tournament": live and live.tournament,
        "field": {bot for event in live.tournament.events for bot in event.field} if live else set(),
        "damage": league.results.damage(night),
        "policy": league.people.policy,
        "left_behind": sum(student.number in behind for student in students),
        "disk_is_full": league.database.is_full,
        "students": students,
        "latest": league.versions.latest(night),
        "playing": league.versions.playing(night),
        "late": league.versions.late(night),
        "unchecked": league.versions.unchecked(),
        "delays": delays(league.database),
        "server_options": league.server_options,
    }


@router.post("/night")
def arrange(
    league: TheLeague,
    name: Text = "",
    deadline: Text = "",
    game: Text = "rpsls",
    rounds: Count = None,
    repetitions: Count = None,
    schedule: Text = "round-robin",
    finalists: Count = None,
    noise: Annotated[float | None, Form()] = None,
    final_matches: Count = None,
) -> Response:
    settings = league.nights.current().settings
    closes = moment(deadline)
    if not settings.file:
        choices = NightChoices(
            game=game,
            rounds=rounds,
            repetitions=NightChoices.repetitions if repetitions is None else repetitions,
            schedule=schedule,
            finalists=finalists or 0,
            noise=noise,
            final_matches=final_matches,
        )
        settings = choices.settings()
    league.commands.arrange(name, closes, settings)
    return responses.redirect("/organiser")


def moment(text: str) -> float | None:
    """The time that the organiser typed for a deadline, by this machine's clock; None if they left it empty."""
    try:
        typed = datetime.fromisoformat(text) if text else None
    except ValueError:
        raise InputError("Write the deadline like 2030-01-31T18:00.") from None
    if typed and typed.year not in _YEARS:
        raise InputError(f"The deadline is in the year {typed.year}. Write the year in full, like 2030-01-31T18:00.")
    return typed.timestamp() if typed else None


@router.post("/step")
def step(league: TheLeague, step: Text, carry_over: Flag = False) -> Response:
    steps: dict[str, Callable[[], None]] = {
        "freeze": league.commands.freeze,
        "reopen": league.commands.reopen,
        "start": league.commands.start,
        "pause": league.commands.pause,
        "discard": league.commands.discard,
        "next": partial(league.commands.open_next, carry_over),
        "undo-next": league.commands.undo_next,
        "carry-over": league.commands.carry_over,
        "use-form": league.commands.use_the_form,
    }
    if step not in steps:
        raise InputError(f"step should be one of {', '.join(steps)}")
    steps[step]()
    return responses.redirect("/organiser")


@router.post("/policy")
def policy(
    league: TheLeague, pseudonyms: Flag = False, best_nights: Count = None, house_imports: Flag = False
) -> Response:
    league.commands.set_policy(pseudonyms, best_nights or None, house_imports)
    return responses.redirect("/organiser")


@router.post("/practice")
def practice(league: TheLeague, wanted: Flag = False, marks: Text = "", rubric: UploadFile | None = None) -> Response:
    """`marks` is a rubric's name, "night" for the night's own, "own" for the file that was sent last, or nothing."""
    if rubric and rubric.filename:
        content = rubric.file.read(LARGEST_RUBRIC + 1)
        # To refuse a mistake now, and not on the students' pages.
        check_bots_of(rubric_in(content, league.nights.current().settings, rubric.filename))
        marks = f"{decode(content)}\n"
    elif marks not in (*NAMED_RUBRICS, OF_THE_NIGHT):
        marks = league.people.policy.practice_rubric if marks == "own" else ""
    league.people.set_practice(wanted, marks)
    return responses.redirect("/organiser")
