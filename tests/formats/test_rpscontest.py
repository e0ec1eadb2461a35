import pytest

from arena.testing import BotFault


def test_the_file_runs_each_round_with_the_opponents_last_move_as_input(replies):
    assert replies("output = input or 'P'", "SRS") == "PSR"


def test_output_keeps_its_value_between_rounds(replies):
    source = """
        if input == "":
            output = "R"
        elif input == "P":
            output = {"R": "P", "P": "S", "S": "R"}[output]
    """
    assert replies(source, "PRPPR") == "RPPSR"


def test_a_script_may_rebind_input(replies):
    assert replies("input = 'RPS'.index(input or 'S')\noutput = 'PSR'[input]", "RPS") == "RPS"


def test_functions_and_comprehensions_see_the_scripts_variables(replies):
    source = """
        if not input:
            seen = []
            def commonest():
                return max([m for m in "SPR" if m in seen or not seen], key=seen.count)
        else:
            seen.append(input)
        output = commonest()
    """
    assert replies(source, "PRRR") == "SPPR"


def test_input_and_output_may_be_used_only_inside_a_function(replies):
    source = """
        def either(a, b):
            return a or b
        def go():
            global output
            output = either(input, "S")
        go()
    """
    assert replies(source, "PR") == "SP"


def test_a_script_that_never_reads_input_plays(replies):
    assert replies("output = 'P'", "RR") == "PP"


def test_a_very_long_chain_of_elifs_is_read(replies):
    chain = "".join(f"elif input == '{n}': output = 'R'\n" for n in range(400))
    assert replies(f"if not input: output = 'P'\n{chain}", "RR") == "PP"


def test_a_first_round_without_output_is_explained(replies):
    with pytest.raises(BotFault, match="without setting output"):
        replies("if input: output = input", "R")
