"""Throws whatever does best against the opponent's last gesture."""

from arena import HandView


def move(view: HandView) -> str:
    if not view.theirs:
        return view.rng.choice(view.gestures)
    return max(view.gestures, key=lambda gesture: view.payoff(gesture, view.theirs[-1]))
