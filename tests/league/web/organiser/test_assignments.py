"""A league that is started with a teacher's files, and what its pages teach."""

import html
import re
from pathlib import Path

import pytest
from visitors import add_students, check_all, enter, own_settings, play_night, practise

from arena.league.league import League
from arena.league.marks.table import GradesForm
from arena.league.nights.settings import NightChoices
from arena.league.server import tasks
from arena.testing import play

RUBRIC = """
matches = 4
opponents = "puzzle-habit"
[[opponent]]
bot = "secret.py"
params = { WHICH_ONE = 0 }
marks = 20
full = 150
hidden = true
"""


@pytest.fixture
def assignment(write, league):
    write("teacher/secret.py", "def move(view, WHICH_ONE=1):\n    return view.gestures[WHICH_ONE]  # SECRET_SOURCE")
    write("teacher/rubric.toml", RUBRIC)
    file = Path(
        write(
            "teacher/assignment.toml", 'game = "rps"\nrounds = 200\nrepetitions = 1\nseed = 1\nrubric = "rubric.toml"'
        )
    )
    league.commands.begin(file)
    return file


def test_students_see_marks_and_advice_by_the_files_rubric_and_nothing_hidden(site, league, assignment):
    ada, _ = enter(league, Ada="paper", Bo="rock")
    practise(league)
    own_page = site.get(f"/s/{ada}").text
    assert "Marks so far: 60 of 100" in own_page
    assert "The easiest marks left are 40 against puzzle-habit." in own_page
    (lesson,) = re.findall(r'href="/help#([\w-]+)">Lesson 3', own_page)
    assert f'id="{lesson}"' in site.get("/help").text

    play_night(league)
    public = [site.get(path).text for path in ("/help", "/practice", "/api/v1/practice", "/api/v1/nights/1")]
    assert [word for word in ("SECRET_SOURCE", "WHICH_ONE", "secret.py") if word in own_page + "".join(public)] == []
    night = league.nights.current()
    form = GradesForm("book.csv", "Bot", b"ID\n001\n002\n")
    graded, _ = tasks.grades(league.database.folder, night, league.server_options, form)
    assert [mark.grade for mark in graded.filled.marks] == [60, 40]


def test_a_broken_hidden_opponent_shows_students_none_of_its_code(site, league, assignment, write):
    write("teacher/secret.py", "raise ValueError('SECRET_SOURCE')\ndef move(view, WHICH_ONE=1): ...")
    (ada,) = enter(league, Ada="paper")
    practise(league)
    page = site.get(f"/s/{ada}").text
    assert "the rubric has a problem" in page
    assert "SECRET_SOURCE" not in page


def test_marks_that_the_organiser_switched_off_stay_off_after_a_restart(league, assignment):
    league.people.set_practice(True, "")
    assert League(league.database, league.server_options, assignment).people.policy.practice_rubric == ""


def test_a_house_import_with_a_name_put_together_fails_the_check_and_a_puzzle_can_be_tried(league):
    league.commands.arrange("", None, own_settings(game="rps", rounds=5))
    ((ada, _),) = add_students(league, [("1", "Ada")])
    league.commands.submit(ada.number, "bot.py", b"__import__('arena' + '_house')\ndef move(view):\n    return 'rock'")
    league.commands.try_bot(ada.number, "puzzle-song", "bot.py", b"def move(view):\n    return 'rock'")
    check_all(league)
    assert "imports a house bot" in league.versions.of(ada.number)[0].summary
    assert "puzzle-song, with a score" in league.tries.of(ada.number).summary


@pytest.mark.parametrize(
    ("form_game", "options"),
    [
        ("rps", {"game": "rps"}),
        ("penney", {"game": "penney"}),
        ("humble-nishiyama", {"game": "humble-nishiyama"}),
        ("blind-penney", {"game": "penney", "blind": True, "hints": False}),
        ("secret-coin", {"game": "penney", "heads": [0.2, 0.8], "hints": False}),
    ],
)
def test_the_starter_and_every_example_on_the_help_page_play_the_nights_game(site, league, write, form_game, options):
    league.commands.arrange("", None, NightChoices(form_game).settings())
    ((_, token),) = add_students(league, [("1", "Ada")])
    starter = re.search(r'data-code="([^"]*)"', site.get(f"/s/{token}").text)[1]
    assert len(re.findall(r"(?m)^def ", starter)) == 1
    examples = re.findall(r'(?s)<code class="language-python">(.*?)</code>', site.get("/help").text)
    assert len(examples) >= (1 if form_game == "humble-nishiyama" else 3)
    script = {"rps": ["rock", "paper"], "humble-nishiyama": ["RRB", "RBB"]}.get(form_game, ["HHT", "HTT"]) * 6
    for number, source in enumerate([starter, *examples]):
        assert len(play(write(f"pasted{number}.py", html.unescape(source)), script, **options).moves) == 12
