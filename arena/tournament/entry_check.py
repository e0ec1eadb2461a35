"""The entry check: who can start, who plays which event, and what the organiser should be told."""

import sys
import warnings
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from arena.entrants import notebook_bots
from arena.entrants.plugin_bots import why_house_bot_sits_out
from arena.entrants.sitting_out import why_it_sits_out
from arena.errors import ArenaError, InputError
from arena.formats import CONVENTIONS
from arena.formats.outline import Outline
from arena.games import Game, MatchRules
from arena.records import (
    BotReport,
    Entrant,
    Event,
    Fault,
    FaultKind,
    Limits,
    Notice,
    NoticeKind,
    Program,
    Rejection,
    Tournament,
)
from arena.referee.fixture import TIMEOUTS_IN_A_ROW
from arena.referee.sharing_trial import SLOW_MATCH, SharingTrial, start_bot, try_lockstep
from arena.sandbox.backends import NativeSandbox
from arena.sandbox.interface import Sandbox
from arena.sandbox.process import can_fix_addresses
from arena.schedules import matches_of_one_bot
from arena.schedules.swiss import stage_count
from arena.seat.protocol import Started
from arena.text import count, duration, listed, printable


@dataclass(frozen=True)
class Check:
    """What the entry check found. `started` is None if the bot can't start, and `trials` are by the game's function."""

    entrant: Entrant
    """With the decision on lockstep."""
    started: Started | None
    report: BotReport
    trials: dict[str, tuple[MatchRules, SharingTrial]]

    @property
    def why_alone(self) -> str:
        return next((trial.why_alone for _, trial in self.trials.values() if trial.why_alone), "")

    @property
    def first_fault(self) -> Fault | None:
        if self.report.fault:
            return self.report.fault
        return next((trial.fault for _, trial in self.trials.values() if trial.fault), None)

    def seconds(self, rules: MatchRules) -> float:
        """About how long the bot takes over one match."""
        tried, trial = self.trials.get(rules.game.function, (rules, SharingTrial()))
        return trial.seconds * (rules.best_of or rules.rounds) / (tried.best_of or tried.rounds)


def check_entry(entrant: Entrant, rules: Sequence[MatchRules], limits: Limits, sandbox: Sandbox) -> Check:
    """Start a bot, and try each of its functions in lockstep under the longest of the rules that it can play."""
    started, report = start_bot(entrant, limits, sandbox)
    if entrant.program.players and report.fault and report.fault.kind is FaultKind.TIMEOUT:
        entrant, started, report = _after_slow_notebook(entrant, report, limits, sandbox)
    if started is None or entrant.program.is_house:
        return Check(entrant, started, report, {})
    playable = [each for each in rules if not why_absent(entrant, started, each.game)]
    longest = {each.game.function: each for each in sorted(playable, key=lambda each: each.best_of or each.rounds)}
    try:
        trials = {name: (each, try_lockstep(entrant, each, limits, sandbox)) for name, each in longest.items()}
    except ArenaError:
        if not limits.trusted:
            raise
        # Trusted play has to work even where the sandbox doesn't.
        trials = {}
    shareable = bool(trials) and not any(trial.why_alone for _, trial in trials.values())
    program = replace(entrant.program, shareable=shareable)
    return Check(replace(entrant, program=program), started, report, trials)


def _after_slow_notebook(
    entrant: Entrant, report: BotReport, limits: Limits, sandbox: Sandbox
) -> tuple[Entrant, Started | None, BotReport]:
    """Start it without its trials, if they teach its bot nothing. Otherwise, name the cells that take the time."""
    program = entrant.program
    if notebook_bots.set_up_is_enough(program):
        shorter = replace(entrant, program=replace(program, set_up_only=True))
        started, shorter_report = start_bot(shorter, limits, sandbox)
        if started:
            return shorter, started, shorter_report
    assert report.fault
    fault = replace(report.fault, message=report.fault.message + notebook_bots.advice_on_time(program))
    return entrant, None, replace(report, fault=fault)


