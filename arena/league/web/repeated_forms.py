"""A form that is sent twice acts once, and gets the same answer both times.

Each form holds a random `once` field. A double tap, or a reload of the answer, sends the same one again.
"""

import asyncio
import hashlib
import re
import secrets
from dataclasses import dataclass, field

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from arena.league import clock

_ONCE = re.compile(rb'(?:^once=|&once=|name="once"\r\n\r\n)[0-9a-f]{32}')
_SECONDS_KEPT = 3600
_MOST_KEPT, _MOST_BYTES = 5000, 64 << 20


def new_field() -> str:
    return secrets.token_hex(16)


@dataclass
class _Answer:
    began: float = field(default_factory=lambda: clock.steady())
    ended: asyncio.Event = field(default_factory=asyncio.Event)
    messages: list[Message] = field(default_factory=list)
    size: int = 0


class RepeatedForms:
    """It relies on the guards before it, which pass a request's whole body as one message."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._answers: dict[bytes, _Answer] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "POST":
            return await self._app(scope, receive, send)
        pending = [await receive()]

        async def receive_again() -> Message:
            return pending.pop() if pending else await receive()

        body = pending[0].get("body", b"")
        if not _ONCE.search(body):
            return await self._app(scope, receive_again, send)
        # A browser picks a new boundary between the parts each time that it sends a form.
        boundary = Headers(scope=scope).get("content-type", "").partition("boundary=")[2].encode("latin-1")
        key = hashlib.sha256(scope["raw_path"] + b" " + body.replace(boundary, b"")).digest()
        if (answer := self._answers.get(key)) is None:
            answer = self._answers[key] = _Answer()
            await self._record(key, answer, scope, receive_again)
        await answer.ended.wait()
        for message in answer.messages:
            await send(dict(message))
        return None

    async def _record(self, key: bytes, answer: _Answer, scope: Scope, receive: Receive) -> None:
        """Pass the request on, and keep its answer. A refusal isn't kept, since the same form may work later."""

        async def keep(message: Message) -> None:
            answer.messages.append(message)
            answer.size += len(message.get("body", b""))

        try:
            await self._app(scope, receive, keep)
        finally:
            answer.ended.set()
            if not answer.messages or answer.messages[0]["status"] >= 400:
                self._answers.pop(key, None)
            self._forget_the_oldest()

    def _forget_the_oldest(self) -> None:
        size = sum(answer.size for answer in self._answers.values())
        for key, answer in list(self._answers.items()):
            recent = clock.steady() - answer.began < _SECONDS_KEPT
            if recent and size <= _MOST_BYTES and len(self._answers) <= _MOST_KEPT:
                break
            size -= self._answers.pop(key).size
