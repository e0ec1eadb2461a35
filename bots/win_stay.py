"""Repeats a gesture that won, and otherwise moves on to the next one."""

from arena import HandView


def move(view: HandView) -> str:
    if not view.mine:
        return view.rng.choice(view.gestures)
    last = view.mine[-1]
    if view.payoff(last, view.theirs[-1]) > 0:
        return last
    return view.gestures[(view.gestures.index(last) + 1) % len(view.gestures)]
