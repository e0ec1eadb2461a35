"""Trying one bot against the ladder of house bots, with a tournament's own loader, sandbox and limits."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf
from pathlib import Path

from arena.games import MatchRules
from arena.records import CheckResult, Entrant, Event, FaultKind, Match, Notice, Rejection, Tournament
from arena.referee.fixture import play_fixture
from arena.seat.protocol import Started
from arena.tournament.entry_check import format_notices, sandbox_notices, why_absent
from arena.tournament.ladder import Opponent, opponents
from arena.tournament.placing import check_one
from arena.tournament.planning import propose, take_in_one
from arena.tournament.running import fixture_of
from arena.tournament.settings import BotEntry, EventSettings, Settings
from arena.tournament.settings_files import TournamentFile
from arena.tournament.workers import Workers

_USUAL_GAMES = Settings(event=[EventSettings(game=game) for game in ("rpsls", "rps", "penney", "humble-nishiyama")])


def check_bot(
    spec: str, file: TournamentFile | None, flags: Settings, sandbox: str = "auto", most_seconds: float = inf
) -> CheckResult:
    """One match against each rung, at every event of the file that the bot can play.

    It stops early once the bot has used `most_seconds`.
    """
    (entry, notices), ladder = take_in_one(spec), check_conditions(file, flags, sandbox)
    ladder = replace(ladder, notices=(*ladder.notices, *notices))
    with Workers(1) as workers:
        return check_entrant(entry, ladder, workers, file is not None, most_seconds)


def check_conditions(file: TournamentFile | None, flags: Settings, sandbox: str) -> Tournament:
    """The file's limits, with one event for each set of rules in it."""
    proposal = events_only(file or TournamentFile(Path("check"), _USUAL_GAMES), flags, sandbox)
    return replace(proposal, events=distinct_events(proposal.events))


def events_only(file: TournamentFile, flags: Settings, sandbox: str) -> Tournament:
    """The file's events and limits, without its bots, which may be on another machine."""
    events = [event.model_copy(update={"gauntlet": None}) for event in file.settings.event]
    file = replace(file, settings=file.settings.model_copy(update={"gauntlet": None, "event": events}))
    return propose(file, flags.model_copy(update={"bots": [BotEntry(bot="random")]}), False, sandbox)


def distinct_events(events: Sequence[Event]) -> tuple[Event, ...]:
    """The first of each set of events that a bot can't tell apart."""
    seen = [replace(event.rules, draw_margin=0) for event in events]
    return tuple(event for at, event in enumerate(events) if seen[at] not in seen[:at])


def check_entrant(
    entry: Entrant | Rejection,
    ladder: Tournament,
    workers: Workers,
    every: bool = True,
    most_seconds: float = inf,
    only: Sequence[Opponent] | None = None,
) -> CheckResult:
    """With `only`, the check is a quick one: against those opponents, and with no lockstep trial."""
    checkup = CheckResult(entry.name, ladder.limits, ladder.notices)
    if isinstance(entry, Rejection):
        return replace(checkup, rejection=entry.reason)
    check = check_one(entry, ladder if only is None else replace(ladder, events=()), workers)
    entry, started, report = check.entrant, check.started, check.report
    if started is None:
        return replace(checkup, rejection=report.fault.summary if report.fault else "", start=report)
    events, absences = _events(ladder, entry, started, every)
    offered = [each for event in events for each in opponents(ladder, event)] if only is None else only
    rungs = [each for each in offered if each.event in events]
    return replace(
        checkup,
        notices=(*checkup.notices, *sandbox_notices([entry]), *format_notices(entry, started), *absences),
        rejection="" if events else f"it can't play any of these games ({absences[0].text})",
        start=report,
        why_alone=check.why_alone if only is None else None,
        entrant=entry,
        matches=tuple(_matches(ladder, rungs, entry, workers, most_seconds)),
    )


def _events(ladder: Tournament, bot: Entrant, started: Started, every: bool) -> tuple[list[Event], list[Notice]]:
    """Unless the user chose the events, `rps` is only for bots that can't play `rpsls`."""
    reasons = {event.name: why_absent(bot, started, event.rules.game) for event in ladder.events}
    events = [
        e for e in ladder.events if not reasons[e.name] and (every or e.name != "rps" or reasons.get("rpsls") != "")
    ]
    worth_saying = [
        e for e in ladder.events if reasons[e.name] and (not events or e.rules.game.function in started.functions)
    ]
    return events, [Notice.remark(f"sits out {event.name}: {reasons[event.name]}", bot.name) for event in worth_saying]


def _matches(
    ladder: Tournament, rungs: list[Opponent], bot: Entrant, workers: Workers, seconds_left: float
) -> Iterator[tuple[MatchRules, str, Match]]:
    whole = (fixture_of(ladder, each.event, bot, each.entrant) for each in rungs)
    fixtures = (replace(f, repetitions=range(1), replays=None, trusts_b=f.b.program.is_house) for f in whole)
    for at, result in workers.numbered(play_fixture, zip(fixtures)):
        yield rungs[at].event.rules, rungs[at].rung.bot, (match := result.matches[0])
        seconds_left -= match.a.seconds
        if seconds_left < 0 or (match.a.fault and match.a.fault.kind == FaultKind.TIMEOUT):
            return
