"""Keeping values for a short time, so that a room full of viewers can share the work of making them."""

from collections.abc import Hashable
from typing import Generic, TypeVar

from arena.league import clock

Value = TypeVar("Value")


class Cache(Generic[Value]):
    """Each value is forgotten `seconds` after it was put in. Threads may share a cache."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._entries: dict[Hashable, tuple[float, Value]] = {}
        """Each value, after the time at which it expires."""

    def get(self, key: Hashable) -> Value | None:
        expires, value = self._entries.get(key, (0.0, None))
        return value if clock.steady() < expires else None

    def put(self, key: Hashable, value: Value) -> Value:
        self._forget_expired()
        self._entries[key] = clock.steady() + self._seconds, value
        return value

    def values(self) -> list[Value]:
        self._forget_expired()
        return [value for _, value in self._entries.copy().values()]

    def _forget_expired(self) -> None:
        now = clock.steady()
        for key, (expires, _) in self._entries.copy().items():
            if expires <= now:
                self._entries.pop(key, None)
