"""The scores of a sweep's candidates, and how far each is behind the best or a baseline."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from arena.analysis.intervals import reach_of_a_sum, within_the_rules
from arena.analysis.results import Results

COLUMNS = ["mean_score", "score_low", "score_high", "behind", "behind_low", "behind_high", "forfeits"]


def scores(results: Results, candidates: Sequence[str], baseline: int | None = None) -> pd.DataFrame:
    """A row for each candidate, in the order given. `behind` is measured from the one at `baseline`, or else the best.

    The interval for `behind` comes from differences between matches with the same opponent and the same luck.
    """
    table = results.standings.set_index("bot").loc[list(candidates)]
    fixtures = results.scores_by_fixture
    # The store keeps each candidate's fixtures in the order of their opponents' names.
    rows = np.array([np.flatnonzero(fixtures.a == fixtures.bots.index(name)) for name in candidates])
    played = fixtures.scores[rows]
    _, opponents, repetitions = played.shape
    means = played.mean(axis=(1, 2))
    reference = means.argmax() if baseline is None else baseline
    behind = means[reference] - means
    reach = np.full(len(means), np.nan)
    if repetitions > 1:
        gaps = (played[reference] - played).reshape(-1, repetitions)
        # As for a score, a few equal gaps don't show that there is no spread; but none at all is the same play.
        paired = replace(fixtures, scores=gaps)
        differ = gaps.any(axis=1)
        variances, unseen = ((each**2 * differ).reshape(rows.shape) for each in (paired.errors, paired.unseen))
        total, squares = variances.sum(axis=1), (variances**2).sum(axis=1)
        reach = reach_of_a_sum(total, squares, unseen.sum(axis=1), repetitions) / opponents
    low, high = within_the_rules(behind, reach, 2 * fixtures.rules.widest_score)
    return table.assign(behind=behind.round(2) + 0.0, behind_low=low, behind_high=high)[COLUMNS].reset_index(drop=True)
