"""Limits on connections, which apply before any request is read."""

import asyncio

from uvicorn.protocols.http.h11_impl import H11Protocol

MOST_CONNECTIONS = 4000
MOST_FROM_AN_ADDRESS = 2000
"""A browser opens up to six, and a whole class may share one address."""
SECONDS_FOR_HEADERS = 30


class LimitedProtocol(H11Protocol):
    """uvicorn alone would wait for ever on a connection that never finishes a request's headers."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.address = self.client and self.client[0]
        self._seen: object = None
        self._watch = self.loop.call_later(SECONDS_FOR_HEADERS, self._drop_if_idle)
        if len(self.connections) > MOST_FROM_AN_ADDRESS:
            own = sum(getattr(other, "address", None) == self.address for other in self.connections)
            if own > MOST_FROM_AN_ADDRESS or len(self.connections) > MOST_CONNECTIONS:
                transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._watch.cancel()
        super().connection_lost(exc)

    def _drop_if_idle(self) -> None:
        answering = self.cycle is not None and not self.cycle.response_started
        if self.cycle is self._seen and not answering:
            self.transport.abort()
        else:
            self._seen = self.cycle
            self._watch = self.loop.call_later(SECONDS_FOR_HEADERS, self._drop_if_idle)
