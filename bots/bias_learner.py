"""Estimates a secret coin's bias from the flips so far, and makes the best call for that coin."""

from collections import Counter
from functools import cache

from arena import CallingView

ONLY_WITH = {"choose": "secret-bias"}
flips = Counter(H=1, T=1)


def overlap(ending: str, starting: str, heads: float) -> float:
    """Conway's leading number: 1 / its chance, for each way that the end of one call begins the other."""
    shared = [starting[:n] for n in range(1, len(starting) + 1) if ending.endswith(starting[:n])]
    return sum(1 / (heads ** part.count("H") * (1 - heads) ** part.count("T")) for part in shared)


def chance(mine: str, theirs: str, heads: float) -> float:
    """How likely my call is to come up before theirs."""
    good = overlap(theirs, theirs, heads) - overlap(theirs, mine, heads)
    bad = overlap(mine, mine, heads) - overlap(mine, theirs, heads)
    return good / (good + bad)


@cache
def best_call(calls: tuple[str, ...], theirs: str | None, heads: float) -> str:
    """The best reply to their call or, if they haven't called, the call whose worst case is best."""
    if theirs:
        return max((mine for mine in calls if mine != theirs), key=lambda mine: chance(mine, theirs, heads))
    return max(calls, key=lambda mine: min(chance(mine, other, heads) for other in calls if other != mine))


def choose(view: CallingView) -> str:
    if view.deals:
        flips.update(view.deals[-1])
    heads = min(max(round(20 * flips["H"] / flips.total()) / 20, 0.05), 0.95)  # rounded, so that answers can be reused
    return best_call(view.rules.calls, view.opponent, heads)
