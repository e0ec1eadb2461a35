"""The size of the report on a 200-bot league, and the time to write it.

The league is really played, with few rounds by default. A small event of 1,000 rounds plays beside it, since
replays are the one part of the page that grows with a match's length.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import arena

TARGET_MEGABYTES = 15

BOT = """
def move(view):
    if {number} % 50 == 49 and view.round == 9 and view.score < -3:
        raise ValueError("lost heart")
    if not view.theirs or view.rng.random() < {number} / 250:
        return view.gestures[int(view.rng.random() ** (1 + {number} % 3) * 5)]
    seen = (view.theirs, view.mine)[{number} % 2][-1]
    return view.gestures[(view.gestures.index(seen) + {number} // 2) % 5]
"""
LEAGUE = """
[[event]]
name = "league"
game = "rpsls"
bots = ["class"]
rounds = {rounds}

[[event]]
name = "full-length"
game = "rpsls"
bots = ["class/student_00*.py", "class/student_049.py"]
"""


def play(home: Path, bots: int, rounds: int, repetitions: int) -> None:
    (home / "class").mkdir(parents=True, exist_ok=True)
    for number in range(bots):
        (home / "class" / f"student_{number:03}.py").write_text(BOT.format(number=number))
    (home / "league.toml").write_text(LEAGUE.format(rounds=rounds))
    arena.run(home / "league.toml", repetitions=repetitions, seed=1, out=home / "out", trusted=True, progress=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--repetitions", type=int, default=2)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="play in this folder, or reuse the league there")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home = options.keep or Path(scratch)
        play(home, 200, options.rounds, options.repetitions)
        started = time.perf_counter()
        subprocess.run([sys.executable, "-m", "arena", "report", home / "out"], check=True, stdout=subprocess.DEVNULL)
        seconds, megabytes = time.perf_counter() - started, (home / "out" / "report.html").stat().st_size / 1e6
    print(f"200 bots, {options.rounds} rounds, {options.repetitions} repetitions")
    print(f"{megabytes:.1f} MB (the target is under {TARGET_MEGABYTES}), written in {seconds:.1f} s")


if __name__ == "__main__":
    main()
