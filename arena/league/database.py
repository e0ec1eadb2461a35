"""A league's folder and its SQLite file, which the server and its background processes share."""

import secrets
import shutil
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from arena.errors import InputError, described
from arena.league.migrations import LEAGUE_FORMAT
from arena.store.database import check_whole, choose_journal, empty_log, is_empty
from arena.store.folders import LEAGUE_DATABASE, nights_folder

_LEAST_ROOM = 256 << 10


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def lock_folder(folder: Path) -> FileLock | None:
    """Keep any other server or erasure out of a league's folder. None if one is there already."""
    lock = FileLock(folder / ".lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        return None
    return lock


class Database:
    """Each thread has its own connection. A change is on the disk before the call that makes it returns."""

    def __init__(self, folder: Path, write: bool = True) -> None:
        """A program that only reads leaves an older league in its own format."""
        self.folder = folder.absolute()
        self._write = write
        self._local = threading.local()

    def prepare(self) -> None:
        """Make the tables, or bring the ones there up to date."""
        path = self.folder / LEAGUE_DATABASE
        nights = nights_folder(self.folder)
        # Opening an empty file would delete the log beside it, which may be all that is left.
        log = Path(f"{path}-wal")
        if not _size(path) and (_size(log) or any(nights.glob("*"))):
            raise InputError(
                f"{path} is empty or missing, but {log if _size(log) else nights} holds earlier nights or entries. "
                "Nothing was changed; restore it from a copy, or start a new league with another --data"
            )
        try:
            check_whole(self._connection, path)
            if is_empty(self._connection) and any(nights.glob("*")):
                raise InputError(f"{path} has no tables, but {nights} holds earlier nights; restore it from a copy")
            choose_journal(self._connection, self.folder)
            if is_empty(self._connection):
                with self._connection:
                    LEAGUE_FORMAT.create_tables(self._connection)
                    self.rows("INSERT INTO league (id) VALUES (?)", secrets.token_hex(4))
            self.checkpoint()
        except sqlite3.Error as error:
            raise InputError(f"{path} can't be opened: {described(error)}") from None

    def checkpoint(self) -> None:
        """Move what SQLite's log holds into the file itself, so that a copy of that one file is whole."""
        with suppress(sqlite3.Error):
            self.rows("PRAGMA wal_checkpoint(TRUNCATE)")

    def remove_what_was_deleted(self) -> None:
        """SQLite leaves deleted rows in the file's free space and in its log."""
        self.rows("VACUUM")
        empty_log(self._connection, self.folder / LEAGUE_DATABASE)

    @property
    def is_full(self) -> bool:
        """Whether the disk has too little room left to save a submission."""
        return shutil.disk_usage(self.folder).free < _LEAST_ROOM

    def rows(self, query: str, *values: object) -> list[Any]:
        return self._connection.execute(query, values).fetchall()

    def value(self, query: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        return next((row[0] for row in self.rows(query, *values)), None)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """What is read inside stays true until the end, since the write lock is taken at the start."""
        if self._connection.in_transaction:
            yield
            return
        with self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield

    @property
    def _connection(self) -> sqlite3.Connection:
        if not hasattr(self._local, "connection"):
            connection = LEAGUE_FORMAT.open(self.folder / LEAGUE_DATABASE, self._write)
            connection.execute("PRAGMA synchronous = FULL")
            self._local.connection = connection
        kept: sqlite3.Connection = self._local.connection
        return kept
