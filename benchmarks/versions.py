"""This checkout's speed beside another version's, on the same commands, taking turns in one run.

    python -m benchmarks.versions OTHER_PYTHON [--tries 5]

OTHER_PYTHON is the python of a virtual environment that has the other version installed.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks import field

COMMANDS = {
    "light bots, 10 repetitions": "--game rpsls --bot light --jobs 1",
    "light bots, 100 repetitions": "--game rpsls --bot few --repetitions 100 --jobs 1",
    "light bots, --trusted": "--game rpsls --bot light --repetitions 50 --trusted",
    "house bots at Penney's game": "--game penney --repetitions 200 --jobs 1",
    "best of three": "--game rpsls --bot light --best-of 3 --repetitions 200 --jobs 1",
    "the default tournament": "",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("other")
    parser.add_argument("--tries", type=int, default=5)
    options = parser.parse_args()
    pythons = sys.executable, str(Path(options.other).absolute())
    with tempfile.TemporaryDirectory() as scratch:
        field.write(Path(scratch, "light"), 12)
        field.write(Path(scratch, "few"), 8)
        for number, (name, flags) in enumerate(COMMANDS.items()):
            seconds: tuple[list[float], list[float]] = [], []
            tables = set()
            for attempt in range(options.tries):
                for side in (0, 1) if attempt % 2 else (1, 0):
                    out, began = Path(scratch, f"{number}-{attempt}-{side}"), time.perf_counter()
                    line = [pythons[side], "-m", "arena", "run", *flags.split(), "--seed", "1", "--out", str(out)]
                    subprocess.run(line, check=True, capture_output=True, cwd=scratch)
                    seconds[side].append(time.perf_counter() - began)
                    tables.add((out / "matches.csv").read_bytes())
            ours, theirs = map(median, seconds)
            same = "the same matches" if len(tables) == 1 else "DIFFERENT matches"
            print(f"{name:30}{ours:6.2f} s against {theirs:6.2f} s: {ours / theirs:.2f} times, {same}", flush=True)


if __name__ == "__main__":
    main()
