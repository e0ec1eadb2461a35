import asyncio
import socket
import threading
from contextlib import ExitStack, suppress

import pytest

from arena.play.tcp_connection import TcpLimits
from arena.play.tcp_server import serve_tcp


class Caller:
    """A plain client, which keeps every line that it has read."""

    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=20)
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
        self._thread = threading.Thread(target=asyncio.run, args=[self._serve(limits)])
        self._thread.start()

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
            stack.callback((server := RunningServer(TcpLimits(**limits))).finish)
            return server

        yield start


@pytest.fixture
def server(start_server):
    return start_server()
