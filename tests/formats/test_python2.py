import pytest

from arena.formats.outline import Outline
from arena.formats.python2 import division_line
from arena.testing import BotFault


@pytest.mark.parametrize(
    "line",
    [
        "print 'hello'",
        "x = 1 <> 2",
        "x = xrange(3)",
        "x = map(str, [1])[0]",
        "x = {}.has_key(1)",
        "x = range(3) + [3]",
        "x = range(3); x[0] = 1",
        "import random; random.choice({1: 2}.keys())",
    ],
)
def test_python_2_is_named_with_the_line_that_failed(replies, line):
    with pytest.raises(BotFault, match=r"line 2: .*looks like Python 2"):
        replies(f"output = input or 'R'\n{line}", "R")


def test_an_ordinary_mistake_is_not_blamed_on_python_2(replies):
    with pytest.raises(BotFault) as caught:
        replies("def move(view)\n    return 'rock'", "R")
    assert "Python 2" not in str(caught.value)


@pytest.mark.parametrize(
    ("source", "line"),
    [
        ("a = 1\nb = a / 2", 2),
        ("a /= 2", 1),
        ("a = b / 2.0 + float(b) / 2 + b // 2", None),
        ("from __future__ import division\na = b / 2", None),
    ],
)
def test_only_a_division_that_python_2_would_round_is_pointed_out(source, line):
    assert division_line(Outline(source)) == line
