"""Keeping values for a short time, so that a room full of viewers can share the work of making them."""

import math
import threading
from collections.abc import Hashable
from typing import Generic, TypeVar

from cachetools import TTLCache

from arena.league import clock

Value = TypeVar("Value")


class Cache(Generic[Value]):
    """A `TTLCache` on the league's clock, with the lock that it needs when threads share it."""

    def __init__(self, seconds: float) -> None:
        # The lambda looks the function up each time, since tests replace it.
        self._values: TTLCache[Hashable, Value] = TTLCache(math.inf, seconds, timer=lambda: clock.steady())
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Value | None:
        with self._lock:
            return self._values.get(key)

    def put(self, key: Hashable, value: Value) -> Value:
        with self._lock:
            self._values[key] = value
        return value

    def values(self) -> list[Value]:
        # Entering the timer stops it, so that no value expires while they are listed.
        with self._lock, self._values.timer:
            return list(self._values.values())

    def clear(self) -> None:
        with self._lock:
            self._values.clear()
