"""Checking each entry in the sandbox that it should have, and what becomes of a bot that WebAssembly can't run."""

import sys
import warnings
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from importlib.util import find_spec

from tqdm import tqdm

from arena.records import BotReport, Entrant, Fault, Tournament
from arena.sandbox.backends import NativeSandbox, sandbox_for
from arena.sandbox.wasm import building
from arena.text import printable
from arena.tournament.entry_check import Check, check_entry
from arena.tournament.workers import Workers

_WAYS_OUT = "do without it, or ask the organiser for the native sandbox (--sandbox native), on Linux or in WSL2"


def check_entries(proposal: Tournament, workers: Workers, progress: bool = False) -> dict[str, Check]:
    checks = _checks(proposal, proposal.entrants, workers, progress)
    needs = {name: module for name, check in checks.items() if (module := _installed_but_lacking(check))}
    if needs and proposal.limits.sandbox == "auto" and _may_leave_the_sandbox(needs):
        native = replace(proposal, limits=replace(proposal.limits, sandbox="native"))
        return checks | _checks(native, [checks[name].entrant for name in needs], workers, progress)
    return checks | {name: _refused(checks[name]) for name in needs}


def check_one(entrant: Entrant, conditions: Tournament, workers: Workers) -> Check:
    """The check of a bot that is to play every event."""
    events = tuple(replace(event, field=(entrant.name,)) for event in conditions.events)
    return check_entries(replace(conditions, entrants=(entrant,), events=events), workers)[entrant.name]


def start_faults(proposal: Tournament, workers: Workers) -> dict[str, Fault]:
    """The fault of each bot that can't start. No bot plays."""
    checks = _checks(replace(proposal, events=()), proposal.entrants, workers, progress=False)
    return {name: check.report.fault for name, check in checks.items() if check.report.fault}


def _checks(proposal: Tournament, entrants: Sequence[Entrant], workers: Workers, progress: bool) -> dict[str, Check]:
    limits = proposal.limits
    fields = [(event.rules, set(event.field)) for event in proposal.events]
    places = ["none" if limits.trusted else sandbox_for(bot.program, limits.sandbox) for bot in entrants]
    if "wasm" in places:
        building.component()  # here, where its message is seen
    bots = [replace(e, program=replace(e.program, sandbox=place)) for e, place in zip(entrants, places, strict=True)]
    tasks = ((bot, [rules for rules, field in fields if bot.name in field], limits) for bot in bots)
    with closing(workers.numbered(check_entry, tasks)) as checks:
        bar = tqdm(
            checks, desc="Checking bots", total=len(bots), leave=False, unit=" bots", delay=2, disable=not progress
        )
        return {bots[at].name: check for at, check in bar}


def _installed_but_lacking(check: Check) -> str:
    """The module that stopped a bot in WebAssembly, if a plain process would have it."""
    fault = check.first_fault
    module = fault.missing_module if fault and check.entrant.program.sandbox == "wasm" else ""
    # The bot may have made the name up, and looking for a dotted one would import its package.
    if module.isidentifier() and (module in sys.modules or find_spec(module)):
        return module
    return ""


def _refused(check: Check) -> Check:
    fault = check.first_fault
    assert fault
    report = BotReport(replace(fault, message=f"{fault.message}; {_WAYS_OUT}"))
    return Check(check.entrant, started=None, report=report, trials={})


def _may_leave_the_sandbox(needs: dict[str, str]) -> bool:
    """Name the bots first, and ask if someone is at the terminal."""
    bots = ", ".join(f"{name} ({module})" for name, module in sorted(needs.items()))
    risk = f"In a plain process they can {', '.join(NativeSandbox.missing_protections())}"
    text = f"these bots need more than the WebAssembly sandbox has: {bots}. {risk}; --sandbox wasm rejects them instead"
    warnings.warn(printable(text), stacklevel=2)
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return True
    print("Run them in a plain process? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
