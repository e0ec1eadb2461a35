"""From the mixers' forecasts to one throw, and whether to risk it."""

import math
from random import Random

import numpy as np

from .ring import Floats, Ring
from .settings import Settings


class Judge:
    def __init__(self, ring: Ring, forecasts: int, settings: Settings) -> None:
        self.settings = settings
        self.decays, self.rates = np.array(settings.records).T
        self.against = ring.payoffs.T.astype(float)  # [their gesture, mine]
        self.against_random = self.against.mean(axis=0)
        self.smallest_stake = self.against[self.against > 0].min()
        self.safe_mixture = ring.safe_mixture
        self.records = np.zeros((forecasts, 2))
        self.rounds = self.plan = 0
        self.cost_of_leaning = 0.0
        self.plan_score = 0.0
        """What following the plan in every round would have scored, whether or not it was followed."""

    def choose(self, forecasts: Floats, rng: Random) -> int:
        values = forecasts.dot(self.against) + self.against_random
        self.votes = values / (np.hypot.reduce(values, axis=1, keepdims=True) + self.settings.faint)
        merits = self.records.dot(self.rates)
        weights = np.exp(merits - merits.max())
        full_vote = sum(weights.tolist())
        jitter = self.settings.jitter * full_vote
        tally = [vote + jitter * rng.random() for vote in weights.dot(self.votes).tolist()]
        self.favourite = tally.index(max(tally))
        if 0 < self.rounds < self.settings.lean_rounds and self.cost_of_leaning < self.settings.lean_loss:
            tally[self.plan] += self.settings.lean * full_vote
        self.plan = tally.index(max(tally))
        trust = math.exp(min(0, (self.plan_score + self.settings.allowance) / self.settings.retreat))
        if rng.random() < trust:
            return self.plan
        return rng.choices(range(len(tally)), self.safe_mixture)[0] if self.safe_mixture else rng.randrange(len(tally))

    def learn(self, theirs: int) -> None:
        """The recent record is of a mixer's whole vote, and the long one of what its first choice would have won."""
        self.rounds += 1
        self.records *= self.decays
        self.records[:, 0] += self.votes.dot(self.against[theirs])
        self.records[:, 1] += self.against[theirs].take(self.votes.argmax(axis=1))
        gains = (self.against[theirs] / self.smallest_stake).tolist()
        self.plan_score += gains[self.plan]
        self.cost_of_leaning += gains[self.favourite] - gains[self.plan]
