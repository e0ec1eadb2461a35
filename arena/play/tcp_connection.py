"""One connection to the TCP server: lines in and out, with a bound on all that a client can cost."""

import asyncio
import socket
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import cast

from arena.text import printable

_SYSTEM_BUFFER = 16_384
_READ_AHEAD = 4096
_LINGER = 2.0


@dataclass(frozen=True)
class TcpLimits:
    line_bytes: int = 200
    lines_a_second: float = 100
    """A client may run a second's worth ahead. Lines that come faster wait their turn."""
    mistakes: int = 20
    """Lines in a row that come to nothing."""
    unread_bytes: int = 65_536
    connections: int = 600
    connections_an_address: int = 400
    waiting_seconds: float = 600
    """To ask for a match, and then again for the table to fill."""
    thinking_seconds: float = 60


class Connection(asyncio.Protocol):
    """Input is read only as it is needed, so a client may send its moves ahead and close its half."""

    def __init__(self, limits: TcpLimits, arrived: Callable[["Connection"], None]) -> None:
        self.name = self.address = ""
        self.ended = False
        """Whether the client has sent all that it will."""
        self.changed = asyncio.Event()
        """Set whenever the client sends something or stops. Whoever waits on it clears it first."""
        self.closed = asyncio.Event()
        self._limits = limits
        self._arrived = arrived
        self._buffer = bytearray()
        self._closing = False
        self._paced_until = 0.0

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._socket = transport.get_extra_info("socket")
        peer = transport.get_extra_info("peername")
        self.address = peer[0] if peer else ""
        with suppress(OSError):
            for option in (socket.SO_RCVBUF, socket.SO_SNDBUF):
                self._socket.setsockopt(socket.SOL_SOCKET, option, _SYSTEM_BUFFER)
            self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._arrived(self)

    def data_received(self, data: bytes) -> None:
        self._buffer += data
        if len(self._buffer) > _READ_AHEAD:
            self._transport.pause_reading()
        self.changed.set()

    def eof_received(self) -> bool:
        self._buffer += b"\n"
        self.ended = True
        self.changed.set()
        return not self._closing

    def connection_lost(self, error: Exception | None) -> None:
        self._stop_reading()
        self.closed.set()

    def gone(self) -> bool:
        """Whether the client has hung up altogether. That shows only after something is sent to it."""
        if not self._closing and self._socket.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR):
            self.abort()
        return self._closing

    async def peek(self) -> str | None:
        """The next line that isn't blank, left unread; or None if there will be no more."""
        while not self._closing:
            end = self._buffer.find(b"\n")
            line = self._buffer if end < 0 else self._buffer[:end]
            if len(line.removesuffix(b"\r")) > self._limits.line_bytes:
                self.close(f"BYE a line may be up to {self._limits.line_bytes} bytes long")
            elif end >= 0:
                if text := line.decode("utf-8-sig", errors="replace").strip():
                    return text
                await self._drop_line()
            elif self.ended:
                break
            else:
                self._transport.resume_reading()
                self.changed.clear()
                await self.changed.wait()
        return None

    async def read(self) -> str | None:
        """The next line that isn't blank, or None if there will be no more. Cancelling it loses nothing."""
        if (text := await self.peek()) is not None:
            await self._drop_line()
        return text

    def send(self, *lines: str) -> None:
        """Never waits: a client that lets too much pile up unread is dropped."""
        if self._closing or self._transport.is_closing():
            return
        self._transport.write("".join(printable(line) + "\n" for line in lines).encode())
        if self._transport.get_write_buffer_size() > self._limits.unread_bytes:
            self.abort()

    def close(self, *last_lines: str) -> None:
        """Closing with input unread resets the connection, so the client gets a moment to read the last lines."""
        self.send(*last_lines)
        if self._closing:
            return
        finished = self.ended
        self._stop_reading()
        asyncio.get_running_loop().call_later(_LINGER, self.abort)
        try:
            self._transport.write_eof()
        except OSError:
            finished = True
        if finished:
            self._transport.close()
        else:
            self._transport.resume_reading()

    def abort(self) -> None:
        self._stop_reading()
        if not self.closed.is_set():
            self._transport.abort()

    def _stop_reading(self) -> None:
        self._closing = self.ended = True
        self._buffer.clear()
        self.changed.set()

    async def _drop_line(self) -> None:
        now = asyncio.get_running_loop().time()
        self._paced_until = max(self._paced_until, now - 1) + 1 / self._limits.lines_a_second
        if self._paced_until > now:
            await asyncio.sleep(self._paced_until - now)
        del self._buffer[: self._buffer.find(b"\n") + 1]
