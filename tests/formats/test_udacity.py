import pytest

from arena.errors import InputError
from arena.testing import BotFault

PROJECT = """
def ask():
    return input("Your move? ")
class Player:
    last = "scissors"
    def move(self):
        return "rock"
    def learn(self, my_move, their_move):
        self.mine, self.last = my_move, their_move
class Person(Player):
    def move(self):
        return ask()
class Echo(Player):
    def move(self):
        return self.last
class Game:
    def __init__(self, one, two):
        print(one.move(), two.move())
if __name__ == "__main__":
    Game(Person(), Echo())
"""
CYCLE = """
class Cycle(Player):
    mine = "scissors"
    def move(self):
        return {"rock": "paper", "paper": "scissors", "scissors": "rock"}[self.mine]
"""


def test_the_base_class_the_human_and_the_game_are_passed_over(replies):
    assert replies(PROJECT, "PRS") == "SPR"


def test_several_players_are_listed_rather_than_guessed_at(replies):
    with pytest.raises(BotFault, match=r"several players \(Echo, Cycle\).*bot\.py:Cycle"):
        replies(PROJECT + CYCLE, "R")


def test_a_named_player_learns_its_own_move_first(replies):
    assert replies(PROJECT + CYCLE, "SSSS", entry="Cycle") == "RPSR"


def test_a_mistyped_name_gets_a_suggestion(replies):
    with pytest.raises(BotFault, match='did you mean "Cycle"'):
        replies(PROJECT + CYCLE, "R", entry="Cylce")


def test_a_defaulted_parameter_of_move_is_not_given_the_view(replies):
    assert replies(PROJECT.replace("(self):\n        return self.last", "(self, m='paper'): return m"), "R") == "P"


def test_it_plays_rpsls_only_if_its_source_names_lizard_and_spock(replies):
    with pytest.raises(InputError, match="never mentions lizard or spock"):
        replies(PROJECT, "L", "rpsls")
    assert replies(PROJECT + "moves = ['lizard', 'spock']", "LVR", "rpsls") == "SLV"


def test_a_constructor_that_needs_arguments_is_explained(replies):
    with pytest.raises(BotFault, match=r"can't call Named\(\).*'name'"):
        replies("class Named:\n    def __init__(self, name): pass\n    def move(self): return 'rock'", "R")


def test_a_learn_of_the_wrong_shape_fails_before_play(replies):
    with pytest.raises(BotFault, match=r"can't call A\.learn\(my_move, their_move\)"):
        replies("class A:\n    def learn(self, theirs): pass\n    def move(self): return 'rock'", "R")
