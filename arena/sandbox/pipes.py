"""The referee's connection to a seat: a pipe each way, and a log for what the bot prints."""

import io
import os
import select
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import IO, TYPE_CHECKING

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer


class Replies(io.FileIO):
    """The pipe from a seat. One thread reads it, and another asks whether there is anything to read."""

    def has_unread_bytes(self) -> bool:
        unread = select.poll()
        unread.register(self, select.POLLIN)
        return any(events & select.POLLIN for _, events in unread.poll(0))


class WindowsReplies(Replies):
    """PeekNamedPipe waits for any read of the same pipe to end, so the two must never overlap."""

    def __init__(self, descriptor: int) -> None:
        super().__init__(descriptor)
        self._in_use = threading.Lock()

    def readinto(self, buffer: "WriteableBuffer", /) -> int:
        with self._in_use:
            return super().readinto(buffer)

    def has_unread_bytes(self) -> bool:
        if not self._in_use.acquire(blocking=False):
            return False  # The read takes whatever arrives.
        try:
            return _peek(self.fileno()) > 0
        finally:
            self._in_use.release()


def _peek(pipe: int) -> int:
    """How many bytes a pipe holds, on Windows."""
    if sys.platform == "win32":
        import _winapi
        import msvcrt

        return _winapi.PeekNamedPipe(msvcrt.get_osfhandle(pipe))[0]
    raise NotImplementedError


_REPLIES = WindowsReplies if sys.platform == "win32" else Replies


@dataclass(frozen=True)
class Pipes:
    requests: io.FileIO
    replies: Replies
    log: IO[bytes]

    def close(self) -> None:
        for file in (self.requests, self.replies, self.log):
            file.close()


@contextmanager
def new_pipes() -> Iterator[tuple[Pipes, list[int]]]:
    """Our ends, and the descriptors to start a seat on: requests, replies and log. Ours stay open if all goes well."""
    with ExitStack() as ours, ExitStack() as theirs:
        log = ours.enter_context(_new_log())
        requests, to_seat = os.pipe()
        theirs.callback(os.close, requests)
        writer = ours.enter_context(io.FileIO(to_seat, "w"))
        from_seat, replies = os.pipe()
        theirs.callback(os.close, replies)
        reader = ours.enter_context(_REPLIES(from_seat))
        yield Pipes(requests=writer, replies=reader, log=log), [requests, replies, log.fileno()]
        ours.pop_all()


def _new_log() -> IO[bytes]:
    """In memory if this Python can do that, which is quicker and survives a full disk."""
    if create := getattr(os, "memfd_create", None):
        return open(create("log"), "w+b", buffering=0)
    return tempfile.TemporaryFile(buffering=0)
