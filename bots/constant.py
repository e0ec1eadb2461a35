"""Throws the same gesture every time: rock, unless given another."""

from arena import CallingView, HandView

ONLY_WITH = {"choose": "blind"}


def move(view: HandView, gesture: str = "") -> str:
    return gesture or view.gestures[0]


def choose(view: CallingView) -> str:
    return view.rules.calls[1]  # HHT
