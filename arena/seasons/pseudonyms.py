"""Pseudonyms, which don't reveal students' names."""

import hmac
import secrets
import statistics
from collections.abc import Sequence, Set
from pathlib import Path

from arena.errors import InputError
from arena.files import read_bytes, write_atomically
from arena.store.folders import PSEUDONYM_KEY

_LOOKS = """Amber Azure Bold Brisk Calm Cobalt Copper Coral Crimson Daring Deft Eager Emerald Fleet Frosty Gentle Golden
Hidden Indigo Jade Jolly Keen Lively Lucky Lunar Merry Misty Nimble Noble Polar Quiet Rapid Scarlet Silver Solar Steady
Stormy Sunny Swift Violet"""
_ANIMALS = """Alpaca Badger Beaver Bison Cheetah Condor Crane Dolphin Falcon Ferret Finch Fox Gazelle Gecko Heron Ibis
Iguana Jaguar Kestrel Koala Lemur Lynx Magpie Marten Narwhal Newt Ocelot Orca Osprey Otter Owl Panda Pelican Puffin
Raven Salmon Seal Tapir Toucan Wombat"""


_NAMES = [f"{look} {animal}" for look in _LOOKS.split() for animal in _ANIMALS.split()]


def fresh(taken: Set[str]) -> str:
    """For a league, which stores it."""
    return secrets.choice([name for name in _NAMES if name not in taken] or [f"Player {len(taken) + 1}"])


def drawn_for(person: str, key: bytes) -> str:
    """Always the same for one secret key. With its number, two people seldom get the same one."""
    drawn = int.from_bytes(hmac.digest(key, person.encode(errors="replace"), "sha256"))
    number, position = divmod(drawn, len(_NAMES))
    return f"{_NAMES[position]} {100 + number % 900}"


def is_drawn(name: str) -> bool:
    return " ".join(name.split()[:2]) in _NAMES


def key_of(nights: Sequence[Path]) -> bytes:
    """The one that most of these results folders have, or a new one. Each keeps a copy, so that any can be dropped."""
    files = [folder / PSEUDONYM_KEY for folder in nights]
    kept = [file for file in files if file.is_file()]
    key = statistics.mode(read_bytes(file, 1000) for file in kept) if kept else secrets.token_hex(32).encode()
    try:
        for file in set(files) - set(kept):
            write_atomically(file, key)
    except OSError as error:
        raise InputError(f"can't write {file}, which keeps the pseudonyms the same: {error.strerror}") from None
    return key
