"""How often each caller may ask."""

from collections.abc import Hashable

from arena.league import clock

_MOST_REMEMBERED = 20_000


class RateLimiter:
    """A bucket for each caller, which holds `burst` requests and refills at `rate` a second."""

    def __init__(self, rate: float, burst: int) -> None:
        self._rate, self._burst = rate, burst
        self._buckets: dict[Hashable, tuple[float, float]] = {}

    def spend(self, caller: Hashable) -> bool:
        now = clock.steady()
        left, then = self._buckets.pop(caller, (self._burst, now))
        left = min(self._burst, left + (now - then) * self._rate)
        self._buckets[caller] = left - (left >= 1), now
        if len(self._buckets) > _MOST_REMEMBERED:
            del self._buckets[next(iter(self._buckets))]
        return left >= 1
