"""Throws whatever the opponent threw last."""

from arena import HandView


def move(view: HandView) -> str:
    if not view.theirs:
        return view.rng.choice(view.gestures)
    return view.theirs[-1]
