"""A bot in its own process, seen from the referee's end of the pipes."""

import os
import pickle
import re
import select
import signal
import sys
import tempfile
from contextlib import suppress
from dataclasses import replace
from os import read, write
from typing import IO

from arena.errors import ArenaError
from arena.records import BotReport, Fault, FaultKind
from arena.referee.clock import Clock
from arena.referee.player import GARBLED
from arena.sandbox.interface import Sandbox
from arena.sandbox.limits import OUTPUT_BYTES
from arena.seat import protocol
from arena.seat.fault_messages import own_file
from arena.seat.loading import precompiled

_DUMP = re.compile(r"(Fatal Python error: .*\n\n|Windows fatal exception: .*\n\n)?Stack \(most recent call first\):\n")
_DUMPED_FRAME = re.compile(r'File "(.*)", line (\d{1,7}) in ')


class SandboxedPlayer:
    """Reads block with no timeout, which is fastest: the clock ends a wait by killing the process."""

    def __init__(self, job: protocol.SeatJob, sandbox: Sandbox) -> None:
        self._job = job = job.ready(precompiled(job.program))
        self._reply_size = job.bot_side.reply_size(len(job.seeds))
        self._most = self._reply_size + len(protocol.REPORT) + protocol.LENGTH.size
        self._fault: Fault | None = None
        self._hung_up = False
        self._log = _new_log()
        requests, self._requests = os.pipe()
        self._replies, replies = os.pipe()
        preloaded = (*job.program.libraries, *filter(None, [job.program.package.partition(".")[0]]))
        try:
            self._child = sandbox.launch(preloaded, requests, replies, self._log.fileno())
        except BaseException:
            self._close()
            raise
        finally:
            os.close(requests)
            os.close(replies)
        self.clock = Clock(self._child, job, self._replies, self._log.fileno())
        pickled = pickle.dumps(job)
        with suppress(BrokenPipeError), open(self._requests, "wb", closefd=False) as pipe:
            pipe.write(protocol.LENGTH.pack(len(pickled)) + pickled)
        if sys.platform != "win32":
            # Or a bot that answers without reading its requests would leave the referee waiting to write.
            os.set_blocking(self._requests, False)

    def start(self) -> protocol.Started | None:
        if self._rest_of_report(read(self._replies, protocol.LONGEST_REPORT)) is None:
            cause = self._read_log().strip().splitlines()[-1:]
            raise ArenaError(f"a bot's process could not be prepared: {cause[0] if cause else 'it stopped'}")
        self.clock.start()
        self.send(b"\0")
        self.clock.awaited = True
        started = self._interpret(read(self._replies, protocol.LONGEST_REPORT))
        self.clock.awaited = False
        self.clock.loaded()
        return started

    def send(self, request: bytes) -> None:
        self.clock.turn += 1
        try:
            if (sent := write(self._requests, request)) < len(request):
                self._send_rest(memoryview(request)[sent:])
        except BlockingIOError:
            self.clock.verdict = GARBLED
        except OSError:
            return  # The process is gone, and the next read will say why.

    def _send_rest(self, rest: memoryview) -> None:
        """A long request goes in parts, as the bot reads it. A bot that answers first is not reading."""
        self.clock.awaited = True
        ready = select.poll()
        ready.register(self._requests, select.POLLOUT)
        ready.register(self._replies, select.POLLIN)
        while rest:
            ready.poll()
            rest = rest[write(self._requests, rest) :]

    def receive(self) -> bytes | None:
        clock = self.clock
        clock.awaited = True
        reply = read(self._replies, self._most)
        if len(reply) == self._reply_size and reply[0] != 0xFF and clock.verdict is None:
            clock.awaited = False
            return reply
        if self._interpret(reply):
            self._fault = GARBLED
        clock.awaited = False
        return None

    def accuse(self, fault: Fault) -> None:
        self._fault = replace(fault, file=self._job.program.main)

    def leave(self) -> BotReport:
        try:
            verdict = self.clock.stop(wait_for_exit=self._hung_up)
            code, seconds = self._child.end()
            log = self._read_log()
        finally:
            self._close()
        prints, *dump = _DUMP.split(log, maxsplit=1)
        fault = self._fault
        if verdict or self._hung_up:
            fault = self._placed(verdict or _ending(code), dump[-1] if dump else "")
        return BotReport(fault, max(seconds - self.clock.setup_seconds, 0), prints[: protocol.MOST_PRINTED])

    def _interpret(self, data: bytes) -> protocol.Started | None:
        """Read anything that isn't a move. All but the news of a good start is a fault."""
        body = self._rest_of_report(data)
        news = protocol.read_report(body) if body else None
        if isinstance(news, protocol.Started) and self.clock.verdict is None:
            return news
        self._hung_up = not data
        self._fault = news if isinstance(news, Fault) else replace(GARBLED, file=self._job.program.main)
        return None

    def _rest_of_report(self, data: bytes) -> bytes | None:
        header = len(protocol.REPORT) + protocol.LENGTH.size
        if not data.startswith(protocol.REPORT) or len(data) < header:
            return None
        (size,) = protocol.LENGTH.unpack(data[len(protocol.REPORT) : header])
        body = data[header:]
        while len(body) < size <= protocol.LONGEST_REPORT and (more := read(self._replies, size - len(body))):
            body += more
        return body if len(body) == size else None

    def _placed(self, fault: Fault, dump: str) -> Fault:
        """The fault at the bot's innermost line in the stack that its process dumped as it died."""
        program = self._job.program
        main = program.main if self._job.code else os.path.join(self._child.scratch, program.main)
        for escaped, line in _DUMPED_FRAME.findall(dump):
            path = re.sub(r"\\(x[0-9a-f]{2}|u[0-9a-f]{4})", lambda code: chr(int(code[1][1:], 16)), escaped)
            if file := own_file(program, path, main):
                return replace(fault, file=file, line=int(line))
        return replace(fault, file=program.main)

    def _read_log(self) -> str:
        """The log's start, which has the prints, and its end, which has any dump."""
        size = self._log.seek(0, os.SEEK_END)
        self._log.seek(0)
        text = self._log.read(min(size, OUTPUT_BYTES // 16))
        self._log.seek(max(len(text), size - OUTPUT_BYTES // 16))
        return (text + self._log.read(OUTPUT_BYTES // 16)).decode(errors="replace").replace("\r\n", "\n")

    def _close(self) -> None:
        os.close(self._requests)
        os.close(self._replies)
        self._log.close()


def _new_log() -> IO[bytes]:
    if sys.platform == "linux":
        return open(os.memfd_create("log"), "w+b", buffering=0)
    return tempfile.TemporaryFile(buffering=0)


def _ending(code: int) -> Fault:
    if code >= 0:
        return Fault(FaultKind.EXIT, f"its process ended with status {code}")
    if -code == 9:
        return Fault(FaultKind.EXIT, "it closed its connection with the referee, or its process was killed")
    return Fault(FaultKind.CRASH, f"its process crashed: {signal.strsignal(-code)}")
