"""Expects the opponent to answer its own last gesture, and answers that."""

from arena import HandView


def move(view: HandView) -> str:
    if not view.mine:
        return view.rng.choice(view.gestures)
    expected = view.counters(view.mine[-1])[0]
    return view.counters(expected)[0]
