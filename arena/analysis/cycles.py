"""The circles of bots in which each beats the next, which no single ranking can show."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray

MOST_CYCLES = 1000


def cycles(wins: pd.DataFrame) -> pd.DataFrame:
    """Every circle of three, and the shortest longer one through any win that is in none; strongest first.

    `wins` has a winner, loser, margin and distorted for each significant win. A circle is as strong as the
    margin of its weakest link.
    """
    bots = pd.Index(sorted({*wins["winner"], *wins["loser"]}))
    links = bots.get_indexer(pd.Index(wins["winner"])), bots.get_indexer(pd.Index(wins["loser"]))
    margins, distorted = np.zeros((len(bots),) * 2), np.zeros((len(bots),) * 2, bool)
    margins[links], distorted[links] = wins["margin"], wins["distorted"]
    rows = []
    for circle in dict.fromkeys((*_triangles(margins), *_longer_circles(margins))):
        steps = list(circle), [*circle[1:], circle[0]]
        rows.append((tuple(bots[steps[0]]), margins[steps].min(), distorted[steps].any()))
    table = pd.DataFrame(rows, columns=["cycle", "margin", "distorted"]).astype({"margin": float, "distorted": bool})
    return table.sort_values("margin", ascending=False, kind="stable", ignore_index=True).head(MOST_CYCLES)


def _triangles(margins: NDArray[np.float64]) -> Iterator[tuple[int, ...]]:
    """The strongest of those that start from each bot, which is the circle's first in order."""
    for first in range(len(margins)):
        rest = slice(first + 1, None)
        weakest = np.minimum(np.minimum.outer(margins[first, rest], margins[rest, first]), margins[rest, rest])
        found = np.argwhere(weakest > 0)
        for second, third in found[np.argsort(-weakest[weakest > 0], kind="stable")[:MOST_CYCLES]] + first + 1:
            yield first, int(second), int(third)


def _longer_circles(margins: NDArray[np.float64]) -> Iterator[tuple[int, ...]]:
    from scipy.sparse import csgraph

    if not margins.any():
        return
    distances, previous = csgraph.shortest_path(margins, unweighted=True, return_predecessors=True)
    for winner, loser in np.argwhere((margins > 0) & (distances.T > 2) & np.isfinite(distances.T)):
        circle = [int(winner)]
        while circle[0] != loser:
            circle.insert(0, int(previous[loser, circle[0]]))
        start = circle.index(min(circle))
        yield (*circle[start:], *circle[:start])
