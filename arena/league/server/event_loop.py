"""The server's event loop.

Windows's usual loop closes a listening socket for good when one visitor hangs up while being accepted
(python/cpython issue 93821). Its other loop can watch only 512 sockets, so the usual one is made to try again.
"""

import asyncio
import socket
import sys
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from arena.errors import described
from arena.league.server_log import warn_of

T = TypeVar("T")

_ERROR_NETNAME_DELETED = 64
_SECONDS_AFTER_AN_ERROR = 0.1


async def accept_despite_errors(accept: Callable[[socket.socket], Awaitable[T]], listener: socket.socket) -> T:
    """The next connection. It fails only once the listener has been closed."""
    while True:
        try:
            return await accept(listener)
        except OSError as error:
            if listener.fileno() == -1:
                raise
            if not _is_hang_up(error):
                warn_of(error, f"a connection could not be accepted: {described(error)}")
                await asyncio.sleep(_SECONDS_AFTER_AN_ERROR)


def _is_hang_up(error: object) -> bool:
    return isinstance(error, ConnectionError) or getattr(error, "winerror", None) == _ERROR_NETNAME_DELETED


def _log_unless_hang_up(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    if not _is_hang_up(context.get("exception")):
        loop.default_exception_handler(context)


if sys.platform == "win32":

    class _Proactor(asyncio.IocpProactor):
        def accept(self, listener: socket.socket) -> asyncio.Future[Any]:
            return asyncio.ensure_future(accept_despite_errors(super().accept, listener))

    def new_loop() -> asyncio.AbstractEventLoop:
        loop = asyncio.ProactorEventLoop(_Proactor())
        loop.set_exception_handler(_log_unless_hang_up)
        return loop

else:
    new_loop = asyncio.new_event_loop
