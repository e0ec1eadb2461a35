"""This checkout's speed beside another version's, on the same commands, taking turns in one run.

    python -m benchmarks.versions OTHER_PYTHON [--tries 5] [--commands light class ...]

OTHER_PYTHON is the python of a virtual environment that has the other version installed.
"""

import argparse
import compileall
import subprocess
import sys
import tempfile
import time
from contextlib import nullcontext
from pathlib import Path
from statistics import median

import arena
from benchmarks import field
from benchmarks.intake import write_large_sources
from benchmarks.speed import on_cores

COMMANDS = {
    "light": "--game rpsls --bot light24 --jobs 1",
    "class": "--game rps --bot class12 --jobs 1",
    "wasm": "--game rpsls --bot light30 --sandbox wasm",
    "tiny": "--game rpsls --bot light2 --rounds 5",
    "best-of": "--game rpsls --bot light24 --best-of 3 --jobs 1",
    "long-best-of": "--game rpsls --bot light12 --best-of 3 --repetitions 200 --jobs 1",
    "blind": "--game penney --blind --bot callers24 --jobs 1",
    "blind-house": "--game penney --blind --repetitions 200 --jobs 1",
    "slow": "--game rpsls --bot champion --bot ensemble --bot markov --bot light2",
    "trusted": "--game rpsls --bot light12 --repetitions 50 --trusted",
    "default": "",
    "grades": "--game rps --bot class12 --repetitions 1",
    "large": "--game rps --bot large --schedule swiss --stages 1 --rounds 5 --repetitions 1",
}
"""A folder's name is a kind of bot in `field` and how many there are. "large" is 200 sources of 200 KB.

For "grades", it is the first grading of that run that is timed.
"""
_FIELDS = ("light", 2), ("light", 12), ("light", 24), ("light", 30), ("class", 12), ("callers", 24)


def seconds_of(python: str, scratch: Path, *words: str) -> float:
    began = time.perf_counter()
    subprocess.run([python, "-m", "arena", *words], check=True, capture_output=True, cwd=scratch)
    return time.perf_counter() - began


def measure(python: str, name: str, out: Path) -> tuple[float, bytes]:
    """The command's seconds, and the matches or grades that it wrote."""
    flags, scratch = COMMANDS[name], out.parent
    with on_cores(1) if "--jobs 1" in flags else nullcontext():
        seconds = seconds_of(python, scratch, "run", *flags.split(), "--seed", "1", "--out", str(out))
    assert len((out / "faults.csv").read_text().splitlines()) == 1
    if name != "grades":
        return seconds, (out / "matches.csv").read_bytes()
    book, filled = out / "book.csv", out / "filled.csv"
    book.write_text("\n".join(["Username", *field.sources(12, "class")]))
    files = "--gradebook", str(book), "--out", str(filled)
    seconds = seconds_of(python, scratch, "grades", str(out), "--column", "Grade", *files)
    return seconds, filled.read_bytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("other")
    parser.add_argument("--tries", type=int, default=5)
    parser.add_argument("--commands", nargs="+", choices=COMMANDS, default=list(COMMANDS))
    options = parser.parse_args()
    pythons = sys.executable, str(Path(options.other).absolute())
    compileall.compile_dir(Path(arena.__file__).parent, quiet=1)  # as installing it does
    with tempfile.TemporaryDirectory() as scratch:
        for kind, size in _FIELDS:
            field.write(Path(scratch, f"{kind}{size}"), size, kind)
        write_large_sources(Path(scratch, "large"))
        for name in options.commands:
            seconds: tuple[list[float], list[float]] = [], []
            tables = set()
            for attempt in range(options.tries):
                for side in (0, 1) if attempt % 2 else (1, 0):
                    taken, table = measure(pythons[side], name, Path(scratch, f"{name}-{attempt}-{side}"))
                    seconds[side].append(taken)
                    tables.add(table)
            ours, theirs = map(median, seconds)
            same = "the same results" if len(tables) == 1 else "DIFFERENT results"
            print(
                f"{name:14}{ours:6.2f} s against {theirs:6.2f} s: {theirs / ours:.2f} times as fast, {same}", flush=True
            )


if __name__ == "__main__":
    main()
