"""Each folder here was written in a released format. They are never regenerated."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest
from traces import matches_of

import arena
from arena.report import csv_files
from arena.store import Reader
from arena.tournament import replay_one_match


@pytest.fixture(params=[1])
def stored(request):
    original = Path(__file__).with_name(f"format-{request.param}")
    Path("copy").mkdir()
    shutil.copy(original / "arena.db", "copy")
    return original


def test_an_old_folder_gives_the_tables_that_it_was_written_with(stored):
    results = arena.load("copy")
    csv_files.write(results)
    for name in ("standings.csv", "matches.csv", "bouts.csv"):
        then, now = (pd.read_csv(Path(folder, name), dtype=str) for folder in (stored, "copy"))
        assert list(now)[: then.shape[1]] == list(then)
        # Intervals and ratings are worked out afresh, by today's methods.
        played = then.columns.drop(then.filter(regex="_low|_high|tied_with|rating").columns)
        assert now[played].equals(then[played])
    assert list(results.rejected["bot"]) == ["typo"]
    assert set(results.faults["line"]) == {1}
    first, rounds = next(matches_of(results))
    assert (first.bot_b, [r.b for r in rounds]) == ("cycle", ["rock", "paper", "scissors", "rock"])


@pytest.mark.usefixtures("stored")
def test_an_old_match_plays_again_to_the_same_cards_and_calls():
    reader = Reader(Path("copy"))
    found = replay_one_match.find(reader, ["random"], None, 1)
    rounds = [found.event.rules.game.unpack(m.moves) for m in (found.match, replay_one_match.play_again(reader, found))]
    assert rounds[0] == rounds[1]


@pytest.mark.usefixtures("stored")
def test_an_old_folders_house_bots_are_known_by_their_plugin():
    plugins = {bot.name: bot.origin.plugin for bot in Reader(Path("copy")).tournament.entrants}
    assert (plugins["cycle"], set(plugins.values())) == ("house", {"house", ""})


def test_a_notebook_that_was_stored_with_no_word_on_its_trials_runs_only_its_set_up():
    Path("night").mkdir()
    shutil.copy(Path(__file__).parents[1] / "release/run-3/night/arena.db", "night")
    with closing(sqlite3.connect("night/arena.db")) as database, database:
        database.execute("UPDATE entrants SET program = json_remove(program, '$.set_up_only')")
    entrants = Reader(Path("night")).tournament.entrants
    assert [bot.name for bot in entrants if bot.program.set_up_only] == ["di", "flo"]
