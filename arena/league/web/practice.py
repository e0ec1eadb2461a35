"""The practice table's public pages and JSON. They hold no source, fault, ID or seed."""

from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse

from arena.league import public_data
from arena.league.database import Refusal
from arena.league.league import League
from arena.league.web import responses
from arena.league.web.access import Repetition, TheLeague
from arena.schedules.interface import pairing

router = APIRouter()

_PUBLIC = ("rank_low", "rank_high", "points", "mean_score", "opponents", "settled")


@router.get("/api/v1/practice")
def table(league: TheLeague) -> Response:
    return JSONResponse(_told(league))


@router.get("/practice")
def page(request: Request, league: TheLeague) -> Response:
    rules = league.rules_of(night := league.nights.current())
    return responses.page(request, "practice.html", night=night, rules=rules, table=_told(league))


@router.get("/practice/replay")
def replay_page(request: Request) -> Response:
    return responses.page(request, "replay.html", title="Practice", home="/practice", source="/api/v1/practice/replay")


@router.get("/api/v1/practice/replay")
def replay(league: TheLeague, a: str, b: str, repetition: Repetition = 0) -> Response:
    night, names = league.nights.current(), league.shown_names()
    if not ((practice := league.practice(night)) and (events := league.rules_of(night).events)):
        raise Refusal("There is no such replay.", 404)
    # A student's real name must find nothing while pseudonyms are on.
    real = dict.fromkeys(names, "") | {shown: bot for bot, shown in names.items()}
    first, second = real.get(a, a), real.get(b, b)
    matches = practice.matches(*pairing(first, second))
    return JSONResponse(public_data.replay_of(events[0].rules.game, matches, repetition, [a, b], first > second))


def _told(league: League) -> dict[str, Any]:
    night, names = league.nights.current(), league.shown_names()
    practice = league.practice(night)
    lines: list[dict[str, Any]] = [
        {"rank": line.rank, "bot": names.get(line.bot, line.bot), "student": line.bot in names}
        | {key: getattr(line, key) for key in _PUBLIC}
        for line in (practice.standings() if practice else [])
    ]
    entered = league.public_night(night)["entered"]
    # A bot that has no rank yet has no line, so the lines must also be as many as each bot's opponents and itself.
    all_met = all(line["settled"] and line["opponents"] < len(lines) for line in lines)
    return {
        "night": night.number,
        "enabled": practice is not None,
        "settled": all_met and 0 < entered <= sum(line["student"] for line in lines),
        "standings": sorted(lines, key=lambda line: (line["rank"], line["bot"])),
    }
