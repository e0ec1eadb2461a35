"""How long a student waits for the marks of the lessons' bot, and how often an estimate is within its range.

    python -m benchmarks.checking [--other PYTHON] [--tries 3]
    python -m benchmarks.checking --seeds 20 [--game rpsls] [--lesson 6]

PYTHON is that of a virtual environment with another version, which is timed on its own new assignment, in turn.
"""

import argparse
import os
import shutil
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import nullcontext
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from arena.grading.files import rubric_at
from arena.grading.grade_one_bot import assess
from arena.tournament.settings import Settings
from arena.tournament.settings_files import ASSIGNMENT, read_tournament
from benchmarks.lesson_bots import after_lesson
from benchmarks.speed import on_cores
from benchmarks.versions import seconds_of

COMMANDS = {
    "check": "check students/bot.py",
    "check, in WebAssembly": "check students/bot.py --sandbox wasm",
    "check, on one core": "check students/bot.py",
    "the autograder, on one core": "check students/bot.py --tournament teacher/assignment.toml --gradescope out.json",
}


def write_assignment(python: str, folder: Path, game: str, lesson: int) -> None:
    folder.mkdir()
    seconds_of(python, folder, "assignment", ".", "--game", game)
    (folder / "students/bot.py").write_text(after_lesson(lesson), encoding="utf-8")


def time_the_workbench(students: Path) -> dict[str, float]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(offline=True)
        began = time.perf_counter()
        page.goto((students / "workbench.html").as_uri(), wait_until="commit")
        page.wait_for_selector(".cm-content")
        seconds = {"workbench: the editor": time.perf_counter() - began}
        page.wait_for_selector("#status:text('Ready')")
        seconds["workbench: Python"] = time.perf_counter() - began
        page.set_input_files("#file", students / "bot.py")
        page.wait_for_selector(".cm-content:has-text('commonest')")
        began = time.perf_counter()
        page.click("#check")
        page.wait_for_selector("#lines button")
        seconds["workbench: the first line"] = time.perf_counter() - began
        page.wait_for_selector("#verdict:text('It earns about')")
        seconds["workbench: all the marks"] = time.perf_counter() - began
        browser.close()
    return seconds


def show_times(folders: dict[str, Path], tries: int) -> None:
    """`folders` has each Python's assignment, and this one's first."""
    seconds: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for _ in range(tries):
        for name, words in COMMANDS.items():
            for python, folder in folders.items():
                with on_cores(1) if "one core" in name else nullcontext():
                    seconds[name][python].append(seconds_of(python, folder, *words.split()))
        for name, taken in time_the_workbench(folders[sys.executable] / "students").items():
            seconds[name][sys.executable].append(taken)
    for name, by_python in seconds.items():
        ours, *others = map(median, by_python.values())
        print(f"{name:30}{ours:6.1f} s", *(f"against {theirs:.1f} s: {ours / theirs:.0%}" for theirs in others))


def show_estimates(students: Path, seeds: int) -> None:
    """Each estimate is set beside the marks from all the matches of another seed, as a real grade is."""
    file = read_tournament(students / ASSIGNMENT)
    rubric = rubric_at(file.rubric)
    bot = str(students / "bot.py")
    errors, margins = [], []
    for seed in range(seeds):
        quick = assess(bot, file, Settings(seed=str(seed)), rubric, as_an_estimate=True, house_bots=["random"])
        full = assess(bot, file, Settings(seed=f"grade {seed}"), rubric, house_bots=["random"])
        errors.append(abs(quick.score - full.score))
        margins.append(quick.margin)
    within = sum(error <= margin for error, margin in zip(errors, margins, strict=True))
    print(f"{within} of {seeds} within range. Largest error {max(errors):.2f}, median range {median(margins):.1f}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--other", type=os.path.abspath)
    parser.add_argument("--tries", type=int, default=3)
    parser.add_argument("--seeds", type=int)
    parser.add_argument("--game", default="rpsls")
    parser.add_argument("--lesson", type=int, default=6)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folders = {sys.executable: Path(scratch, "ours")}
        if options.other:
            folders[options.other] = Path(scratch, "theirs")
        for python, folder in folders.items():
            write_assignment(python, folder, options.game, options.lesson)
        if options.seeds:
            show_estimates(folders[sys.executable] / "students", options.seeds)
        else:
            show_times(folders, options.tries)


if __name__ == "__main__":
    main()
