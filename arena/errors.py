"""The two ways a command fails. A bot's misbehaviour is neither: it is a `Fault` in the results."""

import errno
import sys
from collections.abc import Iterator

_LONGEST_CHAIN = 20


class InputError(Exception):
    """The user asked for something that can't be done; the message says what, where and what to do."""


class ArenaError(Exception):
    """The arena itself failed, through no fault of a bot or the user."""


class TooManyFiles(ArenaError):
    """A process is at its limit of open files."""


def _with_causes(error: BaseException | None) -> Iterator[BaseException]:
    """The error, then the one that led to it, and so on. A bot can make that chain a circle."""
    for _ in range(_LONGEST_CHAIN):
        if error is None:
            return
        yield error
        error = error.__cause__ or error.__context__


def is_out_of_files(error: BaseException) -> bool:
    """Whether the limit on open files was the cause."""
    return any(
        isinstance(each, TooManyFiles) or (isinstance(each, OSError) and each.errno in (errno.EMFILE, errno.ENFILE))
        for each in _with_causes(error)
    )


def is_disk_full(error: BaseException) -> bool:
    """Whether a full disk was the cause, as the system or SQLite reports one."""
    return any(
        _is_database_full(each) or (isinstance(each, OSError) and each.errno in (errno.ENOSPC, errno.EDQUOT))
        for each in _with_causes(error)
    )


def _is_database_full(error: BaseException) -> bool:
    return getattr(error, "sqlite_errorname", "") == "SQLITE_FULL"


def described(error: Exception) -> str:
    """A failure of the machine, with what to do about it where that is known."""
    if _is_database_full(error):
        return "the disk that holds the database is full; make room"
    if not isinstance(error, OSError):
        return str(error)
    if is_out_of_files(error):
        return "too many files are open; raise the limit, as with `ulimit -n 1024`, or use fewer --jobs"
    place = f"{error.filename}: " if isinstance(error.filename, str) else ""
    return f"{place}{error.strerror or error}"


def missing_extra(name: str) -> str:
    """An optional part of the arena and the command that installs it, to follow "needs".

    The command names this Python, in which pip finds the arena already installed and fetches only its libraries.
    """
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return f'the {name} extra; to install it, run: {python} -m pip install "rpsls-arena[{name}]"'
