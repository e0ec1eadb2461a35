"""The referee's end of the Linux back end: it keeps a template for each set of libraries, and asks them for seats."""

import os
import socket
import subprocess
from contextlib import suppress

from arena.errors import ArenaError
from arena.records import Limits, Program
from arena.sandbox import scratch
from arena.sandbox.interface import SeatProcess
from arena.sandbox.linux import confinement, template
from arena.sandbox.pipes import new_pipes
from arena.sandbox.process import ProcessSandbox, start_python
from arena.seat.protocol import SeatJob

_MOST_TEMPLATES = 6


class LinuxSandbox(ProcessSandbox):
    missing_protections = staticmethod(confinement.missing_protections)

    def __init__(self, root: str = "") -> None:
        super().__init__(root)
        self._forks = not os.environ.get("ARENA_NO_FORK")
        self._templates: dict[tuple[str, ...], _Template] = {}

    def _role(self) -> str:
        return "confined" if confinement.landlock_works() else "filtered"

    def launch(self, job: SeatJob) -> SeatProcess:
        if not self._forks:
            return super().launch(job)
        return self._template_for(job.program).fork()

    def prepare(self, program: Program, limits: Limits) -> None:
        if self._forks:
            self._template_for(program)

    def _template_for(self, program: Program) -> "_Template":
        libraries = program.libraries if program.is_python else template.FOR_COMMANDS
        if package := program.package.partition(".")[0]:
            libraries = (*libraries, package)
        # Taking a template out and putting it back keeps the dict in order of last use.
        warm = self._templates.pop(libraries, None)
        if warm is None:
            warm = _Template(self._role(), self._new_folder(), libraries)
        self._templates[libraries] = warm
        if len(self._templates) > _MOST_TEMPLATES:
            least_recent = next(iter(self._templates))
            self._templates.pop(least_recent).close()
        return warm

    def close(self) -> None:
        while self._templates:
            _, warm = self._templates.popitem()
            warm.close()


class _Template:
    def __init__(self, role: str, home: str, libraries: tuple[str, ...]) -> None:
        self._home = home
        self._control, theirs = socket.socketpair()
        with theirs:
            streams = {"stdin": theirs, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            self._process = start_python(["template", home, role, *libraries], streams)

    def fork(self) -> SeatProcess:
        with new_pipes() as (pipes, theirs):
            pid, _ = self._order(0, theirs)
        return SeatProcess(
            pid=pid,
            scratch=template.scratch_of(self._home, pid),
            pipes=pipes,
            end=lambda _: self._order(pid, []),
            release=pipes.close,
        )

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
