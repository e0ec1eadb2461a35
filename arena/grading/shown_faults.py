"""What a student is told of faults in matches on a secret seed.

A bot writes its own error's text, and could put the opponent's moves in it. So the text that is shown comes from
playing the same opponent again, on the public seed.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from arena.records import Fault, FaultExample, Fixture, Program, Tournament
from arena.referee.fixture import play_fixture
from arena.sandbox.backends import why_it_may_not_run
from arena.sandbox.interface import Sandbox
from arena.tournament.running import fixture_of
from arena.tournament.seeds import PUBLIC_SEED
from arena.tournament.workers import Workers

MOST_SHOWN = 3
_MOST_MATCHES_TO_FIND_A_FAULT = 10

Faults = Mapping[str, Sequence[FaultExample]]
"""By student's bot, commonest first."""


def without_text(example: FaultExample, program: Program, why: str) -> FaultExample:
    """Only the fault's kind and its place are kept, and the place only if the bot has such a line."""
    fault = example.fault
    file = re.sub(r", code cell \d{1,3}$", "", fault.file)
    source = dict(program.files).get(file, b"")
    is_real_place = source and (fault.line or 0) <= source.count(b"\n") + 1
    message = f"{fault.kind} (the details are not shown, since {why})"
    shown = Fault(fault.kind, message, fault.file, fault.line) if is_real_place else Fault(fault.kind, message)
    return replace(example, fault=shown, has_details=False)


def on_the_public_seed(faults: Faults, grading: Tournament, workers: Workers) -> dict[str, list[FaultExample]]:
    """Each bot's commonest faults, with the details of the same fault in a match that gives nothing away."""
    public = replace(grading, seed=PUBLIC_SEED)
    bots = {bot.name: bot for bot in grading.entrants}
    events = {event.name: event for event in grading.events}
    examples = [example for bot, own in faults.items() for example in _commonest(own, bots[bot].program)]
    tasks = []
    for example in examples:
        fixture = fixture_of(public, events[example.event], bots[example.bot], bots[example.opponent])
        tasks.append((example, fixture))
    found = dict(workers.numbered(_found_again, tasks)) if tasks else {}
    shown: dict[str, list[FaultExample]] = {}
    for position, example in enumerate(examples):
        shown.setdefault(example.bot, []).append(found[position])
    return shown


def _commonest(examples: Sequence[FaultExample], program: Program) -> list[FaultExample]:
    """One for each kind and place, whatever their texts. A hidden opponent's stand apart."""
    groups: dict[object, list[FaultExample]] = {}
    for example in examples:
        fault = without_text(example, program, why="").fault
        groups.setdefault((fault.kind, fault.file, fault.line, example.has_details), []).append(example)
    merged = [replace(own[0], times=sum(each.times for each in own)) for own in groups.values()]
    return sorted(merged, key=lambda example: -example.times)[:MOST_SHOWN]


def _found_again(example: FaultExample, fixture: Fixture, sandbox: Sandbox) -> FaultExample:
    if not example.has_details:
        return example
    withheld = without_text(example, fixture.a.program, "it came up only in the matches behind the marks")
    programs = (fixture.a.program, fixture.b.program)
    if any(each.erased or why_it_may_not_run(each, fixture.limits.confinement) for each in programs):
        return withheld
    for repetition in fixture.repetitions[:_MOST_MATCHES_TO_FIND_A_FAULT]:
        (match,) = play_fixture(replace(fixture, repetitions=range(repetition, repetition + 1)), sandbox).matches
        if match.a.fault and match.a.fault.kind == example.fault.kind:
            return replace(example, fault=match.a.fault, repetition=repetition)
    return withheld
