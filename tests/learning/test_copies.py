import copy
import gc
import pickle
import random

import pytest
from gymnasium.error import ResetNeeded

import arena
from arena import InputError


def pickled(env):
    return pickle.loads(pickle.dumps(env))


each_way = pytest.mark.parametrize("copied", [copy.deepcopy, pickled])
each_game = pytest.mark.parametrize(
    "settings",
    [{"game": "rpsls"}, {"game": "rps", "noise": 0.2}, {"game": "penney", "heads": [0.2, 0.8]}],
    ids=str,
)


def play(env, steps):
    """What each step gives, across as many episodes as that takes."""
    results = []
    for number in range(steps):
        observation, reward, terminated, _, _ = env.step(number * number % 3)
        results.append((observation.tolist(), reward, env.render()))
        if terminated:
            results.append(env.reset()[1]["opponent"])
    return results


@each_way
@each_game
def test_a_copy_goes_on_as_the_original_would_and_neither_moves_the_other(copied, settings):
    def begun():
        env = arena.env(against=["markov", "random"], rounds=20, render_mode="ansi", **settings)
        env.reset(seed=1)
        play(env, 7)
        return env

    expected = play(begun(), 60)
    env = begun()
    twin = copied(env)
    twins_twin = copied(twin)
    assert play(twin, 60) == expected
    twin.close()
    assert play(env, 60) == expected
    del env, twin
    gc.collect()
    assert play(twins_twin, 60) == expected


@each_way
def test_a_trusted_function_is_copied_with_its_memory_and_its_luck(copied):
    thrown = []

    def forgetful(view):
        thrown.append(random.choice(view.gestures))
        return thrown[len(thrown) // 2]

    env = arena.env("rps", [forgetful], trusted=True, render_mode="ansi", seed=1)
    env.reset()
    play(env, 9)
    assert play(copied(env), 30) == play(env, 30)


@each_way
def test_a_sandboxed_opponent_is_copied_between_episodes_and_refused_during_one(copied, write):
    bot = write("dice.py", "def move(view):\n    return view.rng.choice(view.gestures)")
    with arena.env("rps", [bot], rounds=3, seed=1, render_mode="ansi") as env, copied(env) as before_reset:
        for each in (env, before_reset):
            each.reset()
        with pytest.raises(InputError, match="during an episode against dice, which plays in a sandbox"):
            copied(env)
        assert [env.step(0)[1:3] for _ in range(3)] == [before_reset.step(0)[1:3] for _ in range(3)]
        with copied(env) as after_the_end:
            with pytest.raises(ResetNeeded):
                after_the_end.step(0)
            env.reset()
            after_the_end.reset()
            assert play(after_the_end, 2) == play(env, 2)


def test_an_opponent_that_does_not_repeat_itself_is_refused(write, monkeypatch):
    bot = write("moody.py", "import os\ndef move(view):\n    return os.environ.get('MOOD', 'rock')")
    env = arena.env("rps", [bot], trusted=True)
    env.reset(seed=1)
    env.step(0)
    monkeypatch.setenv("MOOD", "paper")
    with pytest.raises(InputError, match="moody played differently"):
        copy.deepcopy(env)


@each_way
@each_game
def test_a_copy_of_self_play_is_independent_before_during_and_after_an_episode(copied, settings):
    def lines(env, steps):
        shown = []
        for number in range(steps):
            if not env.agents:
                env.reset()
            env.step({"player_0": number % 3, "player_1": 1})
            shown.append(env.render())
        return shown

    for steps in (0, 3, 8):
        env = arena.parallel_env(rounds=4, seed=1, render_mode="ansi", **settings)
        lines(env, steps)
        assert lines(copied(env), 20) == lines(env, 20)
