"""The league's only source of time, for its deadlines, caches and limits. A test replaces these two functions."""

import time


def now() -> float:
    """Seconds since 1970, for moments that are stored or shown."""
    return time.time()


def steady() -> float:
    """Seconds that never go backwards, for measuring how long ago something was."""
    return time.monotonic()
