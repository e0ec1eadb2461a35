"""The entry check: who can start, who plays which event, and what the organiser should be told."""

import warnings
from collections.abc import Mapping
from dataclasses import replace

from arena.entrants.plugin_bots import why_house_bot_sits_out
from arena.errors import InputError
from arena.formats import CONVENTIONS, python2
from arena.formats.outline import Outline
from arena.games import Game
from arena.records import BotReport, Entrant, Event, Notice, Rejection, Tournament
from arena.sandbox.backends import NativeSandbox
from arena.schedules.swiss import stage_count
from arena.seat.protocol import Started
from arena.text import count, printable

Check = tuple[Started | None, BotReport]


def admit(proposal: Tournament, checks: Mapping[str, Check]) -> Tournament:
    """The tournament that can really be played. Raises `InputError` if no event can be."""
    started = {name: news for name, (news, _) in checks.items() if news}
    rejections = list(proposal.rejections)
    for entrant in proposal.entrants:
        if fault := checks[entrant.name][1].fault:
            if entrant.program.params != "{}":
                raise InputError(f'"{entrant.name}" can\'t start with its params: {fault.summary}')
            rejections.append(Rejection(entrant.name, fault.summary, entrant.origin))
    entrants = {entrant.name: entrant for entrant in proposal.entrants if entrant.name in started}
    events: list[Event] = []
    for event in proposal.events:
        events.append(_qualified(_with_field(event, entrants, started), events))
    obstacles = {event.name: why for event in events if (why := _obstacle(event, rejections))}
    if len(obstacles) == len(events):
        raise InputError(next(iter(obstacles.values())))
    notices = [
        *proposal.notices,
        *(notice for name, entrant in entrants.items() for notice in format_notices(entrant, started[name])),
        *(Notice(f"{why}; it is skipped") for why in obstacles.values()),
        *(notice for event in events if event.name not in obstacles for notice in _shortened(event)),
        *([] if proposal.limits.trusted else sandbox_notices()),
    ]
    return replace(
        proposal,
        events=tuple(event for event in events if event.name not in obstacles),
        entrants=tuple(entrants.values()),
        rejections=tuple(sorted(rejections, key=lambda rejection: rejection.name)),
        notices=tuple(notices),
    )


def why_absent(entrant: Entrant, started: Started, game: Game) -> str:
    """Why a bot sits a game out, or nothing if it plays."""
    if game.function not in started.functions:
        return f"no {game.function}(view) function"
    program = entrant.program
    sits_out = CONVENTIONS[program.convention].sits_out
    return sits_out(Outline(program.source.decode()), game) if sits_out else why_house_bot_sits_out(program, game)


def format_notices(entrant: Entrant, started: Started) -> list[Notice]:
    """How a file was understood, where that was the arena's choice."""
    program = entrant.program
    if program.convention in ("native", "object"):
        return []
    notices = [Notice(f"read as {program.convention}, playing {started.entry}", entrant.name)]
    # That site ran only Python 2, where dividing whole numbers rounded down.
    if program.convention == "rpscontest" and (line := python2.division_line(Outline(program.source.decode()))):
        text = f"this may be Python 2: the / on line {line} no longer rounds down, so write // if it should"
        notices.append(Notice(text, entrant.name))
    return notices


def sandbox_notices() -> list[Notice]:
    missing = NativeSandbox.missing_protections()
    text = f"the sandbox is incomplete on this machine: bots can {', '.join(missing)}; run only code you trust"
    return [Notice(text)] if missing else []


def warn_of_notices(tournament: Tournament) -> None:
    """Give a caller in Python the notices and rejections, as warnings."""
    texts = [notice.text for notice in tournament.notices if not notice.bot]
    for text in (*texts, *(f"rejected {r.name}: {r.reason}" for r in tournament.rejections)):
        warnings.warn(printable(text), stacklevel=2)


def _with_field(event: Event, entrants: Mapping[str, Entrant], started: Mapping[str, Started]) -> Event:
    reasons = {n: why_absent(entrants[n], started[n], event.rules.game) for n in event.field if n in entrants}
    return replace(
        event,
        field=tuple(name for name, why in reasons.items() if not why),
        absent=tuple((name, why) for name, why in reasons.items() if why),
    )


def _qualified(event: Event, earlier: list[Event]) -> Event:
    """Only the bots that play in the seeding event can have a seed."""
    for source in (other for other in earlier if other.name == event.seeding):
        seeded = set(source.field if not _obstacle(source, []) else ())
        unseeded = tuple((name, f"did not play in {source.name}") for name in event.field if name not in seeded)
        return replace(event, field=tuple(sorted(seeded & set(event.field))), absent=event.absent + unseeded)
    return event


def _shortened(event: Event) -> list[Notice]:
    if not event.stages or event.stages == stage_count(event):
        return []
    stages = count(stage_count(event), "stage")
    return [Notice(f"{event.name} has {stages}, half its field; for more than that, play a round robin")]


def _obstacle(event: Event, rejections: list[Rejection]) -> str:
    reasons = {name: f"sits out: {why}" for name, why in event.absent}
    reasons |= {rejection.name: f"was rejected: {rejection.reason}" for rejection in rejections}
    if event.challenger and event.challenger not in event.field:
        return f"{event.name} needs {event.challenger}, which {reasons.get(event.challenger)}"
    if len(event.field) >= 2:
        return ""
    causes = "".join(f"; {name} {why}" for name, why in list(reasons.items())[:3])
    advice = f"{causes}; ..." if len(reasons) > 3 else causes or '; add another, or "house" for all the house bots'
    return f"{event.name} needs at least two bots, and has {count(len(event.field), 'bot')} that can play{advice}"
