"""What a migration changes in a league's rows. Each test edits a copy of a league that a release stored."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from arena.league.database import Database
from arena.league.league import League
from arena.league.migrations import LEAGUE_FORMAT
from arena.league.nights.settings import NightChoices
from arena.league.server_options import ServerOptions

TESTS = Path(__file__).parents[1]


def copy_of(stored, statement="", *values):
    folder = Path(shutil.copytree(TESTS / stored, "old"))
    with closing(sqlite3.connect(folder / "league.db")) as database, database:
        database.execute(statement, values)
    return folder


def opened(folder):
    database = Database(folder)
    database.prepare()
    return League(database, ServerOptions(""))


@pytest.mark.parametrize(("name", "bot"), [("Grace", "Grace"), ("Bo", "Bo #2"), ("markov", "markov #2")])
@pytest.mark.parametrize("stored", ["league/format-1", "league/format-2"])
def test_a_renamed_students_bot_takes_her_name_and_keeps_its_results(stored, name, bot):
    league = opened(copy_of(stored, "UPDATE students SET name = ? WHERE number = 1", name))
    assert [student.bot for student in league.people.everyone()] == [bot, "Bo"]
    final = league.public.night(league.nights.current()).events[1]
    assert final.standings[0].bot == bot


def test_a_reader_sees_the_new_name_and_leaves_the_file_as_it_was():
    path = copy_of("release/league-3", "UPDATE students SET name = 'Grace' WHERE number = 1") / "league.db"
    before = path.read_bytes()
    with closing(LEAGUE_FORMAT.open(path, write=False)) as reader:
        assert reader.execute("SELECT bot FROM students WHERE number = 1").fetchone() == ("Grace",)
    assert path.read_bytes() == before


def test_a_one_match_final_stays_as_it_was_played_and_the_next_night_has_twenty():
    league = opened(copy_of("league/format-1"))
    assert league.public.night(league.nights.current()).events[1].repetitions == 1
    league.commands.open_next(carry_over=False)
    wanted = NightChoices("rpsls", rounds=4, repetitions=1, finalists=2, final_matches=20).settings()
    assert league.nights.current().settings.values == wanted.values


def test_a_final_that_the_organiser_chose_is_kept():
    league = opened(copy_of("release/league-2"))
    assert NightChoices.of(league.nights.numbered(1).settings).final_matches == 3


@pytest.mark.parametrize(
    ("ending", "fault_round"),
    [
        ({"forfeits": [None, None], "cut": False}, None),
        ({"forfeits": [None, "crash"], "cut": False}, 1),
        ({"forfeits": [None, "crash"], "cut": True}, None),
        ({"forfeits": [None, "crash"], "cut": True, "fault_round": 2500}, 2500),
    ],
)
def test_the_replay_of_a_try_gains_the_keys_that_the_player_needs(ending, fault_round):
    stored = {"rounds": [["paper", "rock", 1, "Paper covers rock"]], **ending}
    insert = (
        "INSERT INTO tries (student, received, opponent, filename, content, status, replay) "
        "VALUES (1, 0, 'constant', 'bot.py', x'', 'passed', ?)"
    )
    league = opened(copy_of("league/format-2", insert, json.dumps(stored)))
    added = {"brief_stories": [], "first_callers": [], "chosen": [], "payoffs": None, "fault_round": fault_round}
    assert json.loads(league.tries.replay(1)) == stored | added
