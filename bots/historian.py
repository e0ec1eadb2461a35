"""Finds the last time that the match went just as it is going now, and expects the same to follow."""

from arena import HandView

LONGEST = 12
rounds: list[tuple[str, str]] = []
followed: dict[tuple[tuple[str, str], ...], str] = {}  # a run of rounds, and what they threw after it


def move(view: HandView) -> str:
    if view.theirs:
        for run in latest_runs():
            followed[run] = view.theirs[-1]
        rounds.append((view.mine[-1], view.theirs[-1]))
    for run in latest_runs():
        if run in followed:
            return view.rng.choice(view.counters(followed[run]) or view.gestures)
    return view.rng.choice(view.gestures)


def latest_runs() -> list[tuple[tuple[str, str], ...]]:
    """The last 12 rounds, the last 6, and so on down to the last one."""
    return [tuple(rounds[-length:]) for length in (LONGEST, 6, 4, 3, 2, 1)]
