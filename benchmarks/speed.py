"""The arena's speed beside a bare loop's and the installed peers', on the same bots, in one run.

    python -m benchmarks.speed [--field light|counting] [--millions 10] [--tries 3] [--repetitions 10 100]

The arena is timed as a whole command, from start-up to its last table. It needs Linux, to hold a command to one core.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from itertools import combinations, count
from pathlib import Path
from random import Random
from statistics import median
from types import CodeType
from typing import Any

from arena import HandView
from arena.games.hand.classic import cyclic
from benchmarks import field

ROUNDS = 1000
GAME = cyclic(5)

Move = Callable[[HandView], str]


def fresh(code: CodeType) -> tuple[Move, HandView]:
    exec(code, namespace := dict[str, Any]())
    return namespace["move"], HandView(GAME, ROUNDS, Random())


def bare_match(code_a: CodeType, code_b: CodeType) -> int:
    """Only calls the two bots and updates their views: nothing is checked, timed or kept."""
    (move_a, a), (move_b, b), payoffs = fresh(code_a), fresh(code_b), GAME.payoffs
    for now in range(ROUNDS):
        a.round = b.round = now
        thrown_a, thrown_b = move_a(a), move_b(b)
        a.mine.append(thrown_a)
        a.theirs.append(thrown_b)
        b.mine.append(thrown_b)
        b.theirs.append(thrown_a)
        outcome = payoffs[thrown_a][thrown_b]
        a.score += outcome
        b.score -= outcome
    return ROUNDS


def numbered(code: CodeType, gestures: tuple[str, ...]) -> Callable[[int | None], int]:
    """A bot as a peer calls it: told the opponent's last number, and giving its own."""
    move, view = fresh(code)
    thrown = ""

    def step(theirs: int | None) -> int:
        nonlocal thrown
        if theirs is not None:
            view.mine.append(thrown)
            view.theirs.append(gestures[theirs])
            view.score += view.payoff(thrown, gestures[theirs])
            view.round += 1
        return gestures.index(thrown := move(view))

    return step


def kaggle_match(*codes: CodeType) -> int:
    from kaggle_environments import make

    def agent(code: CodeType) -> Callable[[Any, Any], int]:
        step = numbered(code, ("rock", "paper", "scissors", "spock", "lizard"))
        return lambda observation, configuration: step(observation.get("lastOpponentAction"))

    steps = make("rps", {"episodeSteps": ROUNDS + 1, "signs": 5}).run([agent(code) for code in codes])
    assert [player.status for player in steps[-1]] == ["DONE", "DONE"]
    return len(steps) - 1


def openspiel_match(*codes: CodeType) -> int:
    import pyspiel

    stage = pyspiel.create_matrix_game(GAME.matrix, [[-payoff for payoff in row] for row in GAME.matrix])
    state = pyspiel.create_repeated_game(stage, {"num_repetitions": ROUNDS}).new_initial_state()
    (step_a, step_b), a, b = (numbered(code, GAME.gestures) for code in codes), None, None
    while not state.is_terminal():
        a, b = step_a(b), step_b(a)
        state.apply_actions([a, b])
    return ROUNDS


def loop(match: Callable[[CodeType, CodeType], int], kind: str, size: int, repetitions: int) -> float:
    """Rounds a second, with imports and compiling left out."""
    codes = [compile(source, name, "exec") for name, source in field.sources(size, kind).items()]
    match(*codes[:2])
    began = time.perf_counter()
    rounds = sum(match(a, b) for a, b in combinations(codes, 2) for _ in range(repetitions))
    return rounds / (time.perf_counter() - began)


def command(kind: str, size: int, repetitions: int, *flags: str) -> float:
    """Rounds a second."""
    with tempfile.TemporaryDirectory() as scratch:
        bots, out = field.write(Path(scratch, "field"), size, kind), Path(scratch, "out")
        line = [sys.executable, "-m", "arena", "run", "--game", "rpsls", "--bot", str(bots), "--out", str(out)]
        began = time.perf_counter()
        subprocess.run([*line, "--repetitions", str(repetitions), *flags], check=True, capture_output=True)
        seconds = time.perf_counter() - began
        assert len((out / "faults.csv").read_text().splitlines()) == 1
    return rounds_in(size, repetitions) / seconds


def rounds_in(size: int, repetitions: int) -> int:
    return size * (size - 1) // 2 * repetitions * ROUNDS


@contextmanager
def on_cores(number: int) -> Iterator[None]:
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(before)[:number])
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def help_seconds() -> float:
    began = time.perf_counter()
    subprocess.run([sys.executable, "-m", "arena", "--help"], check=True, capture_output=True)
    return time.perf_counter() - began


def measure(kind: str, repetitions: int, millions: float, tries: int) -> float:
    """Print each way's median over tries that take turns, and give the sandbox's speed on one core."""
    size = next(size for size in count(4, 4) if rounds_in(size, repetitions) >= millions * 1e6)
    ways = {
        "bare loop": (1, partial(loop, bare_match, kind, size, repetitions)),
        "sandbox, one core": (1, partial(command, kind, size, repetitions, "--jobs", "1")),
        "--trusted, one core": (1, partial(command, kind, size, repetitions, "--trusted")),
        "sandbox, two cores": (2, partial(command, kind, size, repetitions, "--jobs", "2")),
    }
    speeds: dict[str, list[float]] = {name: [] for name in ways}
    for _ in range(tries):
        for name, (cores, way) in ways.items():
            with on_cores(cores):
                speeds[name].append(way())
    print(f"{repetitions} repetitions, {size} {kind} bots, {rounds_in(size, repetitions):,} rounds")
    bare, one, _, two = map(median, speeds.values())
    for name, own in speeds.items():
        spread = f"{min(own):,.0f} to {max(own):,.0f}"
        print(f"  {name:22}{median(own):10,.0f} rounds/s  {median(own) / bare:4.0%} of the bare loop  ({spread})")
    print(f"  two cores are {two / one:.2f} times one", flush=True)
    return one


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--millions", type=float, default=10, help="the least number of rounds in a run")
    parser.add_argument("--field", choices=field.FIELDS, default="light")
    parser.add_argument("--tries", type=int, default=3)
    parser.add_argument("--repetitions", type=int, nargs="+", default=[10, 100], help="peers are set against the first")
    options = parser.parse_args()
    ours, *_ = (measure(options.field, each, options.millions, options.tries) for each in options.repetitions)
    for name, module, match, repetitions in (
        ("kaggle-environments", "kaggle_environments", kaggle_match, 1),
        ("OpenSpiel", "pyspiel", openspiel_match, 50),
    ):
        if not find_spec(module):
            print(f"{name} is not installed")
            continue
        with on_cores(1):
            speed = loop(match, options.field, 4, repetitions)
        print(f"{name}: {speed:,.0f} rounds/s; the sandbox on one core is {ours / speed:.3g} times that")
    print(f"arena --help: {median(help_seconds() for _ in range(9)):.2f} s")


if __name__ == "__main__":
    main()
