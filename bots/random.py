"""Plays at random. In hand games nothing beats it in the long run, and it beats nothing."""

from arena import CallingView, HandView


def move(view: HandView) -> str:
    return view.rng.choice(view.gestures)


def choose(view: CallingView) -> str:
    while True:
        call = "".join(view.rng.choices(view.symbols, k=view.length))
        if call != view.opponent:
            return call
