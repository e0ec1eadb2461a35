"""A bot in its own process, seen from the referee's end of the pipes."""

import os
import re
import select
import signal
from dataclasses import replace
from os import write

from arena.errors import ArenaError
from arena.records import BotReport, Fault, FaultKind
from arena.referee.clock import OWED, Clock
from arena.referee.player import GARBLED
from arena.sandbox import scratch
from arena.sandbox.interface import Sandbox, SeatProcess
from arena.sandbox.limits import OUTPUT_BYTES, TOO_LARGE_TO_SHARE
from arena.seat import prints, protocol
from arena.seat.fault_messages import own_file
from arena.seat.loading import precompiled

_DUMP = re.compile(r"(Fatal Python error: .*\n\n|Windows fatal exception: .*\n\n)?Stack \(most recent call first\):\n")
_KILLED = {-getattr(signal, name) for name in ("SIGKILL", "SIGTERM", "SIGHUP", "SIGINT") if hasattr(signal, name)}
_DUMPED_FRAME = re.compile(r'File "(.*)", line (\d{1,7}) in ')


class SandboxedPlayer:
    """Reads block with no timeout, which is fastest: the clock ends a wait by killing the process."""

    _clock_kind = Clock

    def __init__(self, job: protocol.SeatJob, sandbox: Sandbox) -> None:
        child = sandbox.launch(job)
        self._child = child
        self._job = job
        self._reply_size = job.bot_side.reply_size(len(job.seeds))
        self._inbox = bytearray(max(self._reply_size + 1, 512))
        self._reply = memoryview(self._inbox)[: self._reply_size]
        self._fault: Fault | None = None
        self._hung_up = False
        self._requests = child.pipes.requests.fileno()
        self._from_seat = child.pipes.replies
        self._log = child.pipes.log
        self.clock = self._clock_kind(child, job, self._inbox)
        self._inbox[0] = OWED
        child.give(self._as_sent(job, child))

    def _as_sent(self, job: protocol.SeatJob, child: SeatProcess) -> protocol.SeatJob:
        self._job = job.ready(b"" if child.in_webassembly else precompiled(job.program))
        return self._job

    def start(self) -> protocol.Started | None:
        if self._rest_of_report(self._read()) is None:
            raise self._child.not_prepared()
        self.clock.start()
        self.send(b"\0")
        started = self._interpret(self._read())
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
            pass  # The process is gone, and the next read will say why.
        self._inbox[0] = OWED

    def _send_rest(self, rest: memoryview) -> None:
        """A long request goes in parts, as the bot reads it. A bot that answers first is not reading."""
        self._inbox[0] = OWED
        ready = select.poll()
        ready.register(self._requests, select.POLLOUT)
        ready.register(self._from_seat, select.POLLIN)
        while rest:
            ready.poll()
            rest = rest[write(self._requests, rest) :]

    def receive(self) -> bytes | None:
        inbox = self._inbox
        size = self._from_seat.readinto(inbox)
        if size == self._reply_size and inbox[0] != 0xFF and self.clock.verdict is None:
            return self._reply.tobytes()
        if self._interpret(bytes(inbox[:size])):
            self._fault = GARBLED
        return None

    def finish(self) -> str:
        """End play, and give what the bot's copies changed that all could see. That is a fault too."""
        if self._fault:
            return ""
        if len(self._job.seeds) > 1 and self.clock.came_near_the_memory_limit():
            self.accuse(TOO_LARGE_TO_SHARE)
            return TOO_LARGE_TO_SHARE.message
        self.send(protocol.FINISH)
        if (data := self._read()) == protocol.report(None):
            return ""
        self._interpret(data)
        return (self._fault or GARBLED).message

    def accuse(self, fault: Fault) -> None:
        self._fault = replace(fault, file=self._job.program.main)

    def leave(self) -> BotReport:
        """Raises `ArenaError` if the machine, and not the bot, may have decided how it played."""
        try:
            exited = self._hung_up and self.clock.await_exit()
            excess = self.clock.excess()
            verdict = self.clock.stop()
            complained = self._fault is not None and self._fault.disk_full
            no_room = scratch.ran_out_of_room(self._child.scratch, complained)
            self._charge_for(excess)
            awaits_request = self._inbox[0] != OWED and not verdict and not self._hung_up
            code, seconds = self._child.end(awaits_request)
            log = self._read_log()
            report = self._report(verdict, code, log)
        finally:
            self._child.release()
        main = self._job.program.main
        if no_room:
            raise ArenaError(scratch.no_room())
        if exited and self._was_killed_from_outside(code, log):
            raise ArenaError(f"the process of {main} was killed from outside, perhaps for want of memory")
        return replace(report, seconds=max(seconds - self.clock.setup_seconds, 0) + self.clock.slept)

    def _was_killed_from_outside(self, code: int, log: str) -> bool:
        return code in _KILLED and not _DUMP.search(log)

    def _report(self, verdict: Fault | None, code: int, log: str) -> BotReport:
        """Its fault and its prints."""
        printed, *dump = _DUMP.split(log, maxsplit=1)
        fault = self._fault
        if verdict and verdict.kind is FaultKind.LIMIT and self.clock.found_excess:
            # The line at which the clock happened to look means nothing.
            fault = replace(verdict, file=self._job.program.main)
        elif verdict or self._hung_up:
            fault = self._placed(verdict or ending(code), dump[-1] if dump else "")
        elif fault and dump and not fault.line:
            fault = self._placed(fault, dump[-1])
        return prints.in_a_report(BotReport(fault), printed, self._job.printed_rounds)

    def _charge_for(self, excess: str) -> None:
        """A bot may finish, or crash on a refused write, before the clock looks. It has still broken the limit."""
        fault = self._fault or Fault(FaultKind.CRASH, "", self._job.program.main)
        if fault.kind is FaultKind.CRASH and excess:
            self._fault = replace(fault, kind=FaultKind.LIMIT, message=excess)

    def _read(self) -> bytes:
        self._inbox[0] = OWED
        size = self._from_seat.readinto(self._inbox)
        return bytes(self._inbox[:size])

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
        while len(body) < size <= protocol.LONGEST_REPORT and (more := self._read()):
            body += more
        return body if len(body) == size else None

    def _placed(self, fault: Fault, dump: str) -> Fault:
        """The fault at the bot's innermost line in the stack that its process dumped as it died."""
        program = self._job.program
        relative = self._job.code or self._child.in_webassembly
        main = program.main if relative else os.path.join(self._child.scratch, program.main)
        for escaped, line in _DUMPED_FRAME.findall(dump):
            path = re.sub(r"\\(x[0-9a-f]{2}|u[0-9a-f]{4})", lambda code: chr(int(code[1][1:], 16)), escaped)
            if file := own_file(program, path, main):
                return replace(fault, file=file, line=int(line))
        return replace(fault, file=program.main)

    def _read_log(self) -> str:
        """The log's start, which has the prints, and its end, which has any dump."""
        part = OUTPUT_BYTES // 16 if self._job.printed_rounds is None else prints.LARGEST_LOG
        size = self._log.seek(0, os.SEEK_END)
        self._log.seek(0)
        start = self._log.read(min(size, part))
        self._log.seek(max(len(start), size - part))
        end = self._log.read(part)
        return (start + end).decode(errors="replace").replace("\r\n", "\n")


class MeasuredPlayer(SandboxedPlayer):
    """Its files, output and threads are measured after every move. That is slow, but finds the same round each time."""

    def receive(self) -> bytes | None:
        reply = super().receive()
        if reply is not None and (excess := self.clock.excess()):
            self.accuse(Fault(FaultKind.LIMIT, excess))
            return None
        return reply


def ending(code: int) -> Fault:
    if code >= 0:
        return Fault(FaultKind.EXIT, f"its process ended with status {code}")
    return Fault(FaultKind.CRASH, f"its process crashed: {signal.strsignal(-code)}")
