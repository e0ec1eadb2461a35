"""Opening our SQLite files, results and leagues alike: checking the format, and migrating an older one."""

import os
import re
import sqlite3
import warnings
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from importlib import resources
from pathlib import Path, PurePath

from arena.errors import ArenaError, InputError, described
from arena.files import on_a_network
from arena.text import printable


@dataclass(frozen=True)
class Migration:
    """The step from one version to the next."""

    apply: Callable[[sqlite3.Connection], None]
    tables: tuple[str, ...] = ()
    """The tables that it changes, if it adds none. A reader then copies only these, and not the whole database."""


@dataclass(frozen=True)
class DatabaseFormat:
    description: str
    application_id: bytes
    package: str
    """The package whose schema.sql makes the tables of the newest version."""
    migrations: tuple[Migration, ...] = ()

    @property
    def version(self) -> int:
        return len(self.migrations) + 1

    def open(self, path: Path, write: bool) -> sqlite3.Connection:
        """A connection, in autocommit mode, that shows the newest format. The file may have no tables yet.

        A writer migrates the file. A reader migrates a temporary copy, and leaves the file as it is.
        """
        address = f"{sqlite_address(path.resolve())}?mode={_mode(path, write)}"
        try:
            with ExitStack() as on_failure:
                connection = sqlite3.connect(address, timeout=30, isolation_level=None, uri=True)
                on_failure.callback(connection.close)
                # On macOS, an ordinary sync stops at the disk's own cache.
                connection.execute("PRAGMA fullfsync = ON")
                pending = self._pending(connection, path)
                if not write and not all(migration.tables for migration in pending):
                    connection = _moved_to_memory(connection)
                    self._migrate(connection, path, write=True)
                elif pending:
                    self._migrate(connection, path, write)
                on_failure.pop_all()
        except sqlite3.OperationalError as error:
            # Where too many files are open, SQLite doesn't say so, and this raises an error that does.
            os.close(os.open(os.devnull, os.O_RDONLY))
            raise InputError(f"{path} can't be opened: {described(error)}") from None
        except sqlite3.Error as error:
            raise InputError(
                f"{path} is damaged, or is not {self.description} ({error}); restore it from a copy"
            ) from None
        return connection

    def create_tables(self, connection: sqlite3.Connection) -> None:
        """Begin a transaction and make the tables in it. The caller adds the first rows, and commits."""
        schema = resources.files(self.package).joinpath("schema.sql").read_text()
        marks = f"PRAGMA application_id = {int.from_bytes(self.application_id)}; PRAGMA user_version = {self.version}"
        connection.executescript(f"BEGIN; {marks}; {schema}")

    def _pending(self, connection: sqlite3.Connection, path: Path) -> tuple[Migration, ...]:
        if is_empty(connection):
            return ()
        version, application = connection.execute("SELECT * FROM pragma_user_version, pragma_application_id").fetchone()
        if application != int.from_bytes(self.application_id):
            raise InputError(f"{path} is not {self.description}")
        if version > self.version:
            raise InputError(
                f"{path} is in a newer format (version {version}) than this arena reads ({self.version}); "
                "upgrade the arena to open it"
            )
        return self.migrations[version - 1 :]

    def _migrate(self, connection: sqlite3.Connection, path: Path, write: bool) -> None:
        connection.execute("PRAGMA temp_store = MEMORY")
        with connection:
            connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            # Another process may have migrated the file since the first look.
            for migration in self._pending(connection, path):
                # SQLite looks for a table's name among the temporary tables first.
                if not write:
                    for table in migration.tables:
                        connection.execute(f"CREATE TEMP TABLE IF NOT EXISTS {table} AS SELECT * FROM {table}")
                migration.apply(connection)
            if write:
                connection.execute(f"PRAGMA user_version = {self.version}")


def _moved_to_memory(file: sqlite3.Connection) -> sqlite3.Connection:
    copy = sqlite3.connect(":memory:", isolation_level=None)
    file.backup(copy)
    file.close()
    return copy


def _mode(path: Path, write: bool) -> str:
    """A journal is left by a writer that was killed. Even a reader must let SQLite undo that half-made change."""
    if write:
        return "rwc"
    return "rw" if os.path.exists(f"{path}-journal") else "ro"


def sqlite_address(path: PurePath) -> str:
    """SQLite refuses a host in a file's address, so a Windows share's host goes in the path."""
    return re.sub("^file://(?!/)", "file:////", path.as_uri())


def choose_journal(connection: sqlite3.Connection, folder: Path) -> None:
    """A write-ahead log lets readers in during a write, but needs shared memory, which a network folder lacks."""
    remote = on_a_network(folder)
    if remote:
        text = f"{folder} is a network folder, where SQLite is slower and less safe; a local folder is better"
        warnings.warn(printable(text), stacklevel=2)
    connection.execute(f"PRAGMA journal_mode = {'DELETE' if remote else 'WAL'}").fetchall()


def empty_log(connection: sqlite3.Connection, path: Path) -> None:
    """Move the write-ahead log into the file. Until then, the two still hold what was deleted."""
    busy, *_ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    if busy:
        raise ArenaError(f"another program is reading {path}; close it, and try again")


def check_whole(connection: sqlite3.Connection, path: Path) -> None:
    """Read every page, since a query passes over some damage in silence and gives too few rows."""
    try:
        (found,) = connection.execute("PRAGMA main.quick_check(1)").fetchone()
        (page_size,) = connection.execute("PRAGMA main.page_size").fetchone()
    except (sqlite3.Error, ValueError) as error:
        found = str(error)
        page_size = 1
    if found == "ok" and path.stat().st_size % page_size:
        found = "its end is missing"
    if found != "ok":
        raise InputError(f"{path} is damaged ({found.splitlines()[-1]}); restore it from a copy")


def is_empty(connection: sqlite3.Connection) -> bool:
    return not connection.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]