def admit(proposal: Tournament, checks: Mapping[str, Check]) -> Tournament:
    """The tournament that can really be played. Raises `InputError` if no event can be."""
    started = {name: check.started for name, check in checks.items() if check.started}
    rejections = list(proposal.rejections)
    for entrant in proposal.entrants:
        if fault := checks[entrant.name].report.fault:
            if entrant.program.params != "{}" and not fault.machines_fault:
                raise InputError(f'"{entrant.name}" can\'t start with its params: {fault.summary}')
            rejections.append(Rejection(entrant.name, fault.summary, entrant.origin, fault.machines_fault))
    entrants = {e.name: checks[e.name].entrant for e in proposal.entrants if e.name in started}
    events: list[Event] = []
    for event in proposal.events:
        events.append(_qualified(_with_field(event, entrants, started), events))
    obstacles = {event.name: why for event in events if (why := _obstacle(event, rejections))}
    if len(obstacles) == len(events):
        raise InputError(next(iter(obstacles.values())))
    playable = tuple(event for event in events if event.name not in obstacles)
    notices = list(proposal.notices)
    for name, entrant in entrants.items():
        notices += format_notices(entrant, started[name])
    notices += [Notice(f"{why}; it is skipped") for why in obstacles.values()]
    for event in playable:
        notices += _shortened(event)
    for name in entrants:
        notices += _slowness(checks[name], events)
    if proposal.limits.trusted:
        notices += _trusted_notices([checks[name] for name in entrants])
    else:
        notices += sandbox_notices(list(entrants.values()))
    return replace(
        proposal,
        events=playable,
        entrants=tuple(entrants.values()),
        rejections=tuple(sorted(rejections, key=lambda rejection: rejection.name)),
        notices=tuple(notices),
    )


def why_absent(entrant: Entrant, started: Started, game: Game) -> str:
    """Why a bot sits a game out, or nothing if it plays."""
    return why_it_sits_out(entrant.program, started.functions, game) or why_house_bot_sits_out(entrant.program, game)


def format_notices(entrant: Entrant, started: Started) -> list[Notice]:
    """How a file was understood, where that was the arena's choice."""
    program = entrant.program
    if program.convention in ("native", "object") or not program.is_python:
        return []
    notices = [Notice.remark(f"read as {program.convention}, playing {started.entry}", entrant.name)]
    if hint := CONVENTIONS[program.convention].hint(Outline(program.source.decode()), started.entry):
        notices.append(Notice.remark(hint, entrant.name))
    return notices


def sandbox_notices(entrants: Sequence[Entrant]) -> list[Notice]:
    """Warnings about submitted bots that the user let run unconfined, or that may not repeat. Check the bots first."""
    native = [bot for bot in entrants if bot.program.is_submitted and bot.program.sandbox != "wasm"]
    notices = []
    if exposed := [bot.name for bot in native if bot.program.sandbox == "process"]:
        risk = f"they can {', '.join(NativeSandbox.missing_protections())}"
        notices.append(Notice(f"as you accepted, these bots run with no sandbox, so {risk}: {listed(exposed, 8)}"))
    if not can_fix_addresses() and (unsure := [bot.name for bot in native if _use_of_set_order(bot.program)]):
        why = "this machine can't fix where objects lie in memory, which decides the order of some sets; sort them"
        notices.append(Notice(f"{listed(unsure, 8)} may not play the same twice: {why}"))
    return notices


def warn_of_notices(tournament: Tournament) -> None:
    """Give a caller in Python the notices and rejections, as warnings."""
    texts = [notice.text for notice in tournament.notices if notice.is_warning or not notice.bot]
    texts += [f"rejected {rejection.name}: {rejection.reason}" for rejection in tournament.rejections]
    for text in texts:
        warnings.warn(printable(text), stacklevel=2)


