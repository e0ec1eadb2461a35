"""Starting and ending the players of some matches, and trying again when the machine fails."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import TypeVar

from arena.errors import ArenaError, described, is_disk_full
from arena.records import BotReport, Entrant, Program
from arena.referee.clock import watching
from arena.referee.program_player import MeasuredProgram, ProgramPlayer
from arena.referee.sandboxed_player import MeasuredPlayer, SandboxedPlayer
from arena.referee.trusted_player import TrustedPlayer
from arena.sandbox import scratch
from arena.sandbox.interface import Sandbox
from arena.sandbox.scheduling import taking_turns
from arena.seat.protocol import SeatJob

T = TypeVar("T")
AnyPlayer = TrustedPlayer | SandboxedPlayer

_ATTEMPTS = 3


@contextmanager
def seated(
    sides: list[tuple[Entrant, SeatJob]], sandbox: Sandbox, measured: bool = False
) -> Iterator[tuple[list[AnyPlayer], list[BotReport]]]:
    """The players, and a list that holds their reports once they have left."""
    players: list[AnyPlayer] = []
    reports: list[BotReport] = []

    def leave(player: AnyPlayer, program: Program) -> None:
        report = player.leave()
        if report.fault:
            report = replace(report, fault=report.fault.in_cells_of(program))
        reports.insert(0, report)  # The players leave in reverse order.

    with taking_turns(), ExitStack() as stack:
        for entrant, job in sides:
            player: AnyPlayer
            if job.limits.trusted and job.program.is_python:
                player = TrustedPlayer(job, entrant.origin.place)
            else:
                player = in_its_own_process(job, sandbox, measured)
            players.append(player)
            stack.callback(leave, player, job.program)
        if clocks := [player.clock for player in players if isinstance(player, SandboxedPlayer)]:
            stack.enter_context(watching(clocks))
        yield players, reports


def in_its_own_process(job: SeatJob, sandbox: Sandbox, measured: bool = False) -> SandboxedPlayer:
    if job.program.is_python:
        return MeasuredPlayer(job, sandbox) if measured else SandboxedPlayer(job, sandbox)
    return MeasuredProgram(job, sandbox) if measured else ProgramPlayer(job, sandbox)


def retried(attempt: Callable[[], T], sandbox: Sandbox) -> T:
    """The machine's failures, such as a full process table, are tried again and never charged to a bot."""
    for _ in range(_ATTEMPTS):
        try:
            return attempt()
        except (ArenaError, OSError) as error:
            failure = error
        sandbox.close()
    why = scratch.no_room() if isinstance(failure, OSError) and is_disk_full(failure) else described(failure)
    raise ArenaError(f"{why} (tried {_ATTEMPTS} times)") from failure
