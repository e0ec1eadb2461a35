import pytest

from arena.testing import BotFault


def test_a_class_with_move_plays(replies):
    source = "class Echo:\n    def move(self, view): return view.theirs[-1] if view.theirs else 'spock'"
    assert replies(source, "LR", "rpsls") == "VL"


def test_a_helper_that_takes_a_config_does_not_make_a_kaggle_bot(replies):
    assert replies("def move(v): return pick({})\ndef pick(config): return 'paper'", "R") == "P"


@pytest.mark.parametrize("guard", ["__name__ == '__main__'", "'__main__' == __name__"])
def test_interactive_code_behind_a_main_guard_is_neither_run_nor_read(replies, guard):
    source = f"def move(v): return 'paper'\nif {guard}:\n    output = input()\n    def player(p): return 'R'"
    assert replies(source, "R") == "P"


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ("def move(): pass", r"move on line 1 must take one argument"),
        ("def Move(view): pass", 'must be spelled "move"'),
        ("def player(view): pass", "if player is the function that plays, call it move"),
        ("def player(prev_play, history): pass", "other parameters need defaults"),
        ("def move(my_history, their_history, my_score, their_score): pass", "must take two arguments"),
        ("class Me:\n    def move(self): return input()", r"Me\.move must take"),
        ("", r"define move\(view\)"),
    ],
)
def test_a_file_with_no_bot_is_told_what_is_missing(replies, source, advice):
    with pytest.raises(BotFault, match=advice):
        replies(source, "R")
