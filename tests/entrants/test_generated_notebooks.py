"""A notebook's bot must make the same moves as the script of its cells, whatever those cells do to it."""

import json
import re
from pathlib import Path
from random import Random

import pytest

from arena.testing import play
from arena.tournament.planning import take_in_one

IMPORTS = "import bisect, collections, copy, functools, heapq, itertools, json, operator, random, statistics"
FAKE_VIEW = "class Fake:\n    gestures = ('rock', 'paper', 'scissors')\n    theirs = ['rock']\n    round = 1"

# For each kind of state: its set-up, a number that the bot takes from it, and cells that change it. `N` is a number.
STATE = {
    "list": ("weights = [1, 2, 3]", "sum(w * i for i, w in enumerate(weights))", [
        "weights.append(N)", "heapq.heappush(weights, -N)", "bisect.insort(weights, N)", "random.shuffle(weights)",
        "operator.setitem(weights, 1, N)", "list.append(weights, N)", "other = weights\nother += [N]",
        "box = {'w': weights}\nbox['w'][1] = N", "add = weights.append\nadd(N)",
        "[weights.append(N) for _ in range(2)]",
        "a, b = weights, None\na.reverse()", "for row in (weights,):\n    row[1] += N",
        "def bump(x):\n    x[1] += N\nlist(map(bump, [weights]))",
        "push = functools.partial(weights.insert, 0)\npush(N)",
        "def get():\n    return weights\nget().append(N)", "holder = []\nholder.append(weights)\nholder[0].append(N)",
        "(lambda x=weights: x.append(N))()", "class Setup:\n    weights.append(N)",
    ]),
    "array": ("import numpy as np\narray = np.arange(4.0)", "int(array @ [1, 2, 3, 5])", [
        "np.put(array, 1, N)", "np.add(array, N, out=array)", "np.copyto(array, array[::-1].copy())",
        "view_of = array[1:]\nview_of *= N", "array.reshape(2, 2).fill(N)", "np.random.shuffle(array)",
        "from numpy import place\nplace(array, array > 1, N)", "np.fill_diagonal(array.reshape(2, 2), N)",
    ]),
    "default dict": ("seen = collections.defaultdict(int)", "len(seen) + sum(seen.values())", [
        "print(seen[N])", "seen.update({N: 1})", "seen[N]", "dict.setdefault(seen, N, N)",
    ]),
    "object": ("class Brain:\n    bias = 1\n    def get(self):\n        self.bias += 1\nbrain = Brain()",
        "brain.bias", [
        "brain.get()", "setattr(brain, 'bias', N)", "vars(brain).update(bias=N)", "Brain.bias = N",
        "type(brain).bias = N",
    ]),
    "number": ("shift = 1", "shift", [
        "shift += N", "def tune():\n    global shift\n    shift = N\ntune()", "for shift in range(N):\n    pass",
        "globals()['shift'] = N", "(shift := N)", "exec('shift = N')",
    ]),
    "iterator": ("ticks = itertools.count()", "next(ticks)", [
        "next(ticks)", "print(list(itertools.islice(ticks, N)))",
    ]),
    "history": ("history = []", "len(history.append(0) or history)", ["history.clear()"]),
    "default argument": ("def tick(calls=[]):\n    calls.append(0)\n    return len(calls)", "tick()", ["tick()"]),
    "random": ("", "random.randrange(99)", [
        "random.seed(N)", "print(random.random())", "from random import seed as reseed\nreseed(N)",
    ]),
    "numpy's random": ("import numpy as np", "int(np.random.randint(99))", [
        "np.random.seed(N)", "noise = np.random.rand(N)", "from numpy.random import rand\nrand()",
    ]),
    "constant": ("ORDER = [2, 0, 1]", "ORDER[view.round % 3]", ["print(ORDER, len(ORDER))"]),
}  # fmt: skip
TRIALS = [
    "print(move(Fake))",
    "for _ in range(N):\n    move(Fake())",
    "def simulate(bot):\n    return [bot(Fake) for _ in range(N)]\nresults = simulate(move)",
    "tries = collections.Counter(map(move, [Fake] * N))",
    "def test_it():\n    assert move(Fake) in Fake.gestures\ntest_it()",
]
UNRELATED = ["notes = [N] * 3\nprint(statistics.mean(notes))", "print(json.dumps({'a': N}))", "'A remark'"]


def cells_of(seed):
    rng = Random(seed)
    kinds = [STATE[name] for name in rng.sample(sorted(STATE), rng.randint(1, 3))]
    number = " + ".join(reading for _, reading, _ in kinds)
    bot = f"def move(view):\n    return view.gestures[({number}) * 7 // (1 + view.round % 5) % 3]"
    changes = [rng.choice(rng.choice(kinds)[2]) for _ in range(rng.randint(1, 4))]
    before = rng.randint(0, len(changes))
    after = [*changes[before:], *rng.sample(TRIALS, rng.randint(0, 2)), rng.choice(UNRELATED)]
    rng.shuffle(after)
    cells = [IMPORTS, FAKE_VIEW, *(set_up for set_up, _, _ in kinds), *changes[:before], bot, *after]
    numbered = [re.sub(r"\bN\b", str(rng.randint(2, 9)), cell) for cell in cells]
    # A name that one cell makes is often used in the next.
    return [part for cell in numbered for part in re.split(r"\n(?=\w)", cell)]


def as_notebook(cells):
    Path("bot.ipynb").write_text(json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]}))
    return "bot.ipynb"


def moves(bot):
    return play(bot, ["rock"] * 10, game="rps").moves


@pytest.mark.parametrize("first", range(0, 240, 60))
def test_a_generated_notebook_plays_as_the_script_of_its_cells(first, write):
    for seed in range(first, first + 60):
        cells = cells_of(seed)
        script = "\n".join(cells)
        assert moves(as_notebook(cells)) == moves(write("bot.py", script)), script


@pytest.mark.parametrize("trial", [trial for trial in TRIALS if "simulate" not in trial])
def test_a_trial_of_a_bot_that_keeps_nothing_is_skipped(trial):
    bot = "BEATS = {'rock': 'paper'}\nK = 3\ndef move(view):\n    return BEATS.get(view.theirs[-1], 'rock' * (K > 0))"
    _, (notice,) = take_in_one(as_notebook([IMPORTS, FAKE_VIEW, bot, trial.replace("N", "9")]))
    assert notice.text == "skipped what it doesn't need in code cell 4"
