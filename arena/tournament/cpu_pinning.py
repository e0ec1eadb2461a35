"""Pinning a worker and its bots to one core, because waking another core costs more than a round of simple moves."""

import os
import socket
import sys

_claims: list[socket.socket] = []


def pin_to_core(run: str, jobs: int) -> None:
    """Only when the run's workers fill every core; with cores to spare, two bots can think at once."""
    if sys.platform != "linux":
        return
    cores = sorted(os.sched_getaffinity(0))
    if len(cores) != jobs:
        return
    # A socket's abstract name is a lock that needs no file, and that goes when its process does.
    claim = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
    for core in cores:
        try:
            claim.bind(f"\0{run}-{core}")
            os.sched_setaffinity(0, {core})
        except OSError:
            continue
        _claims.append(claim)
        return
    claim.close()
