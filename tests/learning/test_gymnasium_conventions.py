import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from traces import HANG_SECONDS

import arena
from arena import InputError

ID = "arena.learning:arena/Match-v0"


@pytest.mark.parametrize("imports", ["gymnasium", "arena.learning, gymnasium"])
def test_the_id_works_in_a_new_python_and_the_package_alone_loads_no_gymnasium(imports):
    script = (
        "import sys, arena; assert 'gymnasium' not in sys.modules\n"
        f"import {imports}; print(gymnasium.make({ID!r}, game='rpsls', against=['cycle']).reset()[0])"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=HANG_SECONDS)
    assert (done.stdout, done.stderr) == ("[5 5]\n", "")


def test_an_agents_process_loads_no_gymnasium():
    def policy(observation):
        return int("gymnasium" in __import__("sys").modules)

    agent = arena.parallel_env("rps").as_bot(policy)
    with arena.env("rps", [agent], rounds=1) as env:
        env.reset(seed=1)
        observation, *_ = env.step(2)
    assert observation.tolist() == [2, 0]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("game", ["rpsls", "penney"])
def test_gymnasiums_check_passes_with_every_render_mode(game):
    check_env(gymnasium.make(ID, game=game, against=["random"], rounds=5, render_mode="ansi").unwrapped)


@pytest.mark.filterwarnings("error")
def test_the_calls_that_stable_baselines_makes_work():
    env = gymnasium.make(ID, render_mode="rgb_array", game="penney", against=["random"])
    assert env.render_mode is None
    masks = env.get_wrapper_attr("action_masks")
    assert masks().tolist() == [True] * 8
    observation, _ = env.reset(seed=1)
    for _ in range(4):
        assert masks().dtype == bool
        assert masks().tolist() == [action != observation[-1] for action in range(8)]
        observation, *_ = env.step(0)


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_vector_copies_take_consecutive_seeds_and_terminate_at_the_round_limit(mode):
    settings = {"against": ["random"], "rounds": 12}
    envs = gymnasium.make_vec(ID, 2, mode, **settings)
    envs.reset(seed=5)
    steps = [envs.step(np.zeros(2, int)) for _ in range(12)]
    envs.close()
    _, _, terminated, truncated, _ = steps[-1]
    assert (terminated.tolist(), truncated.tolist()) == ([True, True], [False, False])
    for at in range(2):
        alone = arena.env(**settings)
        alone.reset(seed=5 + at)
        assert [alone.step(0)[1] for _ in steps] == [rewards[at] for _, rewards, *_ in steps]


def test_a_rendering_tells_the_latest_round_even_the_last(write, capsys):
    bot = write("rocky.py", "def move(view):\n    return 'rock'")
    lines = [
        "rps: agent against rocky.",
        "Round 1: agent paper, rocky rock. Paper covers rock. Score for agent: +1.",
        "Round 2: agent rock, rocky rock. Both throw rock. Score for agent: +1.",
    ]
    for mode in ("ansi", "human"):
        env = arena.env("rps", [bot], rounds=2, trusted=True, render_mode=mode)
        env.reset()
        env.step(1)
        env.step(0)
        if mode == "ansi":
            assert env.render() == lines[-1]
    assert capsys.readouterr().out.splitlines() == lines


def test_self_play_renders_and_masks_the_call_to_answer():
    env = arena.parallel_env("penney", length=2, render_mode="ansi")
    with pytest.raises(InputError, match="call reset"):
        env.render()
    env.reset(seed=1)
    env.step({"player_0": 1, "player_1": 1})
    assert env.render() == "penney, length 2: player_0 against player_1. The call to answer is HT."
    assert [mask.tolist() for mask in env.action_masks().values()] == [[True, False, True, True]] * 2


@pytest.mark.parametrize("make", [arena.env, arena.parallel_env])
def test_an_unknown_render_mode_is_refused(make):
    with pytest.raises(InputError, match='render_mode should be "ansi", "human" or None'):
        make(render_mode="text")
