"""Trying one bot against the ladder of house bots, with a tournament's own loader, sandbox and limits."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from arena.games import MatchRules
from arena.records import Checkup, Entrant, Event, FaultKind, Match, Notice, Rejection, Tournament
from arena.referee.fixture import check_entry
from arena.seat.wire import Started
from arena.tournament.admission import reading_of, sandbox_notices, why_absent
from arena.tournament.files import TournamentFile
from arena.tournament.ladder import opponents, play_ladder
from arena.tournament.planning import only_bot, propose
from arena.tournament.running import fixture_of
from arena.tournament.settings import BotEntry, EventSettings, Settings
from arena.tournament.workers import Workers

_USUAL_GAMES = Settings(event=[EventSettings(game=game) for game in ("rpsls", "rps", "penney", "humble-nishiyama")])


def check_up(spec: str, file: TournamentFile | None, flags: Settings) -> Checkup:
    """One match against each rung, at every event of the file that the bot can play."""
    entry, ladder = only_bot(spec), ladder_of(file, flags)
    with Workers(1) as workers:
        return climb(entry, ladder, workers, every=file is not None)


def ladder_of(file: TournamentFile | None, flags: Settings) -> Tournament:
    """The file's limits, with one event for each set of rules in it."""
    proposal = events_only(file or TournamentFile(Path("check"), _USUAL_GAMES), flags)
    return replace(proposal, events=distinct(proposal.events))


def events_only(file: TournamentFile, flags: Settings) -> Tournament:
    """The file's events and limits, without its bots, which may be on another machine."""
    events = [event.model_copy(update={"gauntlet": None}) for event in file.settings.event]
    file = replace(file, settings=file.settings.model_copy(update={"gauntlet": None, "event": events}))
    return propose(file, flags.model_copy(update={"bots": [BotEntry(bot="random")]}), False)


def distinct(events: Sequence[Event]) -> tuple[Event, ...]:
    """The first of each set of events that a bot can't tell apart."""
    seen = [replace(event.rules, draw_margin=0) for event in events]
    return tuple(event for at, event in enumerate(events) if seen[at] not in seen[:at])


def climb(entry: Entrant | Rejection, ladder: Tournament, workers: Workers, every: bool = True) -> Checkup:
    checkup = Checkup(entry.name, ladder.limits, (*ladder.notices, *sandbox_notices()))
    if isinstance(entry, Rejection):
        return replace(checkup, rejection=entry.reason)
    ((started, conduct),) = workers.map(check_entry, [(entry, ladder.limits)])
    if started is None:
        return replace(checkup, rejection=conduct.fault.summary if conduct.fault else "", start=conduct)
    events, absences = _events(ladder, entry, started, every)
    return replace(
        checkup,
        notices=(*checkup.notices, *reading_of(entry, started), *absences),
        rejection="" if events else f"it can't play any of these games ({absences[0].text})",
        start=conduct,
        matches=tuple(_matches(ladder, events, entry, workers)),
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
    return events, [Notice(f"sits out {event.name}: {reasons[event.name]}", bot.name) for event in worth_saying]


def _matches(
    ladder: Tournament, events: list[Event], bot: Entrant, workers: Workers
) -> Iterator[tuple[MatchRules, str, Match]]:
    rungs = [each for event in events for each in opponents(ladder, replace(event, repetitions=1, replays=None))]
    for at, result in play_ladder([fixture_of(ladder, each.event, bot, each.entrant) for each in rungs], workers):
        yield rungs[at].event.rules, rungs[at].rung.bot, (match := result.matches[0])
        if match.a.fault and match.a.fault.kind == FaultKind.TIMEOUT:
            return
