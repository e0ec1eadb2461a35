"""Seven ways to weigh the experts, each giving a forecast of the opponent's throw.

Every expert is weighed at every rotation round the ring. That covers "they will beat what they think I'll throw",
and each further round of second-guessing.
"""

import numpy as np

from .ring import Floats, Ring

# Each mixer's decay and learning rate.
BY_WINNINGS = ((0.999, 0.29), (0.97, 0.3), (0.82, 0.7))  # Hedge (Freund and Schapire)
BY_CORRECTION = ((0.999, 0.25), (0.96, 1.9))  # exponentiated gradient (Kivinen and Warmuth)
BY_REGRESSION = ((0.999, 0.006), (0.966, 0.045))  # online softmax regression

HEDGES = slice(len(BY_WINNINGS))
AVERAGES = slice(len(BY_WINNINGS) + len(BY_CORRECTION))
REGRESSIONS = slice(AVERAGES.stop, None)


class Mixers:
    FORECASTS = len(BY_WINNINGS + BY_CORRECTION + BY_REGRESSION)

    def __init__(self, ring: Ring, experts: int) -> None:
        settings = np.array(BY_WINNINGS + BY_CORRECTION + BY_REGRESSION, np.float32)
        self.decays = settings[:, :1].repeat(ring.size * experts, axis=1)
        self.rates = settings[:, 1:].repeat(ring.size, axis=1)
        self.size = ring.size
        places = np.arange(ring.size)
        self.ahead = (places[:, None] + places) % ring.size  # [rotation, gesture]
        self.behind = places[:, None] * ring.size + (places - places[:, None]) % ring.size
        # [thrown, guessed]: what the best answers to a guess win, on average.
        answers = ring.payoffs == ring.payoffs.max(axis=0)
        self.winnings = ring.payoffs.T @ answers / answers.sum(axis=0, dtype=np.float32)
        self.centring = np.eye(ring.size, dtype=np.float32) - 1 / ring.size
        self.credit = np.zeros((self.FORECASTS, ring.size * experts), np.float32)  # [mixer, rotation and expert]
        self.weights = np.zeros_like(self.credit)
        # A floor keeps weights out of the subnormal range, where arithmetic is slow.
        self.floor = np.full_like(self.credit[AVERAGES], -40)

    def forecast(self, guesses: Floats) -> Floats:
        """For each mixer, how much likelier than chance each gesture is."""
        # Centred, an expert that marks everything or nothing has no effect.
        self.guesses = self.centring.dot(guesses)
        credit, weights = self.credit[AVERAGES], self.weights[AVERAGES]
        np.subtract(credit, credit.max(axis=1, keepdims=True), out=weights)
        np.exp(np.maximum(weights, self.floor, out=weights), out=weights)
        self.weights[REGRESSIONS] = self.credit[REGRESSIONS]

        unrotated = self.weights.reshape(-1, guesses.shape[1]).dot(self.guesses.T).reshape(self.FORECASTS, -1)
        forecasts: Floats = unrotated.take(self.behind, axis=1).sum(axis=1)
        forecasts[AVERAGES] /= weights.sum(axis=1, keepdims=True)
        odds = np.exp(np.minimum(forecasts[REGRESSIONS], 80))
        forecasts[REGRESSIONS] = odds / odds.sum(axis=1, keepdims=True) - 1 / self.size
        self.forecasts = forecasts
        return forecasts

    def learn(self, theirs: int) -> None:
        """Hedge credits an expert with what it would have won; the others, with the error it would have mended."""
        rewards = self.centring[theirs] - self.forecasts
        rewards[HEDGES] = self.winnings[theirs]
        rotated = (self.rates * rewards).take(self.ahead, axis=1).reshape(-1, self.size)
        self.credit *= self.decays
        self.credit += rotated.dot(self.guesses).reshape(self.FORECASTS, -1)
