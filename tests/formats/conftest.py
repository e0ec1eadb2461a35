from textwrap import dedent

import pytest

from arena import testing


@pytest.fixture
def bot_file(tmp_path):
    def write(source, name="bot.py"):
        (tmp_path / name).write_text(dedent(source), encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def replies(bot_file):
    """A source's moves against a script, both written as letters: R, P, S, L, and V for Spock."""
    names = {"R": "rock", "P": "paper", "S": "scissors", "L": "lizard", "V": "spock"}
    letters = {name: letter for letter, name in names.items()}

    def play(source, script, game="rps", entry=""):
        spec = f"{bot_file(source)}:{entry}" if entry else bot_file(source)
        return "".join(letters[move] for move in testing.play(spec, [names[x] for x in script], game=game).moves)

    return play
