"""Learns what the opponent throws after each run of rounds, and answers the likeliest.

It looks back `order` rounds, and backs off to shorter contexts when it hasn't met the long one before.
"""

from arena import HandView

Context = tuple[str, ...]


class Markov:
    def __init__(self, order: int = 2) -> None:
        if not isinstance(order, int) or order < 0:
            raise ValueError(f"order should be a whole number from 0 up, not {order!r}")
        self.order = order
        self.followers: dict[Context, dict[str, int]] = {}
        self.contexts: list[Context] = []

    def move(self, view: HandView) -> str:
        for context in self.contexts:
            counts = self.followers.setdefault(context, {})
            counts[view.theirs[-1]] = counts.get(view.theirs[-1], 0) + 1

        longest = min(self.order, view.round)
        self.contexts = [(*view.theirs[-n:], *view.mine[-n:]) for n in range(longest, 0, -1)] + [()]
        for context in self.contexts:
            if counts := self.followers.get(context, {}):
                return view.rng.choice(view.counters(max(counts, key=lambda gesture: counts[gesture])))
        return view.rng.choice(view.gestures)
