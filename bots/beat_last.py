"""Throws something that beats the opponent's last gesture."""

from arena import HandView


def move(view: HandView) -> str:
    if not view.theirs:
        return view.rng.choice(view.gestures)
    return view.counters(view.theirs[-1])[0]
