"""What every sandbox back end provides."""

import os
import secrets
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class SeatProcess:
    """A running seat. `end` kills it if need be, and gives its exit code and CPU seconds."""

    pid: int
    scratch: str
    end: Callable[[], tuple[int, float]]


class Sandbox(ABC):
    """Starts seats for one thread. Their scratch folders are made under `root`."""

    def __init__(self, root: str = "") -> None:
        self._root = root or temporary_root()

    @staticmethod
    @abstractmethod
    def missing_protections() -> list[str]:
        """What a bot can still do in it, on this machine, that a complete sandbox would stop."""

    @abstractmethod
    def launch(self, libraries: tuple[str, ...], requests: int, replies: int, log: int) -> SeatProcess:
        """Start a seat on these descriptors, which stay the caller's to close. It may preload the libraries."""

    def close(self) -> None:  # noqa: B027
        """End any processes that it keeps between seats. It can be used again afterwards."""

    def _new_folder(self) -> str:
        os.makedirs(self._root, 0o700, exist_ok=True)
        return tempfile.mkdtemp(dir=self._root)


def temporary_root() -> str:
    """A name for a run's temporary folder, which is made only when a seat needs it."""
    return os.path.join(tempfile.gettempdir(), f"arena-{secrets.token_hex(8)}")
