"""Where a match's randomness comes from. Stored results depend on every byte of this, so none of it may change."""

import hashlib
import json

from arena.records import Event
from arena.schedules import schedule_of

OPPONENT_SUFFIX = " (the rubric's)"
"""It follows the name of a rubric's opponent if a student has that name, and changes nobody's luck."""


def fixture_key(seed: str, event: Event, a: str, b: str) -> bytes:
    """It depends on the seed, the event's name and the two bots' names, and on nothing else.

    Where all are to meet the same luck, the first bot's name is left out.
    """
    if schedule_of(event).same_luck:
        a = ""
        b = b.replace(OPPONENT_SUFFIX, "")
    names = [event.luck_name or event.name, a, b]
    secret = hashlib.blake2b(seed.encode(errors="replace")).digest()
    return hashlib.blake2b(json.dumps(names).encode(), key=secret, digest_size=32).digest()


def match_seed(key: bytes, repetition: int, role: str) -> int:
    """`role` is "a" or "b" for a bot, and "deal" for the referee."""
    label = f"{repetition} {role}".encode()
    return int.from_bytes(hashlib.blake2b(label, key=key, digest_size=16).digest())


def lot(seed: str, event: Event, bot: str) -> bytes:
    """A key that sorts bots by chance."""
    return hashlib.blake2b(json.dumps([seed, event.luck_name or event.name, bot]).encode()).digest()
