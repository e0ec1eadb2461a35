"""What the two sides are given at the start of some matches, and how each match is scored at its end."""

from collections.abc import Sequence
from dataclasses import replace

from arena.games import MatchRules
from arena.games.messages import BotSide, CompletedRounds, MatchSetup
from arena.records import BotReport, Entrant, Fixture, Match
from arena.schedules.luck import match_seed
from arena.seat.protocol import SeatJob


def setups_of(fixtures: Sequence[Fixture], repetitions: Sequence[int]) -> list[MatchSetup]:
    return [MatchSetup(match_seed(f.key, r, "deal"), (r % 2, 1 - r % 2)) for f in fixtures for r in repetitions]


def job_of(
    side: str, fixtures: list[Fixture], repetitions: Sequence[int], bot_side: type[BotSide]
) -> tuple[Entrant, SeatJob]:
    first = fixtures[0]
    bot = first.a if side == "a" else first.b
    seeds = tuple(match_seed(fixture.key, r, side) for fixture in fixtures for r in repetitions)
    limits = replace(first.limits, trusted=True) if first.trusts_b and side == "b" else first.limits
    return bot, SeatJob(bot.program, first.rules, seeds, limits, bot_side, printed_rounds=first.printed_rounds)


def _with_fault_in_round(report: BotReport, number: int) -> BotReport:
    if report.fault is None:
        return report
    return replace(report, fault=replace(report.fault, round=number))


def scored(rules: MatchRules, repetition: int, played: CompletedRounds, a: BotReport, b: BotReport) -> Match:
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
