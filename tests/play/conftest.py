import asyncio
import socket
import threading
from contextlib import ExitStack, suppress

import pytest
from traces import HANG_SECONDS

from arena.play.tcp_connection import TcpLimits
from arena.play.tcp_server import serve_tcp

LIMIT_SECONDS = 10 * HANG_SECONDS
"""The server's limits on waiting and thinking. They are reached only when a test moves its clock on."""


class SettableLoop(asyncio.SelectorEventLoop):
    skipped = 0.0

    def time(self):
        return super().time() + self.skipped

    def skip(self, seconds):
        self.skipped += seconds


class Caller:
    """A plain client, which keeps every line that it has read."""

    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=HANG_SECONDS)
        self.file = self.socket.makefile("rb")
        self.heard = []

    def send(self, data):
        self.socket.sendall(data.encode() if isinstance(data, str) else data)
        return self

    def until(self, word):
        for line in self.file:
            self.heard.append(line.decode().removesuffix("\n"))
            if self.heard[-1].startswith(word):
                return self.heard[-1]
        raise AssertionError(f"no {word} in {self.heard}")

    def hang_up(self):
        self.file.close()
        self.socket.close()


class RunningServer:
    def __init__(self, limits):
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self.callers, self.errors = [], []
        self._stop = threading.Event()
        self._loop = SettableLoop()
        self._thread = threading.Thread(target=self._run, args=[limits])
        self._thread.start()

    def _run(self, limits):
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve(limits))

    def use_up(self, share):
        """Move the server's clock on by this share of its limits on time."""
        self._loop.call_soon_threadsafe(self._loop.skip, share * LIMIT_SECONDS)

    async def _serve(self, limits):
        asyncio.get_running_loop().set_exception_handler(lambda loop, context: self.errors.append(context))
        async with serve_tcp(self._listener, limits):
            await asyncio.to_thread(self._stop.wait)

    def call(self, first="", until=""):
        self.callers.append(caller := Caller(self.port).send(first))
        if until:
            caller.until(until)
        return caller

    def close(self):
        self._stop.set()
        self._thread.join()

    def finish(self):
        self.close()
        for caller in self.callers:
            with suppress(OSError):
                caller.hang_up()
        assert self.errors == []


@pytest.fixture
def start_server():
    with ExitStack() as stack:

        def start(**limits):
            server = RunningServer(TcpLimits(waiting_seconds=LIMIT_SECONDS, thinking_seconds=LIMIT_SECONDS, **limits))
            stack.callback(server.finish)
            return server

        yield start


@pytest.fixture
def server(start_server):
    return start_server()
