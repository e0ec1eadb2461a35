"""`arena.compare`."""

from collections.abc import Sequence
from contextlib import closing
from typing import Any

import pandas as pd
from tqdm import tqdm

from arena.analysis import sequential_test
from arena.analysis.comparison import Comparison
from arena.errors import InputError
from arena.sandbox.backends import confinement_of
from arena.tournament import comparing
from arena.tournament.entry_check import warn_of_notices
from arena.tournament.settings import RULES_AND_LIMITS, Settings, refuse_other_keys, validated
from arena.tournament.workers import Workers, job_count

_SETTINGS = (*RULES_AND_LIMITS, "seed", "lockstep", "without")
MOST_MATCHES = 1_000_000


def compare(
    a: object,
    b: object,
    *,
    against: Sequence[object] | None = None,
    budget: int = 1000,
    jobs: int | None = None,
    trusted: bool = False,
    progress: bool = True,
    sandbox: str = "auto",
    accept_no_sandbox: bool = False,
    **settings: Any,
) -> Comparison:
    """Play `a` against `b`, or both `against` a field, until one is shown better or `budget` matches are played.

    `settings` are a tournament file's keys for the game, the match, the limits and the seed.
    """
    refuse_other_keys(settings, _SETTINGS, "compare")
    if not isinstance(budget, int) or not 2 <= budget <= MOST_MATCHES:
        raise InputError(f"the budget should be from 2 to {MOST_MATCHES:,} matches, not {budget!r}")
    flags = validated(Settings, settings | {"bots": against})
    samples: list[comparing.Sample] = []
    with Workers(job_count(jobs, trusted)) as workers:
        contest = comparing.prepare(a, b, flags, trusted, confinement_of(sandbox, accept_no_sandbox), workers)
        warn_of_notices(contest.tournament)
        bound = contest.tournament.events[0].rules.widest_score * (2 if contest.field else 1)
        bar = tqdm(desc="Playing", total=budget, unit=" matches", leave=False, delay=1, disable=not progress)
        with bar, closing(comparing.batches(contest, budget, workers)) as batches:
            for batch in batches:
                samples += batch
                bar.update(sum(len(sample.matches) for sample in batch))
                if verdict := sequential_test.verdict([sample.difference for sample in samples], bound):
                    break
    differences = [sample.difference for sample in samples]
    matches = [match for sample in samples for match in sample.matches]
    low, high = sequential_test.interval(differences, bound)
    return Comparison(
        a=contest.a.name,
        b=contest.b.name,
        winner={1: contest.a.name, 0: None, -1: contest.b.name}[verdict],
        difference=sum(differences) / len(differences),
        low=low,
        high=high,
        matches=len(matches),
        forfeits=sum(1 for match in matches if match.a.fault or match.b.fault),
        seed=contest.tournament.seed,
        trials=pd.DataFrame({"opponent": [sample.opponent for sample in samples], "difference": differences}),
        first_fault=next(comparing.faults(contest, samples), ""),
    )
