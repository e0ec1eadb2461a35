"""The referee's end of the WebAssembly back end. A host process runs one bot after another, each in a new instance."""

import os
from contextlib import suppress

from arena.sandbox import scratch
from arena.sandbox.interface import Sandbox, SeatProcess
from arena.sandbox.process import cpu_seconds, kill, start_seat
from arena.sandbox.wasm import building
from arena.seat import protocol


class WasmSandbox(Sandbox):
    def __init__(self, root: str = "") -> None:
        super().__init__(root)
        self._idle: list[_Host] = []

    def launch(self, job: protocol.SeatJob) -> SeatProcess:
        host = self._idle.pop() if self._idle else _Host(str(building.component()), self._new_folder())

        def release() -> None:
            if host.process.returncode is None and host.cleared():
                self._idle.append(host)
            else:
                host.close()

        return SeatProcess(host.process.pid, host.scratch, host.pipes, host.end, release, in_webassembly=True)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()


class _Host:
    def __init__(self, component: str, home: str) -> None:
        self._home = home
        self.scratch = os.path.join(home, "bot")
        self.process, self.pipes = start_seat(["wasm", home, component])

    def end(self, idle: bool) -> tuple[int, float]:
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
