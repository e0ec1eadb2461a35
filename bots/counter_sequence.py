"""Replies with the opposite of their second symbol, then their call less its last.

This is the rule of Humble and Nishiyama's card game. Calling first, it calls at random.
"""

from arena import CallingView

ONLY_WITH = {"choose": "turn-taking"}


def choose(view: CallingView) -> str:
    theirs = view.opponent
    if theirs is None:
        return "".join(view.rng.choices(view.symbols, k=view.length))
    return view.symbols.replace(theirs[1], "") + theirs[:-1]
