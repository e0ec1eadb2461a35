"""Compiling a small bot once for all its fixtures, since compiling is slow in a process that has just been forked."""

import warnings
from functools import lru_cache

from arena.records import Program
from arena.seat.loading import compiled

_LARGEST = 20_000


def precompiled(program: Program, path: str = "") -> bytes:
    """Nothing for a bot that may need to know its folder, or whose errors and warnings are for its seat to report."""
    if not program.shareable or len(program.source) > _LARGEST:
        return b""
    return _compiled(program.source, path or program.main)


@lru_cache(512)
def _compiled(source: bytes, path: str) -> bytes:
    try:
        with warnings.catch_warnings(action="error"):
            return compiled(source, path)
    except (SyntaxError, ValueError, RecursionError, MemoryError, Warning):
        return b""
