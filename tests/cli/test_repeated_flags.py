import pytest
import typer

from arena.cli import app
from arena.errors import InputError

COMMANDS = typer.main.get_command(app).commands


def parsed(name, *words):
    """A command's values, without running it. A missing argument or a value of the wrong type is let pass."""
    return COMMANDS[name].make_context(name, list(words), resilient_parsing=True).params


@pytest.mark.parametrize("name", COMMANDS)
def test_every_flag_that_takes_one_value_refuses_two(name):
    for option in COMMANDS[name].params:
        if option.param_type_name == "option" and not (option.multiple or option.is_flag):
            flag = option.opts[0]
            with pytest.raises(InputError, match=f'{flag} takes one value, but was given "3" and "4"'):
                parsed(name, flag, "3", f"{flag}=4")


def test_a_flag_and_its_opposite_are_refused(command):
    done = command("odds", "--game", "penney", "--blind", "--no-blind")
    assert (done.returncode, done.stdout) == (2, "")
    assert "--blind and --no-blind contradict each other" in done.stderr


def test_a_list_the_same_value_again_and_a_value_that_looks_like_a_flag_all_pass():
    words = ["--bot", "a", "--bot", "b", "--rounds", "5", "--rounds=5", "--trusted", "--trusted", "--seed", "--rounds"]
    values = parsed("run", *words)
    assert (list(values["bot"]), values["rounds"], values["seed"]) == (["a", "b"], 5, "--rounds")
