"""Writes the checksums by which the check for copying knows the code that the lessons lead everyone to write."""

import json
import re
from pathlib import Path
from random import Random

from arena.challenges.drawing import draw_challenges
from arena.similarity.features import Features
from benchmarks.challenge_bots import written_for
from benchmarks.lesson_bots import COMMONEST, after_lesson

PIECES = Path(__file__).parent.parent / "arena/similarity/lesson_pieces.json"
_ENOUGH_FOR_EVERY_FORM = 60
_AS_THE_LESSONS_SPELL_IT = """
def after(view, idea, clue):
    if idea in last_clue:
        counts[idea, last_clue[idea]][view.theirs[-1]] += 1
    last_clue[idea] = clue
    if not counts[idea, clue]:
        return view.theirs[-1]
    return commonest(counts[idea, clue])

def guesses(view):
    found = {}
    found["repeat"] = view.theirs[-1]
    found["favourite"] = commonest(view.theirs)
    found["moody"] = commonest(view.theirs[-5:][::-1])
    found["habit"] = after(view, "habit", (view.mine[-1], view.theirs[-1]))
    for period in range(21, 31):
        found[NAME("song ", period)] = after(view, NAME("song ", period), view.round % period)
    for delay in range(8, 16):
        if view.round < delay:
            continue
        found[NAME("echo ", delay)] = after(view, NAME("echo ", delay), view.theirs[-delay])
    for window in range(10, 20):
        recent = view.mine[-window:]
        found[NAME("watcher ", window)] = after(view, NAME("watcher ", window), max(view.gestures, key=recent.count))
    return found
"""


def lesson_pieces() -> list[list[int]]:
    """Those of the bot after each lesson and after the challenges, and of the lessons followed word for word."""
    texts = [after_lesson(lesson) for lesson in range(1, 8)]
    texts += [written_for(draw_challenges(Random(n)), with_own_idea=False) for n in range(_ENOUGH_FOR_EVERY_FORM)]
    for name in (r'"\1" + str(\2)', r'f"\1{\2}"'):
        texts.append(COMMONEST + re.sub(r'NAME\("([^"]*)", (\w+)\)', name, _AS_THE_LESSONS_SPELL_IT))
    features = {feature for text in texts for feature in Features.of_files([("", text)]).lines}
    return sorted(map(list, features))


if __name__ == "__main__":
    PIECES.write_text(json.dumps(lesson_pieces(), separators=(",", ":")) + "\n")
