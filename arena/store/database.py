"""Opening a results folder's database, and refusing one that this version can't read."""

import os
import sqlite3
from pathlib import Path

from arena.errors import InputError

DATABASE = "arena.db"
FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"RPSL")


def open_to_read(folder: Path) -> sqlite3.Connection | None:
    """The database, or None if the folder holds no tournament yet."""
    path = folder / DATABASE
    if not os.path.isfile(path):
        return None
    try:
        connection = sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)
    except sqlite3.Error as error:
        raise InputError(f"{path} can't be opened: {error}") from None
    try:
        if _holds_a_tournament(connection, path):
            return connection
    except InputError:
        connection.close()
        raise
    connection.close()
    return None


def _holds_a_tournament(connection: sqlite3.Connection, path: Path) -> bool:
    try:
        queries = ("PRAGMA user_version", "PRAGMA application_id", "SELECT count(*) FROM sqlite_master")
        version, application, tables = (connection.execute(query).fetchone()[0] for query in queries)
    except sqlite3.Error as error:
        raise InputError(f"{path} is damaged, or is not an arena database: {error}") from None
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path} is in a newer format (version {version}) than this arena reads ({FORMAT_VERSION}); "
            "upgrade rpsls-arena to open it"
        )
    if tables and application != APPLICATION_ID:
        raise InputError(f"{path} is not an arena database")
    return bool(tables)
