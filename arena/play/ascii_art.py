"""Gestures, coins and cards in plain ASCII. A picture is a list of lines of one width."""

import textwrap
from collections.abc import Sequence
from pathlib import Path

from arena.text import shorten

Picture = list[str]

WIDTH = 20
_GAP = "   "
_SHORT_DEAL = 12
_MOST_SYMBOLS_SHOWN = 52

_DRAWINGS = dict(part.split("\n", 1) for part in Path(__file__).with_name("drawings.txt").read_text().split("#")[1:])


def gesture(name: str) -> Picture:
    """One of the classic five, or else a card with the gesture's first letter and its name."""
    if drawing := _DRAWINGS.get(name):
        return [line.ljust(WIDTH) for line in drawing.splitlines()]
    letter = name[:1].upper()
    inner = 11
    face = [letter.ljust(inner), "", shorten(name, inner), "", letter.rjust(inner)]
    edge = "-" * (inner + 2)
    sides = [f"| {row:^{inner}} |" for row in face]
    return [line.center(WIDTH) for line in (f".{edge}.", *sides, f"'{edge}'")]


def symbols(letters: str) -> Picture:
    """A row of coins for H and T, or of cards for R and B."""
    pieces = [[" .-. ", f"( {s} )", " '-' "] if s in "HT" else [".---.", f"| {s} |", "'---'"] for s in letters]
    return [" ".join(row) for row in zip(*pieces, strict=True)]


def deal(letters: str, width: int) -> list[str]:
    """The flips or cards of a round: drawn if they are few, and otherwise a line or two of the last ones."""
    if len(letters) <= min(_SHORT_DEAL, width // 6):
        return symbols(letters)
    pieces = [f"({s})" if s in "HT" else f"[{s}]" for s in letters[-_MOST_SYMBOLS_SHOWN:]]
    rows = textwrap.wrap("".join(pieces), 3 * min(26, max(1, width // 3)))
    left_out = len(letters) - _MOST_SYMBOLS_SHOWN
    if left_out > 0:
        return [f"... {left_out:,} flips, and then", *rows]
    return rows


def captioned(picture: Picture, *captions: str) -> Picture:
    """The picture with some lines centred under it."""
    width = max(WIDTH, *map(len, picture))
    return [line.center(width) for line in (*picture, *(shorten(caption, width) for caption in captions))]


def side_by_side(pictures: Sequence[Picture], width: int) -> list[str]:
    """Pictures of one size, in as many rows as the terminal's width makes necessary."""
    abreast = max(1, (width + len(_GAP)) // (len(pictures[0][0]) + len(_GAP)))
    rows = [pictures[start : start + abreast] for start in range(0, len(pictures), abreast)]
    return [_GAP.join(parts).rstrip() for row in rows for parts in zip(*row, strict=True)]