def _slowness(check: Check, events: list[Event]) -> list[Notice]:
    name = check.entrant.name
    paces = [(event, check.seconds(event.rules)) for event in events if name in event.field]
    slowest = max((seconds for _, seconds in paces), default=0)
    if slowest <= SLOW_MATCH:
        return []
    if any(trial.runs_out for _, trial in check.trials.values()):
        costs = []
        for event, seconds in paces:
            fixtures = matches_of_one_bot(event, name) / event.repetitions
            matches_before_forfeit = min(event.repetitions, TIMEOUTS_IN_A_ROW)
            costs.append(seconds * fixtures * matches_before_forfeit)
        added = duration(sum(costs))
        text = f"{name} is slow: it will probably run out of time, and adds about {added} on one core"
    else:
        added = duration(sum(seconds * matches_of_one_bot(event, name) for event, seconds in paces))
        text = f"{name} is slow: at about {slowest:.1f} s a match, it adds about {added} on one core"
    return [Notice(text, name, NoticeKind.SLOW)]


def _trusted_notices(checks: list[Check]) -> list[Notice]:
    """The bots that won't play in the arena's own process as they would in a new one."""
    bots = defaultdict[str, list[str]](list)
    for check in checks:
        if reason := next((trial.why_alone for _, trial in check.trials.values() if trial.keeps_state), ""):
            bots[f"it {reason}"].append(check.entrant.name)
        elif sys.flags.hash_randomization and (place := _use_of_set_order(check.entrant.program)):
            risk = f"{place} may rely on hash() or a set's order; sort the set, or set PYTHONHASHSEED=0"
            bots[risk].append(check.entrant.name)
    warning = "with --trusted, {} may not play as in the sandbox, or the same twice: {}"
    return [Notice(warning.format(listed(names, 8), reason)) for reason, names in bots.items()]


def _use_of_set_order(program: Program) -> str:
    """The first place where a bot makes a set or a hash, other than to test for a member or to count."""
    if program.is_house:
        return ""
    for path, source in program.modules:
        with suppress(SyntaxError, ValueError):
            if line := Outline(source.decode()).first_unordered_line:
                return f"{path}, line {line}"
    return ""


def _with_field(event: Event, entrants: Mapping[str, Entrant], started: Mapping[str, Started]) -> Event:
    reasons = {n: why_absent(entrants[n], started[n], event.rules.game) for n in event.field if n in entrants}
    return replace(
        event,
        field=tuple(name for name, why in reasons.items() if not why),
        absent=tuple((name, why) for name, why in reasons.items() if why),
    )


def _qualified(event: Event, earlier: list[Event]) -> Event:
    """Only the bots that play in the seeding event can have a seed."""
    source = next((other for other in earlier if other.name == event.seeding), None)
    if source is None:
        return event
    seeded = set() if _obstacle(source, []) else set(source.field)
    unseeded = tuple((name, f"did not play in {source.name}") for name in event.field if name not in seeded)
    return replace(event, field=tuple(sorted(seeded & set(event.field))), absent=event.absent + unseeded)


def _shortened(event: Event) -> list[Notice]:
    if not event.stages or event.stages == stage_count(event):
        return []
    stages = count(stage_count(event), "stage")
    return [Notice(f"{event.name} has {stages}, half its field; for more than that, play a round robin")]


def _obstacle(event: Event, rejections: list[Rejection]) -> str:
    """Why the event can't be played, or nothing if it can."""
    reasons = {name: f"sits out: {why}" for name, why in event.absent}
    reasons |= {rejection.name: f"was rejected: {rejection.reason}" for rejection in rejections}
    if event.challenger and event.challenger not in event.field:
        return f"{event.name} needs {event.challenger}, which {reasons.get(event.challenger)}"
    is_a_panel_with_no_candidates = event.schedule == "panel" and event.field and not reasons
    if len(event.field) >= 2 or is_a_panel_with_no_candidates:
        return ""
    advice = "".join(f"; {name} {why}" for name, why in list(reasons.items())[:3])
    if len(reasons) > 3:
        advice += "; ..."
    elif not reasons:
        advice = '; add another, or "house" for all the house bots'
    return f"{event.name} needs at least two bots, and has {count(len(event.field), 'bot')} that can play{advice}"
