"""The practice table's public pages and JSON. They hold no source, fault, ID or seed."""

from dataclasses import dataclass

from fastapi import APIRouter, Request, Response

from arena.league.league import League
from arena.league.nights.replays import NO_REPLAY, kept_replay
from arena.league.nights.rules import rules_of
from arena.league.practice.store import Standing, practice_of
from arena.league.refusals import NotFound
from arena.league.web import responses
from arena.league.web.access import Repetition, TheLeague
from arena.schedules.interface import pairing

router = APIRouter()


@dataclass(frozen=True)
class PracticeLine:
    """A `Standing` under its public name. The fields here and in `PracticeTable` are keys of the JSON API."""

    rank: int
    bot: str
    student: bool
    rank_low: int
    rank_high: int
    points: float
    mean_score: float
    opponents: int
    settled: bool


@dataclass(frozen=True)
class PracticeTable:
    night: int
    enabled: bool
    settled: bool
    """Whether every bot that is entered has met every other."""
    standings: list[PracticeLine]


@router.get("/api/v1/practice")
def table(league: TheLeague) -> Response:
    return responses.as_json(_table(league))


@router.get("/practice")
def page(request: Request, league: TheLeague) -> Response:
    night = league.nights.current()
    return responses.page(request, "practice.html", night=night, rules=rules_of(night.settings), table=_table(league))


@router.get("/practice/replay")
def replay_page(request: Request) -> Response:
    return responses.page(request, "replay.html", title="Practice", home="/practice", source="/api/v1/practice/replay")


@router.get("/api/v1/practice/replay")
def replay(league: TheLeague, a: str, b: str, repetition: Repetition = 0) -> Response:
    night = league.nights.current()
    practice = practice_of(night, league.people.policy)
    events = rules_of(night.settings).events
    if not (practice and events):
        raise NotFound(NO_REPLAY)
    names = league.public.names()
    # A student's real name must find nothing while pseudonyms are on.
    real_names = dict.fromkeys(names, "") | {names.get(each.bot, ""): each.bot for each in league.people.students()}
    first, second = real_names.get(a, a), real_names.get(b, b)
    matches = practice.matches(*pairing(first, second))
    return responses.as_json(kept_replay(events[0].rules.game, matches, repetition, [a, b], swapped=first > second))


def _table(league: League) -> PracticeTable:
    night = league.nights.current()
    practice = practice_of(night, league.people.policy)
    names = league.public.names()
    lines = [_line(standing, names) for standing in practice.standings()] if practice else []
    return PracticeTable(
        night=night.number,
        enabled=practice is not None,
        settled=_is_settled(lines, league.public.entered(night)),
        standings=sorted(lines, key=lambda line: (line.rank, line.bot)),
    )


def _line(standing: Standing, names: dict[str, str]) -> PracticeLine:
    return PracticeLine(
        rank=standing.rank,
        bot=names.get(standing.bot, standing.bot),
        student=standing.bot in names,
        rank_low=standing.rank_low,
        rank_high=standing.rank_high,
        points=standing.points,
        mean_score=standing.mean_score,
        opponents=standing.opponents,
        settled=standing.settled,
    )


def _is_settled(lines: list[PracticeLine], entered: int) -> bool:
    """A bot that has no rank yet has no line, so it isn't enough that every line is settled."""
    every_opponent_has_a_line = all(line.settled and line.opponents < len(lines) for line in lines)
    every_student_has_a_line = 0 < entered <= sum(line.student for line in lines)
    return every_opponent_has_a_line and every_student_has_a_line
