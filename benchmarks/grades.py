"""Do grades measure the bot and not the seed? Run: python -m benchmarks.grades [game] [seeds]"""

import re
import sys
import tempfile
import time
import warnings
from pathlib import Path

import pandas as pd

import arena
from arena.classlists.reading import read_class_list
from arena.entrants import starter
from arena.grading.course import FolderCourse
from arena.grading.evidence import PlayOptions
from arena.grading.grade_a_class import GradingRequest, grade
from arena.grading.rubric import NAMED_RUBRICS
from benchmarks import field

ROOT = Path(__file__).parent.parent
BLIND_TO_THE_PAST = "def choose(view):\n    o = view.opponent\n    return {} if o else 'HTH'"


def students(game: str) -> dict[str, str]:
    if game == "penney":
        replies = {"best": "view.rules.best_reply(o)", "shifted": "('T' if o[:2] == 'HH' else 'H') + o[:2]"}
        return {"starter": starter.text("bot")} | {name: BLIND_TO_THE_PAST.format(r) for name, r in replies.items()}
    steps = re.findall(r"(?s)```python\n(# my_bot.*?)```", (ROOT / "docs/students/tutorial.md").read_text())
    return {
        "starter": starter.text("bot"),
        **{f"tutorial-{number}": text for number, text in enumerate(steps, 1)},
        "counter": field.LIGHT["counter"].format(n=2),
        "scorer": field.COUNTING["scorer"].format(n=10),
        **{f"as-{name}": (ROOT / f"bots/{name}.py").read_text() for name in ("markov", "second_guess")},
    }


def main(game: str = "rpsls", seeds: str = "20") -> None:
    warnings.simplefilter("ignore")
    sources, rows, began = students(game), [], time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        (bots := Path(folder, "class")).mkdir()
        for name, text in sources.items():
            (bots / f"{name}.py").write_text(text)
        book = "\n".join(["Username", *sources]).encode()
        for seed in range(int(seeds)):
            out = Path(folder, str(seed))
            arena.run(game=game, bots=[bots], repetitions=1, seed=seed, out=out, jobs=1, progress=False)
            request = GradingRequest(read_class_list(book, "book"), "Grade", NAMED_RUBRICS["default"])
            graded = grade(FolderCourse(out), request, PlayOptions(jobs=2))
            rows.append({mark.person.name: mark.grade for mark in graded.filled.marks})
    grades = pd.DataFrame(rows)
    summary = {"mean": grades.mean(), "lowest": grades.min(), "highest": grades.max()}
    print(pd.DataFrame(summary | {"furthest from mean": (grades - grades.mean()).abs().max()}).round(2))
    print(f"{(time.perf_counter() - began) / len(rows):.0f} s a seed")


if __name__ == "__main__":
    main(*sys.argv[1:])
