"""Results of format 2 stored a notice's text and bot, and no kind."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from arena.records import Notice, NoticeKind
from arena.store import Reader, Writer

SLOW = "ada is slow: x is slow: at about 2.0 s a match, it adds about 3 minutes on one core"
STORED = [("read as kaggle, playing agent", "bo"), (SLOW, ""), ("identical apart from names and comments: a, b", "")]


@pytest.mark.parametrize("converted", [False, True])
def test_old_notices_get_their_kinds(converted):
    folder = Path(shutil.copytree(Path(__file__).parents[1] / "release" / "unfinished-run-2", "old"))
    with closing(sqlite3.connect(folder / "arena.db")) as database, database:
        database.executemany("INSERT INTO notices VALUES (?, ?)", STORED)
    if converted:
        Writer(folder).close()
    assert Reader(folder).tournament.notices == (
        Notice("read as kaggle, playing agent", "bo", NoticeKind.REMARK),
        Notice(SLOW, "ada is slow: x", NoticeKind.SLOW),
        Notice("identical apart from names and comments: a, b", "", NoticeKind.WARNING),
    )
