"""What other systems need of our databases, with their answers imitated."""

import sqlite3
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import psutil
import pytest

from arena.store import Writer
from arena.store.database import sqlite_address
from arena.store.migrations import RESULTS_FORMAT


def test_a_windows_share_has_an_address_that_sqlite_takes():
    assert sqlite_address(PureWindowsPath(r"\\server\class\a b.db")) == "file:////server/class/a%20b.db"
    assert sqlite_address(PureWindowsPath(r"C:\a.db")) == "file:///C:/a.db"


@pytest.mark.parametrize(("kind", "options"), [("nfs4", "rw"), ("smbfs", "rw"), ("NTFS", "rw,remote")])
def test_a_network_folder_gets_a_warning_and_no_write_ahead_log(run, monkeypatch, kind, options):
    disks = [("/", "ext4", "rw"), (str(Path.cwd()), kind, options)]
    found = [SimpleNamespace(mountpoint=place, fstype=fstype, opts=opts) for place, fstype, opts in disks]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: found)
    with pytest.warns(UserWarning, match="is a network folder"):
        assert len(run("cycle", "random", rounds=1, out="out").matches) == 2
    with pytest.warns(UserWarning, match="is a network folder"):
        writer = Writer(Path("out"))
    assert writer._db.execute("PRAGMA journal_mode").fetchone() == ("delete",)
    writer.close()


def test_closing_makes_a_synced_commit_even_while_a_reader_is_open(run):
    run("cycle", "random", rounds=1, out="out")
    writer = Writer(Path("out"))
    reader = RESULTS_FORMAT.open(Path("out/arena.db"), write=False)
    reader.executescript("BEGIN; SELECT count(*) FROM matches")
    database, writer._db = writer._db, SimpleNamespace(executescript=writer._db.executescript, close=lambda: None)
    writer.close()
    assert [database.execute(f"PRAGMA {name}").fetchone()[0] for name in ("synchronous", "fullfsync")] == [2, 1]
    assert Path("out/arena.db-wal").stat().st_size
    for connection in (reader, database):
        sqlite3.Connection.close(connection)
