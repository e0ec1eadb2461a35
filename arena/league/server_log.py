"""What the server says in its terminal when something goes wrong, and what it leaves unsaid."""

import asyncio
import errno
import logging
import re
import sys
from functools import cache

from arena.text import printable

TOO_MANY_FILES = "the server is at its limit of open files, so some requests fail; raise it with ulimit -n"


def warn_once(text: str) -> None:
    _say(TOO_MANY_FILES if re.search("(?i)too many (open )?files", text) else text)


@cache
def _say(text: str) -> None:
    print(f"arena: {printable(text)}", file=sys.stderr)


def hide_expected_errors() -> None:
    for name in ("uvicorn.error", "asyncio"):
        logging.getLogger(name).addFilter(_is_unexpected)


def _is_unexpected(record: logging.LogRecord) -> bool:
    """Stopping cancels the requests that pages hold open, and asyncio's retries at accepting a connection."""
    error = record.exc_info[1] if record.exc_info else None
    if isinstance(error, asyncio.CancelledError) or any(
        sign in record.getMessage() for sign in ("graceful shutdown exceeded", "._start_serving(")
    ):
        return False
    while error:
        if isinstance(error, OSError) and error.errno in (errno.EMFILE, errno.ENFILE):
            warn_once(TOO_MANY_FILES)
            return False
        error = error.__context__
    return True
