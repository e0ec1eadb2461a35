import itertools

import pytest

from arena.formats.kaggle import numbering
from arena.formats.kaggle_package import get_score
from arena.games.hand import HandGame
from arena.testing import BotFault

COPY = "def mirror(obs, conf):\n    return obs.lastOpponentAction if obs.step else 0\n"


def test_numbers_run_rock_paper_scissors_spock_lizard(replies):
    assert replies("def count(obs, conf): return obs.step % conf.signs", "RRRRRR", "rpsls") == "RPSVLR"


def test_the_opponents_move_arrives_in_the_same_numbering(replies):
    assert replies(COPY, "LVSPR", "rpsls") == "RLVSP"


def test_reward_is_the_running_net_score(replies):
    assert replies("def f(obs): return 1 if obs.reward < 2 else 2", "RRRRR") == "PPSPS"


def test_the_first_observation_has_no_last_action_and_fields_are_items_too(replies):
    source = """
        def f(o, c):
            assert ("lastOpponentAction" in o) == hasattr(o, "lastOpponentAction") == (o["step"] > 0)
            assert (c["signs"], c.episodeSteps, c.tieRewardThreshold, o.remainingOverageTime) == (3, 3, 20, 60)
            assert c.actTimeout and c.agentTimeout and c.runTimeout
            return 2
    """
    assert replies(source, "RR") == "SS"


def test_the_last_callable_plays_whatever_the_others_are_called(replies):
    assert replies("def agent(obs, conf): return 0\ndef better(obs, conf): return 1", "R") == "P"


def test_a_named_entry_overrides_the_last_callable(replies):
    assert replies("def agent(obs, conf): return 2\ndef better(obs, conf): return 1", "R", entry="agent") == "S"


def test_a_callable_instance_plays_though_agent_is_its_base_class(replies):
    source = """
        class agent:
            turns = 0
        class Counter(agent):
            def __call__(self, obs, conf):
                self.turns += 1
                return self.turns % 3
        instance = Counter()
    """
    assert replies(source, "RRR") == "PSR"


@pytest.mark.parametrize("entry", ["", "act"])
def test_a_bound_method_plays(replies, entry):
    source = """
        class Mirror:
            def act(self, obs, conf):
                return obs.lastOpponentAction if obs.step else 0
        act = Mirror().act
    """
    assert replies(source, "SPR", entry=entry) == "RSP"


def test_a_third_defaulted_argument_keeps_its_state(replies):
    assert replies("def f(obs, conf, seen=[]):\n    seen.append(0)\n    return len(seen) % 3", "RRR") == "PSR"


def test_an_agent_that_ignores_its_oddly_named_arguments_plays(replies):
    assert replies("def stubborn(x, y): return 2", "R") == "S"


def test_an_rpscontest_bot_carried_in_a_string_is_still_a_kaggle_bot(replies):
    source = """
        CODE = compile("output = input or 'S'", "<string>", "exec")
        input, output = "", ""
        def run(observation, configuration):
            global input
            input = "RPS"[observation.lastOpponentAction] if observation.step else ""
            exec(CODE, globals())
            return "RPS".index(output)
    """
    assert replies(source, "PRR") == "SPR"


def test_the_imports_left_over_from_a_notebook_work_without_kaggles_package(replies):
    source = """
        from kaggle_environments import evaluate, make, utils
        from kaggle_environments.envs.rps.agents import *
        from kaggle_environments.envs.rps.utils import get_score
        def f(obs, conf):
            return int(get_score(1, obs.lastOpponentAction)) + 1 if obs.step else 0
    """
    assert replies(source, "RPSR") == "RSPR"


def test_starting_kaggles_runner_on_import_is_explained(replies):
    with pytest.raises(BotFault, match=r"line 2: Kaggle's own runner .*__main__"):
        replies("from kaggle_environments import make\nenv = make('rps')\n" + COPY, "R")


def test_get_score_follows_the_rules_of_all_five_signs():
    wins = {(0, 2), (0, 4), (1, 0), (1, 3), (2, 1), (2, 4), (3, 0), (3, 2), (4, 1), (4, 3)}
    for left, right in itertools.product(range(5), repeat=2):
        assert get_score(left, right) == ((left, right) in wins) - ((right, left) in wins)


@pytest.mark.parametrize("value", ["Sign.PAPER", "np.int64(1)", "np.array([1])", "1.0"])
def test_an_int_enum_or_a_numpy_number_is_a_move(replies, value):
    head = "import enum, numpy as np\nSign = enum.IntEnum('Sign', 'ROCK PAPER', start=0)\n"
    assert replies(f"{head}def f(obs): return {value}", "R") == "P"


def test_none_is_rock_as_on_kaggle(replies):
    assert replies("def f(obs):\n    if obs.step % 2: return 2", "RRR") == "RSR"


@pytest.mark.parametrize("value", ["3", "-1", "0.5", "True", "[1]"])
def test_anything_else_is_an_illegal_move(replies, value):
    with pytest.raises(BotFault, match="a whole number from 0 to 2"):
        replies(f"def f(obs): return {value}", "R")


@pytest.mark.parametrize("last", ["class Notes: pass", "def helper(a, b, c): pass"])
def test_a_last_callable_that_cannot_play_is_refused_with_advice(replies, last):
    with pytest.raises(BotFault, match="put the agent last"):
        replies(COPY + last, "R")


def test_rock_is_zero_however_a_rules_file_orders_its_gestures():
    game = HandGame.from_rules("mine", ["paper covers rock", "scissors cuts paper", "rock blunts scissors"])
    assert numbering(game) == ["rock", "paper", "scissors"]


@pytest.mark.parametrize(
    "rest",
    [
        "def score_the_agent():\n    return Learner().act(0) - 2",
        "def test_agent():\n    assert Learner().act(0) == 2",
        "def evaluate_agent(agent, rounds):\n    return agent.act(rounds)",
        "def agent_wins():\n    return sum(Learner().act(n) for n in range(1))",
        "agent = Learner()\ndef report():\n    print(agent.act(0))",
    ],
)
def test_a_function_that_only_tries_an_agent_out_is_no_bot(replies, rest):
    with pytest.raises(BotFault, match="holds no bot"):
        replies(f"class Learner:\n    def act(self, moment):\n        return 2\n{rest}", "R")


@pytest.mark.parametrize("last", ["def main():\n    print(mirror)", "def log(a, b):\n    print(a, b)"])
def test_a_last_function_that_is_no_agent_does_not_play_rock_for_ever(replies, last):
    with pytest.raises(BotFault, match="put the agent last"):
        replies(COPY + last, "R")


def test_a_function_that_wraps_the_agent_plays(replies):
    assert replies(COPY + "def run(o, c): return mirror(o, c)", "SP") == "RS"
