"""Several ways to weigh the experts, each giving a forecast of the opponent's throw.

Every expert is weighed at every rotation round the ring. That covers "they will beat what they think I'll throw",
and each further round of second-guessing.
"""

import numpy as np

from .ring import Floats, Ring
from .settings import Settings


class Mixers:
    def __init__(self, ring: Ring, experts: int, settings: Settings) -> None:
        table = np.array([*settings.by_winnings, *settings.by_correction, *settings.by_regression], np.float32)
        self.count = len(table)
        self.hedges = slice(len(settings.by_winnings))
        self.averages = slice(self.count - len(settings.by_regression))
        self.regressions = slice(self.averages.stop, None)
        self.decays = table[:, :1].repeat(ring.size * experts, axis=1)
        self.rates = table[:, 1:].repeat(ring.size, axis=1)
        self.size = ring.size
        places = np.arange(ring.size)
        self.ahead = (places[:, None] + places) % ring.size  # [rotation, gesture]
        self.behind = places[:, None] * ring.size + (places - places[:, None]) % ring.size
        self.winnings = ring.winnings
        self.centring = np.eye(ring.size, dtype=np.float32) - 1 / ring.size
        self.credit = np.zeros((self.count, ring.size * experts), np.float32)  # [mixer, rotation and expert]
        self.weights = np.zeros_like(self.credit)
        # A floor keeps weights out of the subnormal range, where arithmetic is slow.
        self.floor = np.full_like(self.credit[self.averages], -40)

    def forecast(self, guesses: Floats) -> Floats:
        """For each mixer, how much likelier than chance each gesture is."""
        # Centred, an expert that marks everything or nothing has no effect.
        self.guesses = self.centring.dot(guesses)
        credit, weights = self.credit[self.averages], self.weights[self.averages]
        np.subtract(credit, credit.max(axis=1, keepdims=True), out=weights)
        np.exp(np.maximum(weights, self.floor, out=weights), out=weights)
        self.weights[self.regressions] = self.credit[self.regressions]

        unrotated = self.weights.reshape(-1, guesses.shape[1]).dot(self.guesses.T).reshape(self.count, -1)
        forecasts: Floats = unrotated.take(self.behind, axis=1).sum(axis=1)
        forecasts[self.averages] /= weights.sum(axis=1, keepdims=True)
        odds = np.exp(np.minimum(forecasts[self.regressions], 80))
        forecasts[self.regressions] = odds / odds.sum(axis=1, keepdims=True) - 1 / self.size
        self.forecasts = forecasts
        return forecasts

    def learn(self, theirs: int) -> None:
        """Hedge credits an expert with what it would have won; the others, with the error it would have mended."""
        rewards = self.centring[theirs] - self.forecasts
        rewards[self.hedges] = self.winnings[theirs]
        rotated = (self.rates * rewards).take(self.ahead, axis=1).reshape(-1, self.size)
        self.credit *= self.decays
        self.credit += rotated.dot(self.guesses).reshape(self.count, -1)
