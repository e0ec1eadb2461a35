"""Trying one bot against the ladder of house bots, with a tournament's own loader, sandbox and limits."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf
from pathlib import Path

from arena.errors import InputError
from arena.games import MatchRules, Rung
from arena.records import (
    CheckResult,
    Confinement,
    Entrant,
    Event,
    FaultKind,
    Fixture,
    Match,
    Notice,
    Rejection,
    Tournament,
)
from arena.referee.fixture import play_fixture
from arena.seat.prints import rounds_for_prints
from arena.seat.protocol import Started
from arena.tournament.entry_check import format_notices, sandbox_notices, why_absent
from arena.tournament.ladder import Opponent, opponents
from arena.tournament.placing import check_entries, check_one
from arena.tournament.planning import propose, propose_field, take_in_one
from arena.tournament.running import fixture_of
from arena.tournament.settings import BotEntry, EventSettings, Settings
from arena.tournament.settings_files import TournamentFile
from arena.tournament.workers import Workers

_USUAL_GAMES = Settings(event=[EventSettings(game=game) for game in ("rpsls", "rps", "penney", "humble-nishiyama")])


def check_bot(
    spec: str,
    file: TournamentFile | None,
    flags: Settings,
    confinement: Confinement = Confinement(),
    most_seconds: float = inf,
    house_imports: bool = True,
    against: Sequence[str] | None = None,
) -> CheckResult:
    """One match against each rung, or each bot in `against`, at every event of the file that the bot can play.

    It stops early once the bot has used `most_seconds`.
    """
    entry, notices = take_in_one(spec)
    if isinstance(entry, Entrant):
        entry = entry.with_house_imports(house_imports)
    ladder = check_conditions(file, flags, confinement)
    ladder = replace(ladder, notices=(*ladder.notices, *notices))
    with Workers(1) as workers:
        only = None if against is None else [each for spec in against for each in _as_opponents(spec, ladder, workers)]
        return check_entrant(entry, ladder, workers, every=file is not None, most_seconds=most_seconds, only=only)


def _as_opponents(spec: str, ladder: Tournament, workers: Workers) -> Iterator[Opponent]:
    """Each bot that a spec names, at each event that it plays."""
    named = propose_field("check", Settings.model_validate({"bots": [spec]}), False, ladder.limits.confinement)
    checks = check_entries(replace(ladder, entrants=named.entrants, events=()), workers)
    reasons = {each.name: each.reason for each in named.rejections}
    reasons |= {name: check.report.fault.summary for name, check in checks.items() if check.report.fault}
    for name, reason in reasons.items():
        raise InputError(f'the opponent "{name}" can\'t play: {reason}')
    for name, check in checks.items():
        assert check.started
        events = [event for event in ladder.events if not why_absent(check.entrant, check.started, event.rules.game)]
        if not events and len(checks) == 1:
            raise InputError(f'the opponent "{name}" doesn\'t play {ladder.events[0].rules.game.title}')
        yield from (Opponent(event, Rung(name), check.entrant) for event in events)


def check_conditions(file: TournamentFile | None, flags: Settings, confinement: Confinement) -> Tournament:
    """The file's limits, with one event for each set of rules in it."""
    proposal = events_only(file or TournamentFile(Path("check"), _USUAL_GAMES), flags, confinement)
    return replace(proposal, events=distinct_events(proposal.events))


def events_only(file: TournamentFile, flags: Settings, confinement: Confinement) -> Tournament:
    """The file's events and limits, without its bots, which may be on another machine."""
    events = [event.model_copy(update={"gauntlet": None}) for event in file.settings.event]
    file = replace(file, settings=file.settings.model_copy(update={"gauntlet": None, "event": events}))
    flags = flags.model_copy(update={"bots": [BotEntry(bot="random")]})
    return propose(file, flags, trusted=False, confinement=confinement)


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
    offered = only
    if offered is None:
        offered = [each for event in events for each in opponents(ladder, event)]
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
    events = [event for event in ladder.events if not reasons[event.name]]
    plays_rpsls = any(event.name == "rpsls" for event in events)
    if plays_rpsls and not every:
        events = [event for event in events if event.name != "rps"]
    missed = [event for event in ladder.events if reasons[event.name]]
    if events:
        # A bot that plays something needn't hear about games for which it has no function.
        missed = [event for event in missed if event.rules.game.function in started.functions]
    return events, [Notice.remark(f"sits out {event.name}: {reasons[event.name]}", bot.name) for event in missed]


def _matches(
    ladder: Tournament, rungs: list[Opponent], bot: Entrant, workers: Workers, seconds_left: float
) -> Iterator[tuple[MatchRules, str, Match]]:
    def one_match(opponent: Opponent) -> Fixture:
        whole = fixture_of(ladder, opponent.event, bot, opponent.entrant)
        return replace(
            whole,
            repetitions=range(1),
            replays=None,
            trusts_b=opponent.entrant.program.is_house,
            printed_rounds=rounds_for_prints(opponent.event.rules),
        )

    tasks = ((one_match(opponent),) for opponent in rungs)
    for at, result in workers.numbered(play_fixture, tasks):
        match = result.matches[0]
        yield rungs[at].event.rules, rungs[at].rung.bot, match
        seconds_left -= match.a.seconds
        if seconds_left < 0 or (match.a.fault and match.a.fault.kind == FaultKind.TIMEOUT):
            return
