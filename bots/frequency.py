"""Expects the opponent's favourite move, and answers it."""

from collections import Counter

from arena import CallingView, HandView

# Every match starts from a fresh copy of this file, so a global is a safe place to remember things.
seen: Counter[str] = Counter()


def favourite(theirs: list[str]) -> str:
    seen[theirs[-1]] += 1
    return max(seen, key=lambda thing: seen[thing])


def best_answers(view: HandView, theirs: str) -> list[str]:
    most = max(view.payoff(gesture, theirs) for gesture in view.gestures)
    return [gesture for gesture in view.gestures if view.payoff(gesture, theirs) == most]


def move(view: HandView) -> str:
    if not view.theirs:
        return view.rng.choice(view.gestures)
    return view.rng.choice(best_answers(view, favourite(view.theirs)))


def choose(view: CallingView) -> str:
    call = favourite(view.theirs) if view.theirs else None
    if call and view.rules.blind:
        # Weigh each of my calls by its exact odds against all that they have called so far.
        score = view.rules.expected_score
        return max(view.rules.calls, key=lambda mine: sum(times * score(mine, other) for other, times in seen.items()))
    # Take their favourite call before they can, in the hope that they like it for a reason.
    while call is None or call == view.opponent:
        call = "".join(view.rng.choices(view.symbols, k=view.length))
    return call
