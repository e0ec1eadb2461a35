"""The limits on a seat's time, memory, files, output and threads, and those that the system can enforce by itself."""

import os
import sys

from arena.records import Fault, FaultKind
from arena.seat.protocol import Command, SeatJob

MEGABYTE = 1 << 20
SCRATCH_BYTES = 32 * MEGABYTE
SCRATCH_FILES = 500
OUTPUT_BYTES = MEGABYTE
THREADS = 32
SLEEPS_IN_A_MATCH = 5
"""How many moves' allowances of sleep a match has."""
OPEN_FILES = 32
_OPEN_FILES_OF_A_COMMAND = OPEN_FILES + 32
"""A runtime or a linker opens some of its own."""
TOO_LARGE_TO_SHARE = Fault(FaultKind.LIMIT, "uses too much memory for its copies to fit in one process")
SHARE_OF_MEMORY_FOR_COPIES = 0.75
"""Copies whose process ever held more than this part of the limit are played again alone.

Their process is refused memory only at twice the limit. So if it stayed under this part, whatever a copy was refused
was more than the whole limit, and would have been refused alone too. That holds even if the bot caught the error.
"""


def limit_resources(job: SeatJob) -> None:
    if sys.platform == "win32":
        return
    import resource

    if job.command:
        _limit_command(job.command)
    elif sys.platform == "linux":
        sizes = os.open("/proc/self/statm", os.O_RDONLY)
        mapped = int(os.read(sizes, 100).split()[0]) * resource.getpagesize()
        os.close(sizes)
        megabytes = job.limits.memory * (2 if len(job.seeds) > 1 else 1)
        _lower("RLIMIT_AS", mapped + megabytes * MEGABYTE)
    else:
        # Linux counts threads against this limit too, and has seccomp for the job.
        _lower("RLIMIT_NPROC", 0)
    limit_files(_OPEN_FILES_OF_A_COMMAND if job.command else OPEN_FILES)


def _limit_command(command: Command) -> None:
    if command.build_seconds:
        _lower("RLIMIT_CPU", command.build_seconds, before_it_is_killed=1)
    if sys.platform == "linux":
        _lower("RLIMIT_DATA", command.megabytes * MEGABYTE)
        _lower("RLIMIT_AS", command.address_space * MEGABYTE)
    elif not command.build_seconds:
        _lower("RLIMIT_NPROC", 0)


def limit_files(open_files: int) -> None:
    _lower("RLIMIT_CORE", 0)
    _lower("RLIMIT_FSIZE", SCRATCH_BYTES)
    _lower("RLIMIT_NOFILE", open_files)


def _lower(name: str, value: int, before_it_is_killed: int = 0) -> None:
    if sys.platform != "win32":
        import resource

        kind = getattr(resource, name)
        _, ceiling = resource.getrlimit(kind)
        highest = value + before_it_is_killed
        if ceiling != resource.RLIM_INFINITY:
            highest = min(highest, ceiling)
        resource.setrlimit(kind, (min(value, highest), highest))


def sleep_limit(cpu_seconds: float) -> float:
    """How long a bot may sleep or block, in a step that has this much CPU time."""
    return 2 * cpu_seconds + 1


def match_length(job: SeatJob) -> float:
    """What a match's allowances are multiplied by: its thousands of rounds, and at least 1."""
    return max(1.0, job.rules.rounds / 1000 if job.rules else 1)


def out_of_time(seconds: float, step: str) -> Fault:
    return Fault(FaultKind.TIMEOUT, f"took more than {seconds:g} s of CPU time {step}")


def overslept(seconds: float, step: str) -> Fault:
    return Fault(FaultKind.TIMEOUT, f"slept or waited for more than {seconds:g} s {step}")
