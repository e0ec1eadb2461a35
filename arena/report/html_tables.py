"""One event's DataFrames, rearranged into what the page's tables show."""

from itertools import groupby

import numpy as np
import pandas as pd

from arena.analysis.results import Results


def forfeited_pairs(results: Results) -> pd.DataFrame:
    """In the cross-table's shape, whether either bot forfeited any of their matches."""
    bots = results.crosstable.index
    marks = np.zeros((len(bots), len(bots)), bool)
    rows = bots.get_indexer(pd.Index(results.faults["bot"]))
    columns = bots.get_indexer(pd.Index(results.faults["opponent"]))
    marks[rows, columns] = True
    return pd.DataFrame(marks | marks.T, bots, bots)


def ties(results: Results) -> dict[str, list[range]]:
    """For each bot, the runs of places held by those that the data can't separate it from."""
    place_of = {bot: place for place, bot in enumerate(results.standings["bot"], 1)}
    found = {}
    for bot in place_of:
        places = sorted(place_of[other] for other in results.ties[bot])
        runs = [[place for _, place in run] for _, run in groupby(enumerate(places), lambda pair: pair[1] - pair[0])]
        found[bot] = [range(run[0], run[-1] + 1) for run in runs]
    return found


def pairings(results: Results) -> dict[str, object]:
    """The cross-table as plain data, for looking up one pair in a field too large to number."""
    bots = results.crosstable.index
    # An interval's high end is the negative of the low end from the other side, so the page needs only one.
    lows = results.pairings.pivot(index="bot", columns="opponent", values="score_low").reindex(bots, columns=bots)
    return {
        "means": _plain(results.crosstable),
        "lows": _plain(lows),
        "forfeited": [np.flatnonzero(row).tolist() for row in forfeited_pairs(results).to_numpy()],
    }


def _plain(table: pd.DataFrame) -> list[list[float | None]]:
    return [[None if np.isnan(cell) else cell for cell in row] for row in table.round(1).to_numpy().tolist()]
