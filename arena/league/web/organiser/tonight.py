"""The organiser's first page: running tonight's night, and undoing a step."""

from collections.abc import Callable
from functools import partial
from typing import Any

from fastapi import APIRouter, Depends, Request, Response

from arena.errors import InputError
from arena.league.league import League
from arena.league.nights.rules import rules_of
from arena.league.nights.store import State
from arena.league.refusals import Forbidden
from arena.league.submissions.postponing import delays
from arena.league.web import responses
from arena.league.web.access import Flag, Text, TheLeague, cookie_name, organiser_only
from arena.league.web.organiser.forms import Sent, moment_text

entrance = APIRouter()
router = APIRouter(prefix="/organiser", dependencies=[Depends(organiser_only)])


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
    state = _state_of(league)
    fields = {"name": state["night"].name, "deadline": moment_text(state["night"].deadline)}
    return responses.page(request, "organiser.html", fields=fields, **state)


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
        "students_bots": set(league.public.names()),
        "latest": league.versions.latest(night),
        "playing": league.versions.playing(night),
        "late": league.versions.late(night),
        "unchecked": league.versions.unchecked(),
        "delays": delays(league.database),
        "server_options": league.server_options,
    }


@router.post("/step")
def step(league: TheLeague, form: Sent, step: Text, carry_over: Flag = False) -> Response:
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
    form.check_is_for(league.nights.current())
    steps[step]()
    return responses.redirect("/organiser/assignment" if step == "use-form" else "/organiser")
