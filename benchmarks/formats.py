"""Whole commands on ten light bots of each kind that students send, on one core, taking turns in one run.

    python -m benchmarks.formats [--other OTHER_PYTHON] [--tries 5] [--fields plain numpy ...]

OTHER_PYTHON is the python of a virtual environment that has another version installed, to be timed as well.
"""

import argparse
import compileall
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

import arena
from benchmarks import field
from benchmarks.speed import on_cores, rounds_in

BOTS, REPETITIONS = 10, 10


def play(python: str, bots: Path) -> tuple[float, bytes]:
    """The command's seconds, and its matches."""
    with tempfile.TemporaryDirectory() as out:
        flags = f"--game rps --repetitions {REPETITIONS} --jobs 1 --seed 1".split()
        line, began = [python, "-m", "arena", "run", *flags, "--bot", str(bots), "--out", out], time.perf_counter()
        subprocess.run(line, check=True, capture_output=True, cwd=out)
        seconds = time.perf_counter() - began
        assert len(Path(out, "faults.csv").read_text().splitlines()) == 1
        return seconds, Path(out, "matches.csv").read_bytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--other")
    parser.add_argument("--tries", type=int, default=5)
    parser.add_argument("--fields", nargs="+", choices=field.FORMATS, default=list(field.FORMATS))
    options = parser.parse_args()
    pythons = [sys.executable, *([str(Path(options.other).absolute())] if options.other else [])]
    compileall.compile_dir(Path(arena.__file__).parent, quiet=1)  # as installing it does
    names = list(dict.fromkeys(["plain", *options.fields]))
    seconds, tables = defaultdict[tuple[str, str], list[float]](list), defaultdict[str, set[bytes]](set)
    with tempfile.TemporaryDirectory() as scratch, on_cores(1):
        folders = {name: field.write(Path(scratch, name), BOTS, name) for name in names}
        for attempt in range(options.tries):
            for name, bots in folders.items():
                for python in pythons[:: 1 if attempt % 2 else -1]:
                    taken, matches = play(python, bots)
                    seconds[name, python].append(taken)
                    tables[name].add(matches)
    plain = median(seconds["plain", sys.executable])
    for name in names:
        ours, *others = (median(seconds[name, python]) for python in pythons)
        line = f"{name:14}{ours:6.2f} s {rounds_in(BOTS, REPETITIONS) / ours:9,.0f} rounds/s {ours / plain:.2f} x plain"
        for theirs in others:
            line += f"; {theirs / ours:.2f} times as fast as the other ({theirs:.2f} s)"
        print(line, "" if len(tables[name]) == 1 else "DIFFERENT matches")


if __name__ == "__main__":
    main()
