"""One pairing's matches."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

from arena.games import MatchRules
from arena.games.messages import CompletedRounds, MatchSetup, referee_side
from arena.records import BotReport, Fault, FaultKind, Fixture, FixtureResult, Match
from arena.referee.match_loop import play_directly, play_matches
from arena.referee.seating import retried, seated
from arena.sandbox.interface import Sandbox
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
        table = retried(lambda: _play_in_lockstep(fixture, waiting, sandbox), sandbox)
        if len(table) > 1 and (table[0].a.fault or table[0].b.fault):
            # Copies in one process share its time, its memory and its fate, so the fault is not yet
            # any one match's. Alone, each match replays exactly and stands or falls by itself.
            width = 1
        else:
            matches += table
    kept = tuple(match if fixture.keeps(match.repetition) else replace(match, moves=b"") for match in matches)
    return FixtureResult(fixture.event, fixture.a.name, fixture.b.name, kept)


def _seed(fixture: Fixture, repetition: int, role: str) -> int:
    return int.from_bytes(hashlib.blake2b(f"{repetition} {role}".encode(), key=fixture.key, digest_size=16).digest())


def _play_in_lockstep(fixture: Fixture, repetitions: Sequence[int], sandbox: Sandbox) -> list[Match]:
    rules, width = fixture.rules, len(repetitions)
    matches = referee_side(rules, [MatchSetup(_seed(fixture, r, "deal"), (r % 2, 1 - r % 2)) for r in repetitions])
    sides = []
    for bot, role in ((fixture.a, "a"), (fixture.b, "b")):
        seeds = tuple(_seed(fixture, r, role) for r in repetitions)
        limits = replace(fixture.limits, trusted=True) if fixture.trusts_b and role == "b" else fixture.limits
        sides.append((bot, SeatJob(bot.program, rules, seeds, limits, matches.bot_side)))
    with seated(sides, sandbox) as ((a, b), report):
        playing = all([a.start(), b.start()]) and not (width > 1 and play_directly(matches, a, b))
        if playing and play_matches(matches, a, b) and width > 1:
            a.finish()
            b.finish()
    shares = [replace(whole, seconds=whole.seconds / width) for whole in report]
    return [_scored(rules, r, match, *shares) for r, match in zip(repetitions, matches.completed(), strict=True)]


def _scored(rules: MatchRules, repetition: int, played: CompletedRounds, a: BotReport, b: BotReport) -> Match:
    """A fault forfeits the match and the rounds left, at the highest payoff. If both fault, neither gets them."""
    a, b = (replace(c, fault=replace(c.fault, round=played.rounds)) if c.fault else c for c in (a, b))
    score = played.score
    if not (a.fault or b.fault):
        verdict = rules.verdict(played.wins - played.losses if rules.best_of else score)
        return Match(repetition, played.rounds, score, verdict, played.moves, a, b)
    verdict = bool(b.fault) - bool(a.fault)
    left = rules.rounds_forfeited(played.rounds, played.wins if verdict > 0 else played.losses)
    score += verdict * left * rules.game.highest_payoff
    return Match(repetition, played.rounds + left, score, verdict, played.moves, a, b)


def _out_of_time(matches: list[Match]) -> tuple[str, ...]:
    """The sides, "a" or "b", that ran out of time in each of the latest matches."""
    latest = matches[-TIMEOUTS_IN_A_ROW:]
    faults = {"a": [match.a.fault for match in latest], "b": [match.b.fault for match in latest]}
    timeouts = {side: sum(bool(f and f.kind == FaultKind.TIMEOUT) for f in found) for side, found in faults.items()}
    return tuple(side for side, number in timeouts.items() if number == TIMEOUTS_IN_A_ROW)


def _forfeited(rules: MatchRules, repetition: int, last: Match, sides: tuple[str, ...]) -> Match:
    def report(side: str, fault: Fault | None) -> BotReport:
        message = f"not played, after running out of time in {TIMEOUTS_IN_A_ROW} matches in a row against this opponent"
        return BotReport(replace(fault, message=message)) if fault and side in sides else BotReport()

    unplayed = CompletedRounds(0, 0, 0, 0, rules.game.pack([]))
    return _scored(rules, repetition, unplayed, report("a", last.a.fault), report("b", last.b.fault))
