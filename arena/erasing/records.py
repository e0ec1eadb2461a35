"""A tournament's records as they are once some people have been erased. Nothing here reads or writes."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from arena.entrants import imported_bots
from arena.erasing.plan import Plan
from arena.records import (
    BotReport,
    Entrant,
    Event,
    Fault,
    FixtureResult,
    Match,
    Origin,
    Pairing,
    Program,
    Rejection,
    StagePairings,
    Tournament,
)
from arena.schedules import schedule_of
from arena.schedules.interface import pairing
from arena.students_in_results import ERASED, Entry

_BLANK = "[erased]"
_FILE = "erased.py"
_SOURCE = b"# This bot was erased.\n"
_HOUSE_IMPORT = b"import arena_house\n"
"""Whether a bot imported a house bot decides whether it is ranked for marks, so that one fact is kept."""


def erased_tournament(tournament: Tournament, plan: Plan) -> Tournament:
    """Renamed entries come last, in the order of their new names, since their old places could show who they were."""
    entrants = [_entrant(bot, plan, tournament.entrants) for bot in _in_new_order(tournament.entrants, plan)]
    rejections = [_rejection(rejection, plan) for rejection in _in_new_order(tournament.rejections, plan)]
    notices = [
        notice
        for notice in tournament.notices
        if not (plan.everyone or notice.bot in plan.new_names or plan.is_mentioned_in(notice.text))
    ]
    return replace(
        tournament,
        # With the seed and a class list, each name could be tried against the matches' luck.
        seed=ERASED if plan.everyone else tournament.seed,
        marking_seed=ERASED if plan.everyone else tournament.marking_seed,
        events=tuple(_event(event, plan) for event in tournament.events),
        entrants=tuple(entrants),
        rejections=tuple(rejections),
        notices=tuple(notices),
    )


def free_texts(tournament: Tournament, plan: Plan) -> set[str]:
    """The texts that could name anyone, and that `erased_tournament` takes names out of."""
    entries: list[Entry] = [*tournament.entrants, *tournament.rejections]
    return {
        *(notice.text for notice in tournament.notices),
        *(rejection.reason for rejection in tournament.rejections),
        *(why for event in tournament.events for _, why in event.absent),
        *(entry.origin.place for entry in entries if not _keeps_its_place(entry, plan)),
    }


def erased_request(request: dict[str, Any], before: Tournament, plan: Plan) -> dict[str, Any]:
    """What the run asked for, so that grading the erased folder asks for the same again."""
    erased = dict(request)
    erased["field"] = {event: sorted(map(plan.renamed, field)) for event, field in request["field"].items()}
    erased["schedule"] = {}
    for event, (schedule, challenger, stages, seeding, listed, top) in request["schedule"].items():
        listed = _listed(listed, schedule, plan)
        erased["schedule"][event] = [schedule, plan.renamed(challenger), stages, seeding, listed, top]
    for kind in ("source", "house_imports"):
        by_bot = {plan.renamed(bot): None if bot in plan.new_names else value for bot, value in request[kind].items()}
        erased[kind] = dict(sorted(by_bot.items()))
    renamed = [bot.name for bot in before.entrants if plan.everyone or bot.name in plan.new_names]
    erased["renamed"] = sorted(set(map(plan.renamed, [*request.get("renamed", ()), *renamed])))
    return erased


def erased_chart(chart: StagePairings, plan: Plan) -> StagePairings:
    stages = (tuple((plan.renamed(one), other and plan.renamed(other)) for one, other in each) for each in chart.stages)
    return StagePairings(order=tuple(map(plan.renamed, chart.order)), stages=tuple(stages))


def erased_pairing(event: Event, old: Pairing, plan: Plan) -> Pairing:
    a, b = map(plan.renamed, old)
    return (a, b) if schedule_of(event).same_luck else pairing(a, b)


def erased_fixture(
    event: Event, old: Pairing, matches: Sequence[Match], plan: Plan, after: Tournament
) -> FixtureResult:
    """A pairing lists its bots in the order of their names, so new names may put each match the other way round."""
    a, b = erased_pairing(event, old, plan)
    if a != plan.renamed(old[0]):
        matches = [_swapped(match, event) for match in matches]
    without_code = {bot.name for bot in after.entrants if bot.program.erased}
    if a in without_code:
        matches = [replace(match, a=_without_text(match.a)) for match in matches]
    if b in without_code:
        matches = [replace(match, b=_without_text(match.b)) for match in matches]
    matches = [replace(match, a=_report(match.a, plan), b=_report(match.b, plan)) for match in matches]
    return FixtureResult(event.name, a, b, tuple(matches))


def remaining_authors(entry: Entry, plan: Plan) -> list[str]:
    """The IDs of the students who submitted an entry together with an erased one, and whose work it still is."""
    if not entry.origin.partners:
        return []
    return [each for each in (entry.origin.student_id, *entry.origin.partners) if each not in plan.ids]


def _in_new_order(entries: Iterable[Any], plan: Plan) -> list[Any]:
    return sorted(entries, key=lambda entry: plan.new_names.get(entry.name, ""))


def _blanked(text: str, plan: Plan) -> str:
    """Someone else's text without their names. A neutral name here, beside code that has the real one, would tell."""
    if not plan.is_mentioned_in(text):
        return text
    text = plan.without_mentions(text)
    for person in plan.people:
        text = text.replace(person.neutral_name, _BLANK)
    return text


