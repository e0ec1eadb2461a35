"""Playing whole fixtures, so that a fault costs only its own match."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from arena.errors import ArenaError
from arena.games import MatchRules
from arena.games.messages import CompletedRounds
from arena.records import BotReport, Fault, FaultKind, Fixture, FixtureResult, Match
from arena.referee.lockstep import play_in_lockstep
from arena.referee.seating import retried
from arena.referee.start_and_end import scored
from arena.sandbox.interface import Sandbox

TIMEOUTS_IN_A_ROW = 2
"""A bot that runs out of time in this many matches in a row forfeits the rest of the fixture unplayed."""


@dataclass(frozen=True)
class BlockResult:
    fixtures: list[FixtureResult]
    interrupted_by: frozenset[str] = frozenset()
    """The bots that had a fault while the fixtures were played together, though alone they may have had none."""


def play_block(block: Sequence[Fixture], sandbox: Sandbox, first: Sequence[Match] = ()) -> BlockResult:
    """Play fixtures of one event at once. Their results are those that each would have by itself.

    `first` are matches that have been played already, and can be given only for a block of one fixture.
    """
    results: list[FixtureResult] = []
    interrupted_by: set[str] = set()
    while len(block) > 1:
        try:
            played = list(zip(block, play_in_lockstep(block, block[0].repetitions, sandbox), strict=True))
        except (ArenaError, OSError):
            sandbox.close()
            break  # The machine may still have room for two seats at a time.
        at_fault = {name for fixture, matches in played for name in _at_fault(fixture, matches[0])}
        if not at_fault:
            results += [_result(fixture, matches) for fixture, matches in played]
            return BlockResult(results, frozenset(interrupted_by))
        interrupted_by |= at_fault
        # Their fixtures go straight to one match at a time, so that no opponent plays a match a third time.
        theirs = [fixture for fixture in block if at_fault & {fixture.a.name, fixture.b.name}]
        results += [play_fixture(replace(each, limits=replace(each.limits, lockstep=1)), sandbox) for each in theirs]
        block = [fixture for fixture in block if not at_fault & {fixture.a.name, fixture.b.name}]
    results += [play_fixture(fixture, sandbox, first) for fixture in block]
    return BlockResult(results, frozenset(interrupted_by))


def play_fixture(fixture: Fixture, sandbox: Sandbox, first: Sequence[Match] = ()) -> FixtureResult:
    """Play every repetition after those in `first`. The results don't depend on how many were played in lockstep."""
    shareable = fixture.a.program.shareable and fixture.b.program.shareable
    width = fixture.limits.lockstep if shareable else 1
    matches = list(first)
    while waiting := fixture.repetitions[len(matches) :][:width]:
        if out_of_time := _out_of_time(matches):
            matches.append(_forfeited(fixture.rules, waiting[0], matches[-1], out_of_time))
            continue
        (played,) = retried(lambda: play_in_lockstep([fixture], waiting, sandbox), sandbox)
        if len(played) > 1 and _at_fault(fixture, played[0]):
            # Copies in one process share its time and memory, and end together, so any of them may have caused the
            # fault. Played one at a time, each match repeats exactly and has only its own faults.
            width = 1
        else:
            matches += played
    return _result(fixture, matches)


def _at_fault(fixture: Fixture, match: Match) -> list[str]:
    return [bot.name for bot, report in ((fixture.a, match.a), (fixture.b, match.b)) if report.fault]


def _result(fixture: Fixture, matches: list[Match]) -> FixtureResult:
    kept = tuple(match if fixture.keeps(match.repetition) else replace(match, moves=b"") for match in matches)
    return FixtureResult(fixture.event, fixture.a.name, fixture.b.name, kept)


def _out_of_time(matches: list[Match]) -> tuple[str, ...]:
    """The sides, "a" or "b", that ran out of time in each of the latest matches."""
    latest = matches[-TIMEOUTS_IN_A_ROW:]
    if len(latest) < TIMEOUTS_IN_A_ROW:
        return ()
    reports = {"a": [match.a for match in latest], "b": [match.b for match in latest]}
    return tuple(side for side in reports if all(map(_timed_out, reports[side])))


def _timed_out(report: BotReport) -> bool:
    return report.fault is not None and report.fault.kind == FaultKind.TIMEOUT


def _forfeited(rules: MatchRules, repetition: int, last: Match, sides: tuple[str, ...]) -> Match:
    def report(side: str, fault: Fault | None) -> BotReport:
        message = f"not played, after running out of time in {TIMEOUTS_IN_A_ROW} matches in a row against this opponent"
        return BotReport(replace(fault, message=message)) if fault and side in sides else BotReport()

    unplayed = CompletedRounds(0, 0, 0, 0, rules.game.pack([]))
    return scored(rules, repetition, unplayed, report("a", last.a.fault), report("b", last.b.fault))
