import pytest

from arena.testing import BotFault


def test_histories_are_strings_of_small_letters_oldest_first(replies):
    source = """
        def move(my_history, their_history):
            assert (my_history, their_history) in [("", ""), ("p", "s"), ("ps", "sr")]
            return last(their_history)
        def last(history):
            return history[-1:] or "p"
    """
    assert replies(source, "SRR") == "PSR"


def test_the_histories_are_passed_by_keyword(replies):
    assert replies("def move(their_history, my_history): return their_history[-1:] or 'p'", "SRR") == "PSR"


def test_with_a_strategy_name_the_parameters_may_be_renamed(replies):
    source = "strategy_name = 'Echo'\ndef move(me, them): return them[-1:] or 'p'"
    assert replies(source, "SRR") == replies(source, "SRR", entry="move") == "PSR"


def test_returning_none_now_and_then_is_an_illegal_move_with_advice(replies):
    with pytest.raises(BotFault, match=r"round 1.*returned None after this line.*does every path"):
        replies("def move(my_history, their_history):\n    if not my_history: return 'r'", "RR")
