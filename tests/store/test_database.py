import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from arena import InputError
from arena.league.migrations import LEAGUE_FORMAT
from arena.store.database import DatabaseFormat, Migration

FIRST = DatabaseFormat("a test's database", b"TEST", "arena.league")
PATH = Path("test.db")


def running(*statements):
    return Migration(lambda database: [database.execute(statement) for statement in statements], ("league",))


THIRD = replace(
    FIRST,
    migrations=(
        running("ALTER TABLE league ADD COLUMN size INTEGER DEFAULT 2"),
        running("UPDATE league SET size = size * 10"),
    ),
)


@pytest.fixture(autouse=True)
def _first_version(_own_folder):
    with closing(FIRST.open(PATH, write=True)) as database, database:
        FIRST.create_tables(database)
        database.execute("INSERT INTO league (id) VALUES ('x')")


def size(form, write):
    with closing(form.open(PATH, write)) as database:
        return database.execute("SELECT size FROM league").fetchone()[0]


def test_a_reader_sees_the_newest_format_and_leaves_the_file_as_it_was():
    before = PATH.read_bytes()
    assert size(THIRD, write=False) == 20
    assert PATH.read_bytes() == before


def test_a_writer_migrates_once_and_an_older_arena_then_refuses_the_file():
    assert [size(THIRD, write=True), size(THIRD, write=True), size(THIRD, write=False)] == [20, 20, 20]
    with pytest.raises(InputError, match=r"newer format \(version 3\)"):
        FIRST.open(PATH, write=False)


def test_a_migration_that_fails_changes_nothing():
    broken = replace(FIRST, migrations=(THIRD.migrations[0], running("UPDATE nowhere SET x = 1")))
    with pytest.raises(InputError, match="nowhere"):
        size(broken, write=True)
    assert size(THIRD, write=True) == 20


def test_another_programs_database_and_other_files_are_refused_untouched():
    with closing(sqlite3.connect("other.db")) as other:
        other.execute("CREATE TABLE theirs (x)")
    Path("notes.db").write_text("not a database " * 20)
    for name, complaint in (("other.db", "is not a test's database"), ("notes.db", "is damaged")):
        before = Path(name).read_bytes()
        with pytest.raises(InputError, match=complaint):
            THIRD.open(Path(name), write=True)
        assert Path(name).read_bytes() == before


@pytest.mark.parametrize("has_journal", [False, True])
def test_reading_an_old_league_leaves_it_as_it_was(has_journal):
    path = Path(shutil.copy(Path(__file__).parents[1] / "league/format-2/league.db", "old.db"))
    before = path.read_bytes()
    if has_journal:
        Path("old.db-journal").touch()
    with closing(LEAGUE_FORMAT.open(path, write=False)) as reader:
        assert reader.execute("SELECT count(*) FROM decisions").fetchone() == (0,)
    assert path.read_bytes() == before


def test_an_old_league_that_a_reader_left_new_tables_in_opens():
    path = Path(shutil.copy(Path(__file__).parents[1] / "league/format-2/league.db", "old.db"))
    with closing(sqlite3.connect(path)) as damaged:
        damaged.executescript("CREATE TABLE other_ids (id); CREATE TABLE drafts (id)")
    with closing(LEAGUE_FORMAT.open(path, write=True)) as writer:
        assert writer.execute("SELECT count(*) FROM drafts WHERE content IS NULL").fetchone() == (0,)
