"""The referee's end of the WebAssembly back end. A host process runs one bot after another, each in a new instance."""

import os
from contextlib import suppress
from pathlib import Path

from arena.errors import ArenaError
from arena.sandbox import scratch
from arena.sandbox.interface import Sandbox, SeatProcess
from arena.sandbox.process import cpu_seconds, kill, start_seat
from arena.sandbox.wasm import CANNOT_LOAD, building
from arena.seat import protocol


class WasmSandbox(Sandbox):
    def __init__(self, root: str = "") -> None:
        super().__init__(root)
        self._idle: list[_Host] = []
        self._has_discarded_a_build = False

    def launch(self, job: protocol.SeatJob) -> SeatProcess:
        if any(host.is_out_of_date() for host in self._idle):
            self.close()
        host = self._idle.pop() if self._idle else _Host(building.component(), self._new_folder())

        def release() -> None:
            if host.process.returncode == CANNOT_LOAD:
                self._discard_build_of(host)
            if host.process.returncode is None and host.cleared():
                self._idle.append(host)
            else:
                host.close()

        return SeatProcess(host.process.pid, host.scratch, host.pipes, host.end, release, in_webassembly=True)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def _discard_build_of(self, host: "_Host") -> None:
        """It may have been built for a processor with more features. If a new one is refused too, that is not why."""
        if not self._has_discarded_a_build and not host.is_out_of_date():
            self._has_discarded_a_build = True
            building.discard(host.component)


class _Host:
    def __init__(self, component: Path, home: str) -> None:
        self.component = component
        self._stamp = _stamp(component)
        self._home = home
        self.scratch = os.path.join(home, "bot")
        self.process, self.pipes = start_seat(["wasm", home, str(component)])

    def is_out_of_date(self) -> bool:
        """Whether the component's file has changed. A host runs straight from that file, so damage reaches it."""
        return _stamp(self.component) != self._stamp

    def end(self, idle: bool) -> tuple[int, float]:
        ending = self._end(idle)
        if self.is_out_of_date():
            raise ArenaError(f"{self.component} changed while a bot was running in it")
        return ending

    def _end(self, idle: bool) -> tuple[int, float]:
        seconds = cpu_seconds(self.process.pid)
        with suppress(OSError):
            # The answer says that the instance is gone, and with it the bot's open files.
            if idle and self.pipes.requests.write(protocol.LEAVE) and self.pipes.replies.read(1) == protocol.LEAVE:
                return 0, seconds
        kill(self.process.pid)
        return self.process.wait(), seconds

    def cleared(self) -> bool:
        """Remove what the last bot left, and say whether that worked."""
        scratch.remove(self.scratch)
        self.pipes.log.seek(0)
        self.pipes.log.truncate()
        return not os.path.lexists(self.scratch)

    def close(self) -> None:
        if self.process.returncode is None:
            kill(self.process.pid)
            self.process.wait()
        self.pipes.close()
        scratch.remove(self._home)


def _stamp(file: Path) -> tuple[int, int] | None:
    """Its size and when it was last written, or None if it is gone."""
    with suppress(FileNotFoundError):
        status = file.stat()
        return status.st_size, status.st_mtime_ns
    return None
