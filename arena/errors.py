"""The two ways a command fails. A bot's misbehaviour is neither: it is a `Fault` in the results."""

import errno
import sys


class InputError(Exception):
    """The user asked for something that can't be done; the message says what, where and what to do."""


class ArenaError(Exception):
    """The arena itself failed, through no fault of a bot or the user."""


def described(error: Exception) -> str:
    """A failure of the machine, with what to do about it where that is known."""
    if not isinstance(error, OSError):
        return str(error).replace("database or disk is full", "the disk that holds the database is full; make room")
    if error.errno in (errno.EMFILE, errno.ENFILE):
        return "too many files are open; raise the limit, as with `ulimit -n 1024`, or use fewer --jobs"
    place = f"{error.filename}: " if isinstance(error.filename, str) else ""
    return f"{place}{error.strerror or error}"


def missing_extra(name: str) -> str:
    """An optional part of the arena and the command that installs it, to follow "needs".

    The command names this Python, in which pip finds the arena already installed and fetches only its libraries.
    """
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return f'the {name} extra; to install it, run: {python} -m pip install "rpsls-arena[{name}]"'
