"""What is said of a league's folder after an erasure."""

from pathlib import Path

import pytest
from visitors import enter, practise

from arena.erasing.leftovers import leftovers
from arena.erasing.plan import ErasedPerson, Plan
from arena.league.database import Database
from arena.league.league import League
from arena.league.nights.settings import NightChoices
from arena.league.practice.store import file_of
from arena.league.server_options import ServerOptions

ZINNIA = Plan([ErasedPerson("erased-1", [], ["Zinnia"])], {})


@pytest.mark.slow
def test_a_leagues_own_files_are_listed_only_if_practice_names_her():
    Path("league").mkdir()
    database = Database(Path("league"))
    database.prepare()
    league = League(database, ServerOptions("http://testserver"))
    league.commands.arrange("", None, NightChoices("rpsls", 10, 2, "round-robin", 2, None, 2).settings())
    enter(league, Bo="rock")
    practise(league)
    assert leftovers(database.folder, ZINNIA) == []
    enter(league, Zinnia="paper")
    practise(league)
    (warning,) = leftovers(database.folder, ZINNIA)
    assert warning.text.endswith(f"delete them: practice/{file_of(league.nights.current()).name}")
