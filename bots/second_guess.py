"""Predicts both players from the last two rounds, and asks whether the opponent is predicting it too.

It has two plans: answer their likely throw, or answer their answer to its own likely throw. It follows the plan that
would have done better lately. The idea is from Dan Egnor's Iocaine Powder (1999).
"""

from collections import Counter, defaultdict

from arena import HandView

Context = tuple[str, ...]
theirs_after: defaultdict[Context, Counter[str]] = defaultdict(Counter)
mine_after: defaultdict[Context, Counter[str]] = defaultdict(Counter)
plans: list[str] = []  # what each plan would have thrown in the last round
scores = [0.0, 0.0]


def move(view: HandView) -> str:
    if view.theirs:
        before = (*view.mine[-3:-1], *view.theirs[-3:-1])
        theirs_after[before][view.theirs[-1]] += 1
        mine_after[before][view.mine[-1]] += 1
        scores[:] = [
            0.9 * score + view.payoff(plan, view.theirs[-1]) for score, plan in zip(scores, plans, strict=True)
        ]
    now = (*view.mine[-2:], *view.theirs[-2:])
    their_throw, my_throw = likeliest(view, theirs_after[now]), likeliest(view, mine_after[now])
    plans[:] = [answer(view, their_throw), answer(view, answer(view, my_throw))]
    return plans[scores.index(max(scores))]


def likeliest(view: HandView, counts: Counter[str]) -> str:
    return max(counts, key=lambda gesture: counts[gesture]) if counts else view.rng.choice(view.gestures)


def answer(view: HandView, gesture: str) -> str:
    return view.rng.choice(view.counters(gesture) or view.gestures)
