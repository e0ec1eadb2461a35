"""What each kind of bot earns by the rubric `puzzles`, and how much that depends on the seed.

    python -m benchmarks.puzzles [--game rpsls] [--seeds 20] [--jobs 2] [--only NAME ...] [FILE ...]

GAME is anything that `arena assignment` takes. Each FILE is graded beside the usual bots, with no sandbox.
"""

import argparse
import re
import tempfile
import warnings
from dataclasses import replace
from pathlib import Path

import pandas as pd

from arena.assignments.teachers_files import write_first_version
from arena.entrants import starter
from arena.grading import grading_matches, mark_lines
from arena.grading.rubric import NAMED_RUBRICS
from arena.grading.scores import read_scores
from arena.records import Confinement, Entrant, Origin, Tournament
from arena.tournament.bot_check import events_only
from arena.tournament.planning import find_one_bot
from arena.tournament.settings import Settings
from arena.tournament.settings_files import read_tournament
from arena.tournament.workers import Workers
from benchmarks.lesson_bots import after_lesson

ROOT = Path(__file__).parent.parent
RUBRIC = NAMED_RUBRICS["puzzles"]
TUTORIALS_IDEA = """
after = defaultdict(Counter)

def tutorial(view):
    if view.round >= 2:
        after[view.mine[-2], view.theirs[-2]][view.theirs[-1]] += 1
    seen = after[view.mine[-1], view.theirs[-1]]
    return seen.most_common(1)[0][0] if seen else view.theirs[-1]
"""


def sources(tournament: Tournament) -> dict[str, str]:
    """The starter, every bot that the docs print, the best that can be pasted together from those, and the lessons."""
    game = tournament.events[0].rules.game
    found = {"starter": starter.bot_for([game], "bot.py")}
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*/*.md"))):
        blocks = re.findall(r"(?s)```python\n(# \w+\.py\n.*?)```", page.read_text(encoding="utf-8"))
        bots = [block for block in blocks if f"def {game.function}(" in block]
        found |= {f"docs-{page.stem}-{number}": text for number, text in enumerate(bots, 1)}
    joined = after_lesson(0).replace("    return found", '    found["tutorial"] = tutorial(view)\n    return found')
    found["docs-joined"] = f"from collections import Counter, defaultdict\n{TUTORIALS_IDEA}\n{joined}"
    return found | {f"lesson-{number}": after_lesson(number) for number in range(1, 7)}


def bots(tournament: Tournament, files: list[str], folder: Path) -> list[Entrant]:
    """House bots are entered as if they were students'."""
    specs = {rung.bot: rung.bot for rung in tournament.events[0].rules.game.ladder}
    for name, text in sources(tournament).items():
        specs[name] = str(folder / f"{name}.py")
        Path(specs[name]).write_text(text, encoding="utf-8")
    specs |= {Path(file).stem: file for file in files}
    found = {name: find_one_bot(spec) for name, spec in specs.items()}
    return [Entrant(name, bot.program, Origin(name)) for name, bot in found.items() if isinstance(bot, Entrant)]


def grades(tournament: Tournament, entrants: list[Entrant], workers: Workers) -> dict[str, float]:
    event = replace(tournament.events[0], field=tuple(bot.name for bot in entrants))
    planned = grading_matches.plan(replace(tournament, events=(event,)), entrants, RUBRIC)
    with tempfile.TemporaryDirectory() as folder:
        matches, _ = grading_matches.play(planned, Path(folder), workers)
        scores = read_scores(matches, RUBRIC)
    return {bot.name: mark_lines.total_of(mark_lines.for_playing(RUBRIC, scores, bot.name, {})) for bot in entrants}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*")
    parser.add_argument("--game", default="rpsls")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--only", nargs="+")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as scratch, Workers(options.jobs) as workers:
        folder = Path(scratch)
        write_first_version(folder, options.game, "benchmark")
        tournament = events_only(read_tournament(folder / "assignment.toml"), Settings(), Confinement())
        # These bots play the same without the sandbox, and sooner.
        tournament = replace(tournament, limits=replace(tournament.limits, trusted=True))
        entrants = [bot for bot in bots(tournament, options.files, folder) if bot.name in (options.only or [bot.name])]
        rows = [grades(replace(tournament, seed=str(seed)), entrants, workers) for seed in range(options.seeds)]
    table = pd.DataFrame(rows)
    print(pd.DataFrame({"mean": table.mean(), "lowest": table.min(), "highest": table.max()}).round(1).to_string())


if __name__ == "__main__":
    main()
