"""The bot of a student who has done the lessons, and read `historian` and one assignment's challenges."""

import re
from collections.abc import Sequence

from arena.challenges.drawing import Challenge
from benchmarks.lesson_bots import after_lesson

_MARKERS = """
markers = list(range(MARKER_SPACES))
"""
_HISTORIAN = """
followed = {}

def runs_ending(view, end):
    pairs = list(zip(view.mine[max(0, end - 12):end], view.theirs[max(0, end - 12):end]))
    return [tuple(pairs[-length:]) for length in (12, 6, 4, 3, 2, 1)]

def what_historian_expects(view):
    for run in runs_ending(view, view.round - 1):
        followed[run] = view.mine[-1]
    return next((followed[run] for run in runs_ending(view, view.round) if run in followed), None)
"""
_AGAINST_HISTORIAN = """
    found["historian"] = after(view, "historian", what_historian_expects(view))
"""
_IDEAS = """
    if view.round >= 25:
        found["sum"] = after(view, "sum", sum_total(view, moves) % len(moves))
        for delay in SEARCH_DELAYS:
            found["search", delay] = after(view, ("search", delay), search_total(view, moves, delay) % len(moves))
        spaces = marker_step(view, moves)
        for start in range(MARKER_SPACES):
            markers[start] = (markers[start] + spaces) % MARKER_SPACES
            clue = marker_total(view, moves, markers[start]) % len(moves)
            found["marker", start] = after(view, ("marker", start), clue)
"""


def written_for(challenges: Sequence[Challenge], with_own_idea: bool = True) -> str:
    """Its source. The idea that is the student's own is the one that beats `historian`."""
    functions = "\n".join(map(_from_the_other_side, challenges)) + _MARKERS + (_HISTORIAN if with_own_idea else "")
    ideas = _IDEAS + (_AGAINST_HISTORIAN if with_own_idea else "")
    return functions + after_lesson(7).replace("    return found\n", f"{ideas}    return found\n")


def _from_the_other_side(challenge: Challenge) -> str:
    """Its constants and its rule, under names of their own, with `mine` and `theirs` swapped."""
    rule = challenge.source.partition("WARM_UP")[2].partition("\n")[2].partition("def play(")[0]
    rule = re.sub(r"view\.(mine|theirs)", lambda found: "view.theirs" if found[1] == "mine" else "view.mine", rule)
    rule = re.sub(r"\b(total|step)\(", rf"{challenge.kind}_\1(", rule)
    return re.sub(r"\b(DELAYS|SPACES)\b", rf"{challenge.kind.upper()}_\1", rule)
