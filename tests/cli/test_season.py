import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from arena.cli.season import season
from arena.errors import InputError
from arena.seasons.folders import find_nights


@pytest.fixture
def night(write, run):
    """A results folder in which `winner` beats `loser`."""

    def night(folder, winner="ann", loser="bob", day=1):
        moves = {winner: "paper", loser: "rock"}
        bots = {name: write(f"bots/{move}.py", f"def move(view): return '{move}'") for name, move in moves.items()}
        run(*({"bot": path, "name": name} for name, path in bots.items()), rounds=10, trusted=True, out=folder)
        change(folder, f"UPDATE tournament SET started = '2030-01-{day:02}T19:00:00+00:00'")

    return night


def change(folder, statement):
    with closing(sqlite3.connect(f"{folder}/arena.db")) as database, database:
        database.execute(statement)


def test_the_command_shows_the_nights_in_results_and_writes_both_files(night, command):
    night("results/z", day=1)
    night("results/a", winner="cat", loser="ann", day=2)
    done = command("season", "--best", 1, "--points", "25,18", "--out", "tables")
    lines = [line.split() for line in done.stdout.splitlines()[3:6]]
    assert [line[:4] + line[6:] for line in lines] == [
        ["1", "ann", "25", "2", "25", "(18)"],
        ["2", "cat", "25", "1", ".", "25"],
        ["3", "bob", "18", "1", "18", "-"],
    ]
    assert "#1 z, #2 a" in done.stdout
    assert Path("tables/season.csv").read_text().startswith("rank,bot,student_id,points,nights,rating\n1,ann,,25.0,2,")
    assert "\ncat,,z,not joined,,0.0,False,,,\n" in Path("tables/history.csv").read_text()


def test_a_leagues_nights_are_found_and_a_folder_given_twice_counts_once(night, write):
    write("club/league.db", "")
    night("club/nights/one")
    night("other/one")
    found = find_nights([Path("club"), Path("other"), Path("club/nights/one").absolute()])
    assert list(found.values()) == [Path("club/nights/one"), Path("other/one")]
    assert list(found) == [str(folder) for folder in found.values()]


def test_an_unfinished_night_is_left_out_with_a_warning(night, write, capsys):
    night("results/whole")
    night("results/part")
    change("results/part", "DELETE FROM fixtures")
    write("results/unbegun/arena.db", "")
    season()
    shown = capsys.readouterr()
    assert "Season of 1 night" in shown.out
    assert shown.err.count("is unfinished, so it is left out") == 2
    with pytest.raises(InputError, match="no night has finished"):
        season([Path("results/part")])


def test_an_earlier_seasons_files_are_replaced_and_nobody_elses(night, write):
    night("results/one")
    season(out=Path("tables"))
    season(points="7", out=Path("tables"))
    assert "1,ann,,7.0," in Path("tables/season.csv").read_text()
    write("mine/history.csv", "year,king\n")
    with pytest.raises(InputError, match=r"already holds a history\.csv"):
        season(out=Path("mine"))
    assert [path.read_text() for path in Path("mine").iterdir()] == ["year,king\n"]


def test_a_name_is_neither_markup_nor_a_formula(night, capsys):
    night("results/one", winner="=[red]1+1")
    season(out=Path("tables"))
    assert "=[red]1+1" in capsys.readouterr().out
    assert "1,'=[red]1+1," in Path("tables/season.csv").read_text()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "results does not exist"),
        ({"folders": [Path("club/league.db")]}, "has no nights yet"),
        ({"folders": [Path("notes")]}, "notes holds no results"),
        ({"folders": [Path("notes/a.txt")]}, "is not a folder"),
        ({"out": Path("notes/a.txt")}, "give --out a folder"),
        ({"points": "25;18"}, "numbers with commas between"),
    ],
)
def test_bad_input_is_explained(write, options, message):
    write("club/league.db", "")
    write("notes/a.txt", "")
    with pytest.raises(InputError, match=message):
        season(**options)


def test_a_night_that_a_leagues_organiser_does_not_count_is_left_out_and_named(night, capsys):
    shutil.copytree(Path(__file__).parents[1] / "release" / "league-2", "club")
    shutil.rmtree("club/nights")
    night("club/nights/night-1", winner="ann")
    night("club/nights/night-2", winner="cat")
    with closing(sqlite3.connect("club/league.db")) as database, database:
        database.execute("UPDATE nights SET in_season = (number = 1)")
    season([Path("club")])
    shown = capsys.readouterr().out
    assert "night-2 is left out" in shown
    assert "Season of 1 night" in shown
    assert "cat" not in shown
