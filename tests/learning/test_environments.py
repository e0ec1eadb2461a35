import os
import subprocess
import sys
from collections import defaultdict
from itertools import pairwise
from random import Random

import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test, parallel_seed_test
from traces import HANG_SECONDS

import arena
from arena import InputError
from arena.testing import play

GAMES = [
    {"game": "rpsls"},
    {"game": "rps", "noise": 0.2, "window": 3},
    {"game": "rps", "payoffs": [[0, -1, 5], [1, 0, -2], [-5, 2, 0]]},
    {"game": "rps7", "best_of": 5},
    {"game": "penney", "window": 2, "length": 2},
    {"game": "penney", "blind": True},
    {"game": "penney", "heads": [0.2, 0.8], "hints": False},
    {"game": "humble-nishiyama", "scoring": "cards"},
]
every_game = pytest.mark.parametrize("settings", GAMES, ids=str)


def episode(env, policy, **reset):
    """The observations before each step, and the rewards."""
    (observation, _), seen, rewards, over = env.reset(**reset), [], [], False
    while not over:
        seen.append(observation.tolist())
        observation, reward, terminated, truncated, _ = env.step(policy(observation))
        rewards.append(reward)
        over = terminated or truncated
    return seen, rewards


@every_game
def test_both_libraries_own_checks_pass(settings):
    settings = ({} if "best_of" in settings else {"rounds": 20}) | settings
    with arena.env(against=["random", "frequency"], **settings) as env:
        check_env(env, skip_render_check=True)
    parallel_api_test(arena.parallel_env(**settings), num_cycles=100)
    parallel_seed_test(lambda: arena.parallel_env(**settings))


def test_an_observation_is_the_latest_rounds_first_and_the_reward_is_the_payoff():
    env = arena.env("rps", ["copycat"], window=2, rounds=4, payoffs=[[0, -1, 5], [1, 0, -2], [-5, 2, 0]])
    script = iter([0, 1, 2, 0])
    seen, rewards = episode(env, lambda _: next(script))
    assert (env.moves, seen[0], seen[3], rewards[1:]) == (
        ("rock", "paper", "scissors"),
        [3] * 4,
        [2, 1, 1, 0],
        [1, 2, 5],
    )
    with pytest.raises(ResetNeeded):
        env.step(0)


def test_a_tabular_learner_becomes_a_bot_that_beats_its_opponents_in_the_sandbox(run):
    env, rng = arena.env("rpsls", ["beat-last", "win-stay"], window=2, seed=1), Random(0)
    values = defaultdict(lambda: np.zeros(5))
    for _ in range(60):
        (observation, _), over = env.reset(), False
        while not over:
            row = values[tuple(observation)]
            action = rng.randrange(5) if rng.random() < 0.3 else row.argmax()
            observation, reward, over, _, _ = env.step(action)
            row[action] += 0.05 * (reward - row[action])
    agent = env.as_bot(lambda observation: values[tuple(observation)].argmax())
    assert run(agent, "beat-last", "win-stay", gauntlet="agent").gauntlet["mean_score"].min() > 800


@pytest.mark.parametrize("settings", [GAMES[1], GAMES[4], GAMES[5], GAMES[6], GAMES[7]], ids=str)
def test_a_bot_sees_what_its_policy_saw_in_training(settings):
    """The bot is shown, through a view, the rounds that the environment's referee recorded."""
    env, seen = arena.env(against=["random"], rounds=30, seed=2, **settings), []
    trained_on = []
    (observation, _), referee = env.reset(), env._episode.referee
    for number in range(30):
        trained_on.append(observation.tolist())
        observation, *_ = env.step(number % len(env.moves))
    game, bot = env._rules.game, env.as_bot(lambda observation: seen.append(observation.tolist()) or 0)
    rounds, view = game.unpack(referee.completed()[0].moves), game.view(30, Random(0))
    for last, now, shown in zip([None, *rounds], rounds, trained_on, strict=False):
        second = not game.simultaneous and shown[-1] < len(env.moves)
        game.update_view(view, last, now.b if second else None)
        getattr(bot, game.function)(view)
    assert seen == trained_on
    assert all(env.observation_space.contains(np.array(each)) for each in seen)


