import importlib
import re
from pathlib import Path
from random import Random

import pytest

import arena
from arena.games import MatchRules, built_in
from arena.grading.puzzles import PUZZLES
from arena.grading.rubric import NAMED_RUBRICS
from arena.lessons import lesson_for

RPSLS = built_in("rpsls")
WHAT_IT_INTENDS = {
    "favourite": lambda bot, view: bot.favourite,
    "moody": lambda bot, view: bot.favourite,
    "habit": lambda bot, view: bot.reply[view.mine[-1], view.theirs[-1]],
    "song": lambda bot, view: bot.song[view.round % len(bot.song)],
    "echo": lambda bot, view: bot.changed[view.mine[-bot.delay]],
    "watcher": lambda bot, view: bot.reply[max(view.gestures, key=view.theirs[-bot.window :].count)],
}


def module(name):
    return importlib.import_module(f"arena_house.puzzles.{name}")


def test_the_puzzles_are_a_plugin_of_their_own():
    listed = arena.bots().set_index("bot")
    assert set(listed.index[listed["plugin"] == "puzzles"]) == set(PUZZLES)
    assert set(listed.loc[list(PUZZLES), "games"]) == {"hand, blind Penney"}
    assert not [name for name in listed.index[listed["plugin"] == "house"] if "puzzle" in name]


@pytest.mark.parametrize("name", WHAT_IT_INTENDS)
def test_a_puzzle_keeps_to_its_rule_as_often_as_its_marks_assume(name):
    bot = getattr(module(name), name.title())()
    view = RPSLS.view(5000, Random(1))
    mine = Random(2)
    kept_to = 0
    for number in range(5000):
        view.round = number
        move = bot.move(view)
        kept_to += view.round >= 20 and move == WHAT_IT_INTENDS[name](bot, view)
        view.mine.append(move)
        view.theirs.append(mine.choice(view.gestures))
    # One slip in five lands on the intended gesture anyway.
    assert kept_to / 4980 == pytest.approx(1 - 0.8 * PUZZLES[f"puzzle-{name}"].slip, abs=0.025)


@pytest.mark.parametrize(
    "settings",
    [
        {"game": "rps7", "noise": 0.1},
        {"game": "rps", "payoffs": [[0, 1, 1], [-1, 0, 1], [-1, -1, 0]]},
        {"game": "penney", "blind": True, "hints": False},
        {"game": "humble-nishiyama", "blind": True},
    ],
)
def test_the_puzzles_play_any_game_of_simultaneous_moves(run, settings):
    results = run("puzzles", rounds=45, repetitions=1, trusted=True, **settings)
    assert (len(results.standings), len(results.faults)) == (6, 0)


def test_the_scores_for_full_marks_never_change():
    """By hand: 1,000 x (1 - slip) x the part within reach x 1,000 / (1,000 + the rounds for learning)."""
    scores = [puzzle.scores(MatchRules.fixed(RPSLS, 1000)) for puzzle in PUZZLES.values()]
    assert [(round(chance), round(full)) for chance, full in scores] == [(0, x) for x in (271, 441, 741, 509, 636, 834)]
    assert list(NAMED_RUBRICS["puzzles"].opponents.values()) == [8, 12, 8, 14, 14, 14]


def test_each_lesson_is_a_heading_in_the_manual():
    page = (Path(__file__).parents[2] / "docs/students/lessons.md").read_text(encoding="utf-8")
    titles = [lesson_for(bot, RPSLS).title for bot in (*PUZZLES, "markov", "historian")]
    assert titles == re.findall(r"(?m)^## (Lesson .*)", page)
