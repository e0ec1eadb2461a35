import pytest

from arena.errors import InputError
from arena.testing import BotFault


def test_the_previous_play_is_a_capital_letter_and_empty_at_first(replies):
    assert replies("def player(x): return {'': 'S', 'R': 'P', 'P': 'S', 'S': 'R'}[x]", "RPSR") == "SPSR"


def test_default_arguments_remember_within_a_match_and_not_beyond(replies):
    source = "def player(prev_play, seen=[]):\n    seen.append(prev_play)\n    return 'RPS'[len(seen) // 2]"
    assert replies(source, "RRRR") == replies(source, "RRRR") == "RPPS"


def test_helpers_after_the_entry_and_an_inner_player_are_not_played(replies):
    source = """
        def player(prev_play):
            return counter(prev_play or "R")
        def counter(prev):
            def player(p):
                return {"R": "P", "P": "S", "S": "R"}[p]
            return player(prev)
    """
    assert replies(source, "SPR") == "PRS"


def test_a_player_made_by_a_factory_plays(replies):
    source = """
        def make(opening):
            def player(prev_play):
                return prev_play or opening
            return player
        player = make("S")
    """
    assert replies(source, "PR") == replies(source, "PR", entry="player") == "SP"


def test_a_function_of_the_previous_play_is_not_native_just_because_it_is_called_move(replies):
    assert replies("def move(prev_play): return prev_play or 'S'", "PR") == "SP"


def test_several_functions_of_the_previous_play_are_listed_and_can_be_named(replies):
    source = "def ann(prev_play): return 'R'\ndef bo(prev_play): return prev_play or 'P'"
    with pytest.raises(BotFault, match=r"several players \(ann, bo\)"):
        replies(source, "S")
    assert replies(source, "SS", entry="bo") == "PS"


def test_it_sits_out_a_game_with_lizard_and_spock(replies):
    with pytest.raises(InputError, match="knows only rock, paper and scissors"):
        replies("def player(prev_play): return 'R'", "R", "rpsls")
