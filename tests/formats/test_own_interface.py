"""A strategy that fits no convention is shown the line that makes it a bot."""

import pytest

from arena.testing import BotFault

COPYING_CLASS = """
class Copier:
    last = "paper"
    def update(self, my_move, opponent_move):
        self.last = opponent_move
    def get_move(self):
        return self.last
"""


@pytest.mark.parametrize(
    "source",
    [
        "def make_move(history):\n    return history[-1] if history else 'paper'",
        "def getMove(my_moves, opponent_moves):\n    return opponent_moves[-1] if my_moves else 'paper'",
        "def move(mine, theirs):\n    return theirs[-1] if mine else 'paper'",
        "def copycat(last):\n    return last or 'paper'\ndef main():\n    return copycat(input())",
        "def pick(x):\n    return x\ndef strategy(turn, theirs):\n    return pick(theirs[-1] if turn else 'paper')",
        COPYING_CLASS,
    ],
)
def test_the_line_that_is_shown_makes_a_bot_of_the_strategy(replies, source):
    with pytest.raises(BotFault, match="add this line at the end of the file: ") as caught:
        replies(source, "R")
    line = str(caught.value).rpartition("of the file: ")[2]
    renamed = source.replace("def move(", "def my_strategy(")
    assert replies(f"{renamed}\n{line}", "SRP") == "PSR"


def test_a_parameter_that_could_mean_anything_is_left_for_its_author_to_fill(replies):
    with pytest.raises(BotFault, match=r"in place of each \.\.\.: def move\(view\): return make_move\(\.\.\.\)"):
        replies("def make_move(x):\n    return x", "R")


def test_a_strategy_for_penneys_game_is_shown_choose(replies):
    with pytest.raises(BotFault, match=r"def choose\(view\): return pick\(view\.opponent\)"):
        replies("def pick(their_call):\n    return 'H' + their_call[:2]", "R")