def _keeps_its_place(entry: Entry, plan: Plan) -> bool:
    """A namesake's file is called after the namesake, and an installed bot's after nobody."""
    return plan.is_mentioned_in(entry.name) or bool(entry.origin.plugin)


def _classmates_origin(entry: Entry, plan: Plan) -> Origin:
    if _keeps_its_place(entry, plan):
        return entry.origin
    return replace(entry.origin, place=_blanked(entry.origin.place, plan))


def _origin(entry: Entry, plan: Plan) -> Origin:
    """When it came is kept, since a teammate's late penalty may depend on that."""
    origin = entry.origin
    if authors := remaining_authors(entry, plan):
        first, *partners = authors
        names = tuple((partner, name) for partner, name in origin.partner_names if partner in partners)
        return replace(
            origin, place="a team's submission", student_id=first, partners=tuple(partners), partner_names=names
        )
    return Origin(ERASED, late=origin.late, on_time=origin.on_time, received=origin.received)


def _entrant(bot: Entrant, plan: Plan, field: Sequence[Entrant]) -> Entrant:
    program = bot.program
    program = replace(program, twin=plan.renamed(program.twin), imported_entrant=plan.renamed(program.imported_entrant))
    if bot.name not in plan.new_names:
        return replace(bot, program=program, origin=_classmates_origin(bot, plan))
    if not (remaining_authors(bot, plan) or program.erased):
        source = _SOURCE + (_HOUSE_IMPORT if imported_bots.house_import(program) else b"")
        program = Program(_FILE, ((_FILE, source),), sandbox=program.sandbox, erased=True, twin=_twin(bot, plan, field))
    return Entrant(plan.renamed(bot.name), program, _origin(bot, plan))


def _twin(bot: Entrant, plan: Plan, field: Sequence[Entrant]) -> str:
    """The one bot that stands for all those identical to this one. One that keeps its code is preferred."""
    identical = [other.name for other in field if other.program.content == bot.program.content]
    first = min(identical, key=lambda name: (name in plan.new_names, plan.renamed(name)))
    return "" if first == bot.name else plan.renamed(first)


def _rejection(rejection: Rejection, plan: Plan) -> Rejection:
    if rejection.name not in plan.new_names:
        return replace(rejection, reason=_blanked(rejection.reason, plan), origin=_classmates_origin(rejection, plan))
    name = plan.renamed(rejection.name)
    return replace(rejection, name=name, reason="the reason was erased", origin=_origin(rejection, plan))


def _event(event: Event, plan: Plan) -> Event:
    absent = [
        (plan.renamed(bot), ERASED if bot in plan.new_names else _blanked(why, plan)) for bot, why in event.absent
    ]
    return replace(
        event,
        field=tuple(sorted(map(plan.renamed, event.field))),
        challenger=plan.renamed(event.challenger),
        absent=tuple(sorted(absent)),
        listed=tuple(_listed(event.listed, event.schedule, plan)),
    )


def _listed(bots: Sequence[str], schedule: str, plan: Plan) -> list[str]:
    """Only a panel's order still matters. A knockout's is in its chart."""
    renamed = list(map(plan.renamed, bots))
    return renamed if schedule == "panel" else sorted(renamed)


def _swapped(match: Match, event: Event) -> Match:
    moves = match.moves and event.rules.game.with_sides_swapped(match.moves)
    return replace(match, score=-match.score, verdict=-match.verdict, moves=moves, a=match.b, b=match.a)


def _report(report: BotReport, plan: Plan) -> BotReport:
    if report.fault is None:
        return report
    fault = replace(
        report.fault,
        message=_blanked(report.fault.message, plan),
        file=_blanked(report.fault.file, plan),
        traceback=_blanked(report.fault.traceback, plan),
    )
    return replace(report, fault=fault)


def _without_text(report: BotReport) -> BotReport:
    fault = report.fault and Fault(report.fault.kind, "the details were erased", round=report.fault.round)
    return BotReport(fault, report.seconds)
