"""Bots of about ten lines, as a first-year student writes them, for the benchmarks to play."""

from itertools import cycle, islice
from pathlib import Path

KINDS = {
    "counter": """
seen = {{}}

def move(view):
    if not view.theirs:
        return view.rng.choice(view.gestures)
    last = view.theirs[-1]
    seen[last] = seen.get(last, 0) + {n}
    favourite = max(seen, key=seen.get)
    return view.counters(favourite)[{n} % 2]
""",
    "hunter": """
LAG = {n} % 3 + 1

def move(view):
    if view.round < LAG or view.rng.random() < {n} / 1000:
        return view.rng.choice(view.gestures)
    answers = view.counters(view.theirs[-LAG])
    if view.score < 0:
        return answers[0]
    return answers[1]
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


def sources(size: int) -> dict[str, str]:
    """Each bot's name and source; no two are the same."""
    kinds = islice(cycle(KINDS.items()), size)
    return {f"{kind}{n:05}": text.lstrip().format(n=n) for n, (kind, text) in enumerate(kinds, 2)}


def write(folder: Path, size: int) -> Path:
    folder.mkdir()
    for name, source in sources(size).items():
        (folder / f"{name}.py").write_text(source)
    return folder
