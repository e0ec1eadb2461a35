"""One pairing's matches, and the check that a bot can start at all."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import TypeVar

from arena.errors import ArenaError
from arena.games import MatchRules
from arena.games.messages import CompletedRounds, MatchSetup, referee_side
from arena.records import BotReport, Entrant, Fault, FaultKind, Fixture, FixtureResult, Limits, Match
from arena.referee.clock import watching
from arena.referee.match_loop import play_directly, play_matches
from arena.referee.sandboxed_player import SandboxedPlayer
from arena.referee.trusted_player import TrustedPlayer
from arena.sandbox.interface import Sandbox
from arena.seat.protocol import SeatJob, Started

T = TypeVar("T")
AnyPlayer = TrustedPlayer | SandboxedPlayer

TIMEOUTS_IN_A_ROW = 2
"""A bot that runs out of time in this many matches in a row forfeits the rest of the fixture unplayed."""
_ATTEMPTS = 3


def play_fixture(fixture: Fixture, sandbox: Sandbox) -> FixtureResult:
    """Play every repetition. The results don't depend on how many were played in lockstep."""
    shareable = fixture.a.program.shareable and fixture.b.program.shareable
    width = fixture.limits.lockstep if shareable else 1
    matches: list[Match] = []
    while waiting := fixture.repetitions[len(matches) :][:width]:
        if out_of_time := _out_of_time(matches):
            matches.append(_forfeited(fixture.rules, waiting[0], matches[-1], out_of_time))
            continue
        table = _retried(lambda: _play_in_lockstep(fixture, waiting, sandbox), sandbox)
        if len(table) > 1 and (table[0].a.fault or table[0].b.fault):
            # Copies in one process share its time, its memory and its fate, so the fault is not yet
            # any one match's. Alone, each match replays exactly and stands or falls by itself.
            width = 1
        else:
            matches += table
    kept = tuple(match if fixture.keeps(match.repetition) else replace(match, moves=b"") for match in matches)
    return FixtureResult(fixture.event, fixture.a.name, fixture.b.name, kept)


def check_entry(entrant: Entrant, limits: Limits, sandbox: Sandbox) -> tuple[Started | None, BotReport]:
    """Start a bot as a match would, without playing it."""

    def attempt() -> tuple[Started | None, BotReport]:
        with _seated([(entrant, SeatJob(entrant.program, None, (0,), limits))], sandbox) as (players, report):
            started = players[0].start()
        return None if report[0].fault else started, report[0]

    return _retried(attempt, sandbox)


def _retried(attempt: Callable[[], T], sandbox: Sandbox) -> T:
    """The arena's own failures, such as a full process table, are tried again and never charged to a bot."""
    for _ in range(_ATTEMPTS):
        try:
            return attempt()
        except (ArenaError, OSError) as error:
            failure = error
            sandbox.close()
    raise ArenaError(f"{failure} (tried {_ATTEMPTS} times)")


def _seed(fixture: Fixture, repetition: int, role: str) -> int:
    return int.from_bytes(hashlib.blake2b(f"{repetition} {role}".encode(), key=fixture.key, digest_size=16).digest())


def _play_in_lockstep(fixture: Fixture, repetitions: Sequence[int], sandbox: Sandbox) -> list[Match]:
    rules, width = fixture.rules, len(repetitions)
    matches = referee_side(rules, [MatchSetup(_seed(fixture, r, "deal"), (r % 2, 1 - r % 2)) for r in repetitions])
    sides = []
    for bot, role in ((fixture.a, "a"), (fixture.b, "b")):
        seeds = tuple(_seed(fixture, r, role) for r in repetitions)
        sides.append((bot, SeatJob(bot.program, rules, seeds, fixture.limits, matches.bot_side)))
    with _seated(sides, sandbox) as ((a, b), report):
        if all([a.start(), b.start()]) and not (width > 1 and play_directly(matches, a, b)):
            play_matches(matches, a, b)
    shares = [replace(whole, seconds=whole.seconds / width) for whole in report]
    return [_scored(rules, r, match, *shares) for r, match in zip(repetitions, matches.completed(), strict=True)]


@contextmanager
def _seated(
    sides: list[tuple[Entrant, SeatJob]], sandbox: Sandbox
) -> Iterator[tuple[list[AnyPlayer], list[BotReport]]]:
    """The players, and a list that holds their conduct once they have left."""
    players: list[AnyPlayer] = []
    report: list[BotReport] = []
    with ExitStack() as stack:
        for entrant, job in sides:
            place, trusted = entrant.origin.place, job.limits.trusted
            players.append(TrustedPlayer(job, place) if trusted else SandboxedPlayer(job, sandbox))
            stack.callback(lambda player: report.insert(0, player.leave()), players[-1])
        if clocks := [player.clock for player in players if isinstance(player, SandboxedPlayer)]:
            stack.enter_context(watching(clocks))
        yield players, report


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
