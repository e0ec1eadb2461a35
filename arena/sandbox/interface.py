"""What every sandbox back end provides."""

import os
import pickle
import re
import secrets
import sys
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from arena.errors import ArenaError
from arena.records import Limits, Program
from arena.sandbox.pipes import Pipes
from arena.seat.protocol import COMMAND_STARTED, LENGTH, SeatJob


@dataclass(frozen=True)
class SeatProcess:
    """A running seat."""

    pid: int
    scratch: str
    pipes: Pipes
    end: Callable[[bool], tuple[int, float]]
    """Stops the bot, and gives the exit code and CPU seconds. It is told whether the seat is waiting for a request."""
    release: Callable[[], None]
    """Gives the pipes back, once the log has been read."""
    in_webassembly: bool = False
    """If so it keeps its own count of CPU time, has its own version of Python, and sees its files under other paths."""

    def give(self, job: SeatJob) -> None:
        """Send the job. Later writes don't block, or a bot that never reads would leave the referee waiting."""
        requests = self.pipes.requests.fileno()
        pickled = pickle.dumps(job)
        if sys.platform != "win32":
            os.set_blocking(requests, True)
        # If the process is gone, the next read says why. Windows reports that as EINVAL, not as a broken pipe.
        with suppress(OSError), open(requests, "wb", closefd=False) as pipe:
            pipe.write(LENGTH.pack(len(pickled)) + pickled)
        if sys.platform != "win32":
            os.set_blocking(requests, False)

    def await_command(self) -> tuple[int, float]:
        """The id of the process that runs the job's command, and the CPU seconds that were used before it."""
        started = self.pipes.replies.read(COMMAND_STARTED.size)
        if len(started) < COMMAND_STARTED.size:
            raise self.not_prepared()
        pid, seconds = COMMAND_STARTED.unpack(started)
        return pid, seconds

    def not_prepared(self) -> ArenaError:
        self.pipes.log.seek(0)
        lines = self.pipes.log.read().decode(errors="replace").strip().splitlines()
        return ArenaError(f"a bot's process could not be prepared: {lines[-1] if lines else 'it stopped'}")

    def without_its_folder(self, text: str) -> str:
        """With each of its files named as the author knows it."""
        for folder in (os.path.realpath(self.scratch), self.scratch):
            text = text.replace(f"file://{folder}/", "").replace(folder + os.sep, "")
        return re.sub(r"(?<!\S)\./", "", text)


class Sandbox(ABC):
    """Starts seats for one thread. Their scratch folders are made under `root`."""

    shared_folder = ""
    """Where the workers of one run keep the programs that they have built, if there are several workers."""

    def __init__(self, root: str = "") -> None:
        self._root = root or temporary_root()

    @abstractmethod
    def launch(self, job: SeatJob) -> SeatProcess:
        """Start a seat that suits the job. The caller then sends it the job."""

    def prepare(self, program: Program, limits: Limits) -> None:  # noqa: B027
        """Begin whatever the program's first seat would have to wait for, and return at once."""

    def close(self) -> None:  # noqa: B027
        """End any processes that it keeps between seats. It can be used again afterwards."""

    def _new_folder(self) -> str:
        os.makedirs(self._root, 0o700, exist_ok=True)
        return tempfile.mkdtemp(dir=self._root)


def temporary_root() -> str:
    """A name for a run's temporary folder, which is made only when a seat needs it."""
    return os.path.join(tempfile.gettempdir(), f"arena-{secrets.token_hex(8)}")
