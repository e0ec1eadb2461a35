"""What each kind of bot earns in a new assignment, and how much that depends on the seed and on the challenges drawn.

    python -m benchmarks.assignment [--game rpsls] [--rubric NAME] [--seeds 20] [--only NAME ...] [FILE ...]
    python -m benchmarks.assignment [--game rpsls] --drawn 200

GAME is anything that `arena assignment` takes. Each FILE is graded beside the usual bots, with no sandbox. The bot
`written-for-it` knows this assignment's challenges, and each `other-` knows another's. With --drawn, only the
challenges are played, of that many assignments.
"""

import argparse
import re
import tempfile
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random

import pandas as pd

from arena.assignments.new_rubric import RUBRIC, new_rubric
from arena.assignments.teachers_files import write_first_version
from arena.challenges import PATHS
from arena.challenges.drawing import draw_challenges
from arena.entrants import starter
from arena.files import write_atomically
from arena.grading import grading_matches, mark_lines
from arena.grading.files import rubric_at
from arena.grading.reading_scores import read_scores
from arena.grading.rubric import Rubric
from arena.grading.scores import Scores
from arena.records import Confinement, Entrant, Origin, Tournament
from arena.tournament.bot_check import events_only
from arena.tournament.planning import find_one_bot
from arena.tournament.settings import Settings
from arena.tournament.settings_files import read_tournament
from arena.tournament.workers import Workers
from benchmarks.challenge_bots import written_for
from benchmarks.lesson_bots import after_lesson

ROOT = Path(__file__).parent.parent
OTHER_ASSIGNMENTS = 10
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
    found |= {f"lesson-{number}": after_lesson(number) for number in range(1, 8)}
    found["written-for-it"] = written_for(draw_challenges(Random(0)))
    return found | {f"other-{n}": written_for(draw_challenges(Random(n))) for n in range(1, OTHER_ASSIGNMENTS + 1)}


def entrants(specs: dict[str, str]) -> list[Entrant]:
    """House bots are entered as if they were students'."""
    found = {name: find_one_bot(spec) for name, spec in specs.items()}
    return [Entrant(name, bot.program, Origin(name)) for name, bot in found.items() if isinstance(bot, Entrant)]


def saved(texts: dict[str, str], folder: Path) -> dict[str, str]:
    for name, text in texts.items():
        (folder / f"{name}.py").write_text(text, encoding="utf-8")
    return {name: str(folder / f"{name}.py") for name in texts}


def drawn_rubric(tournament: Tournament, number: int, folder: Path) -> Rubric:
    for path, content in new_rubric(tournament.events[0].rules.game, Random(number)).items():
        write_atomically(folder / path, content)
    return rubric_at(str(folder / RUBRIC))


def play(tournament: Tournament, bots: list[Entrant], rubric: Rubric, seed: int, workers: Workers) -> Scores:
    event = replace(tournament.events[0], field=tuple(bot.name for bot in bots))
    planned = grading_matches.plan(replace(tournament, events=(event,), marking_seed=str(seed)), bots, rubric)
    with tempfile.TemporaryDirectory() as folder:
        matches, _ = grading_matches.play(planned, Path(folder), workers)
        return read_scores(matches, rubric)


def marks_by_seed(
    tournament: Tournament, options: argparse.Namespace, folder: Path, workers: Workers
) -> Iterator[dict[str, float]]:
    rubric = rubric_at(options.rubric) if options.rubric else drawn_rubric(tournament, 0, folder)
    specs = {rung.bot: rung.bot for rung in tournament.events[0].rules.game.ladder}
    specs |= saved(sources(tournament), folder) | {Path(file).stem: file for file in options.files}
    bots = entrants({name: spec for name, spec in specs.items() if name in (options.only or [name])})
    for seed in range(options.seeds):
        scores = play(tournament, bots, rubric, seed, workers)
        yield {
            bot.name: mark_lines.total_of(mark_lines.for_playing(rubric.for_taking_part, scores, bot.name, {}))
            for bot in bots
        }


def shares_by_assignment(
    tournament: Tournament, assignments: int, folder: Path, workers: Workers
) -> Iterator[dict[str, float]]:
    """The percentage of each challenge's marks that each of two bots earns."""
    for number in range(assignments):
        rubric = drawn_rubric(tournament, number, folder)
        own = tuple(opponent for opponent in rubric.opponent if opponent.bot in PATHS)
        total = rubric.for_taking_part + sum(opponent.marks for opponent in own)
        rubric = rubric.model_copy(update={"opponent": own, "opponents": None, "total": total})
        texts = {"written-for-it": written_for(draw_challenges(Random(number))), "lesson-7": after_lesson(7)}
        scores = play(tournament, entrants(saved(texts, folder)), rubric, number, workers)
        results = [(bot, target, total) for bot in texts for target, total in scores.of(bot) if total]
        yield {f"{bot}, {target.opponent.name}": 100 * target.credit(total) for bot, target, total in results}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*")
    parser.add_argument("--game", default="rpsls")
    parser.add_argument("--rubric")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--drawn", type=int)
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
        if options.drawn:
            table = pd.DataFrame(shares_by_assignment(tournament, options.drawn, folder, workers))
        else:
            table = pd.DataFrame(marks_by_seed(tournament, options, folder, workers))
    print(pd.DataFrame({"mean": table.mean(), "lowest": table.min(), "highest": table.max()}).round(1).to_string())


if __name__ == "__main__":
    main()
