"""The scores of a sweep's candidates, and how far each is behind the best."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from arena.analysis.intervals import student
from arena.analysis.results import Results

COLUMNS = ["mean_score", "score_low", "score_high", "behind", "behind_low", "behind_high", "forfeits"]


def scores(results: Results, candidates: Sequence[str]) -> pd.DataFrame:
    """A row for each candidate, in the order given.

    The interval for `behind` comes from differences between matches with the same opponent and the same luck.
    """
    table = results.standings.set_index("bot").loc[list(candidates)]
    fixtures = results._fixtures
    # The store keeps each candidate's fixtures in the order of their opponents' names.
    rows = np.array([np.flatnonzero(fixtures.a == fixtures.bots.index(name)) for name in candidates])
    played = fixtures.scores[rows]
    _, opponents, repetitions = played.shape
    means = played.mean(axis=(1, 2))
    behind = means.max() - means
    reach = np.full(len(means), np.nan)
    if repetitions > 1:
        gaps = (played[means.argmax()] - played).reshape(-1, repetitions)
        # As for a score, a few equal gaps don't show that there is no spread; but none at all is the same play.
        paired = replace(fixtures, scores=gaps)
        differ = gaps.any(axis=1)
        variances, unseen = ((each**2 * differ).reshape(rows.shape) for each in (paired.errors, paired.unseen))
        total = variances.sum(axis=1)
        seen = student(total, (variances**2).sum(axis=1), repetitions) * np.sqrt(total)
        reach = np.hypot(seen, np.sqrt(unseen.sum(axis=1))) / opponents
    ends = {"behind": behind, "behind_low": behind - reach, "behind_high": behind + reach}
    return table.assign(**{name: end.round(2) + 0.0 for name, end in ends.items()})[COLUMNS].reset_index(drop=True)
