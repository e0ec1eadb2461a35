"""`results.provenance` and `arena reproduce`."""

import json
import shutil
import sqlite3
from contextlib import closing
from importlib import metadata
from pathlib import Path

import pytest
import typer

import arena
from arena.cli.reproduce import reproduce

TESTS = Path(__file__).parents[1]
SWISS = """
game = "rps"
rounds = 20
repetitions = 2
bots = ["random", "frequency", "cycle", "copycat", "mine.py"]
[[event]]
name = "swiss"
schedule = "swiss"
[[event]]
name = "final"
schedule = "knockout"
seeding = "swiss"
top = 2
"""


@pytest.fixture
def folder(run, write):
    write("mine.py", "import random, yaml\ndef move(view):\n    return random.choice(view.gestures)")
    return run(tournament=write("cup.toml", SWISS), out="n").folder


def alter(folder, statement):
    with closing(sqlite3.connect(folder / "arena.db")) as database, database:
        database.execute(statement)


def said_by_a_failure(folder, capsys):
    with pytest.raises(typer.Exit) as ended:
        reproduce(folder, jobs=1)
    assert ended.value.exit_code == 1
    return " ".join(capsys.readouterr().out.split())


@pytest.mark.parametrize(
    "stored", ["store/format-1", "release/run-2/night", "release/unfinished-run-1", "league/format-2"]
)
@pytest.mark.slow
def test_folders_from_both_earlier_releases_are_reproduced_and_left_unchanged(stored, capsys):
    copy = Path(shutil.copytree(TESTS / stored, "old"))
    if "unfinished" in stored:
        (copy / "matches.csv").unlink()  # It holds what the run should come to, for the tests that resume it.
    before = {path: path.read_bytes() for path in copy.rglob("*.db")}
    reproduce(copy, jobs=1)
    assert "came out the same" in capsys.readouterr().out
    assert before == {path: path.read_bytes() for path in before}


def test_a_swiss_with_a_knockout_is_reproduced_until_a_match_is_altered(folder, capsys):
    reproduce(folder, jobs=1)
    assert "10 matches came out the same" in capsys.readouterr().out
    final = arena.load(folder).matches.iloc[-1]
    alter(folder, "UPDATE matches SET score = score + 2 WHERE (fixture, repetition) = (5, 1)")
    alter(folder, "UPDATE tournament SET provenance = json_set(provenance, '$[0].libraries.numpy', '0.9')")
    said = said_by_a_failure(folder, capsys)
    assert f"final: {final.bot_a} against {final.bot_b}, repetition 1: the score was {final.score + 2:+}" in said
    assert "1 of 10 matches came out differently" in said
    assert f"numpy was 0.9, and is {metadata.version('numpy')}" in said


def test_altered_moves_and_an_altered_csv_file_are_found_too(folder, capsys):
    lines = (folder / "matches.csv").read_text().splitlines()
    (folder / "matches.csv").write_text("\n".join([*lines[:3], lines[3].replace(",20,", ",21,"), *lines[4:]]))
    assert "matches.csv, line 4, is not the match" in said_by_a_failure(folder, capsys)
    alter(folder, "UPDATE moves SET packed = (SELECT packed FROM moves WHERE fixture = 5) WHERE fixture = 1")
    assert "the moves differ from round" in said_by_a_failure(folder, capsys)


def test_provenance_has_the_libraries_that_bots_used_and_each_resume_that_differed(folder, run, monkeypatch):
    first = arena.load(folder).provenance
    assert json.loads((folder / "provenance.json").read_text()) == first
    assert (first["arena"], first["resumes"]) == (arena.__version__, [])
    assert first["libraries"] == {name: metadata.version(name) for name in ("PyYAML", "numpy", "pandas", "scipy")}
    monkeypatch.setattr("platform.python_version", lambda: "3.99.0")
    assert run(tournament="cup.toml", out="n").provenance == first, "nothing was played"
    for table in ("matches", "moves"):
        alter(folder, f"DELETE FROM {table} WHERE fixture = 5")
    alter(folder, "DELETE FROM fixtures WHERE id = 5")
    (resume,) = run(tournament="cup.toml", out="n").provenance["resumes"]
    assert resume["python"] == "3.99.0"


def test_an_earlier_releases_folder_knows_only_its_own_version():
    assert arena.load(shutil.copytree(TESTS / "store/format-1", "old")).provenance == {"arena": "0.1.0", "resumes": []}


def test_an_edited_table_of_standings_is_named(folder, capsys):
    table = folder / "standings.csv"
    table.write_text(table.read_text().replace("swiss,1,", "swiss,2,"))
    assert "standings.csv, line 2, is not what the matches give" in said_by_a_failure(folder, capsys)
