"""The referee's connection to a seat: a pipe each way, and a log for what the bot prints."""

import io
import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import IO


@dataclass(frozen=True)
class Pipes:
    requests: io.FileIO
    replies: io.FileIO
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
        reader = ours.enter_context(io.FileIO(from_seat))
        yield Pipes(requests=writer, replies=reader, log=log), [requests, replies, log.fileno()]
        ours.pop_all()


def _new_log() -> IO[bytes]:
    """In memory if this Python can do that, which is quicker and survives a full disk."""
    if create := getattr(os, "memfd_create", None):
        return open(create("log"), "w+b", buffering=0)
    return tempfile.TemporaryFile(buffering=0)
