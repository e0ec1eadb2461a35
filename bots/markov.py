"""Learns what the opponent does after each run of rounds, and answers the likeliest.

It looks back `order` rounds, and backs off to shorter contexts when it hasn't met the long one before.
"""

from arena import CallingView, HandView

ONLY_WITH = {"choose": "blind"}
Context = tuple[str, ...]


class Markov:
    def __init__(self, order: int = 2) -> None:
        if not isinstance(order, int) or order < 0:
            raise ValueError(f"order should be a whole number from 0 up, not {order!r}")
        self.order = order
        self.followers: dict[Context, dict[str, int]] = {}
        self.contexts: list[Context] = []
        self.answers: dict[str, list[str]] = {}

    def move(self, view: HandView) -> str:
        if not (counts := self.predict(view)):
            return view.rng.choice(view.gestures)
        likeliest = max(counts, key=lambda gesture: counts[gesture])
        if likeliest not in self.answers:
            most = max(view.payoff(gesture, likeliest) for gesture in view.gestures)
            self.answers[likeliest] = [gesture for gesture in view.gestures if view.payoff(gesture, likeliest) == most]
        return view.rng.choice(self.answers[likeliest])

    def choose(self, view: CallingView) -> str:
        if not (counts := self.predict(view)):
            return view.rng.choice(view.rules.calls)
        score = view.rules.expected_score
        return max(view.rules.calls, key=lambda mine: sum(n * score(mine, theirs) for theirs, n in counts.items()))

    def predict(self, view: HandView | CallingView) -> dict[str, int]:
        """Count their last move, and give how often each move has followed rounds like the latest."""
        for context in self.contexts:
            counts = self.followers.setdefault(context, {})
            counts[view.theirs[-1]] = counts.get(view.theirs[-1], 0) + 1
        longest = min(self.order, view.round)
        self.contexts = [(*view.theirs[-n:], *view.mine[-n:]) for n in range(longest, 0, -1)] + [()]
        for context in self.contexts:
            if counts := self.followers.get(context, {}):
                return counts
        return {}
