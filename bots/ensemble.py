"""Keeps many small predictors, follows the one that has done best lately, and plays at random if none is ahead.

Each predictor counts what followed one view of the recent past. It offers two throws: an answer to the opponent's
likely throw, and an answer to what they would throw if they had made the same count of this bot's own habits.
"""

from collections import defaultdict

from arena import HandView

Context = tuple[str, ...]
FADING = 0.97


class Predictor:
    def __init__(self) -> None:
        self.theirs: defaultdict[Context, dict[str, int]] = defaultdict(dict)
        self.mine: defaultdict[Context, dict[str, int]] = defaultdict(dict)
        self.context: Context = ()

    def learn(self, view: HandView) -> None:
        for table, thrown in ((self.theirs, view.theirs[-1]), (self.mine, view.mine[-1])):
            counts = table[self.context]
            counts[thrown] = counts.get(thrown, 0) + 1

    def offers(self, view: HandView, context: Context) -> list[str | None]:
        self.context = context
        theirs, mine = self.theirs[context], self.mine[context]
        if not theirs:
            return [None, None]
        their_throw, my_throw = max(theirs, key=theirs.__getitem__), max(mine, key=mine.__getitem__)
        return [answer(view, (their_throw,)), answer(view, view.counters(my_throw))]


predictors = [Predictor() for _ in range(6)]
offered: list[str | None] = [None] * 12
scores = [0.0] * 12
answers: dict[Context, list[str]] = {}


def move(view: HandView) -> str:
    mine, theirs = view.mine, view.theirs
    if theirs:
        scores[:] = [
            FADING * s + (view.payoff(o, theirs[-1]) if o else 0) for s, o in zip(scores, offered, strict=True)
        ]
        for predictor in predictors:
            predictor.learn(view)
    contexts = [[], theirs[-1:], mine[-1:], *(mine[-n:] + theirs[-n:] for n in (1, 2, 3))]
    offered[:] = [o for p, context in zip(predictors, contexts, strict=True) for o in p.offers(view, tuple(context))]
    score, throw = max(((s, o) for s, o in zip(scores, offered, strict=True) if o), default=(0, ""))
    return throw if score > 0 else view.rng.choice(view.gestures)


def answer(view: HandView, expected: Context) -> str:
    """A gesture that does best against all of these together."""
    if expected not in answers:
        worth = {mine: sum(view.payoff(mine, other) for other in expected) for mine in view.gestures}
        answers[expected] = [mine for mine in worth if worth[mine] == max(worth.values())]
    return view.rng.choice(answers[expected])
