"""Checking each entry in the sandbox that it should have, and what becomes of a bot that this machine can't confine."""

import sys
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from importlib.util import find_spec

from tqdm import tqdm

from arena.entrants.freezing import running_code
from arena.formats.outline import Outline
from arena.languages import why_its_language_is_refused
from arena.records import BotReport, Entrant, Fault, FaultKind, Limits, Program, Tournament
from arena.sandbox.backends import NativeSandbox, sandbox_for, ways_to_confine, why_it_may_not_run
from arena.sandbox.wasm import building
from arena.tournament.entry_check import Check, check_entry
from arena.tournament.workers import Workers


def check_entries(proposal: Tournament, workers: Workers, progress: bool = False) -> dict[str, Check]:
    """A bot that needs more than WebAssembly has is rejected, unless the user accepts running it with no sandbox."""
    limits = proposal.limits
    checks = _checks(proposal, proposal.entrants, workers, progress)
    needs = {name: need for name, check in checks.items() if (need := _need_beyond_wasm(check, limits))}
    if limits.confinement.accept_no_sandbox and limits.confinement.sandbox == "auto":
        native = replace(limits, confinement=replace(limits.confinement, sandbox="native"))
        bots = [checks[name].entrant for name in needs]
        checks |= _checks(replace(proposal, limits=native), bots, workers, progress)
    else:
        checks |= {name: _refused(checks[name].entrant, _with_ways_out(need, limits)) for name, need in needs.items()}
    return {name: _refused_for_a_library(check, limits) or check for name, check in checks.items()}


def check_one(entrant: Entrant, conditions: Tournament, workers: Workers) -> Check:
    """The check of a bot that is to play every event."""
    events = tuple(replace(event, field=(entrant.name,)) for event in conditions.events)
    return check_entries(replace(conditions, entrants=(entrant,), events=events), workers)[entrant.name]


def start_faults(proposal: Tournament, workers: Workers) -> dict[str, Fault]:
    """The fault of each bot that can't start. No bot plays."""
    checks = check_entries(replace(proposal, events=()), workers)
    return {name: check.report.fault for name, check in checks.items() if check.report.fault}


def _checks(proposal: Tournament, entrants: Sequence[Entrant], workers: Workers, progress: bool) -> dict[str, Check]:
    limits = proposal.limits
    refused = {}
    bots = []
    for bot in entrants:
        if why := why_its_language_is_refused(bot.program, limits):
            refused[bot.name] = _refused(bot, Fault(FaultKind.CRASH, why, bot.program.main))
        elif why := why_it_may_not_run(bot.program, limits.confinement):
            refused[bot.name] = _refused(bot, Fault(FaultKind.CRASH, why, machines_fault=True))
        else:
            place = "none" if limits.trusted else sandbox_for(bot.program, limits.confinement)
            bots.append(replace(bot, program=replace(bot.program, sandbox=place)))
    if not bots:
        return refused
    if any(bot.program.sandbox == "wasm" for bot in bots):
        building.component()  # here, where its message is seen
    fields = [(event.rules, set(event.field)) for event in proposal.events]
    tasks = ((bot, [rules for rules, field in fields if bot.name in field], limits) for bot in bots)
    with closing(workers.numbered(check_entry, tasks)) as checks:
        bar = tqdm(
            checks, desc="Checking bots", total=len(bots), leave=False, unit=" bots", delay=2, disable=not progress
        )
        return refused | {bots[at].name: check for at, check in bar}


def _need_beyond_wasm(check: Check, limits: Limits) -> Fault | None:
    """What a bot in WebAssembly lacks, if an ordinary process would have it."""
    program = check.entrant.program
    if program.sandbox != "wasm":
        return None
    fault = check.first_fault
    module = fault.missing_module if fault else ""
    # The bot may have made the name up, and looking for a dotted one would import its package.
    if module.isidentifier() and (module in sys.modules or find_spec(module)):
        return fault
    # It may import an allowed library late in a match, or play another way without it.
    if limits.libraries and (used := _imports(program).intersection(limits.libraries)):
        return Fault(FaultKind.CRASH, f'needs "{min(used)}", which is not in the WebAssembly sandbox', program.main)
    return None


def _imports(program: Program) -> set[str]:
    helpers = [Outline(source.decode()) for path, source in program.modules if path != program.main]
    outlines = [running_code(program), *helpers]
    return {name.partition(".")[0].lower() for outline in outlines for name in outline.imports}


def _with_ways_out(need: Fault, limits: Limits) -> Fault:
    if limits.confinement.sandbox == "wasm" or not NativeSandbox.missing_protections():
        ways = "do without it, or ask the organiser for the native sandbox (--sandbox native), on Linux or in WSL2"
    else:
        ways = f"outside that sandbox {ways_to_confine(limits.confinement)}"
    return replace(need, message=f"{need.message}; {ways}", machines_fault=True)


def _refused_for_a_library(check: Check, limits: Limits) -> Check | None:
    """A bot is rejected for a library that is not allowed, or that is allowed and not installed."""
    fault = check.first_fault
    if fault and fault.refused_library:
        return _refused(check.entrant, fault)
    if fault and fault.missing_module.lower() in (limits.libraries or ()):
        return _refused(check.entrant, replace(fault, machines_fault=True))
    return None


def _refused(bot: Entrant, fault: Fault) -> Check:
    return Check(bot, started=None, report=BotReport(fault), trials={})
