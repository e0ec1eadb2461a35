"""Throws each gesture in turn."""

from arena import HandView


def move(view: HandView) -> str:
    return view.gestures[view.round % len(view.gestures)]
