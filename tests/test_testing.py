import pytest

from arena import InputError
from arena.testing import BotFault, play


def test_a_script_gives_moves_outcomes_and_a_score():
    played = play(lambda view: view.theirs[-1] if view.theirs else "spock", ["Rock", "paper", "paper"])
    assert (played.moves, played.outcomes, played.score) == (["spock", "rock", "paper"], [1, -1, 0], 0)


def test_a_fault_names_the_round_and_the_line(write):
    with pytest.raises(BotFault, match=r"crash in round 1: bot.py, line 2: IndexError"):
        play(write("bot.py", "def move(view):\n    return ['rock'][view.round]"), ["rock"] * 3)


@pytest.mark.parametrize(
    ("script", "settings", "complaint"),
    [
        (["rok"], {}, "the script holds 'rok'"),
        (["HHH"], {"game": "penney"}, "can't play penney"),
        ([], {"length": 3}, "length is a setting of the Penney games"),
    ],
)
def test_a_mistake_in_the_test_is_not_blamed_on_the_bot(script, settings, complaint):
    with pytest.raises(InputError, match=complaint):
        play("cycle", script, **settings)
