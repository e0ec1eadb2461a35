"""The referee's end of the Linux back end: it keeps a template for each set of libraries, and asks them for seats."""

import os
import socket
import subprocess
from contextlib import suppress

from arena.errors import ArenaError
from arena.sandbox import scratch
from arena.sandbox.interface import SeatProcess
from arena.sandbox.linux import confinement, template
from arena.sandbox.process import ProcessSandbox, start_python

_MOST_TEMPLATES = 6


class LinuxSandbox(ProcessSandbox):
    _role = "confined"
    missing_protections = staticmethod(confinement.missing_protections)

    def __init__(self, root: str = "") -> None:
        super().__init__(root)
        self._forks = not os.environ.get("ARENA_NO_FORK")
        self._templates: dict[tuple[str, ...], _Template] = {}

    def launch(self, libraries: tuple[str, ...], requests: int, replies: int, log: int) -> SeatProcess:
        if not self._forks:
            return super().launch(libraries, requests, replies, log)
        warm = self._templates.pop(libraries, None) or _Template(self._new_folder(), libraries)
        self._templates[libraries] = warm
        if len(self._templates) > _MOST_TEMPLATES:
            self._templates.pop(next(iter(self._templates))).close()
        return warm.fork([requests, replies, log])

    def close(self) -> None:
        while self._templates:
            self._templates.popitem()[1].close()


class _Template:
    def __init__(self, home: str, libraries: tuple[str, ...]) -> None:
        self._home = home
        self._control, theirs = socket.socketpair()
        with theirs:
            streams = {"stdin": theirs, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            self._process = start_python(["template", home, *libraries], streams)

    def fork(self, descriptors: list[int]) -> SeatProcess:
        pid, _ = self._order(0, descriptors)
        return SeatProcess(pid, template.scratch_of(self._home, pid), lambda: self._order(pid, []))

    def close(self) -> None:
        self._control.close()
        self._process.wait()
        scratch.remove(self._home)

    def _order(self, pid: int, descriptors: list[int]) -> tuple[int, float]:
        with suppress(OSError):
            socket.send_fds(self._control, [template.ORDER.pack(pid)], descriptors)
            if answer := self._control.recv(template.ANSWER.size):
                number, seconds = template.ANSWER.unpack(answer)
                return number, seconds
        raise ArenaError("the process that bots are started from has stopped")
