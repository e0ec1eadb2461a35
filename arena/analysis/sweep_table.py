"""The scores of a sweep's candidates, and how far each is behind the best."""

from collections.abc import Sequence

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
    played = np.array([fixtures.scores[fixtures.a == fixtures.bots.index(name)] for name in candidates])
    _, opponents, repetitions = played.shape
    means = played.mean(axis=(1, 2))
    behind, reach = means.max() - means, np.full(len(means), np.nan)
    if repetitions > 1:
        variances = (played[means.argmax()] - played).var(axis=2, ddof=1) / repetitions
        total = variances.sum(axis=1)
        reach = student(total, (variances**2).sum(axis=1), repetitions) * np.sqrt(total) / opponents
    ends = {"behind": behind, "behind_low": behind - reach, "behind_high": behind + reach}
    return table.assign(**{name: end.round(2) + 0.0 for name, end in ends.items()})[COLUMNS].reset_index(drop=True)
