"""Bots of about ten lines, as a first-year student writes them, for the benchmarks to play."""

from itertools import cycle, islice
from pathlib import Path

from benchmarks.class_bots import CLASS

LIGHT = {
    "counter": """
seen = {{}}

def move(view):
    if not view.theirs:
        return view.rng.choice(view.gestures)
    last = view.theirs[-1]
    seen[last] = seen.get(last, 0) + {n}
    favourite = max(seen, key=seen.get)
    return view.counters(favourite)[-({n} % 2)]
""",
    "hunter": """
LAG = {n} % 3 + 1

def move(view):
    if view.round < LAG or view.rng.random() < {n} / 1000:
        return view.rng.choice(view.gestures)
    answers = view.counters(view.theirs[-LAG])
    if view.score < 0:
        return answers[0]
    return answers[-1]
""",
    "stayer": """
import random

def move(view):
    if view.round < {n} % 7 + 1:
        return random.choice(view.gestures)
    mine, theirs = view.mine[-1], view.theirs[-1]
    if view.payoff(mine, theirs) > 0 and view.round % {n}:
        return mine
    return random.choice(view.counters(theirs))
""",
    "chain": """
after = {{}}

def move(view):
    if view.round < 2 + {n} // 4:
        return view.rng.choice(view.gestures)
    before, last = view.theirs[-2:]
    after[before] = last
    guess = after.get(last, last)
    return view.rng.choice(view.counters(guess))
""",
}
"""A few lookups a move, which is the hardest case for the arena's share of the time."""

COUNTING = {
    "frequency": """
from collections import Counter

def move(view):
    if not view.theirs:
        return view.rng.choice(view.gestures)
    recent = Counter(view.theirs[-(10 + {n} % 7):])
    favourite, _ = recent.most_common(1)[0]
    return view.rng.choice(view.counters(favourite))
""",
    "markov": """
from collections import Counter, defaultdict
after = defaultdict(Counter)

def move(view):
    if view.round > 2:
        after[tuple(view.theirs[-3:-1])][view.theirs[-1]] += {n}
    if not (seen := after[tuple(view.theirs[-2:])]):
        return view.rng.choice(view.gestures)
    return view.rng.choice(view.counters(max(seen, key=seen.get)))
""",
    "weigher": """
weights = {{}}

def move(view):
    if view.theirs:
        for gesture in view.counters(view.theirs[-1]):
            weights[gesture] = weights.get(gesture, 0) + 1
    odds = [weights.get(gesture, 0) + {n} for gesture in view.gestures]
    return view.rng.choices(view.gestures, odds)[0]
""",
    "scorer": """
scores = {{}}

def move(view):
    if not view.theirs:
        return view.rng.choice(view.gestures)
    for gesture in view.gestures:
        earned = view.payoff(gesture, view.theirs[-1])
        scores[gesture] = (1 - 1 / {n}) * scores.get(gesture, 0) + earned
    return max(scores, key=scores.get)
""",
}
"""Frequency counts, a Markov chain and running scores, as in the tutorial and the house bots."""

CALLERS = {
    "replier": """
def choose(view):
    if not view.theirs or view.rng.random() < {n} / 100:
        return view.rng.choice(view.rules.calls)
    last = view.theirs[-1]
    return ("T" if last[1] == "H" else "H") + last[:2]
""",
    "keeper": """
def choose(view):
    if view.round % {n} and view.score >= 0:
        return view.mine[-1]
    return view.rng.choice(["HTT", "THH", "HHT", "TTH"])
""",
}
"""For blind Penney."""

FIELDS = {"light": LIGHT, "counting": COUNTING}

_LIGHT_STEPS = {
    "counter": "seen[last] = seen.get(last, 0) + {n}\nchoice = (max(seen, key=seen.get) + 1) % 3",
    "hunter": "choice = random.randrange(3) if random.random() < {n} / 1000 else (last + 1) % 3",
    "stayer": "choice = seen.get(0, 0) if random.random() < 1 / {n} else (last + 1) % 3\nseen[0] = choice",
    "chain": "seen[seen.get(-1, {n})] = seen[-1] = last\nchoice = (seen.get(last, last) + random.randrange(2)) % 3",
}
"""The light bots' ideas in numbers: `last` is the opponent's last throw, and `choice` is the answer."""
_FRAMES = {
    "kaggle": """
import random
seen = {{}}

def agent(observation, configuration):
    if observation.step == 0:
        return random.randrange(configuration.signs)
    last = observation.lastOpponentAction
    STEP
    return choice
""",
    "freecodecamp": """
import random

def player(prev_play, seen={{}}):
    if prev_play == "":
        return random.choice("RPS")
    last = "RPS".index(prev_play)
    STEP
    return "RPS"[choice]
""",
    "rpscontest": """
import random

if input == "":
    seen = {{}}
    output = random.choice("RPS")
else:
    last = "RPS".index(input)
    STEP
    output = "RPS"[choice]
""",
}
FORMATS = {
    "plain": LIGHT,
    "numpy": {kind: f"import numpy as np\n{text}" for kind, text in LIGHT.items()},
    **{
        name: {kind: frame.replace("STEP", step.replace("\n", "\n    ")) for kind, step in _LIGHT_STEPS.items()}
        for name, frame in _FRAMES.items()
    },
    "alone": {kind: f"open('log.txt', 'a').write('started')\n{text}" for kind, text in LIGHT.items()},
}
"""Light bots as they come. Those under "alone" write a file, and so need a process for each match."""
FORMATS["class"] = CLASS
FORMATS["mixed"] = {
    f"{name}-{kind}": FORMATS[name][kind] for name, kind in zip([*list(FORMATS)[:5]] * 2, cycle(LIGHT), strict=False)
}


def sources(size: int, field: str = "light") -> dict[str, str]:
    """Each bot's name and source; no two are the same."""
    fields = FIELDS | FORMATS | {"callers": CALLERS}
    kinds = islice(cycle(fields[field].items()), size)
    return {f"{kind}{n:05}": text.lstrip().format(n=n) for n, (kind, text) in enumerate(kinds, 2)}


def write(folder: Path, size: int, field: str = "light") -> Path:
    folder.mkdir()
    for name, source in sources(size, field).items():
        (folder / f"{name}.py").write_text(source)
    return folder
