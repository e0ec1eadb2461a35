"""A long tournament of real bots as a population, from which a trial draws a small tournament."""

import tempfile
from dataclasses import replace
from typing import Any

import numpy as np

import arena
from arena.analysis.event_scores import EventScores


def population(repetitions: int, **settings: Any) -> EventScores:
    with tempfile.TemporaryDirectory() as folder:
        return arena.run(
            repetitions=repetitions, seed=1, trusted=True, out=folder, progress=False, **settings
        ).scores_by_fixture


def drawn(pool: EventScores, repetitions: int, rng: np.random.Generator) -> EventScores:
    at = np.arange(len(pool.a))[:, None], rng.integers(pool.repetitions, size=(len(pool.a), repetitions))
    return replace(pool, scores=pool.scores[at], verdicts=pool.verdicts[at], forfeited=pool.forfeited[at])
