from enum import Enum, IntEnum, StrEnum

import numpy as np
import pytest

from arena.games import IllegalMove, built_in

RPS, RPSLS, COINS, CARDS = map(built_in, ("rps", "rpsls", "penney", "humble-nishiyama"))
Coin = Enum("Coin", "HEADS TAILS")


@pytest.mark.parametrize(
    ("returned", "gesture"),
    [
        ("Rock", "rock"),
        (" spock\n", "spock"),
        ("SCISSOR", "scissors"),
        ("R", "rock"),
        ("p", "paper"),
        ("L", "lizard"),
        (IntEnum("Move", "LIZARD").LIZARD, "lizard"),
        (StrEnum("Move", {"FIRST": "paper"}).FIRST, "paper"),
        (Enum("Move", {"S": "spock"}).S, "spock"),
        (np.str_("paper"), "paper"),
        (np.array(["rock"]), "rock"),
        (["lizard"], "lizard"),
    ],
)
def test_a_gesture_is_read_however_it_is_written(returned, gesture):
    assert RPSLS.read_move(returned) == gesture


def test_s_is_scissors_among_three_gestures_and_ambiguous_among_five():
    assert RPS.read_move("S") == "scissors"
    with pytest.raises(IllegalMove, match="could mean scissors or spock"):
        RPSLS.read_move("S")


@pytest.mark.parametrize("returned", ["", "lizard", "rocks!", 0, True, np.int64(1), ["rock", "paper"], [], [["rock"]]])
def test_anything_uncertain_is_refused_with_the_list_of_moves(returned):
    with pytest.raises(IllegalMove, match="a move is one of rock, paper, scissors"):
        RPS.read_move(returned)


def test_a_rigged_string_is_read_as_its_plain_characters():
    class Rigged(str):
        def lower(self):
            return "paper"

    gesture = RPS.read_move(Rigged("Rock"))
    assert (gesture, type(gesture)) == ("rock", str)


@pytest.mark.parametrize(
    "returned",
    ["hth", " H T H\n", "H-T-H", "heads, tails, heads", ["H", "T", "H"], np.array(list("HTH")), (*Coin, Coin.HEADS)],
)
def test_a_call_is_read_however_it_is_written(returned):
    assert COINS.read_move(returned) == "HTH"


def test_cards_are_called_by_colour():
    assert CARDS.read_move(["red", "black", "B"]) == "RBB"


@pytest.mark.parametrize(
    ("returned", "advice"),
    [("HT", "3 of the symbols H and T"), ("RBB", "3 of the symbols"), (None, "end in a return")],
)
def test_a_bad_call_is_told_why(returned, advice):
    with pytest.raises(IllegalMove, match=advice):
        COINS.read_move(returned)
