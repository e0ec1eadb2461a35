"""Limits on connections, which apply before any request is read."""

import asyncio

from uvicorn.protocols.http.h11_impl import H11Protocol

from arena.league.server_log import TOO_MANY_FILES, warn_once

MOST_CONNECTIONS = 4000
MOST_FROM_AN_ADDRESS = 2000
"""A browser opens up to six, and a whole class may share one address."""
SECONDS_FOR_HEADERS = 30


class LimitedProtocol(H11Protocol):
    """uvicorn alone would wait for ever on a connection that never finishes a request's headers."""

    most = MOST_CONNECTIONS

    @classmethod
    def within(cls, open_files: int) -> type["LimitedProtocol"]:
        """The protocol for a process with this limit, which keeps some files for its database and its workers."""
        return type(cls.__name__, (cls,), {"most": min(MOST_CONNECTIONS, max(open_files // 2, open_files - 300))})

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.address = self.client and self.client[0]
        self._seen: object = None
        """The request that was the latest at the last look."""
        self._watch = self.loop.call_later(SECONDS_FOR_HEADERS, self._drop_if_idle)
        if len(self.connections) > self.most:
            if self.most < MOST_CONNECTIONS:
                warn_once(TOO_MANY_FILES)
            transport.abort()
        elif len(self.connections) > MOST_FROM_AN_ADDRESS:
            own = sum(getattr(other, "address", None) == self.address for other in self.connections)
            if own > MOST_FROM_AN_ADDRESS:
                transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._watch.cancel()
        super().connection_lost(exc)

    def _drop_if_idle(self) -> None:
        """Close the connection if no new request has come since the last look, unless one awaits its answer."""
        answering = self.cycle is not None and not self.cycle.response_started
        if self.cycle is self._seen and not answering:
            self.transport.abort()
        else:
            self._seen = self.cycle
            self._watch = self.loop.call_later(SECONDS_FOR_HEADERS, self._drop_if_idle)