def test_repeating_the_opponents_call_means_the_next_call_in_training_and_as_a_bot():
    env = arena.env("penney", ["random"], rounds=10)
    seen, _ = episode(env, lambda observation: observation[-1] % 8, seed=1)
    replies = [(now[-1], after[0]) for now, after in pairwise(seen) if now[-1] < 8]
    assert len(replies) >= 4
    assert all(made == (faced + 1) % 8 for faced, made in replies)
    assert play(env.as_bot(lambda observation: observation[-1]), [env.moves[2]], game="penney").moves == [env.moves[3]]


def test_a_strangers_file_is_sandboxed_and_starts_afresh_and_its_fault_cuts_the_episode_short(write, tmp_path):
    secret = tmp_path / write("secret.txt", "private")
    source = f"""
        calls = 0
        def move(view):
            global calls
            calls += 1
            return ["rock", "paper"][calls - 1] if calls < 3 else open({str(secret)!r}).read()
    """
    with arena.env("rps", [write("class/spy.py", source)], rounds=5) as env:
        for _ in range(2):
            with pytest.warns(UserWarning, match="spy forfeited an episode: spy.py, line 5: PermissionError"):
                assert episode(env, lambda _: 1)[1] == [1, 0, 0]


def test_opponents_are_drawn_for_each_episode_and_a_seed_repeats_it():
    env = arena.env("rps", ["house", "roshambo-rotatebot"], without=["champion", "[eh]*"], rounds=10)
    assert {"markov", "roshambo-rotatebot"} <= set(env.opponents)
    assert not {"champion", "ensemble", "historian", "penney-optimal"} & set(env.opponents)
    assert len({env.reset(seed=seed)[1]["opponent"] for seed in range(8)}) > 3
    for name in ("random", "roshambo-rotatebot"):
        first, again = (episode(env, lambda _: 0, seed=5, options={"opponent": name}) for _ in range(2))
        assert first == again
    env.close()


def test_in_self_play_the_rewards_cancel_and_a_penney_round_takes_two_steps():
    env = arena.parallel_env("penney", rounds=6)
    (observations, infos), steps = env.reset(seed=0), 0
    while env.agents:
        assert sorted((info["to_move"], observations[agent][-1] < 9) for agent, info in infos.items()) == [
            (False, False),
            (True, True),
        ]
        observations, rewards, _, _, infos = env.step({"player_0": 0, "player_1": 7})
        steps += 1
        assert sorted(rewards.values()) == ([0, 0] if steps % 2 else [-1, 1])
    assert steps == 12


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ({"window": 0}, "window should be"),
        ({"round": 5}, 'did you mean "rounds"'),
        ({"against": ["penney-optimal"]}, "none of the opponents can play rpsls; penney-optimal: no move"),
    ],
)
def test_a_mistaken_environment_is_refused(mistake, cause):
    with pytest.raises(InputError, match=cause):
        arena.env(**mistake)


@pytest.mark.parametrize("action", [5, -1, 1.5, "rock", None])
def test_a_mistaken_action_is_refused(action):
    (env := arena.env(against=["cycle"])).reset()
    with pytest.raises(InputError, match="an action is a whole number from 0 to 4"):
        env.step(action)


def test_an_environment_left_open_leaves_nothing_behind(write, tmp_path):
    (tmp_path / "tmp").mkdir()
    write("rock.py", "def move(view):\n    return 'rock'")
    script = "import arena; env = arena.env(against=['rock.py']); env.reset(); print(env.step(1)[1])"
    environment = os.environ | {"TMPDIR": str(tmp_path / "tmp")}
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, env=environment, timeout=HANG_SECONDS
    )
    assert (done.stdout, done.stderr, list((tmp_path / "tmp").iterdir())) == ("1.0\n", "", [])
