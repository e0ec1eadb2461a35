"""A damaged file gives one clear message. It never gives a traceback, or results that are quietly wrong."""

import os
import resource
from pathlib import Path

import pytest

import arena
from arena.league.database import Database
from arena.store import Reader

PAGE = 4096


def damaged(whole):
    yield from (whole[:-cut] for cut in (1, 100, PAGE, PAGE + 100, len(whole) // 2))
    yield whole[: len(whole) // 2].ljust(len(whole), b"\0")
    for start in range(0, len(whole), PAGE // 2):
        yield whole[:start] + bytes(PAGE // 2) + whole[start + PAGE // 2 :]


def test_damaged_results_are_refused_or_read_as_they_were(run):
    def everything(folder):
        reader = Reader(Path(folder))
        game = reader.tournament.events[0].rules.game
        return reader.tournament, reader.match_rows(), [game.unpack(row[3]) for row in reader.moves("rpsls", [], 2)]

    run("markov", "random", "champion", rounds=100, out="out")
    expected, refused = everything("out"), 0
    for content in damaged(Path("out/arena.db").read_bytes()):
        Path("out/arena.db").write_bytes(content)
        try:
            assert everything("out") == expected
        except arena.InputError as error:
            refused += "damaged" in str(error)
    assert refused > 20


def test_a_slightly_truncated_folder_is_refused_by_every_command(run, command):
    run("markov", "random", rounds=100, out="out")
    os.truncate("out/arena.db", os.path.getsize("out/arena.db") - 100)
    resume = ["run", "--bot", "markov", "--bot", "random", "--game", "rpsls", "--rounds", 100, "--repetitions", 2]
    for words in (["report", "out"], ["analyse", "out"], [*resume, "--seed", 1, "--out", "out"]):
        done = command(*words)
        assert (done.returncode, done.stderr.count("\n")) == (2, 1)
        assert "arena.db is damaged" in done.stderr


def test_a_damaged_league_is_refused_at_the_start():
    whole = Path(__file__).parents[1].joinpath("league/format-1/league.db").read_bytes()
    for number, content in enumerate([whole[:-100], whole[: len(whole) // 2].ljust(len(whole), b"\0")]):
        (folder := Path(str(number))).mkdir()
        (folder / "league.db").write_bytes(content)
        with pytest.raises(arena.InputError, match=r"league\.db is damaged"):
            Database(folder).prepare()


@pytest.mark.parametrize("empty", [True, False], ids=["empty", "missing"])
def test_a_league_with_nights_and_no_database_is_not_started_afresh(empty):
    Path("data/nights/night-1").mkdir(parents=True)
    if empty:
        Path("data/league.db").touch()
    for _ in range(2):
        with pytest.raises(arena.InputError, match="holds earlier nights"):
            Database(Path("data")).prepare()


@pytest.mark.parametrize(("files", "jobs"), [(8, 1), (12, 1), (12, 2), (20, 2)])
def test_too_few_file_descriptors_give_one_message(command, files, jobs):
    words = ["run", "--game", "rps", "--bot", "cycle", "--bot", "random", "--rounds", 5, "--jobs", jobs]
    done = command(*words, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (files, files)))
    assert done.returncode == 1
    assert "too many files are open" in done.stderr
    assert "Traceback" not in done.stderr


def test_refusing_an_empty_league_keeps_the_log_beside_it():
    Path("league.db").touch()
    Path("league.db-wal").write_text("the entries")
    with pytest.raises(arena.InputError, match="Nothing was changed"):
        Database(Path()).prepare()
    assert Path("league.db-wal").read_text() == "the entries"
