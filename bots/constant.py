"""Throws the same gesture every time: rock, unless given another."""

from arena import HandView


def move(view: HandView, gesture: str = "") -> str:
    return gesture or view.gestures[0]
