"""Exact odds of the Humble-Nishiyama game, counted over every order of the deck's colours.

Deals are counted as polynomials in a variable that marks red cards. Evaluated at the roots of unity,
their products are plain multiplications, and the mean over the roots picks out the decks that are half red.
The counts of deals up to their first hit follow the recurrences of Guibas and Odlyzko, "String overlaps,
pattern matching, and nontransitive games" (1981). Only floating-point rounding, below 1e-12, is inexact.
"""

from collections.abc import Callable, Iterable, Sequence
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.games.penney.cards import CARDS_OF_A_COLOUR

Counts = NDArray[np.complex128]
Shape = tuple[tuple[int, int, int, int], ...]
"""All that the odds depend on: for each overlap, which call ends, which begins, and its rest's size and reds."""
Watch = Callable[[Sequence[Any]], Iterable[Any]]
"""Wraps each long loop, as a progress bar does."""

_BATCH = 32


def odds(
    pairs: Sequence[tuple[str, str]], scoring: str, of_a_colour: int = CARDS_OF_A_COLOUR, watch: Watch = iter
) -> NDArray[np.float64]:
    """A row for each pair of calls: the chances that the first wins, of a draw, and that the second wins."""
    shapes: dict[Shape, int] = {}
    rows = [shapes.setdefault(_shape(pair), len(shapes)) for pair in watch(pairs)]
    standard = [_standard(shape) for shape in shapes]
    places = {shape: at for at, shape in enumerate(dict.fromkeys(shape for shape, _ in standard))}
    distinct = list(places)
    length = len(pairs[0][0])
    batches = [distinct[at : at + _BATCH] for at in range(0, len(distinct), _BATCH)]
    wins = np.concatenate([_wins(batch, length, scoring, of_a_colour) for batch in watch(batches)])
    wins = np.array([wins[places[shape], :: -1 if swapped else 1] for shape, swapped in standard])
    table = np.column_stack([wins[:, 0], 1 - wins.sum(axis=1), wins[:, 1]])
    return np.abs(table.round(13))[rows]


def _standard(shape: Shape) -> tuple[Shape, bool]:
    """One shape for all that differ by swapping the colours or the players, and whether it swaps the players."""
    return min(
        (tuple(sorted((i ^ swap, j ^ swap, size, size - reds if flip else reds) for i, j, size, reds in shape)), swap)
        for swap in (False, True)
        for flip in (False, True)
    )


def _shape(pair: tuple[str, str]) -> Shape:
    return tuple(
        (i, j, len(begins) - k, begins.count("R", k))
        for i, ends in enumerate(pair)
        for j, begins in enumerate(pair)
        for k in range(len(begins))
        if ends.endswith(begins[:k])
    )


def _wins(shapes: Sequence[Shape], length: int, scoring: str, of_a_colour: int) -> NDArray[np.float64]:
    # An odd number of roots above `of_a_colour` confuses it with no other count of reds. Half of the
    # roots are the conjugates of the others, so they are counted by doubling.
    order = (of_a_colour + 1) | 1
    roots = np.exp(2j * np.pi * np.arange(order // 2 + 1) / order)
    weights = np.where(np.arange(len(roots)) == 0, 1, 2) * roots**-of_a_colour / order
    deck = 2 * of_a_colour
    hits, hitless = _first_hits(shapes, length, roots, deck)
    if scoring == "first":
        won = sum(hits[n] * (1 + roots) ** (deck - n) for n in range(deck + 1))
    else:
        won = _majorities(hits, hitless, length, by_cards=scoring == "cards")
    return np.asarray((won @ weights).real.T / comb(deck, of_a_colour))


def _first_hits(shapes: Sequence[Shape], length: int, roots: Counts, deck: int) -> tuple[Counts, Counts]:
    """By number of cards: the deals that end with each call's first hit, and the deals with no hit."""
    rests = np.zeros((length + 1, 2, 2, len(shapes), len(roots)), complex)
    for row, shape in enumerate(shapes):
        for ends, begins, size, reds in shape:
            rests[size, ends, begins, row] = roots**reds
    hits = np.zeros((deck + 1, 2, len(shapes), len(roots)), complex)
    hitless = np.ones((deck + 1, len(shapes), len(roots)), complex)
    for n in range(1, deck + 1):
        if n >= length:
            # Follow a hitless deal with a call, and take away the deals in which a hit came sooner.
            sooner = sum((rests[m] * hits[n - m][:, None]).sum(axis=0) for m in range(1, length))
            hits[n] = hitless[n - length] * rests[length, 0] - sooner
        hitless[n] = hitless[n - 1] * (1 + roots) - hits[n].sum(axis=0)
    return hits, hitless


def _majorities(hits: Counts, hitless: Counts, length: int, by_cards: bool) -> Counts:
    """The whole decks on which each call takes more: some hits, each starting afresh, then a hitless rest."""
    deck = len(hits) - 1
    level = deck if by_cards else deck // length
    # leads[n, level + d] counts the deals of n cards that end on a hit with the first call ahead by d.
    leads = np.zeros((deck + 1, 2 * level + 1, *hitless.shape[1:]), complex)
    leads[0, level] = 1
    for n in (0, *range(length, deck - length + 1)):
        reach, step = (n, 2) if by_cards else (n // length, 1)
        low, high = level - reach, level + reach + 1
        for cards in range(length, deck - n + 1):
            gain = cards if by_cards else 1
            leads[n + cards, low + gain : high + gain : step] += leads[n, low:high:step] * hits[cards, 0]
            leads[n + cards, low - gain : high - gain : step] += leads[n, low:high:step] * hits[cards, 1]
    decks = (leads * hitless[::-1, None]).sum(axis=0)
    return np.stack([decks[level + 1 :].sum(axis=0), decks[:level].sum(axis=0)])
