"""Expects the opponent's favourite move, and answers it."""

from collections import Counter

from arena import CallingView, HandView

# Every match starts from a fresh copy of this file, so a global is a safe place to remember things.
seen: Counter[str] = Counter()


def favourite(theirs: list[str]) -> str:
    seen[theirs[-1]] += 1
    return max(seen, key=lambda thing: seen[thing])


def move(view: HandView) -> str:
    if not view.theirs:
        return view.rng.choice(view.gestures)
    return view.rng.choice(view.counters(favourite(view.theirs)))


def choose(view: CallingView) -> str:
    """Take their favourite call before they can, in the hope that they like it for a reason."""
    call = favourite(view.theirs) if view.theirs else None
    while call is None or call == view.opponent:
        call = "".join(view.rng.choices(view.symbols, k=view.length))
    return call
