"""The check that a bot can start, and the trial that decides whether its copies may share a process.

The trial plays the bot against a script, once alone and once between two other copies, on the same seeds.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from arena.games import IllegalMove, MatchRules, Round
from arena.games.messages import MatchSetup, referee_side
from arena.records import BotReport, Entrant, Fault, Limits
from arena.referee.match_loop import play_matches
from arena.referee.player import ScriptedPlayer
from arena.referee.process_settings import why_it_may_change_a_setting
from arena.referee.program_entry import start_program
from arena.referee.sandboxed_player import SandboxedPlayer
from arena.referee.seating import retried, seated
from arena.sandbox.interface import Sandbox
from arena.sandbox.limits import SLEEPS_IN_A_MATCH, sleep_limit
from arena.seat.protocol import SeatJob, Started

SLOW_MATCH = 0.5
"""Past these seconds a match, lockstep saves little, and the copies together might run out of one match's time."""
_ROUNDS_ALONE = 1000
_ROUNDS_TOGETHER = 200
_MOST_SECONDS = 1.0
_REAL_SECONDS_OF_FUEL = 3
_QUICK = 0.01
"""A bot that plays the shorter trial in these seconds is far from slow, and plays no more."""


@dataclass(frozen=True)
class SharingTrial:
    why_alone: str = ""
    """Why the bot needs a process for each match, to follow "it"; or nothing, if it doesn't."""
    keeps_state: bool = False
    """Whether that is because something outside its own files lasts from one match to another."""
    seconds: float = 0.0
    """What a whole match would take it, at the pace of the trial, or until it ran out of time."""
    runs_out: bool = False
    fault: Fault | None = None
    """The one that it had when alone."""


@dataclass(frozen=True)
class _Played:
    rounds: list[Round]
    report: BotReport
    change: str
    seconds: float
    """The part of the report's seconds that went on moves, at most."""
    slept: float


def start_bot(entrant: Entrant, limits: Limits, sandbox: Sandbox) -> tuple[Started | None, BotReport]:
    """Start a bot as a match would, without playing it."""

    def attempt() -> tuple[Started | None, BotReport]:
        job = SeatJob(entrant.program, rules=None, seeds=(0,), limits=limits)
        if not entrant.program.is_python:
            return start_program(entrant, job, sandbox)
        with seated([(entrant, job)], sandbox) as ((player,), reports):
            started = player.start()
        (report,) = reports
        if report.fault:
            return None, report
        return started, report

    return retried(attempt, sandbox)


def try_lockstep(entrant: Entrant, rules: MatchRules, limits: Limits, sandbox: Sandbox) -> SharingTrial:
    """Always in the sandbox, since it takes a new process to show how a bot plays alone."""
    limits = replace(limits, trusted=False)
    alone = retried(lambda: _play(entrant, rules, limits, sandbox, (1,), _ROUNDS_ALONE), sandbox)
    if fault := alone.report.fault:
        return SharingTrial(_faulted(fault, "alone"), seconds=alone.report.seconds, fault=fault)
    seconds, runs_out = _whole_match(alone, rules, limits, entrant.program.sandbox == "wasm")
    if not entrant.program.is_python:
        return SharingTrial("is a program, which plays one match", seconds=seconds, runs_out=runs_out)
    if seconds > SLOW_MATCH:
        why = f"takes more than {SLOW_MATCH} s a match, so sharing would save little"
        return SharingTrial(why, seconds=seconds, runs_out=runs_out)
    together = retried(lambda: _play(entrant, rules, limits, sandbox, (0, 1, 2), _ROUNDS_TOGETHER), sandbox)
    pairs = enumerate(zip(alone.rounds, together.rounds, strict=False))
    differing = next((number for number, (first, second) in pairs if first != second), None)
    if together.change:
        return SharingTrial(together.change, keeps_state=True, seconds=seconds)
    if differing is not None:
        advice = "it may keep state outside its own files, or read the clock"
        why = f"moved differently beside other copies, from round {differing}; {advice}"
        return SharingTrial(why, keeps_state=True, seconds=seconds)
    if fault := together.report.fault:
        return SharingTrial(_faulted(fault, "beside other copies"), keeps_state=True, seconds=seconds)
    return SharingTrial(why_it_may_change_a_setting(entrant.program), seconds=seconds)


def _whole_match(alone: _Played, rules: MatchRules, limits: Limits, in_wasm: bool) -> tuple[float, bool]:
    """The seconds of a match, and whether a limit would cut it short. The bot made one move more than its rounds."""
    times = 1 if rules.best_of else max(rules.rounds / (len(alone.rounds) + 1), 1)
    seconds = alone.report.seconds + alone.seconds * (times - 1)
    slept = alone.slept * times
    thousands = max(1, rules.rounds / 1000)
    may_sleep = SLEEPS_IN_A_MATCH * sleep_limit(limits.move_time) * thousands
    may_think = limits.match_time * thousands * (_REAL_SECONDS_OF_FUEL if in_wasm else 1)
    excess = max(1, slept / may_sleep, (seconds - slept) / may_think)
    return seconds / excess, excess > 1


def _faulted(fault: Fault, where: str) -> str:
    return f"had a fault in a trial match {where} ({fault.summary})"


def _play(
    entrant: Entrant, rules: MatchRules, limits: Limits, sandbox: Sandbox, seeds: tuple[int, ...], most: int
) -> _Played:
    """The start of the match with seed 1."""
    matches = referee_side(rules, [MatchSetup(f"deal {seed}", (0, 1)) for seed in seeds])
    script = matches.bot_side(rules, [(_script(rules), Random(f"script {seed}")) for seed in seeds])
    _, view, _ = script.copies[seeds.index(1)]
    job = SeatJob(entrant.program, rules, seeds, limits, matches.bot_side)
    change = ""
    with seated([(entrant, job)], sandbox) as ((bot,), reports):
        started = bot.start()
        began = time.monotonic()

        def go_on() -> bool:
            taken = time.monotonic() - began
            most_rounds = most if taken > _QUICK else _ROUNDS_TOGETHER
            return view.round < most_rounds and taken < _MOST_SECONDS

        if started:
            # In a game with moves that run out, the trial ends at the script's first illegal one.
            with suppress(IllegalMove):
                play_matches(matches, bot, ScriptedPlayer(script, go_on))
            if len(seeds) > 1:
                change = bot.finish()
        seconds = time.monotonic() - began
        slept = bot.clock.slept if isinstance(bot, SandboxedPlayer) else 0
    rounds = rules.game.unpack(matches.completed()[seeds.index(1)].moves)
    (report,) = reports
    return _Played(rounds, report, change, seconds=min(seconds, report.seconds), slept=slept)


def _script(rules: MatchRules) -> Callable[[Any], str]:
    """Stretches of random moves, of one move and of a cycle, to take a bot down its different paths."""
    moves = rules.game.moves

    def move(view: Any) -> str:
        stretch = view.round // 25
        if stretch % 2 == 0:
            position = int(view.rng.random() * len(moves))
        elif stretch % 4 == 1:
            position = stretch
        else:
            position = view.round
        chosen = moves[position % len(moves)]
        if chosen == getattr(view, "opponent", None):
            return moves[(position + 1) % len(moves)]
        return chosen

    return move
