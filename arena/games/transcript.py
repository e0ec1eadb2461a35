"""The compact form in which a match's rounds are stored."""

import zlib
from collections.abc import Iterable

from arena.games.catalogue import Game
from arena.games.hand import HandGame
from arena.games.match import Round

# Throws have few repeats worth searching for, so coding them by frequency alone is smaller and faster.
_STRATEGY = zlib.Z_HUFFMAN_ONLY


def pack_throws(a: bytes, b: bytes) -> bytes:
    """A hand game's rounds, from the positions of each bot's gestures."""
    return _compress(a + b)


def pack_calls(rounds: Iterable[Round]) -> bytes:
    """A Penney game's rounds."""
    return _compress("\n".join(f"{r.a} {r.b} {r.deal}" for r in rounds).encode())


def unpack_throws(packed: bytes) -> tuple[bytes, bytes]:
    """What `pack_throws` was given."""
    data = zlib.decompress(packed)
    return data[: len(data) // 2], data[len(data) // 2 :]


def unpack(game: Game, packed: bytes) -> list[Round]:
    """The rounds of a match at any game."""
    if isinstance(game, HandGame):
        played = [[game.gestures[a], game.gestures[b], ""] for a, b in zip(*unpack_throws(packed), strict=True)]
    else:
        played = [line.split() for line in zlib.decompress(packed).decode().splitlines()]
    return [Round(a, b, deal, game.outcome(a, b, deal)) for a, b, deal in played]


def _compress(data: bytes) -> bytes:
    packer = zlib.compressobj(strategy=_STRATEGY)
    return packer.compress(data) + packer.flush()
