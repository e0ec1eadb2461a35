"""Opening files inside WebAssembly as a bot would natively: there is an `os.devnull`, and a limit on open files."""

import builtins
import errno
import io
import os
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from arena.sandbox.limits import OPEN_FILES

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer, WriteableBuffer

_STAND_IN = "/.arena-null"
_open, _os_open = io.open, os.open


def install() -> None:
    # As a staticmethod it stays a plain function when a class keeps it as an attribute, like the built-in one.
    vars(builtins)["open"] = vars(io)["open"] = staticmethod(_open_file)
    vars(os)["open"] = staticmethod(_open_descriptor)


class _Null(io.RawIOBase):
    name = os.devnull

    def readable(self) -> bool:
        return True

    def writable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer", /) -> int:
        return 0

    def write(self, data: "ReadableBuffer", /) -> int:
        return memoryview(data).nbytes


def _is_devnull(file: object) -> bool:
    return isinstance(file, str | bytes | os.PathLike) and os.fsdecode(file) == os.devnull


def _open_file(
    file: Any,
    mode: str = "r",
    buffering: int = -1,
    encoding: str | None = None,
    errors: str | None = None,
    newline: str | None = None,
    closefd: bool = True,
    opener: Any = None,
) -> Any:
    if _is_devnull(file):
        null: Any = _Null()
        return null if "b" in mode else io.TextIOWrapper(null, encoding, errors, newline)
    opened = _open(file, mode, buffering, encoding, errors, newline, closefd, opener)
    if opened.fileno() >= OPEN_FILES:
        opened.close()
        raise _too_many(file)
    return opened


def _open_descriptor(path: Any, flags: int, mode: int = 0o777, *, dir_fd: int | None = None) -> int:
    if _is_devnull(path):
        descriptor = _os_open(_STAND_IN, os.O_RDWR | os.O_CREAT | os.O_TRUNC)
        with suppress(PermissionError):  # Windows may refuse to delete an open file.
            os.unlink(_STAND_IN)
    else:
        descriptor = _os_open(path, flags, mode, dir_fd=dir_fd)
    if descriptor >= OPEN_FILES:
        os.close(descriptor)
        raise _too_many(path)
    return descriptor


def _too_many(file: object) -> OSError:
    """Left to the host's own limit, this would reach the bot as "I/O error"."""
    return OSError(errno.EMFILE, "Too many open files", file)
