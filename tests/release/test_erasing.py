"""Each release's folders can be reproduced and erased, and erasing changes no score."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import arena

TESTS = Path(__file__).parents[1]
RESULTS = ["league/format-1/nights/night-1", "release/run-2/night", "release/run-3/night"]
LEAGUES = ["league/format-1", "league/format-2", "release/league-3"]


def scores_in(folder):
    return sorted(arena.load(folder).matches["score"].abs())


@pytest.mark.slow
@pytest.mark.parametrize("stored", RESULTS)
def test_a_results_folder_reproduces_and_is_erased(command, stored):
    shutil.copytree(TESTS / stored, "night")
    before = scores_in("night")
    assert command("reproduce", "night", "--jobs", 1).returncode == 0
    done = command("erase", "night", "--all", "--yes")
    assert done.returncode == 0, done.stderr
    assert scores_in("night") == before
    assert not arena.load("night").entrants["bot"].str.contains("ada", case=False).any()


@pytest.mark.slow
@pytest.mark.parametrize("stored", LEAGUES)
def test_a_league_reproduces_and_is_erased(command, stored):
    shutil.copytree(TESTS / stored, "league")
    before = scores_in("league/nights/night-1")
    assert command("reproduce", "league", "--jobs", 1).returncode == 0
    with closing(sqlite3.connect("league/league.db")) as database, database:
        database.execute("UPDATE nights SET state = 'open' WHERE state = 'paused'")  # as if it were discarded
    done = command("erase", "league", "--all", "--yes")
    assert done.returncode == 0, done.stderr
    assert scores_in("league/nights/night-1") == before
    assert b"Ada" not in Path("league/league.db").read_bytes()
