"""Which of a notebook's statements are run for its bot."""

import ast
import textwrap

import pytest

from arena.formats.needed_code import Need, NeededCode


def needed_code(source, players=("move",)):
    return NeededCode(ast.parse(textwrap.dedent(source).lstrip("\n")), players)


def loaded(source, players=("move",)):
    """The global names after running what is kept."""
    names = {"__name__": "bot"}
    exec(compile(needed_code(source, players).tree(), "bot.py", "exec", dont_inherit=True), names)
    return names


def skipped_lines(source):
    return [statement.lineno for statement in needed_code(source).skipped()]


def test_what_the_bot_reads_is_needed_however_far_back_it_comes_from():
    source = """
        import math
        SIDE = 3
        AREA = SIDE * SIDE
        def root():
            return math.isqrt(AREA)
        def move(view):
            return root()
    """
    assert needed_code(source).needs == [Need.NEEDED] * 5
    assert needed_code(source).names >= {"math", "SIDE", "AREA", "root", "move"}
    assert loaded(source)["move"](None) == 3


@pytest.mark.parametrize(
    "player",
    [
        "def move(view, given=VALUE): return given",
        "move = lambda view: VALUE",
        "def move(view): return [VALUE for _ in 'a'][0]",
        "def move(view): return [VALUE for VALUE in [VALUE]][0]",
        "def move(view):\n    def inner(): return VALUE\n    return inner()",
        "def move(view):\n    global VALUE\n    VALUE += 0\n    return VALUE",
        "class Bot:\n    kept = VALUE\n    def play(self, view): return self.kept\nmove = Bot().play",
        "def fixed(function): return lambda view: VALUE\n@fixed\ndef move(view): pass",
        "def move(view): return globals()['VAL' + 'UE']",
        "def move(view): return eval('VALUE')",
    ],
)
def test_a_value_reaches_the_bot_however_it_is_read(player):
    assert loaded(f"VALUE = 7\n{player}")["move"](None) == 7


@pytest.mark.parametrize(
    "set_up",
    [
        "table['a'] = 1",
        "table.update(a=1)",
        "table |= {'a': 1}",
        "for key in 'a':\n    table[key] = 1",
        "if True:\n    table = {'a': 1}",
        "def fill():\n    table['a'] = 1\nfill()",
        "def fill(given):\n    given['a'] = 1\nfill(table)",
        "def fill():\n    global table\n    table = {'a': 1}\nfill()",
        "alias = table\nalias['a'] = 1",
    ],
)
def test_set_up_that_changes_what_the_bot_reads_is_run(set_up):
    assert loaded(f"table = {{}}\n{set_up}\ndef move(view): return table")["move"](None) == {"a": 1}


def test_every_player_gets_what_it_needs():
    source = "A = 1\nB = 2\ndef move(view): return A\ndef choose(view): return B"
    names = loaded(source, ["move", "choose"])
    assert (names["move"](None), names["choose"](None)) == (1, 2)


def test_trying_the_bot_out_is_skipped_and_listed(capsys):
    source = """
        def move(view):
            return "rock"
        print(move(None))
        for _ in range(3):
            print(move(None))
    """
    assert skipped_lines(source) == [3, 4]
    assert loaded(source)["move"](None) == "rock"
    assert capsys.readouterr().out == ""


def test_a_tournament_with_the_bot_and_the_use_of_its_results_are_skipped():
    source = """
        import arena
        def move(view):
            return "rock"
        results = arena.run(bots=[move, "cycle"])
        print(results.standings)
    """
    assert skipped_lines(source) == [4, 5]


def test_a_main_block_is_skipped_even_if_it_sets_what_the_bot_reads():
    source = "LEVEL = 1\ndef move(view): return LEVEL\nif __name__ == '__main__':\n    LEVEL = 2"
    assert needed_code(source).needs == [Need.NEEDED, Need.NEEDED, Need.SKIPPED]


@pytest.mark.parametrize(
    "player",
    ["def move(shown): return shown", "def move(view):\n    shown = 1\n    return shown"],
    ids=["an argument", "a local variable"],
)
def test_a_local_name_does_not_need_the_global_of_that_name(player):
    assert "shown" not in needed_code(f"{player}\nshown = move(1)").names


def test_remarks_and_unused_definitions_are_not_listed_as_skipped():
    assert skipped_lines("'A remark.'\nimport json\ndef unused(): pass\npass\ndef move(view): return 1") == []


def test_a_library_that_is_only_for_plots_need_not_be_installed():
    source = "import math, no_such_plots\nimport no_such_tables\ndef move(view): return math.floor(1.5)"
    assert loaded(source)["move"](None) == 1


def test_a_star_import_is_run():
    assert loaded("from math import *\ndef move(view): return floor(1.5)")["move"](None) == 1


def test_a_future_import_in_a_later_cell_comes_first():
    source = "A = 1\nfrom __future__ import annotations\ndef move(view: Unknown): return A"
    assert loaded(source)["move"](None) == 1


def test_an_error_in_a_needed_statement_is_raised_from_its_own_line():
    with pytest.raises(ZeroDivisionError) as raised:
        loaded("'A remark.'\n\nVALUE = 1 / 0\ndef move(view): return VALUE")
    assert raised.traceback[-1].lineno + 1 == 3


def test_an_error_in_a_statement_that_only_might_matter_is_printed(capsys):
    names = loaded("seen = []\nseen.remove(1)\ndef move(view): return seen")
    assert names["move"](None) == []
    printed = capsys.readouterr().out
    assert "seen.remove(1)" in printed
    assert "ValueError" in printed
