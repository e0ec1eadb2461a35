"""The bot that a student has after each lesson of docs/students/lessons.md. These solutions are never installed."""

from arena.similarity.lesson_code import scoreboard

COMMONEST = """
from collections import Counter, defaultdict

def commonest(moves):
    return Counter(moves).most_common(1)[0][0]
"""
_AFTER = """
counts = defaultdict(Counter)
last_clue = {}

def after(view, idea, clue):
    if idea in last_clue:
        counts[idea, last_clue[idea]][view.theirs[-1]] += 1
    last_clue[idea] = clue
    seen = counts[idea, clue]
    return max(seen, key=seen.get) if seen else view.theirs[-1]
"""
_MINE_AFTER = """
own_counts = defaultdict(Counter)
own_last_clue = {}

def mine_after(view, idea, clue):
    if idea in own_last_clue:
        own_counts[idea, own_last_clue[idea]][view.mine[-1]] += 1
    own_last_clue[idea] = clue
    seen = own_counts[idea, clue]
    return max(seen, key=seen.get) if seen else view.mine[-1]
"""
_FUNCTIONS = {1: COMMONEST, 3: _AFTER, 7: _MINE_AFTER}
_IDEAS = {
    1: """
    found["favourite"] = commonest(view.theirs)
""",
    2: """
    found["moody"] = commonest(view.theirs[-6:][::-1])
""",
    3: """
    found["habit"] = after(view, "habit", (view.mine[-1], view.theirs[-1]))
""",
    4: """
    for period in range(21, 31):
        found["song", period] = after(view, ("song", period), view.round % period)
""",
    5: """
    for delay in range(8, min(15, view.round) + 1):
        found["echo", delay] = after(view, ("echo", delay), view.theirs[-delay])
""",
    6: """
    moves = view.gestures if hasattr(view, "gestures") else view.rules.calls
    for window in range(10, 20):
        found["watcher", window] = after(view, ("watcher", window), max(moves, key=view.mine[-window:].count))
""",
    7: """
    for rounds in (1, 2):
        expected = mine_after(view, rounds, (*view.mine[-rounds:], *view.theirs[-rounds:]))
        found["second guess", rounds] = after(view, ("second guess", rounds), expected)
""",
}


def after_lesson(last: int) -> str:
    """The source of the bot. After lesson 0 it is the scoreboard alone, as the page prints it."""
    done = range(1, last + 1)
    functions = "".join(_FUNCTIONS.get(lesson, "") for lesson in done)
    ideas = "".join(_IDEAS[lesson] for lesson in done)
    return functions + scoreboard().replace("    return found\n", f"{ideas}    return found\n")
