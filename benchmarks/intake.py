"""Time the intake and entry check of a 200-student zip in each platform's layout, a tenth of it broken."""

import argparse
import json
import resource
import tempfile
import time
import zipfile
from collections.abc import Callable
from pathlib import Path

import joblib

from arena.records import Tournament
from arena.tournament.entry_check import admit
from arena.tournament.placing import check_entries
from arena.tournament.planning import propose
from arena.tournament.settings import Settings, validated
from arena.tournament.settings_files import read_tournament
from arena.tournament.workers import Workers

STUDENTS = 200
TARGET_SECONDS = 60

Files = dict[str, str]

NATIVE = "def move(view):\n    return view.gestures[view.round % 3]\n"
WORKING: tuple[Files, ...] = (
    {"bot.py": NATIVE},
    {"bot.py": "def agent(obs, conf):\n    return obs.step % conf.signs\n"},
    {"RPS.py": "def player(prev_play, seen=[]):\n    return prev_play or 'R'\n"},
    {"bot.py": "output = input or 'P'\n"},
    {"rps.py": "class Steady:\n    def move(self):\n        return 'rock'\n"},
    {"team.py": "def move(my_history, their_history):\n    return their_history[-1:] or 's'\n"},
    {"bot.py": "import helpers\n" + NATIVE, "helpers.py": "DEPTH = 2\n"},
    {"bot.py": "import numpy as np\ndef move(view):\n    return np.random.choice(view.gestures)\n"},
    {"bot.ipynb": json.dumps({"cells": [{"cell_type": "code", "source": "%matplotlib inline\n" + NATIVE}]})},
)
BROKEN: tuple[Files, ...] = (
    {"bot.py": "def move(view)\n    return 'rock'\n"},
    {"bot.py": "print 'hello'\n" + NATIVE},
    {"bot.py": "import no_such_library\n" + NATIVE},
    {"bot.py": "name = input('Name? ')\n" + NATIVE},
    {"bot.py": "raise SystemExit\n" + NATIVE},
    {"bot.py": "rate = 1 / 0\n" + NATIVE},
    {"bot.py": ""},
    {"bot.ipynb": "{"},
    {"essay.pdf": "%PDF-1.7"},
)
ENDLESS: Files = {"bot.py": "while True:\n    pass\n" + NATIVE}

# From a student's number and a file's name to its path in the zip.
LAYOUTS: dict[str, Callable[[int, str], str]] = {
    "Canvas": lambda n, file: f"student{n}_{'LATE_' * (n % 7 == 0)}{1000 + n}_{5000 + n}_{file}",
    "Moodle": lambda n, file: f"student{n}_{1000 + n}_assignsubmission_file/{file}",
    "Gradescope": lambda n, file: f"export/submission_{1000 + n}/{file}",
    "folders": lambda n, file: f"student{n}/{file}",
}


def is_broken(student: int) -> bool:
    return student % 10 == 0


def submission(student: int) -> Files:
    if not is_broken(student):
        return WORKING[student % len(WORKING)]
    return ENDLESS if student % 100 == 0 else BROKEN[student // 10 % len(BROKEN)]


def write_class(path: Path, layout: str) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for student in range(STUDENTS):
            for file, text in submission(student).items():
                archive.writestr(LAYOUTS[layout](student, file), text)
        if layout == "Gradescope":
            entry = "submission_{0}:\n  :submitters:\n  - :name: student{1}\n    :sid: '{0}'\n"
            metadata = "".join(entry.format(1000 + student, student) for student in range(STUDENTS))
            archive.writestr("export/submission_metadata.yml", metadata)


def take_in(path: Path, jobs: int) -> Tournament:
    proposal = propose(read_tournament(None), validated(Settings, {"game": "rps", "bots": [path]}), trusted=False)
    with Workers(jobs) as workers:
        return admit(proposal, check_entries(proposal, workers, progress=False))


def write_large_sources(folder: Path) -> None:
    """200 files of 200 KB: half hold a table of numbers, and half are all code."""
    folder.mkdir(exist_ok=True)
    for n in range(STUDENTS):
        table = f"TABLE = {[(n + i * i) % 7 for i in range(66_000)]}\n"
        code = "".join(f"def rule{i}(a, b):\n    return a[{i}] + {n} if b else None\n" for i in range(3_700))
        (folder / f"student{n}.py").write_text((table if n % 2 else code) + NATIVE)


def large_sources(jobs: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_large_sources(Path(folder))
        start = time.perf_counter()
        assert len(take_in(Path(folder), jobs).entrants) == STUDENTS
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    print(f"200 KB each {STUDENTS} entered, {time.perf_counter() - start:.0f} s, {peak} MB at most (target 500)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=joblib.cpu_count())
    parser.add_argument("--layout", choices=LAYOUTS, action="append")
    parser.add_argument("--large", action="store_true", help="measure memory on large sources instead")
    options = parser.parse_args()
    if options.large:
        large_sources(options.jobs)
        return
    broken = {f"student{n}" for n in range(STUDENTS) if is_broken(n)}
    working = {f"student{n}" for n in range(STUDENTS)} - broken
    for layout in options.layout or LAYOUTS:
        with tempfile.TemporaryDirectory() as folder:
            write_class(path := Path(folder, "class.zip"), layout)
            start = time.perf_counter()
            tournament = take_in(path, options.jobs)
            seconds = time.perf_counter() - start
        assert sorted(entrant.name for entrant in tournament.entrants) == sorted(working)
        assert sorted(rejection.name for rejection in tournament.rejections) == sorted(broken)
        print(f"{layout:<11} {len(working)} entered, {len(broken)} rejected, {seconds:.1f} s (target {TARGET_SECONDS})")


if __name__ == "__main__":
    main()
