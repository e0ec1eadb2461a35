"""What every sandbox back end provides."""

import os
import secrets
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

from arena.records import Limits, Program
from arena.sandbox.pipes import Pipes
from arena.seat.protocol import SeatJob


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


class Sandbox(ABC):
    """Starts seats for one thread. Their scratch folders are made under `root`."""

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
