"""From the mixers' forecasts to one throw, and whether to risk it."""

import math
from random import Random

import numpy as np

from .ring import Floats, Ring

DECAY = 0.98
RATE = 0.25
FAINT = 0.14  # a forecast much fainter than this gets less than a full vote
JITTER = 0.03  # close calls go to chance, so that a copy of this bot can't work out every throw

ALLOWANCE = 15  # how many of the smallest stake the plan may lose before the retreat begins
RETREAT = 10  # each further loss of this many divides the chance of following it by e


class Judge:
    def __init__(self, ring: Ring, forecasts: int) -> None:
        self.against = ring.payoffs.T.astype(float)  # [their gesture, mine]
        self.against_random = self.against.mean(axis=0)
        self.smallest_stake = self.against[self.against > 0].min()
        self.safe_mixture = ring.safe_mixture
        self.records = np.zeros(forecasts)
        self.plan_score = 0.0
        """What following the plan in every round would have scored, whether or not it was followed."""

    def choose(self, forecasts: Floats, rng: Random) -> int:
        values = forecasts.dot(self.against) + self.against_random
        self.votes = values / (np.hypot.reduce(values, axis=1, keepdims=True) + FAINT)
        weights = np.exp(RATE * self.records)
        jitter = JITTER * sum(weights.tolist())
        tally = [vote + jitter * rng.random() for vote in weights.dot(self.votes).tolist()]
        self.plan = tally.index(max(tally))
        trust = math.exp(min(0, (self.plan_score + ALLOWANCE) / RETREAT))
        if rng.random() < trust:
            return self.plan
        return rng.choices(range(len(tally)), self.safe_mixture)[0] if self.safe_mixture else rng.randrange(len(tally))

    def learn(self, theirs: int) -> None:
        self.records = DECAY * self.records + self.votes.dot(self.against[theirs])
        self.plan_score += float(self.against[theirs, self.plan] / self.smallest_stake)
