"""One pairing's matches."""

from collections.abc import Sequence
from dataclasses import replace

from arena.games import MatchRules
from arena.games.messages import CompletedRounds, MatchSetup, RefereeSide, referee_side
from arena.records import BotReport, Fault, FaultKind, Fixture, FixtureResult, Match
from arena.referee.match_loop import play_directly, play_matches
from arena.referee.sandboxed_player import MeasuredPlayer, SandboxedPlayer
from arena.referee.seating import AnyPlayer, retried, seated
from arena.sandbox.interface import Sandbox
from arena.schedules.luck import match_seed
from arena.seat.protocol import SeatJob

TIMEOUTS_IN_A_ROW = 2
"""A bot that runs out of time in this many matches in a row forfeits the rest of the fixture unplayed."""


def play_fixture(fixture: Fixture, sandbox: Sandbox, first: Sequence[Match] = ()) -> FixtureResult:
    """Play every repetition after those in `first`. The results don't depend on how many were played in lockstep."""
    shareable = fixture.a.program.shareable and fixture.b.program.shareable
    width = fixture.limits.lockstep if shareable else 1
    matches = list(first)
    while waiting := fixture.repetitions[len(matches) :][:width]:
        if out_of_time := _out_of_time(matches):
            matches.append(_forfeited(fixture.rules, waiting[0], matches[-1], out_of_time))
            continue
        played = retried(lambda: _play_in_lockstep(fixture, waiting, sandbox), sandbox)
        if len(played) > 1 and (played[0].a.fault or played[0].b.fault):
            # Copies in one process share its time and memory, and end together, so any of them may have caused the
            # fault. Played one at a time, each match repeats exactly and has only its own faults.
            width = 1
        else:
            matches += played
    kept = tuple(match if fixture.keeps(match.repetition) else replace(match, moves=b"") for match in matches)
    return FixtureResult(fixture.event, fixture.a.name, fixture.b.name, kept)


def _play_in_lockstep(
    fixture: Fixture, repetitions: Sequence[int], sandbox: Sandbox, measured: bool = False
) -> list[Match]:
    rules = fixture.rules
    width = len(repetitions)
    setups = [MatchSetup(match_seed(fixture.key, r, "deal"), (r % 2, 1 - r % 2)) for r in repetitions]
    matches = referee_side(rules, setups)
    sides = []
    for bot, role in ((fixture.a, "a"), (fixture.b, "b")):
        seeds = tuple(match_seed(fixture.key, r, role) for r in repetitions)
        limits = replace(fixture.limits, trusted=True) if fixture.trusts_b and role == "b" else fixture.limits
        sides.append((bot, SeatJob(bot.program, rules, seeds, limits, matches.bot_side)))
    with seated(sides, sandbox, MeasuredPlayer if measured else SandboxedPlayer) as ((a, b), reports):
        a_started = a.start()
        b_started = b.start()
        if a_started and b_started:
            _play_started(matches, a, b, width)
    found_excess = any(isinstance(player, SandboxedPlayer) and player.clock.found_excess for player in (a, b))
    if found_excess and width == 1 and not measured:
        # The clock looks only now and then, so the round in which it noticed depends on the machine's speed.
        return _play_in_lockstep(fixture, repetitions, sandbox, measured=True)
    share_a, share_b = (replace(report, seconds=report.seconds / width) for report in reports)
    completed = zip(repetitions, matches.completed(), strict=True)
    return [_scored(rules, repetition, played, share_a, share_b) for repetition, played in completed]


def _play_started(matches: RefereeSide, a: AnyPlayer, b: AnyPlayer, width: int) -> None:
    if width == 1:
        play_matches(matches, a, b)
        return
    if play_directly(matches, a, b):
        return
    if play_matches(matches, a, b):
        a.finish()
        b.finish()


def _with_fault_in_round(report: BotReport, number: int) -> BotReport:
    if report.fault is None:
        return report
    return replace(report, fault=replace(report.fault, round=number))


def _scored(rules: MatchRules, repetition: int, played: CompletedRounds, a: BotReport, b: BotReport) -> Match:
    """A fault forfeits the match and the rounds left, at the highest payoff. If both fault, neither gets them."""
    a = _with_fault_in_round(a, played.rounds)
    b = _with_fault_in_round(b, played.rounds)
    score = played.score
    if not (a.fault or b.fault):
        verdict = rules.verdict(played.wins - played.losses if rules.best_of else score)
        return Match(repetition, played.rounds, score, verdict, played.moves, a, b)
    if a.fault and b.fault:
        verdict = 0
    elif b.fault:
        verdict = 1
    else:
        verdict = -1
    left = rules.rounds_forfeited(played.rounds, played.wins if verdict > 0 else played.losses)
    score += verdict * left * rules.game.highest_payoff
    return Match(repetition, played.rounds + left, score, verdict, played.moves, a, b)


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
    return _scored(rules, repetition, unplayed, report("a", last.a.fault), report("b", last.b.fault))
