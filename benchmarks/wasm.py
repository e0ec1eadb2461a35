"""The WebAssembly sandbox beside the native one, in one run: a round robin, start-up, and what its fuel is worth.

    python -m benchmarks.wasm [--bots 30] [--build]

With --build it also times a first build, in an empty cache. Memory is the peak sum of every process's resident size.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import timeit
from contextlib import suppress
from pathlib import Path
from random import Random
from types import SimpleNamespace
from typing import Any

import psutil

import arena
from arena.sandbox.wasm import building
from benchmarks import field

MOVE_TIME = 0.02
WORK = {
    "arithmetic": "sum(i * i % 7 for i in range(1000))",
    "counting": "max(Counter(zip(PAST, PAST[1:], PAST[2:])).items(), key=lambda pair: pair[1])",
    "matching": "[at for at in range(3, len(PAST)) if PAST[at - 3 : at] == PAST[-3:]]",
    "weights": "{key: 0.9 * value + view.rng.random() for key, value in SCORES.items()}",
    "searching": "[TEXT.rfind(TEXT[-size:], 0, -1) for size in range(1, 60)]",
}
GROWING = """
import random
from collections import Counter
PAST = random.Random(1).choices(["rock", "paper", "scissors"], k=500)
TEXT, SCORES = "".join(word[0] for word in PAST), dict.fromkeys(range(500), 0.0)
def move(view):
    for _ in range(int(10 * 1.05 ** view.round)):
        {}
    return "rock"
"""
"""Does 5% more work in each round, until it runs out of time."""


def command(*words: str, cache: str = "") -> tuple[float, int]:
    """Its seconds and megabytes."""
    environment = os.environ | ({"ARENA_CACHE": cache} if cache else {})
    quiet, began, peak = subprocess.DEVNULL, time.perf_counter(), 0
    with psutil.Popen([sys.executable, "-m", "arena", *words], stdout=quiet, stderr=quiet, env=environment) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(True))))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.25)
    assert not process.returncode
    return time.perf_counter() - began, peak >> 20


def fuel_worth(work: str, folder: Path) -> float:
    """The work that fits in a move in WebAssembly, divided by the work that fits natively."""
    (bot := folder / "growing.py").write_text(GROWING.format(work))
    with tempfile.TemporaryDirectory() as out:
        settings: dict[str, Any] = {"game": "rps", "repetitions": 1, "move_time": MOVE_TIME, "match_time": 100}
        results = arena.run(bots=[bot, "cycle"], sandbox="wasm", out=out, jobs=1, progress=False, **settings)
        last = int(results.faults["round"][0])
    exec(bot.read_text(), names := dict[str, Any]())
    view = SimpleNamespace(round=last, rng=Random())
    return min(timeit.repeat(lambda: names["move"](view), number=1, repeat=9)) / MOVE_TIME


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--bots", type=int, default=30)
    parser.add_argument("--build", action="store_true")
    options = parser.parse_args()
    building.component()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        print("work in a move, over native:", *(f"{name} {fuel_worth(w, folder):.2f};" for name, w in WORK.items()))
        bots = field.write(folder / "bots", options.bots)
        check = ["check", str(next(bots.iterdir())), "--rounds", "1", "--sandbox"]
        native, wasm = (min(command(*check, sandbox)[0] for _ in range(3)) for sandbox in ("native", "wasm"))
        print(f"a later start adds {wasm - native:.2f} s")
        if options.build:
            seconds, megabytes = command(*check, "wasm", cache=str(folder / "cache"))
            print(f"the first build adds {seconds - wasm:.0f} s, and takes {megabytes} MB")
        taken = {}
        for sandbox in ("native", "wasm"):
            words = ["run", "--game", "rpsls", "--seed", "1", "--bot", str(bots), "--out", str(folder / sandbox)]
            taken[sandbox], megabytes = command(*words, "--sandbox", sandbox)
            print(f"{options.bots} bots, {sandbox}: {taken[sandbox]:.1f} s, {megabytes} MB")
        same = (folder / "native/matches.csv").read_bytes() == (folder / "wasm/matches.csv").read_bytes()
        print(f"wasm takes {taken['wasm'] / taken['native']:.2f} times as long; the same matches: {same}")


if __name__ == "__main__":
    main()
