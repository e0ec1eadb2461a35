"""A league's folder and its SQLite file, which the server and its background processes share."""

import secrets
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import resources
from pathlib import Path
from typing import Any

from arena.errors import InputError

DATABASE = "league.db"
FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"RPSG")


class Refusal(InputError):
    """A request that is well formed, but that can't be granted now or for this caller."""

    def __init__(self, message: str, status: int = 409) -> None:
        super().__init__(message)
        self.status = status


class Database:
    """Each thread has its own connection. A change is on the disk before the call that makes it returns."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()
        self._local = threading.local()

    def prepare(self) -> None:
        """Make the tables, or check that the ones there can be read."""
        path = self.folder / DATABASE
        try:
            marks = ("PRAGMA user_version", "PRAGMA application_id", "SELECT count(*) FROM sqlite_master")
            version, application, tables = (self.value(query) for query in marks)
            if tables and application != APPLICATION_ID:
                raise InputError(f"{path} is not a league's database; choose another --data")
            if version > FORMAT_VERSION:
                raise InputError(f"{path} is in a newer format (version {version}); upgrade rpsls-arena to open it")
            self._connection.execute("PRAGMA journal_mode = WAL")
            if not tables:
                self._connection.executescript(
                    f"BEGIN; PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION};"
                    + resources.files(__package__).joinpath("schema.sql").read_text()
                    + f"INSERT INTO league (id) VALUES ('{secrets.token_hex(4)}'); COMMIT"
                )
        except sqlite3.Error as error:
            raise InputError(f"{path} can't be opened: {error}") from None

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
            connection = sqlite3.connect(self.folder / DATABASE, timeout=30, isolation_level=None)
            connection.execute("PRAGMA synchronous = FULL")
            self._local.connection = connection
        kept: sqlite3.Connection = self._local.connection
        return kept
