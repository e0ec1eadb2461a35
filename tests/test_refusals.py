"""Inputs that were once misread, or refused for the wrong cause."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import arena
from arena.text import printable

TABLE = "BOT,ALPHA,BETA,GAMMA\nalpha,0,2,-3\nbeta,-2,0,4\ngamma,3,-4,0\n"
PAYOFFS = ("matching", ("h", "t"), (), ((0, 1), (-1, 0)))


def test_a_subclass_that_overrides_a_rule_is_refused(run):
    class Matching(arena.HandGame):
        def outcome(self, a, b, deal=""):
            return 1 if a == b else -1

    with pytest.raises(arena.InputError, match=r"overrides Matching\.outcome"):
        run("constant", "cycle", game=Matching(*PAYOFFS))


def test_a_subclass_that_changes_no_rule_plays_in_the_sandbox(run):
    class Short(arena.HandGame):
        default_rounds = 4

    assert list(run("constant", "cycle", game=Short(*PAYOFFS)).matches["rounds"]) == [4, 4]


def test_a_cross_tables_names_may_differ_in_letter_case(write):
    scores = arena.metrics(write("cross.csv", TABLE)).set_index("bot")["population_return"]
    assert scores.equals(arena.metrics(write("lower.csv", TABLE.lower())).set_index("bot")["population_return"])


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (TABLE + "Total,1,-2,1\n", 'the row "Total" on line 5 has no column'),
        (TABLE.replace("GAMMA", "GAMMA,Mean"), 'the column "Mean" has no row'),
        (TABLE + "beta,-2,0,4\n", 'more than one row "beta"'),
    ],
)
def test_a_stray_row_or_column_in_a_cross_table_is_named(write, table, cause):
    with pytest.raises(arena.InputError, match=cause):
        arena.metrics(write("cross.csv", table))


def test_a_folder_that_was_killed_with_a_journal_resumes(run):
    whole = run("constant", "cycle", rounds=2, out="whole", trusted=True)
    with closing(sqlite3.connect("whole/arena.db", isolation_level=None)) as database:
        # With a cache this small, the change reaches the file before it is committed.
        database.executescript("PRAGMA cache_size = 1; BEGIN; DELETE FROM matches")
        database.execute("UPDATE sources SET content = zeroblob(500000)")
        shutil.copytree("whole", "killed")
    assert Path("killed/arena.db-journal").exists()
    assert run("constant", "cycle", rounds=2, out="killed", trusted=True).matches.equals(whole.matches)


SCOTLAND = "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"


@pytest.mark.parametrize(
    "name", ["a\u200cb", "a\xadb", "\U0001f469\u200d\U0001f4bb", SCOTLAND, "\u1780\u200b\u1781", "\U0001fae8"]
)
def test_what_a_name_needs_is_kept(name):
    assert printable(name) == name


@pytest.mark.parametrize(
    "character", ["\x1b", "\x85", "\u202e", "\u2066", "\u200b", "\u2028", "\ufeff", "\U000e0067", "\ud800"]
)
def test_what_could_mislead_is_spelled_out(character):
    assert printable(f"a{character}b") == f"a{ascii(character)[1:-1]}b"
