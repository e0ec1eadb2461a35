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
        """Take one request from the caller's bucket, and say whether there was one to take."""
        now = clock.steady()
        # Taking the bucket out and putting it back keeps the callers in the order that they were last seen.
        left, last_seen = self._buckets.pop(caller, (self._burst, now))
        left = min(self._burst, left + (now - last_seen) * self._rate)
        allowed = left >= 1
        if allowed:
            left -= 1
        self._buckets[caller] = left, now
        if len(self._buckets) > _MOST_REMEMBERED:
            longest_unseen = next(iter(self._buckets))
            del self._buckets[longest_unseen]
        return allowed
