import html
import re
from pathlib import Path

import pytest
from visitors import add_students, always, check_all

from arena.assignments.new_rubric import new_rubric
from arena.errors import InputError
from arena.league.marks.rubrics import challenges_of
from arena.league.nights.settings import NightChoices
from arena.tournament.settings_files import find_game


def test_a_league_draws_its_own_challenges_which_students_can_read_and_try(league, organiser):
    assert "to 1000" in organiser.fill_in("/assignment", "/rubric", choice="challenges").text
    organiser.choose(rounds=1000)
    organiser.fill_in("/assignment", "/rubric", choice="challenges")
    drawn = challenges_of(league.nights.current())
    organiser.fill_in("/assignment", "/rubric", late_penalty="5")
    assert (len(drawn), challenges_of(league.nights.current())) == (3, drawn)
    shown = html.unescape(organiser.client.get("/help").text)
    assert all(bot.program.source.decode() in shown for bot in drawn)

    ((ada, token),) = add_students(league, [("1", "Ada")])
    assert "<option>challenge-marker" in organiser.client.get(f"/s/{token}").text
    league.commands.try_bot(ada.number, "challenge-marker", "bot.py", always("rock").encode())
    check_all(league)
    assert re.search(r"challenge-marker, with a score", league.tries.of(ada.number).summary)
    with pytest.raises(InputError, match="doesn't suit"):
        league.commands.arrange("", None, NightChoices("blind-penney").settings())


def test_an_assignments_rubric_can_be_uploaded_with_its_challenges(league, organiser):
    files = [("files", (Path(path).name, content)) for path, content in new_rubric(find_game("rpsls")).items()]
    assert organiser.fill_in("/assignment", "/rubric", files=files).status_code == 303
    assert len(challenges_of(league.nights.current())) == 3
