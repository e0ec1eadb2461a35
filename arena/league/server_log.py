"""What the server says in its terminal when something goes wrong, and what it leaves unsaid."""

import asyncio
import logging
import sys
from functools import cache

from arena.errors import is_out_of_files
from arena.text import printable

TOO_MANY_FILES = "the server is at its limit of open files, so some requests fail; raise it with ulimit -n"
_SIGNS_OF_STOPPING = ("graceful shutdown exceeded", "._start_serving(")
"""In log records of uvicorn and asyncio that have no error or code to know them by."""


@cache
def warn_once(text: str) -> None:
    print(f"arena: {printable(text)}", file=sys.stderr)


def warn_of(error: Exception, text: str) -> None:
    """Running out of files fails many things at once, and gets one warning for them all."""
    warn_once(TOO_MANY_FILES if is_out_of_files(error) else text)


def hide_expected_errors() -> None:
    for name in ("uvicorn.error", "asyncio"):
        logging.getLogger(name).addFilter(_is_unexpected)


def _is_unexpected(record: logging.LogRecord) -> bool:
    """Stopping cancels the requests that pages hold open, and asyncio's retries at accepting a connection."""
    error = record.exc_info[1] if record.exc_info else None
    if isinstance(error, asyncio.CancelledError):
        return False
    if any(sign in record.getMessage() for sign in _SIGNS_OF_STOPPING):
        return False
    if error and is_out_of_files(error):
        warn_once(TOO_MANY_FILES)
        return False
    return True
